"""How a fighter under AI behaves, as config."""

from pydantic import Field

from swordplay.config.document import Table

_USUAL_MEMORY = 5.0  # seconds


class Temperament(Table):
    """How a fighter under the built-in AI senses and fights. Pass one as `ai`."""

    sight_range: float = Field(default=10_000.0, ge=0, le=1e7)
    """Metres within which it picks a fight. It also turns on whoever hits it."""
    guard_range: float = Field(default=8.0, ge=0, le=1e7)
    """The same while it follows or patrols."""
    aggression: float = Field(default=1.0, ge=0, le=1)
    """The chance that it takes an opening to attack, each reaction. At 0 it never attacks."""
    caution: float = Field(default=0.5, ge=0, le=1)
    """The chance that it raises its shield against an attack, each reaction, or parries one."""
    evasion: float | None = Field(default=None, ge=0, le=1)
    """The chance that it dodges an attack. By default 0.3 if it has resources or abilities, and else 0."""
    keep_distance: float = Field(default=0.0, ge=0, le=1e6)
    """The gap, in metres, to which it closes with a melee weapon. A mage stays back, and casts."""
    flee_below: float = Field(default=0.0, ge=0, le=1)
    """The fraction of its health below which its morale breaks."""
    lead_shots: bool = True
    """Whether it aims where a moving target will be."""
    fov: float = Field(default=360.0, ge=0, le=360)
    """The width of its field of view, in degrees."""
    needs_sight: bool = False
    """Whether walls and closed doors hide enemies from it."""
    hearing: float = Field(default=0.0, ge=0, le=1e7)
    """Metres within which it hears noises, and goes to look."""
    memory: float = Field(default=_USUAL_MEMORY, ge=0, le=1e7)
    """Seconds for which it searches for an enemy that it no longer sees."""
    hold_position: bool = False
    """Whether it stays at its post: it turns, shoots and strikes, but does not chase."""

    @property
    def has_senses(self) -> bool:
        """Whether it can miss, lose or hear an enemy. Without any of those keys it simply knows of them."""
        return (self.fov, self.needs_sight, self.hearing, self.memory) != (360, False, 0, _USUAL_MEMORY)
