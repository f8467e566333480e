"""Each part works alone, and leaves nothing behind."""

import numpy as np
import pytest

import swordplay
from support.showbase import run_frames
from swordplay import kit
from swordplay.core import files
from swordplay.panda.sound import sound_for
from swordplay.panda.styles import effect_style

PARTS = {
    "camera": kit.ThirdPersonCamera,
    "controls": kit.PlayerControls,
    "bars": lambda _, hero: kit.HealthBars(hero.world),
    "numbers": lambda _, hero: kit.DamageNumbers(hero.world, player=hero),
    "effects": lambda _, hero: kit.VisualEffects(hero.world, player=hero),
    "status": lambda _, hero: kit.StatusPanel(hero),
}


@pytest.fixture
def enemy(base, world, hero):
    base.camera.set_pos(0, -8, 1.5)
    return world.spawn("soldier", (0, 1.4, 0), team="red", heading=0)


def footprint(base):
    nodes = [root.count_num_descendants() for root in (base.render, base.render2d)]
    return nodes, sorted(task.name for task in base.task_mgr.getTasks()), base.messenger.get_events()


def strike(base, hero):
    hits = []
    stop = hero.world.on("hit", hits.append)
    hero.begin_attack("chop")
    run_frames(base, 30)
    hero.release_attack()
    while not hits:
        run_frames(base, 1)
    stop()


def texts(base):
    return {each.node().text for each in base.render2d.find_all_matches("**/+TextNode")}


def box_widths(base):
    """Of all that is drawn on the canvases."""
    geoms = (geom for path in base.render2d.find_all_matches("**/boxes") for geom in path.node().get_geoms())
    rows = [
        np.frombuffer(geom.get_vertex_data().get_array(0).get_handle().get_data(), "f4") for geom in geoms
    ]
    return [float(np.ptp(box[:, 0])) for each in rows for box in each.reshape(-1, 6, 7)]


@pytest.mark.parametrize("make", PARTS.values(), ids=PARTS)
def test_destroy_leaves_no_node_task_listener_or_flash(base, hero, enemy, make):
    run_frames(base, 1)
    before, part = footprint(base), make(base, hero)
    strike(base, hero)
    assert footprint(base) != before
    part.destroy()
    part.destroy()
    assert hero.world.display.figure(enemy).flash == 0
    run_frames(base, 40)
    strike(base, hero)
    assert footprint(base) == before


def test_parts_outlive_their_fighter_and_end_with_their_world(base):
    before, world = footprint(base), swordplay.init(base)
    hero = world.spawn("soldier", (0, 0, 0))
    for make in PARTS.values():
        make(base, hero)
    base.messenger.send("mouse1")
    world.remove(hero)
    for event in ("w", "mouse1-up", "z"):
        base.messenger.send(event)
        run_frames(base, 1)
    world.destroy()
    run_frames(base, 1)
    assert footprint(base) == before


def test_a_bar_shows_health_and_the_white_of_a_wound_drains_away(base, world, hero, enemy):
    kit.HealthBars(world, player=hero)
    run_frames(base, 1)
    enemy.health = 50
    run_frames(base, 1)
    _, white, left = box_widths(base)
    assert left == pytest.approx(white / 2, rel=0.05)
    run_frames(base, 70)
    assert box_widths(base)[1] == left
    enemy.invisible = True
    run_frames(base, 1)
    assert box_widths(base) == []


def test_a_barrel_has_a_bar_only_once_it_is_hurt(base, world):
    barrel = world.add_target((0, 8, -1), radius=0.4, height=1, health=20)
    kit.HealthBars(world), kit.VisualEffects(world)
    run_frames(base, 1)
    assert not box_widths(base)
    barrel.damage(5)
    run_frames(base, 2)
    assert box_widths(base)


def test_a_number_shows_the_damage_and_waits_while_the_world_is_paused(base, world, hero, enemy):
    kit.DamageNumbers(world)
    strike(base, hero)
    world.paused = True
    run_frames(base, 90)
    assert texts(base) == {"18"}
    world.paused = False
    run_frames(base, 60)
    assert texts(base) == set()


def effect_colors(base):
    """Red, green and blue of each corner that `VisualEffects` draws."""
    geoms = base.render.find("visual effects").node().get_geoms()
    rows = [
        np.frombuffer(geom.get_vertex_data().get_array(0).get_handle().get_data(), "f4") for geom in geoms
    ]
    return np.concatenate([[], *rows]).reshape(-1, 7)[:, 3:6]


@pytest.mark.parametrize(
    ("name", "channel"), {"burning": 0, "poisoned": 1, "slowed": 2, "stunned": 0}.items()
)
def test_an_effect_is_drawn_in_its_own_colour_until_it_ends(base, world, enemy, name, channel):
    kit.VisualEffects(world)
    enemy.add_effect(name)
    run_frames(base, 30)
    assert effect_colors(base).mean(axis=0).argmax() == channel
    enemy.remove_effect(name)
    run_frames(base, 70)
    assert not len(effect_colors(base))


def test_a_games_own_effect_looks_like_its_kind_or_else_like_what_it_does():
    haste = {"multiply": {"speed": 2}}
    world = swordplay.World(weapons={"effects": {"rage": haste | {"kind": "Fire"}, "haste": haste}})
    assert [effect_style(world.effects[name]) for name in ("rage", "haste")] == ["fire", "healing"]


def test_a_games_own_burst_is_drawn_for_a_moment_and_hurts_nobody(base, world, enemy):
    kit.VisualEffects(world).burst(enemy.pos, 2, "frost")
    run_frames(base, 5)
    assert effect_colors(base).mean(axis=0).argmax() == 2
    run_frames(base, 60)
    assert (len(effect_colors(base)), enemy.health) == (0, 100)


def test_a_slam_is_announced_on_the_ground_that_it_will_cover(base, world, enemy):
    kit.VisualEffects(world)
    enemy.use("ground-slam")
    run_frames(base, 20)
    _, edge = base.render.find("visual effects").node().get_geoms()
    points = np.frombuffer(edge.get_vertex_data().get_array(0).get_handle().get_data(), "f4").reshape(-1, 7)
    distances = np.linalg.norm(points[:, :3] - enemy.pos, axis=1)
    assert distances == pytest.approx(world.abilities["ground-slam"].radius, abs=0.01)


def test_a_fireball_can_be_seen_with_no_part_of_the_kit(base, world, hero):
    hero.use("fireball")
    run_frames(base, 60)
    low, high = base.render.find("projectiles").get_tight_bounds()
    assert 2 < low.y < high.y < 8
    run_frames(base, 150)
    assert not base.render.find("projectiles")


def test_every_built_in_spell_and_effect_has_a_sound_of_its_own(world, hero, enemy):
    heard = set()
    for ability in ("fireball", "frost-cone", "heal", "ground-slam", "spit"):
        enemy.health, enemy.pos = 100, (0, 2.5, 0)
        assert hero.use(ability, None if ability == "heal" else enemy)
        heard |= {sound[0] for event in world.step(3) if (sound := sound_for(event))}
    assert heard >= {"cast", "fire", "frost", "heal", "slam", "burning", "poisoned", "slowed", "stunned"}
    assert heard <= {path.stem for path in files.content("models").glob("sounds/*.wav")}


def test_the_status_panel_shows_costs_cooldowns_and_effects(base, world, hero):
    hero.abilities = ["fireball", "heal"]
    hero.add_resource("mana", 90)
    kit.StatusPanel(hero)
    hero.use("fireball")
    hero.add_effect("poisoned")
    run_frames(base, 30)
    assert texts(base) >= {"Mana", "70", "Fireball", "2.5 s", "Heal", "30 mana", "Poisoned  8 s"}


def test_a_parry_and_the_riposte_after_it_are_named(base, world, hero, enemy):
    kit.DamageNumbers(world)
    hero.equip("arming-sword")
    enemy.heading = 180
    enemy.begin_attack()
    run_frames(base, 30)
    enemy.release_attack()
    hero.block(True)
    run_frames(base, 20)
    assert texts(base) == {"parried!"}
    hero.block(False)
    strike(base, hero)
    assert texts(base) >= {"36 riposte!"}


def test_a_restore_clears_what_the_undone_blow_showed(base, world, hero, enemy):
    kit.DamageNumbers(world), kit.VisualEffects(world)
    before = world.snapshot()
    strike(base, hero)
    world.restore(before)
    run_frames(base, 1)
    assert (texts(base), len(effect_colors(base)), world.display.figure(enemy).flash) == (set(), 0, 0)


def test_a_weapons_model_has_its_length_and_is_a_node_of_its_own(world):
    for name in ("longsword", "spear"):
        first, second = kit.weapon_model(world.weapons[name]), kit.weapon_model(name.upper())
        first.set_scale(2)
        assert second.get_tight_bounds()[1].z == pytest.approx(world.weapons[name].length, abs=0.01)
    assert kit.weapon_model("fists").get_tight_bounds() is None


def test_a_downloaded_weapons_model_is_scaled_to_its_length(samples):
    claymore = swordplay.Weapon(type="two-handed", model=str(samples / "weapons/Claymore.glb"), length=1.3)
    assert kit.weapon_model(claymore).get_tight_bounds()[1].z == pytest.approx(1.3, abs=0.01)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda base, hero: kit.HealthBars(swordplay.World()), "not drawn"),
        (lambda base, hero: kit.DamageNumbers(base), "expected a World"),
        (lambda base, hero: kit.PlayerControls(base, hero.world), "expected a Fighter"),
        (lambda base, hero: kit.ThirdPersonCamera(None, hero), "ShowBase"),
        (lambda base, hero: kit.PlayerControls(base, hero, bindings={"dodge": "?!"}), "unknown button"),
        (lambda base, hero: kit.weapon_model("lonsgword"), "did you mean 'longsword'"),
    ],
)
def test_a_wrong_argument_is_refused_and_leaves_nothing(base, hero, make, message):
    before = footprint(base)
    with pytest.raises(swordplay.SwordplayError, match=message):
        make(base, hero)
    assert footprint(base) == before
