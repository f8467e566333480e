"""The behaviour that fights hand to hand. It reacts so often that its reaction is a kernel."""

from swordplay.ai.behaviours import surround
from swordplay.ai.behaviours.built_in import BuiltIn, Controlled
from swordplay.ai.behaviours.defence_kernel import stand_down
from swordplay.ai.behaviours.fight import holds_position, stand_still
from swordplay.ai.behaviours.melee_kernel import react_in_melee


class Melee(BuiltIn):
    def wants(self, fighter: Controlled, /) -> bool:
        fight = fighter.components.agent.fight
        return fight is not None and not fight.ranged

    def start(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        assert agent.fight is not None
        agent.mover.opponent = agent.fight.target.slot
        if holds_position(agent):
            agent.mover.stop()

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        react_in_melee(agent, agent.context.clock.now)

    def stop(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        assert agent.fight is not None
        surround.leave(agent, agent.fight)
        stand_down(agent, agent.fight)
        agent.mover.opponent = None
        agent.context.bodies.pitch[agent.slot] = 0
        stand_still(agent)
