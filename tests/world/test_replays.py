import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import swordplay
from support.fights import dummy, warrior, yard
from support.replays import rewritten
from swordplay import Outcome, SwordplayError, Weapon, World, load_replay
from swordplay.core import files
from swordplay.core.files import content
from swordplay.testing import run_for
from swordplay.world.events import as_record
from swordplay.world.replay.playback import DivergenceError


class Skirmisher:
    def react(self, fighter):
        fighter.go_to((fighter.world.time % 5, 3, 0))


def play(world, seconds):
    return [as_record(event) for _ in range(round(seconds * 60)) for event in world.step(1 / 60)]


@pytest.fixture
def short_replay(tmp_path):
    world = World()
    recording, walker = world.record(), dummy(world, (0, 0, 0))
    play(world, 1)
    walker.move(0, 1)
    play(world, 1)
    recording.save(tmp_path / "short.replay")
    return tmp_path / "short.replay"


def test_a_replay_repeats_inputs_spawns_reloads_and_the_games_own_code(tmp_path):
    world = World(yard((4, -2, 5, 2, 3)), seed=7)
    recording = world.record()
    hero, enemy = dummy(world, (0, 0, 0), team="blue"), warrior(world, (0, 5, 0), team="red")
    warrior(world, (8, 0, 0), ai=Skirmisher(), weapon=Weapon(name="stick", type="two-handed"))
    world.set_resolver(lambda hit: Outcome(hit.damage * 2, "recoil"))
    world.on("hit", lambda hit: hit.victim.damage(1))
    log = play(world, 2)
    hero.begin_attack("slash")
    world.reload_weapons({"weapons": {"longsword": {"type": "one-handed", "speed": 2}}})
    world.spawn("wolf", (-5, 0, 0), team="red", ai=True)
    log += play(world, 1)
    hero.release_attack()
    hero.heading, enemy.health = 20, 30
    log += play(world, 5)
    recording.save(tmp_path / "fight.replay")

    replay = load_replay(tmp_path / "fight.replay")
    assert play(replay, 9) == log
    assert replay.finished
    assert [each.health for each in replay.fighters] == [each.health for each in world.fighters]


def test_a_replay_needs_none_of_the_files_that_it_was_made_from(tmp_path):
    model = shutil.copy(content("models") / "soldier.glb", tmp_path / "héros.glb")
    world = swordplay.load_scene("duel", model=model)
    recording = world.record()
    log = play(world, 4)
    model.unlink()
    recording.save(tmp_path / "duel.replay")
    assert play(load_replay(tmp_path / "duel.replay"), 4) == log


def test_a_divergence_names_its_first_tick(short_replay):
    replay = load_replay(rewritten(short_replay, lambda script, _: script["calls"].pop()))
    with pytest.raises(DivergenceError, match="diverges at tick 60 of 120"):
        play(replay, 2)


def test_a_lenient_replay_warns_once_and_plays_on(short_replay):
    replay = load_replay(rewritten(short_replay, lambda script, _: script["calls"].pop()), strict=False)
    with pytest.warns(swordplay.SwordplayWarning, match="tick 60") as warnings:
        play(replay, 2)
    assert (len(warnings), replay.finished) == (1, True)


def test_recording_starts_at_the_beginning():
    world = World()
    world.step(0.1)
    with pytest.raises(SwordplayError, match="before the first step"):
        world.record()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda script, _: script.update(format=3), "upgrade swordplay"),
        (lambda script, _: script.pop("seed"), "seed"),
        (lambda script, _: script["checksums"].pop(), "differ in number"),
        (lambda script, _: script["calls"][0].__setitem__(2, "destroy"), "is no input"),
        (lambda _, entries: entries.update({"../outside.txt": b""}), "not a plain relative name"),
        (lambda script, _: script["characters"].append("gone.glb"), "gone.glb is missing"),
    ],
)
def test_a_damaged_replay_is_refused_with_its_name(short_replay, change, message):
    with pytest.raises(SwordplayError, match=f"short.replay: .*{message}"):
        load_replay(rewritten(short_replay, change))


def test_a_truncated_replay_is_refused(short_replay):
    short_replay.write_bytes(short_replay.read_bytes()[:-40])
    with pytest.raises(SwordplayError, match="not a whole swordplay replay"):
        load_replay(short_replay)


@pytest.mark.parametrize("named", [str, Path])
def test_a_replay_outlives_files_that_were_given_by_name(tmp_path, named):
    wolf = shutil.copy(content("models") / "wolf.glb", tmp_path / "dog.glb")
    club = shutil.copy(content("models") / "weapons/mace.glb", tmp_path / "club.glb")
    world = World(weapons={"club": {"type": "one-handed", "model": str(club)}})
    recording = world.record()
    world.spawn(named(wolf), (0, 2, 0), team="red", ai=True)
    warrior(world, (0, 0, 0), weapon="club")
    dummy(world, (0, -3, 0)).transform(named(wolf))
    log = play(world, 2)
    recording.save(tmp_path / "named.replay")
    wolf.unlink()
    club.unlink()
    assert play(load_replay(tmp_path / "named.replay"), 2) == log


def test_a_brain_may_return_anything(tmp_path):
    world = World()
    recording = world.record()
    warrior(world, (0, 0, 0), ai=SimpleNamespace(react=lambda fighter: object()))
    log = play(world, 1)
    recording.save(tmp_path / "brain.replay")
    assert play(load_replay(tmp_path / "brain.replay"), 1) == log


@pytest.mark.parametrize("file", [3, "a\0b"])
def test_a_replay_is_saved_only_under_a_file_name(file):
    with pytest.raises(SwordplayError, match="expected a file name"):
        World().record().save(file)


def test_a_replay_holds_every_file_that_its_characters_use(world, samples, tmp_path):
    game = tmp_path / "game"
    (game / "graphs").mkdir(parents=True)
    shutil.copy(samples / "humanoids/zombie.glb", game)
    shutil.copy(files.content("anims") / "biped.graph.toml", game / "graphs/base.graph.toml")
    (game / "graphs/my.graph.toml").write_text('format = 1\nextends = "base.graph.toml"\n')
    (game / "zombie.character.toml").write_text(
        'format = 1\nmodel = "zombie.glb"\ngraph = "graphs/my.graph.toml"\n'
    )
    zombie = swordplay.load_character(game / "zombie.glb", clips_from=["soldier"])
    recording = world.record()
    for x, team in enumerate(("blue", "red")):
        world.spawn(zombie, (2 * x, 0, 0), team=team, ai=True)
    hits = len(run_for(world, 4).of("hit"))
    recording.save(tmp_path / "fight.replay")
    shutil.rmtree(game)
    assert len(run_for(swordplay.load_replay(tmp_path / "fight.replay"), 5).of("hit")) == hits > 0
