"""Snapshots and saved games.

The rules tested here are SAVE-01, SAVE-02, SAVE-04, SAVE-05, SAVE-06.
"""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import swordplay
from support.fights import TICK, dummy, warrior, yard
from support.saving import assert_resumes, what_follows
from swordplay import SwordplayError
from swordplay.core import files
from swordplay.testing import run_for, run_until
from swordplay.world.saving.file import SAVED_GAME


class Counter:
    def __init__(self):
        self.reactions = 0

    def react(self, fighter):
        self.reactions += 1
        if self.reactions % 6 == 0:
            fighter.go_to((self.reactions % 5, 3, 0))

    def get_state(self):
        return {"reactions": self.reactions}

    def set_state(self, state):
        self.reactions = state["reactions"]


def rewritten(file, change):
    with zipfile.ZipFile(file) as reader:
        entries = {name: reader.read(name) for name in reader.namelist()}
    game = json.loads(entries["game.json"])
    change(game, entries)
    with zipfile.ZipFile(file, "w") as writer:
        for name, data in (entries | {"game.json": json.dumps(game)}).items():
            writer.writestr(name, data)
    return file


def of_another_release(file):
    return rewritten(file, lambda game, _: game.update(build="another"))


@pytest.mark.parametrize(("scene", "fighters"), [("arena", None), ("battle", 40)])
def test_save_01_a_scene_goes_on_the_same_from_any_moment(make_world, tmp_path, scene, fighters):
    world = make_world(scene=scene, fighters=fighters)
    for seconds in (0, 0.1, 4.3):
        run_for(world, seconds)
        assert_resumes(world, tmp_path, 1.5)


def test_save_01_a_snapshot_changes_nothing_and_can_be_restored_many_times(make_world):
    world, twin = make_world(scene="arena"), make_world(scene="arena")
    snapshots = [(world.snapshot(), what_follows(world, 2)) for _ in range(3)]
    assert [seen for _, seen in snapshots] == [what_follows(twin, 2) for _ in range(3)]
    for index in (1, 0, 2, 2, 0):
        world.restore(snapshots[index][0])
        assert (world.time, what_follows(world, 2)) == (snapshots[index][0].time, snapshots[index][1])


def test_save_01_in_the_middle_of_a_link_and_of_a_rebake(make_world, tmp_path):
    level = yard((-3, 4, 3, 10, 1.5))
    world = make_world(level)
    world.add_link((0, 2, 0), (0, 6, 1.5))
    dummy(world, (0, 0, 0)).go_to((0, 8, 1.5))
    run_until(world, "link")
    world.add_obstacle((0, 7.2, 1.5), (1, 0.5, 1))
    run_for(world, 3 * TICK)
    assert_resumes(world, tmp_path, 3, level=level)


def test_save_02_fighters_listeners_and_hooks_stay(world):
    kept, dropped = dummy(world, (0, 0, 0)), dummy(world, (2, 0, 0))
    kept.data["bag"] = ["rope"]
    before = world.snapshot()
    heard = []
    world.on("damage", heard.append)
    world.add_hook("damage", lambda damage: setattr(damage, "amount", 2))
    world.remove(dropped)
    crowd = [dummy(world, (x, 9, 0)) for x in range(40)]
    kept.data["bag"].append("key")
    after = world.snapshot()

    world.restore(before)
    assert (world.fighters, kept.data, tuple(crowd[7].pos)) == ([kept, dropped], {"bag": ["rope"]}, (7, 9, 0))
    with pytest.raises(SwordplayError, match="has been removed"):
        crowd[0].move(0, 1)
    dropped.damage(50)
    world.step(TICK)
    assert [(event.victim, event.amount) for event in heard] == [(dropped, 2)]

    world.restore(after)
    assert (world.fighters, kept.data) == ([kept, *crowd], {"bag": ["rope", "key"]})


def test_a_snapshot_is_only_for_its_own_world(make_world):
    with pytest.raises(SwordplayError, match="of another world"):
        make_world().restore(make_world().snapshot())
    with pytest.raises(SwordplayError, match="expected a Snapshot"):
        make_world().restore("slot1.save")


def test_a_hook_that_restores_does_so_when_the_step_ends(world):
    hero = warrior(world, (0, 0, 0))
    dummy(world, (0, 2, 0))
    start = world.snapshot()
    world.add_hook("damage", lambda damage: world.restore(start))
    assert run_until(world, "hit")[-1].time > 0.3
    assert (world.time, hero.attack_state) == (0, "ready")


def test_a_replay_shows_only_what_stands_after_a_restore(make_world, tmp_path):
    world = make_world(scene="duel")
    recording = world.record()
    run_for(world, 2)
    start = world.snapshot()
    world.fighters[0].health = 0
    world.set_resolver(lambda hit: 1)
    run_for(world, 2)
    world.restore(start)
    run_for(world, 5)
    recording.save(tmp_path / "duel.replay")
    replay = swordplay.load_replay(tmp_path / "duel.replay")
    replay.step(3)
    middle = replay.snapshot()
    for _ in range(2):
        replay.restore(middle)
        replay.step(5)
        assert [each.health for each in replay.fighters] == [each.health for each in world.fighters]


def test_save_04_a_duel_saved_mid_swing_ends_the_same_in_a_new_process(make_world, samples, tmp_path):
    world = make_world(scene="duel", model=samples / "characters/Knight.glb")
    run_until(world, "swish")
    assert "release" in [fighter.attack_state for fighter in world.fighters]
    world.save(file := tmp_path / "é dir" / "duel.save")
    program = (
        "import sys, swordplay; from support.saving import what_follows;"
        "print(what_follows(swordplay.load_world(sys.argv[1]), 40))"
    )
    tests = Path(__file__).parent.parent
    printed = subprocess.run([sys.executable, "-c", program, file], cwd=tests, capture_output=True, text=True)
    assert printed.stdout.strip() == str(what_follows(world, 40)), printed.stderr
    assert not all(fighter.alive for fighter in world.fighters)
    assert file.stat().st_size < 500_000


READABLE = (
    "id team ai health max_health alive ammunition invisible paralysed best_attack knockdown_threshold down "
    "max_speed paces attack_state strength data abilities block_chance dodge_distance can_fall foot_ik"
)


def rounded(numbers):
    return {name: round(number, 4) for name, number in numbers.items()}


def readable(world):
    fighters = [
        {name: getattr(each, name) for name in READABLE.split()}
        | {"weapon": each.weapon.name, "character": each.character.name, "target": repr(each.target)}
        | {name: dict(getattr(each, name)) for name in ("resistances", "morphs")}
        | {name: rounded(getattr(each, name)) for name in ("effects", "resources")}
        | rounded(
            dict(enumerate([*each.pos, each.heading, each.pitch, each.charge, each.cooldown("fireball")]))
        )
        for each in world.fighters
    ]
    level = world.navmesh and (world.doors, world.navmesh.links, world.navmesh.alterations.obstacles)
    return world.time, world.seed, world.rules, world.is_hostile("blue", "green"), level, fighters


def eventful(world):
    """Makes the fight that `tests/released/files/fight-1.save` holds."""
    world.set_hostile("blue", "green", False)
    world.remove(world.spawn("soldier", (0, 0, 0)))
    hero, mage, archer, fallen = (
        world.spawn("soldier", (x, -6, 0), team="blue", weapon=weapon)
        for x, weapon in enumerate(("arming-sword", "staff", "bow", "axe"))
    )
    wolf = world.spawn("wolf", (6, 8, 0), team="red", ai=swordplay.Temperament(fov=100, sight_range=3))
    hero.data["bag"] = {"gold": 3, "keys": ["iron"]}
    hero.add_resource("stamina", 80, regeneration=2)
    hero.resistances["fire"], hero.block_chance, hero.max_speed = 0.5, 1, 3
    archer.ammunition, archer.invisible, fallen.health = 4, True, 0
    mage.abilities = ["fireball"]
    mage.use("fireball", (1, -20, 1))
    wolf.patrol([(6, 8, 0), (-6, 8, 0)])
    archer.follow(hero)
    hero.go_to((0, 4, 0), pace=0.5)
    run_for(world, 1.5)
    wolf.add_effect("poisoned", hero)
    world.add_obstacle((-5, -5, 0), (1, 1, 1))
    hero.begin_attack("chop")
    run_for(world, 0.4)
    return world


def test_save_04_another_release_opens_all_that_could_be_read(make_world, tmp_path):
    world = eventful(make_world(files.content("models") / "arena.glb", rules=swordplay.Rules(respawn=5)))
    world.save(tmp_path / "game.save")
    loaded = swordplay.load_world(of_another_release(tmp_path / "game.save"))
    assert readable(loaded) == readable(world)
    assert [each.activity.doing for each in loaded.fighters] == [
        each.activity.doing for each in world.fighters
    ]
    loaded.fighters[0].release_attack()
    events = run_for(loaded, 9)
    assert events.of("swish", type="chop")
    assert events.of("arrived", destination=(0, 4, 0))
    assert events.of("respawn")[0].time == pytest.approx(5)
    assert loaded.spawn("wolf", (0, 0, 0)).id == 6


@pytest.fixture
def saved(make_world, tmp_path):
    for name in ("soldier.glb", "soldier.character.toml", "arena.glb"):
        shutil.copy(files.content("models") / name, tmp_path)
    world = make_world(tmp_path / "arena.glb")
    for x, team in enumerate(("blue", "red")):
        world.spawn(tmp_path / "soldier.glb", (3 * x, -5, 0), team=team, ai=True)
    run_for(world, 1)
    world.save(tmp_path / "game.save")
    run_for(world, 1)
    return world, tmp_path / "game.save"


def flip(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)


HARM = {
    "not a whole swordplay saved game": flip,
    "File is not a zip": lambda file: file.write_bytes(file.read_bytes()[:-100]),
    "upgrade swordplay": lambda file: rewritten(file, lambda game, _: game.update(format=99)),
    "fighters.0.motion.position": lambda file: rewritten(
        file, lambda game, _: game["fighters"][0]["motion"].update(position=[1e9] * 3)
    ),
    "its exact state has been changed": lambda file: rewritten(
        file, lambda _, entries: entries.pop("exact/arrays.bin")
    ),
    "its parts do not agree": lambda file: of_another_release(
        rewritten(file, lambda game, _: game["fighters"][1].update(character=5))
    ),
    "soldier.glb": lambda file: file.with_name("soldier.glb").unlink(),
}


@pytest.mark.parametrize("message", HARM)
def test_save_05_a_bad_file_is_refused_by_name_and_changes_nothing(saved, message):
    world, file = saved
    start, expected = world.snapshot(), what_follows(world, 1)
    world.restore(start)
    HARM[message](file)
    for load in (world.load, swordplay.load_world):
        with pytest.raises(SwordplayError, match=f"game.save: .*{message}"):
            load(file)
    assert what_follows(world, 1) == expected


def test_save_05_a_failed_save_leaves_the_old_file_whole(saved):
    world, file = saved
    before = file.read_bytes()
    world.fighters[1].data["bag"] = {1, 2}
    with pytest.raises(SwordplayError, match="the data of <soldier 1 of red> must hold only JSON values"):
        world.save(file)
    assert file.read_bytes() == before


def test_load_keeps_the_fighters_and_a_snapshot_can_undo_it(saved):
    world, file = saved
    fighters, before = world.fighters, world.snapshot()
    world.remove(fighters[0])
    extra = dummy(world, (0, 0, 0))
    world.load(file)
    assert (world.fighters, world.time) == (fighters, pytest.approx(1))
    with pytest.raises(SwordplayError, match="has been removed"):
        extra.stop()
    assert what_follows(world, 2) == what_follows(swordplay.load_world(file), 2)
    world.restore(before)
    assert (world.fighters, world.time) == (fighters, pytest.approx(2))


def test_a_game_opens_after_its_folder_has_moved_and_its_character_was_edited(saved, tmp_path_factory):
    folder = shutil.move(saved[1].parent, tmp_path_factory.mktemp("elsewhere") / "game")
    with (folder / "soldier.character.toml").open("r+", encoding="utf-8") as file:
        text = file.read()
        file.seek(0)
        file.write("radius = 0.31\n" + text.replace("radius", "# radius"))
    loaded = swordplay.load_world(folder / "game.save")
    assert loaded.fighters[0].radius == 0.31
    assert run_for(loaded, 5).of("hit")


def test_a_level_that_was_not_a_file_must_be_given_and_be_the_same(make_world, tmp_path):
    make_world(yard()).save(tmp_path / "game.save")
    with pytest.raises(SwordplayError, match=r"game\.save: its level was not a file"):
        swordplay.load_world(tmp_path / "game.save")
    with pytest.raises(SwordplayError, match=r"game\.save: .*not the level that the game was saved on"):
        swordplay.load_world(tmp_path / "game.save", level=yard(half=9))


@pytest.mark.parametrize("exact", [True, False])
def test_save_06_a_brain_gets_its_state_when_the_game_sets_it_again(world, tmp_path, exact):
    brain = Counter()
    dummy(world, (0, 0, 0), ai=brain)
    run_for(world, 1.7)
    world.save(file := tmp_path / "game.save")
    reactions, expected = brain.reactions, what_follows(world, 4)
    loaded = swordplay.load_world(file if exact else of_another_release(file))
    (fighter,) = loaded.fighters
    assert fighter.ai is False
    fighter.ai = Counter()
    assert (fighter.ai.reactions, fighter.activity.doing) == (reactions, "travelling")
    world.load(file)
    assert (world.fighters[0].ai, brain.reactions) == (brain, reactions)
    if exact:
        assert what_follows(loaded, 4) == what_follows(world, 4) == expected


def test_a_refused_spawn_changes_nothing(make_world, tmp_path):
    seen = []
    for refused in (True, False):
        world = make_world(yard(half=40))
        recording = world.record()
        for x in range(16):  # the next one would grow the arrays
            warrior(world, (x, 0, 0), team="ab"[x % 2])
        world.focus((500, 500, 0), 5)
        run_for(world, 0.3)
        for weapon in ("axe", "spoon") * refused:
            with pytest.raises(SwordplayError):
                world.spawn("soldier", (0, 0, 0), team="new", weapon=weapon, ai=True)
        world.focus(None)
        seen.append(what_follows(world, 2))
        recording.save(tmp_path / "fight.replay")
        swordplay.load_replay(tmp_path / "fight.replay").step(3)
    assert seen[0] == seen[1]


def test_a_fighter_removed_in_mid_attack_leaves_nothing_for_a_save_to_name(world, tmp_path):
    world.spawn("soldier", (0, 0, 0))
    wolf = world.spawn("wolf", (5, 0, 0))
    wolf.begin_attack()
    world.step(0.1)
    assert wolf.attack_state != "ready"
    world.remove(wolf)
    world.step(0.01)
    world.save(tmp_path / "game.save")
    game, _ = SAVED_GAME.read(tmp_path / "game.save")
    assert len(game.characters) == 1
