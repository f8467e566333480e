"""Ready-made parts of a third-person action game. Each works alone, and `destroy()` undoes it."""

from swordplay.kit.camera import ThirdPersonCamera
from swordplay.kit.controls import PlayerControls
from swordplay.kit.damage_numbers import DamageNumbers
from swordplay.kit.effects.visual_effects import VisualEffects
from swordplay.kit.health_bars import HealthBars
from swordplay.kit.status_panel import StatusPanel
from swordplay.kit.weapon_models import weapon_model
from swordplay.panda.ragdoll import Ragdolls

__all__ = [
    "DamageNumbers",
    "HealthBars",
    "PlayerControls",
    "Ragdolls",
    "StatusPanel",
    "ThirdPersonCamera",
    "VisualEffects",
    "weapon_model",
]
