"""Combat for Panda3D: glTF fighters that strike on markers and walk a baked navmesh.

The names in `__all__` here and in `anim`, `nav` and `testing` are public. Every other module is private.
"""

from typing import TYPE_CHECKING

from swordplay.core.kernels import KERNELS  # first: it decides how every kernel is imported

# isort: split

from swordplay import anim, nav
from swordplay.ai.behaviour import Behaviour, Behaviours, Brain
from swordplay.ai.temperament import Temperament
from swordplay.character.character import Character
from swordplay.character.loading import load_character
from swordplay.combat.damage.record import Damage, Outcome
from swordplay.combat.events import Block, Death, Hit, Miss, Shot, Swish
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.errors import SwordplayError, SwordplayWarning
from swordplay.core.events import Event
from swordplay.core.version import VERSION
from swordplay.formats.model import Marker
from swordplay.motion.events import Arrived, FellShort, Stuck
from swordplay.panda.attach import attach, init
from swordplay.panda.display import Display
from swordplay.render.animator import Animator
from swordplay.render.figure import Figure
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.replay.playback import load_replay
from swordplay.world.rules import Rules
from swordplay.world.saving.snapshot import Snapshot
from swordplay.world.scenes.loading import load_scene
from swordplay.world.world import World, load_world

if TYPE_CHECKING:
    from swordplay import freezing  # noqa: F401 - a freezer follows this import

__version__ = VERSION

__all__ = [
    "KERNELS",
    "Animator",
    "Arrived",
    "Behaviour",
    "Behaviours",
    "Block",
    "Brain",
    "Character",
    "Damage",
    "Death",
    "Display",
    "Event",
    "FellShort",
    "Fighter",
    "Figure",
    "Hit",
    "Marker",
    "Miss",
    "Outcome",
    "Rules",
    "Shot",
    "Snapshot",
    "Stuck",
    "Swish",
    "SwordplayError",
    "SwordplayWarning",
    "Temperament",
    "Weapon",
    "World",
    "anim",
    "attach",
    "init",
    "load_character",
    "load_replay",
    "load_scene",
    "load_world",
    "nav",
]
