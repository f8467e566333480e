"""Bodies that the game moves, by hand or with Panda3D's own Bullet character controller."""

import math

import numpy as np
import pytest
from panda3d import bullet
from panda3d.core import NodePath, TransformState, Vec3

import swordplay
from support.motion import TICK, box, floor, level_of
from support.saving import assert_resumes, what_follows
from swordplay import SwordplayError

STAIRS = [box(-2, 2 + 0.4 * step, 2, 4.5, high=0.25 * (step + 1)) for step in range(6)]
BOXES = [floor(-12, -12, 12, 12), *STAIRS, box(-4, 4.4, 4, 9, high=1.5)]


def driven(world, pos=(0, 0, 0), **options):
    node = NodePath("scene").attach_new_node("body")
    node.set_pos(pos)
    return world.spawn("soldier", pos, driven_by=node, **options), node


def legs(fighter):
    return fighter.components.animation.parameters["forward"]


class Physics:
    """A world and a Bullet world with the same boxes."""

    def __init__(self):
        self.world, self.bullet, self.scene = (
            swordplay.World(level_of(*BOXES)),
            bullet.BulletWorld(),
            NodePath("scene"),
        )
        self.bullet.set_gravity((0, 0, -9.81))
        self.capsules, self.events = {}, []
        for low, high in BOXES:
            self.add_box(low, high)

    def add_box(self, low, high):
        node = self.scene.attach_new_node(bullet.BulletRigidBodyNode("box"))
        node.node().add_shape(bullet.BulletBoxShape((Vec3(high) - Vec3(low)) / 2))
        node.set_pos((Vec3(high) + Vec3(low)) / 2)
        self.bullet.attach(node.node())
        return node

    def spawn(self, x, y, z, **options):
        controller = bullet.BulletCharacterControllerNode(bullet.BulletCapsuleShape(0.35, 1.1), 0.4)
        controller.max_slope = 80
        capsule = self.scene.attach_new_node(controller)
        capsule.set_pos(x, y, z + 0.9)
        self.bullet.attach(controller)
        feet = capsule.attach_new_node("feet")
        feet.set_z(-0.9)
        fighter = self.world.spawn("soldier", (x, y, z), driven_by=feet, **options)
        self.capsules[fighter] = capsule
        return fighter

    def frames(self, seconds, dt=TICK):
        for _ in range(round(seconds / dt)):
            for fighter, capsule in self.capsules.items():
                capsule.node().set_linear_movement(Vec3(fighter.wanted_velocity.xy, 0), False)
                capsule.set_h(fighter.wanted_heading)
            self.bullet.do_physics(dt, 4, TICK)
            self.events += self.world.step(dt)
            for fighter in self.capsules:
                assert fighter.pos.almost_equal(fighter.driven_by.get_pos(self.scene), 1e-5)
            yield self.world.time

    def kinds(self, *wanted):
        return [event.kind for event in self.events if event.kind in wanted]


@pytest.mark.parametrize("dt", [TICK, 2 * TICK])
def test_bullet_takes_a_traveller_up_the_stairs_by_its_wanted_velocity(dt):
    game = Physics()
    fighter = game.spawn(5, -2, 0)
    fighter.go_to((3, 7, 1.5))
    seen = [(fighter.airborne, legs(fighter)) for _ in game.frames(5, dt)]
    assert game.kinds("arrived", "stuck", "fell-short", "landed") == ["arrived"]
    assert tuple(fighter.pos) == pytest.approx((3, 7, 1.5), abs=0.6)
    assert not any(airborne for airborne, _ in seen)
    assert max(speed for _, speed in seen) == pytest.approx(fighter.max_speed, rel=0.15)


@pytest.mark.parametrize("dt", [TICK, 2 * TICK])
def test_bullet_walks_a_player_off_a_ledge(dt):
    """BODY-05."""
    game = Physics()
    fighter = game.spawn(0, 8, 1.5)
    fighter.move(0, 0.4)
    states = {state for _ in game.frames(1.8, dt) if fighter.airborne for state in fighter.states}
    assert any("fall" in state for state in states)
    assert [event.height for event in game.events if event.kind == "landed"] == [pytest.approx(1.5, abs=0.3)]
    assert not fighter.airborne


def test_a_jump_of_bullets_is_one_flight():
    game = Physics()
    fighter = game.spawn(8, 0, 0)
    list(game.frames(0.3))
    game.capsules[fighter].node().set_jump_speed(8)
    game.capsules[fighter].node().do_jump()
    top = max(fighter.pos.z for _ in game.frames(2))
    assert [event.height for event in game.events if event.kind == "landed"] == [pytest.approx(top, abs=0.1)]


def test_a_body_on_a_moving_platform_is_carried_and_does_not_fall():
    """BODY-05."""
    game = Physics()
    lift = game.add_box((6, -2, -0.1), (10, 2, 0.1))
    lift.node().kinematic = True
    fighter, heights = game.spawn(8, 0, 0.1), []
    for time in game.frames(6):
        lift.set_z(1 - math.cos(time))
        heights.append(fighter.pos.z)
        assert not fighter.airborne
    assert max(heights) == pytest.approx(2.1, abs=0.1)


def test_an_ai_in_a_bullet_body_finds_and_strikes_a_player_in_another():
    """BODY-05."""
    game = Physics()
    hero = game.spawn(3, 7, 1.5, team="blue")
    game.spawn(6, -3, 0, team="red", weapon="axe", ai=True)
    list(game.frames(7))
    assert hero.health < hero.max_health


def test_a_driven_body_is_where_its_node_is_and_nothing_moves_the_node():
    """BODY-05."""
    world = swordplay.World(level_of(*BOXES))
    fighter, node = driven(world, (20, 0, 1.8))
    node.get_parent().set_h(90)
    fighter.move(0, 1)
    fighter.push((0, 3, 0))
    world.step(TICK)
    assert (*fighter.pos, fighter.heading) == pytest.approx((0, 20, 1.8, 90), abs=1e-4)
    assert tuple(fighter.wanted_velocity) == pytest.approx((-fighter.max_speed, 3, 0), abs=0.1)
    assert (node.get_pos(), node.get_h(), fighter.jump(), fighter.airborne) == (
        Vec3(20, 0, 1.8),
        0,
        False,
        False,
    )


@pytest.mark.parametrize("dt", [TICK / 4, TICK, 3 * TICK])
def test_its_legs_follow_its_measured_velocity_and_a_teleport_is_no_sprint(dt):
    """BODY-05."""
    world = swordplay.World()
    fighter, node = driven(world, (0, 0, 1.8))
    for _ in range(round(0.6 / dt)):
        node.set_y(node.get_y() + 2 * dt)
        world.step(dt)
    assert (fighter.velocity.y, legs(fighter)) == pytest.approx((2, 2), abs=0.05)
    world.step(1)
    node.set_y(9)
    world.step(TICK)
    assert (fighter.pos.y, fighter.velocity.y, legs(fighter)) == pytest.approx((9, 0, 0), abs=0.01)


def test_others_go_round_a_driven_body_and_are_pushed_aside_by_it():
    """BODY-05."""
    world = swordplay.World()
    fighter, node = driven(world)
    walker = world.spawn("soldier", (0, -4, 0))
    walker.go_to((0, 4, 0))
    for tick in range(360):
        node.set_pos(walker.pos * (tick > 240) * min((tick - 240) / 100, 0.9))
        world.step(TICK)
        assert (fighter.pos - walker.pos).length() > 2 * fighter.radius - 0.1
        assert fighter.pos == node.get_pos()
    assert walker.pos.y > 3


def test_a_body_that_is_let_go_in_the_air_falls():
    world = swordplay.World(level_of(*BOXES))
    fighter, _ = driven(world, (8, 0, 3))
    fighter.driven_by = None
    assert [event.height for event in world.step(2) if event.kind == "landed"] == [pytest.approx(3)]
    assert (fighter.driven_by, fighter.pos) == (None, (8, 0, 0))


@pytest.mark.parametrize("node", [NodePath(), "hero", (0, 0, 0)])
def test_only_a_node_can_drive(node):
    world = swordplay.World()
    with pytest.raises(SwordplayError, match="driven_by must be a NodePath"):
        world.spawn("soldier", (0, 0, 0), driven_by=node)
    assert world.fighters == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (NodePath.remove_node, "was removed"),
        (lambda node: NodePath(node).remove_node(), "was removed"),
        (lambda node: node.set_x(1e9), "must be three finite numbers"),
        (lambda node: node.set_transform(TransformState.make_pos((math.inf, 0, 0))), "stays where it was"),
    ],
)
def test_a_faulty_node_is_reported_once_and_harms_nobody(fault, message):
    world = swordplay.World()
    (fighter, node), walker = driven(world, (1, 0, 0)), world.spawn("soldier", (5, 0, 0))
    walker.go_to((5, 3, 0))
    fault(node)
    with pytest.raises(SwordplayError, match=message):
        world.step(TICK)
    assert "arrived" in [event.kind for event in world.step(2)]
    assert fighter.pos == (1, 0, 0)
    assert np.isfinite(world.simulation.bodies.position).all()


def circle(node):
    return lambda world, tick: node.set_pos_hpr((3 * math.sin(tick / 30), 0, 0.5), (tick, 0, 0))


def test_a_replay_holds_a_driven_bodys_motion(tmp_path):
    world = swordplay.World()
    recording = world.record()
    fighter, node = driven(world, team="blue")
    world.spawn("soldier", (0, 5, 0), team="red", ai=True)
    what_follows(world, 3, circle(node))
    recording.save(tmp_path / "fight.replay")
    replay = swordplay.load_replay(tmp_path / "fight.replay")
    while not replay.finished:
        replay.step(1)
    assert [each.pos for each in replay.fighters] == [each.pos for each in world.fighters]
    assert fighter.pos.z == 0.5


def test_a_driven_body_is_in_snapshots_and_saved_games(tmp_path):
    world = swordplay.World()
    fighter, node = driven(world, team="blue")
    world.spawn("soldier", (0, 5, 0), team="red", ai=True)
    what_follows(world, 1, circle(node))
    world.save(tmp_path / "game.save")
    loaded = swordplay.load_world(tmp_path / "game.save").fighters[0]
    assert (loaded.pos, loaded.velocity, loaded.driven_by) == (fighter.pos, fighter.velocity, None)
    assert_resumes(world, act=circle(node))
    assert fighter.driven_by == node
