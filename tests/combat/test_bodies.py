"""Where combat meets movement: knockback, falls, fighting in the air, dodges and targets with no model.

The rule tested here is BODY-04.
"""

import pytest
from panda3d.core import NodePath

from support.combat import Bout, built_in, caster, lost, swordsman, wall
from support.fights import yard
from support.saving import assert_resumes
from swordplay import Rules, SwordplayError, World, load_replay
from swordplay.testing import run_until


@pytest.mark.parametrize(("hold", "metres"), [(1.0, 4), (0.05, 1)])
def test_knockback_pushes_the_victim_away_by_the_blows_strength(hold, metres):
    bout = Bout(swordsman(), gap=None, knockback=[4, 8])
    victim = bout.add_dummy(0.5, bearing=30)
    start = victim.pos
    bout.swing(hold)
    bout.run(1)
    assert [*victim.pos - start] == pytest.approx([*start.normalized() * metres], abs=0.1)


def test_a_blocked_blow_pushes_nobody():
    bout = Bout(swordsman(), knockback=8)
    start, bout.dummy.block_chance = bout.dummy.pos, 1
    bout.dummy.block(True)
    bout.swing()
    assert bout.dummy.pos == start


@pytest.mark.parametrize(("fall_damage", "dies"), [(0, False), (50, True)])
def test_a_fall_hurts_only_by_the_rules_and_is_credited_to_whoever_pushed(fall_damage, dies):
    world = World(yard((-3, -3, 3, 3, 8), half=14), rules=Rules(fall_damage=fall_damage))
    hero, victim = (
        world.spawn(built_in("soldier"), (0, 1, 8), weapon="maul"),
        world.spawn(built_in("soldier"), (0, 2.2, 8)),
    )
    hero.components.combatant.attack(1)
    events = {event.kind: event for event in world.step(4)}
    assert (victim.pos.z, victim.alive) == (pytest.approx(0, abs=0.2), not dies)
    assert not dies or (events["damage"].damage_kind, events["death"].killer) == ("fall", hero)


@pytest.mark.parametrize("jumper", ["hero", "dummy"])
def test_body_04_a_fighter_in_the_air_can_attack_and_be_hit(jumper):
    bout = Bout(swordsman(), speed=3, dodge=True)
    fighter = getattr(bout, jumper)
    assert fighter.jump(0.7)
    bout.run(0.05)
    assert not fighter.dodge()
    bout.hero.components.combatant.attack(1)
    bout.until("hit")
    assert fighter.airborne


@pytest.mark.parametrize("dt", [1 / 240, 1 / 60])
@pytest.mark.parametrize(("direction", "way"), [("forward", (-1, 0, 0)), ("right", (0, 1, 0))])
@pytest.mark.parametrize("character", ["soldier", "Knight.glb"])
def test_dodge_distance_sets_how_far_any_character_dodges(character, direction, way, dt, request):
    if "." in character:
        character = request.getfixturevalue("samples") / "characters" / character
    bout = Bout(built_in(character), "longsword", gap=None, dt=dt)
    bout.hero.heading, bout.hero.dodge_distance = 90, 3
    assert bout.hero.dodge(direction)
    bout.run(1.5)
    assert [*bout.hero.pos] == pytest.approx([3 * each for each in way], abs=0.03)


def test_a_set_dodge_stops_at_a_wall_and_when_it_is_cut_short():
    bout = Bout(gap=None, level=wall(2), dodge=True)
    bout.hero.dodge_distance = 5
    bout.hero.dodge("forward")
    bout.run(1)
    assert 1 < (start := bout.hero.pos.y) < 2
    bout.hero.dodge("back")
    bout.run(0.05)
    bout.hero.knock_down()
    bout.run(1)
    assert 0.3 < start - bout.hero.pos.y < 1.5


@pytest.mark.parametrize(("rise", "pitch"), [(1.9, 50), (-1.9, -55)])
def test_a_swept_blade_follows_the_aim(rise, pitch):
    for aim in (0, pitch):
        bout = Bout(weapon="greatsword", gap=None)
        bout.world.add_target((0, 1.2, rise), radius=0.3, height=1.6, health=100)
        bout.hero.pitch = aim
        assert bool(bout.swing(type="thrust").of("hit")) == bool(aim)


@pytest.mark.parametrize("action", ["longsword", "greatsword", "bow", "fireball", "ground-slam"])
def test_a_target_can_be_hit_by_anything_and_never_moves(action):
    bout = caster()
    barrel = bout.world.add_target((0, 1.3, 0.2), radius=0.5, height=1.4, health=10)
    if action in bout.world.abilities:
        bout.hero.use(action, barrel)
    else:
        bout.hero.equip(action)
        bout.swing(hold=1.5, type="chop")
    bout.run(2)
    assert (bout.one("death").fighter, bout.one("death").killer) == (barrel, bout.hero)
    assert (*barrel.pos, barrel.radius, barrel.height) == pytest.approx((0, 1.3, 0.2, 0.5, 1.4))


def test_a_target_follows_its_node_and_is_hunted_there_in_a_replay_too(tmp_path):
    world, node = World(yard(half=10)), NodePath("root").attach_new_node("actor")
    recording = world.record()
    node.set_pos(5, 5, 0)
    actor = world.add_target(node, radius=1.2, height=3, health=1000, team="red")
    hunter = world.spawn(built_in("soldier"), (0, 0, 0), team="blue", ai=True)
    world.step(0.3)
    node.set_pos(-4, 2, 0)
    world.step(4)
    assert (actor.pos, hunter.target, len(world.simulation.level.meshes)) == (node.get_pos(), actor, 1)
    assert lost(actor) != 0
    recording.save(tmp_path / "fight.replay")
    replay = load_replay(tmp_path / "fight.replay")
    replay.step(5)
    assert replay.fighters[0].health == actor.health


def test_a_target_is_saved(tmp_path):
    bout = caster()
    bout.hero.use("fireball", bout.world.add_target((0, 9, 3), radius=0.5, height=1, health=30))
    bout.run(0.9)
    assert_resumes(bout.world, tmp_path)


@pytest.mark.parametrize("fault", [{"radius": 0}, {"health": -1}, {"team": 3}, {"pos": NodePath()}])
def test_a_refused_target_leaves_nothing_behind(fault):
    world = World()
    with pytest.raises(SwordplayError):
        world.add_target(**{"pos": (0, 0, 0), "radius": 1, "height": 1, "health": 1} | fault)
    assert not world.fighters


def test_a_long_creature_strikes_with_its_head_clear_of_its_enemy(samples):
    world, sauropod = World(), built_in(samples / "creatures/Apatosaurus.glb")
    beast = world.spawn(sauropod, (0, 0, 0), team="a", ai=True)
    victim = world.spawn(built_in("soldier"), (0, 5, 0), team="b")
    run_until(world, "hit", limit=10)
    world.step(beast.components.combatant.timeline.duration - beast.components.combatant.timeline.time)
    world.update_poses()
    assert beast.joint_positions()[:, 1].max() < victim.pos.y - victim.radius < beast.pos.y + 2.2
    ours, theirs = (each.components.combatant.equipment.moveset for each in (victim, beast))
    assert ours.stand_off_from(theirs) == 0.9 * victim.reach


@pytest.mark.parametrize("rise", [1.5, -1.5])
def test_a_swept_blade_in_the_hands_of_ai_follows_the_slope_to_its_target(rise):
    bout = Bout(weapon="greatsword", gap=None)
    enemy = bout.world.add_target((0, 1.2, rise), radius=0.3, height=1.8, health=100)
    hero = bout.hero.components.combatant
    hero.targets = (enemy.components.combatant,)
    assert bout.swing(type="thrust").of("hit")
