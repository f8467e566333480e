"""How an ability or an effect looks and sounds. It is judged by what it does, so a game's own get one too."""

from typing import Literal, TypeAlias

from swordplay.combat.tuning.abilities import Ability, Effect
from swordplay.core.names import fold

Style: TypeAlias = Literal["fire", "frost", "poison", "healing", "physical", "magic", "stun"]

COLORS: dict[Style, tuple[float, float, float, float]] = {
    "fire": (1.0, 0.45, 0.08, 1.0),
    "frost": (0.45, 0.8, 1.0, 1.0),
    "poison": (0.5, 0.8, 0.1, 1.0),
    "healing": (0.4, 1.0, 0.6, 1.0),
    "physical": (0.95, 0.92, 0.85, 1.0),
    "magic": (0.75, 0.45, 1.0, 1.0),
    "stun": (1.0, 0.9, 0.25, 1.0),
}
_BY_KIND: dict[str, Style] = {"fire": "fire", "frost": "frost", "poison": "poison", "physical": "physical"}


def ability_style(ability: Ability | None) -> Style:
    """None is for one that a reload has taken away."""
    if ability is None:
        return "magic"
    if ability.heal[1] > ability.damage[1]:
        return "healing"
    style = kind_style(ability.kind)
    return "magic" if style == "physical" and not ability.damage[1] else style


def effect_style(effect: Effect | None) -> Style:
    if effect is None:
        return "magic"
    if effect.damage_per_second or fold(effect.kind) in _BY_KIND.keys() - {"physical"}:
        return kind_style(effect.kind)
    if "act" in effect.locks:
        return "stun"
    if effect.locks or effect.multiply.speed < 1:
        return "frost"
    return "healing" if effect.helps else "magic"


def kind_style(damage_kind: str) -> Style:
    return _BY_KIND.get(fold(damage_kind), "magic")
