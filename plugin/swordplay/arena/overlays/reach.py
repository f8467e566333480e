"""Each body, the ground that its attacks cover, and the path of its blade from `min hit` to `hit`."""

import numpy as np

from swordplay.arena.overlays.overlay import LIFT, Overlay
from swordplay.arena.overlays.view import View
from swordplay.kit.drawing.canvas import GOLD, RED, WHITE, faded
from swordplay.kit.drawing.sketch import arc, circle
from swordplay.kit.effects.trails import in_world
from swordplay.kit.on_screen import team_color
from swordplay.world.fighter.fighter import Fighter

AIM_LENGTH = 4.0  # metres


class ReachOverlay(Overlay):
    title = "reach, sweeps"

    def draw(self, view: View) -> None:
        for each in view.on_screen:
            self._draw_reach(view, each.fighter)
            self._draw_sweep(view, each.fighter)

    def _draw_reach(self, view: View, fighter: Fighter) -> None:
        feet, heading = fighter.node.get_pos() + LIFT, fighter.node.get_h()
        view.sketch.path(circle(feet, fighter.radius), WHITE)
        if fighter.components.combatant.ranged:
            cone, reach = 0.5, min(fighter.reach, AIM_LENGTH)
        else:
            cone, reach = self._world.simulation.combat.settings.cone, fighter.reach
        near, far = (
            arc(feet, fighter.radius + metres, heading - cone, heading + cone, sides=12)
            for metres in (0, reach)
        )
        color = team_color(self._world, fighter.team)
        view.sketch.ribbon(near, far, faded(color, 0.15), faded(color, 0.45))
        view.sketch.path(np.vstack([near[:1], far, near[-1:]]), color)

    def _draw_sweep(self, view: View, fighter: Fighter) -> None:
        attack = fighter.components.combatant.controller.attack
        if attack is not None and attack.move.delivery in ("blow", "sweep"):
            blades = in_world(fighter, np.array(attack.move.blade_samples))
            color = RED if fighter.attack_state == "release" else GOLD
            view.sketch.ribbon(blades[:, 0], blades[:, 1], faded(color, 0.1), faded(color, 0.3))
            view.sketch.lines(blades, faded(color, 0.6))
            view.sketch.path(blades[:, 1], color)
