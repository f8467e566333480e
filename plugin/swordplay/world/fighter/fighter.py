"""One fighter, as a game sees it."""

from swordplay.world.fighter.ai import FighterAi
from swordplay.world.fighter.animation import FighterAnimation
from swordplay.world.fighter.appearance import FighterAppearance
from swordplay.world.fighter.combat import FighterCombat
from swordplay.world.fighter.movement import FighterMovement


class Fighter(FighterMovement, FighterCombat, FighterAi, FighterAnimation, FighterAppearance):
    """One fighter, made by `World.spawn`. Once removed it can still be read, but refuses orders."""
