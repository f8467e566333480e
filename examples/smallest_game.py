"""The smallest game: hold the mouse button to wind up, and let go to strike."""

from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker

import swordplay

base = ShowBase()
base.disable_mouse()
base.camera.set_pos(7, -7, 5)
base.camera.look_at(0, 1, 1)

card = CardMaker("floor")
card.set_frame(-10, 10, -10, 10)
card.set_color(0.35, 0.45, 0.3, 1)
level = base.render.attach_new_node(card.generate())
level.set_p(-90)

world = swordplay.init(base, level=level)  # bakes the navmesh and adds the task
soldier = swordplay.load_character("soldier")  # or your own: "Knight.glb"
hero = world.spawn(soldier, (0, 0, 0), team="blue", weapon="longsword")
world.spawn(soldier, (0, 6, 0), team="red", weapon="axe", ai=True)

base.accept("mouse1", hero.begin_attack)
base.accept("mouse1-up", hero.release_attack)
base.accept("swordplay-hit", lambda event: print(f"{event.victim} takes {event.damage:.0f}"))
base.run()
