"""Keeping bakes in a folder, each under a hash of all that it depends on."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from swordplay.core import files
from swordplay.core.errors import SwordplayError, warn
from swordplay.core.version import VERSION
from swordplay.nav.baking.inputs import BakeInput
from swordplay.nav.io import envelope
from swordplay.nav.io.contents import LinkRows, links_of, rows_of
from swordplay.nav.io.tile_storage import read_tiles, tile_arrays
from swordplay.nav.mesh.links import Link
from swordplay.nav.mesh.tile import Tile, TileKey


class CachedBake:
    """The file for one bake. It leaves out the level's triangles, which the caller has."""

    def __init__(self, folder: files.File, inputs: BakeInput) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise SwordplayError(f"cache must be the name of a folder, not {folder!r}")
        self._inputs = inputs
        key = repr((VERSION, inputs.geometry.digest, inputs.settings, inputs.alterations))
        self._file = Path(folder, hashlib.sha256(key.encode()).hexdigest()[:32] + ".bake")

    def read(self) -> tuple[dict[TileKey, Tile], list[Link]] | None:
        """None if it is missing or damaged, since baking again mends both."""
        try:
            fields, arrays = envelope.unpack(files.read_bytes(self._file))
            tiles = read_tiles(arrays, self._inputs.settings, len(self._inputs.geometry.area_names))
            links = links_of(TypeAdapter(dict[str, LinkRows]).validate_python(fields).get("links", ()))
        except (SwordplayError, envelope.UnreadableError, ValidationError):
            return None
        return {(tile.x, tile.y): tile for tile in tiles}, links

    def write(self, tiles: Mapping[TileKey, Tile], links: Iterable[Link]) -> None:
        """A game must still start from a folder that it cannot write to."""
        data = envelope.pack({"links": rows_of(links)}, tile_arrays(list(tiles.values())))
        try:
            files.write_atomically(self._file, data)
        except SwordplayError as error:
            warn(f"the bake was not cached: {error}")
