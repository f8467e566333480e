"""What melee and ranged fights share: being in position, and pacing attacks (AI-04, AI-05)."""

from abc import ABC, abstractmethod

from swordplay.ai.context import Activity, Agent

LOOK_INTERVAL = 0.5  # seconds between checks of the line of sight

CHASING = Activity("chasing", "the target is out of range")
SEEKING = Activity("chasing", "the target is out of sight")
ATTACKING = Activity("attacking", "the target is in range")
WATCHING = Activity("waiting", "it is between attacks")


class Fight(ABC):
    """One fighter's fight with one target. A new target or a new kind of weapon is a new fight."""

    ranged: bool

    def __init__(self, agent: Agent, target: Agent) -> None:
        self.agent = agent
        self.target = target
        self._field = agent.battlefield
        self._in_sight = False
        self._next_look = 0.0
        self._in_position_since: float | None = None
        self._field.attackers[target.slot] += 1
        agent.combatant.targets = (target.combatant,)

    @abstractmethod
    def react(self, now: float) -> bool:
        """Decide until the next reaction. False if the target has proved to be beyond reach."""

    def pause(self) -> None:
        """Called instead of `react` while the fighter is down or paralysed (AI-12)."""
        self._in_position_since = None

    def end(self) -> None:
        self._field.attackers[self.target.slot] -= 1
        self.agent.mover.stop()
        self.agent.mover.face(None)

    def _sees_target(self, now: float) -> bool:
        if now >= self._next_look:
            self._next_look = now + LOOK_INTERVAL
            self._in_sight = self.agent.sees(self.target)
        return self._in_sight

    def _cool_down(self, now: float, in_position: bool) -> None:
        """Run the cooldown for the time since the last reaction that was spent ready and in position."""
        combatant, since = self.agent.combatant, self._in_position_since
        if in_position and since is not None and combatant.ready:
            self.agent.cooldown -= now - max(since, combatant.ready_since)
        self._in_position_since = now if in_position else None

    def _wants_to_attack(self) -> bool:
        agent = self.agent
        if agent.cooldown > 0 or not agent.combatant.ready:
            return False
        return self._field.rng.random() < agent.temperament.aggression

    def _attack(self, strength: float) -> None:
        self.agent.combatant.attack(strength)
        self.agent.cooldown = min(1.0, 0.1 + self._field.rng.random())
        self.agent.activity = ATTACKING
