"""Changing a baked mesh. Changes are noted at once, and take effect together in an update."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import fields
from threading import Thread
from typing import Any, Self

import numpy as np

from swordplay.core.state import Shared
from swordplay.nav.mesh.alterations import Alterations
from swordplay.nav.mesh.baked import BakedMesh
from swordplay.nav.mesh.links import LinkChanges
from swordplay.nav.sources.geometry import Geometry


class EditedLevel(Shared):
    """Triangles that were given to `rebake`. No file names them, so a saved game holds them."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry

    def recipe(self) -> tuple[Any, ...]:
        return tuple(getattr(self.geometry, field.name) for field in fields(Geometry))

    @classmethod
    def from_recipe(cls, *recipe: Any) -> Self:
        parts: list[Any] = [part.copy() if isinstance(part, np.ndarray) else part for part in recipe]
        return cls(Geometry(*parts))


class Revision(Shared):
    """How a mesh differs from its original bake.

    It keeps the bake that it leads to, so that restoring a snapshot never bakes again.
    """

    def __init__(self, edited: EditedLevel | None, alterations: Alterations) -> None:
        self.edited, self.alterations = edited, alterations
        self._baked: Future[BakedMesh] | None = None

    def recipe(self) -> tuple[Any, ...]:
        return self.edited, self.alterations

    def geometry(self, original: BakedMesh) -> Geometry | None:
        return self.edited.geometry if self.edited else original.geometry

    def bake(
        self, original: BakedMesh, latest: BakedMesh, links: LinkChanges | None = None
    ) -> Future[BakedMesh]:
        """Start baking on a thread, unless that has been done. `latest` only saves work.

        Given `links`, the thread also makes the tables that the next path search would wait for.
        """
        if self._baked is not None:
            return self._baked
        result = self._baked = Future()
        geometry = self.geometry(original)
        if geometry is None or (geometry, self.alterations) == (original.geometry, original.alterations):
            result.set_result(original)
            return result

        def run() -> None:
            try:
                baked = latest.altered(geometry, self.alterations, original)
                if links is not None:
                    baked.search_tables(links)
                result.set_result(baked)
            except BaseException as error:  # `finish` raises it on the game's thread
                result.set_exception(error)

        Thread(target=run, name="swordplay-rebake").start()
        return result


class Update:
    """A rebake under way on a thread of its own. The mesh answers as before until `finish`."""

    def __init__(self, result: Future[BakedMesh], install: Callable[[], None]) -> None:
        self._result, self._install = result, install

    @property
    def done(self) -> bool:
        """Whether `finish` would not have to wait."""
        return self._result.done()

    def finish(self) -> None:
        """Wait for the new tiles and put them into the mesh."""
        self._install()
