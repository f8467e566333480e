"""Bullet moves the bodies, and swordplay does the fighting.

W and S walk, A and D turn, space jumps, and the mouse button strikes. The dead go limp.
"""

import math

from direct.showbase.ShowBase import ShowBase
from panda3d.bullet import (
    BulletBoxShape,
    BulletCapsuleShape,
    BulletCharacterControllerNode,
    BulletRigidBodyNode,
    BulletWorld,
)
from panda3d.core import DirectionalLight, Vec3

import swordplay
from swordplay.kit import Ragdolls

base = ShowBase()
base.disable_mouse()
base.set_background_color(0.55, 0.7, 0.9)
base.camera.set_pos(15, -17, 13)
base.camera.look_at(0, 2, 1)
for heading, pitch, brightness in ((20, -55, 0.9), (140, -10, 0.4)):
    light = base.render.attach_new_node(DirectionalLight("sun"))
    light.node().color = (brightness, brightness, brightness, 1)
    light.set_hpr(heading, pitch, 0)
    base.render.set_light(light)

physics = BulletWorld()
physics.set_gravity((0, 0, -9.81))
level = base.render.attach_new_node("level")


def add_box(parent, centre, size, color=(0.8, 0.75, 0.65, 1)):
    """A box that Bullet collides with. Those under `level` are baked into the navmesh too."""
    box = parent.attach_new_node(BulletRigidBodyNode("box"))
    box.node().add_shape(BulletBoxShape(Vec3(size) / 2))
    box.set_pos(centre)
    physics.attach(box.node())
    model = base.loader.load_model("box")
    model.reparent_to(box)
    model.set_pos_hpr_scale(-Vec3(size) / 2, (0, 0, 0), size)
    model.set_texture_off(1)
    model.set_color(color)
    return box


add_box(level, (0, 0, -0.5), (20, 20, 1), (0.4, 0.55, 0.35, 1))
add_box(level, (0, 7, 0.75), (8, 4, 1.5))
for step in range(1, 6):
    add_box(level, (0, 2.3 + 0.5 * step, 0.125 * step), (3, 0.5, 0.25 * step))
lift = add_box(base.render, (6, 7, 0), (3, 3, 0.2), (0.8, 0.5, 0.2, 1))
lift.node().kinematic = True

world = swordplay.init(base, level=level)
ragdolls = Ragdolls(base, world)
controllers = {}


def spawn(x, y, z, **options):
    controller = BulletCharacterControllerNode(BulletCapsuleShape(0.35, 1.1), 0.4, "body")
    controller.max_slope = 80  # or Bullet takes the edge of a step for a steep slope
    controller.set_jump_speed(8)
    capsule = base.render.attach_new_node(controller)
    capsule.set_pos(x, y, z + 0.9)
    physics.attach(controller)
    feet = capsule.attach_new_node("feet")  # a capsule's origin is its middle
    feet.set_z(-0.9)
    fighter = world.spawn("soldier", (x, y, z), driven_by=feet, **options)
    controllers[fighter] = capsule
    return fighter


hero = spawn(0, -4, 0, team="blue", weapon="longsword")
spawn(2, 7, 1.5, team="red", weapon="axe", ai=True)


def update(task):
    held, dt = base.mouseWatcherNode.is_button_down, base.clock.dt
    hero.move(0, held("w") - held("s"))
    for fighter, capsule in controllers.items():
        capsule.node().set_linear_movement(Vec3(fighter.wanted_velocity.xy, 0), is_local=False)
        turn = math.remainder(fighter.wanted_heading - capsule.get_h(), 360)
        if fighter is hero and hero.alive:
            turn = 200 * dt * (held("a") - held("d"))
        capsule.set_h(capsule.get_h() + max(-720 * dt, min(turn, 720 * dt)))
        if fighter.pos.z < -10:
            capsule.set_pos(0, 0, 2)
    lift.set_z(0.7 - 0.7 * math.cos(task.time))
    physics.do_physics(dt, 8, 1 / 120)
    return task.cont


base.task_mgr.add(update, "physics")  # it runs before swordplay's own task
base.accept("space", lambda: hero.alive and controllers[hero].node().do_jump())
base.accept("mouse1", hero.begin_attack)
base.accept("mouse1-up", hero.release_attack)
base.accept("swordplay-hit", lambda event: print(f"{event.victim} takes {event.damage:.0f}"))
base.run()
