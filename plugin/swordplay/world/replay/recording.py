"""Turning a world's journal into a replay file."""

from __future__ import annotations

import platform
from collections.abc import Mapping
from dataclasses import astuple
from itertools import groupby
from typing import Any

import numpy as np

from swordplay.ai.behaviour import Behaviour, Behaviours
from swordplay.ai.temperament import Temperament
from swordplay.character.character import Character
from swordplay.combat.damage.record import Outcome
from swordplay.combat.tuning.table import WeaponTable
from swordplay.combat.tuning.weapons import Weapon
from swordplay.config.document import Table
from swordplay.core import files
from swordplay.core.kernels import KERNELS
from swordplay.core.version import VERSION
from swordplay.nav.io.storage import to_bytes
from swordplay.nav.mesh.alterations import Obstacle
from swordplay.nav.mesh.links import Link
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.settings import BakeSettings
from swordplay.nav.sources.geometry import Geometry
from swordplay.world.context import Context
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.replay import file as replay_file
from swordplay.world.replay.characters import StoredCharacter, store_character
from swordplay.world.replay.file import Script
from swordplay.world.replay.journal import Journal
from swordplay.world.scenes.look import Look


class Recording:
    """A fight so far, from `World.record`. It carries its own level and characters."""

    def __init__(self, context: Context) -> None:
        self.journal = Journal(self._encode)
        self.started = False
        self._world = context.world
        self._weapons = context.simulation.combat.weapons
        self._meshes: list[NavMesh] = []
        self._characters: dict[Character, int] = {}
        self._entries: dict[str, bytes] = {}
        self._stored: list[StoredCharacter] = []

    def save(self, file: files.File) -> None:
        """Write the replay up to now. The recording carries on."""
        journal, world = self.journal, self._world
        meshes = {f"navmesh/{index}.navmesh": to_bytes(mesh) for index, mesh in enumerate(self._meshes)}
        script = Script(
            made_with=this_build(),
            seed=world.seed,
            rules=world.rules,
            weapons=self._weapons.as_mapping(),
            look=Look.of(world.scene) if world.scene else None,
            meshes=list(meshes),
            one_mesh_for_all=world.simulation.level.geometry is None,
            characters=list(self._stored),
            ticks=[(sum(1 for _ in run), seconds) for seconds, run in groupby(journal.ticks)],
            calls=list(journal.calls),
            answers=journal.answers,
            checksums=list(journal.checksums),
        )
        replay_file.write(file, script, meshes | self._entries)

    def start(self) -> None:
        self.started = True
        self._keep_characters()

    def add_mesh(self, mesh: NavMesh) -> None:
        self._meshes.append(mesh.copy())

    def _keep_characters(self) -> None:
        """Copy new characters' files now, before a save in an editor changes them."""
        for character, index in list(self._characters.items())[len(self._stored) :]:
            stored, entries = store_character(character, f"characters/{index}")
            self._stored.append(stored)
            self._entries |= entries

    def _encode(self, value: Any) -> Any:
        """An argument or an answer as JSON: itself, a list, or {kind: content}. `Replay` reverses this."""
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        if value is None or isinstance(value, str | int | float):
            return value
        if value is self._world:
            return {"world": None}
        if isinstance(value, Fighter):
            return {"fighter": value.id}
        if isinstance(value, Character):
            index = self._characters.setdefault(value, len(self._characters))
            if self.started:
                self._keep_characters()
            return {"character": index}
        if described := _described(value):
            return described
        if isinstance(value, Geometry):  # a navmesh file with no tiles holds just a level
            name = f"levels/{len(self._entries)}.navmesh"
            self._entries[name] = to_bytes(NavMesh([], BakeSettings(), value))
            return {"level": name}
        if isinstance(value, Mapping):
            return {"mapping": {str(key): self._encode(item) for key, item in value.items()}}
        if isinstance(value, Behaviours):
            return {"behaviours": self._encode([value.first, value.temperament, value.replaced])}
        if isinstance(value, Behaviour):
            return {"behaviour": None}
        if callable(value) or hasattr(value, "react"):
            return {"callback": None}
        if hasattr(value, "__len__"):
            return [self._encode(item) for item in value]
        return {"unrecorded": type(value).__name__}


TABLES: dict[str, type[Table]] = {"weapon": Weapon, "temperament": Temperament, "obstacle": Obstacle}


def _described(value: Any) -> dict[str, Any] | None:
    """One of our own values that is plain data."""
    for kind, table in TABLES.items():
        if isinstance(value, table):
            return {kind: value.model_dump(mode="json", by_alias=True)}
    if isinstance(value, Outcome | Link):
        return {type(value).__name__.lower(): astuple(value)}
    return {"weapons": value.as_mapping()} if isinstance(value, WeaponTable) else None


def this_build() -> str:
    return f"swordplay {VERSION} with {KERNELS} kernels on {platform.system()} {platform.machine()}"
