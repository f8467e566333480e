"""`swordplay weapons`."""

import json

import pytest
from PIL import Image

from support.combat import SWORD, actor, built_in, swordsman
from swordplay import World
from swordplay.cli import main
from swordplay.cli.balance import duels
from swordplay.cli.balance.frame_data import measure
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.testing import run_for


def test_frame_data_is_what_the_keys_and_the_speed_make_it():
    table = load_weapons({"test": SWORD | {"speed": 2}})
    chop, _, thrust = measure(swordsman(), table, ["test"])
    assert chop.full == pytest.approx((0.3, 0.45, 0.6, 20))
    assert chop.tap == pytest.approx((0.1, 0.15, 0.2, 10))
    assert (chop.recovery, chop.reach, thrust.full.damage) == pytest.approx((0.15, 1, 2))
    assert (chop.damage_rate, chop.time_to_kill) == pytest.approx((50, 9 * 0.2 + 0.15))  # taps do better


@pytest.mark.parametrize("weapon", ["bow", "crossbow", "throwing-knife", "longsword"])
def test_the_wind_up_is_as_long_as_a_held_attack_takes_to_charge(weapon):
    row = next(measure(built_in("soldier"), load_weapons(), [weapon]))
    world = World()
    hero = world.spawn("soldier", (0, 0, 0), weapon=weapon)
    hero.begin_attack(row.type)
    while hero.charge < 1:
        world.step(0.01)
    assert row.tap.wind_up < row.full.wind_up == pytest.approx(world.time, abs=0.011)


def test_a_thrown_weapons_reach_is_as_far_as_it_flies():
    table = load_weapons({"dart": {"type": "thrown"}, "sling": {"type": "bow"}})
    dart, sling = measure(built_in("soldier"), table, ["dart", "sling"])
    assert (dart.reach, sling.reach) == pytest.approx((20.8, 42.9), abs=0.05)
    world = World(weapons=table)
    hero = world.spawn("soldier", (0, 0, 0), weapon="dart")
    target = world.spawn("soldier", (0, dart.reach + 2 * hero.radius, 0))
    hero.pitch = 45
    hero.begin_attack()
    run_for(world, 2)
    hero.release_attack()
    run_for(world, 4)
    assert target.health < target.max_health


def test_a_swept_blades_reach_is_where_it_stops_hitting():
    table = load_weapons(
        {name: SWORD | {"swept": True, "length": length} for name, length in [("a", 1), ("b", 2)]}
    )
    rows = list(measure(built_in("soldier"), table, ["a", "b"]))
    assert rows[5].reach - rows[2].reach == pytest.approx(1, abs=0.1)


@pytest.mark.filterwarnings("ignore:.*no attack clip")
@pytest.mark.parametrize(("weapon", "hit"), [("bow", None), ("lockpick", 0)])
def test_a_character_with_no_clips_is_measured_and_never_kills(weapon, hit):
    (row,) = measure(actor({}), load_weapons(), [weapon])
    assert (row.full.hit, row.damage_rate, row.time_to_kill) == (hit, 0, float("inf"))


def test_it_prints_every_weapon_of_a_file(tmp_path, capsys):
    (tmp_path / "mine.toml").write_text("[weapons.'[red] club']\ninherits = 'mace'\nchop = [1, 77]")
    assert main(["weapons", str(tmp_path / "mine.toml")]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert any(line.startswith("[red] club") and "77.0" in line for line in lines)
    assert all(any(line.startswith(name) for line in lines) for name in load_weapons())


def test_duels_favour_the_better_weapon_and_are_plotted(tmp_path, capsys):
    (tmp_path / "mine.toml").write_text("weapons.axe = {chop = 200, slash = 200, thrust = 200}")
    options = [
        "--only",
        "fists",
        "Axe",
        "lockpick",
        "--duels",
        "4",
        "--json",
        "--plot",
        str(tmp_path / "plot.png"),
    ]
    assert main(["weapons", str(tmp_path / "mine.toml"), *options]) == 0
    assert json.loads(capsys.readouterr().out)["win_rates"] == {"fists": {"axe": 0}, "axe": {"fists": 1}}
    with Image.open(tmp_path / "plot.png") as picture:
        assert {(232, 176, 74), (84, 148, 214)} <= {color for _, color in picture.getcolors(100_000)}


def test_duels_do_not_depend_on_the_number_of_cores(monkeypatch):
    table = load_weapons({"axe": {"chop": 60}, "mace": {"chop": 60}}).as_mapping()
    monkeypatch.setattr(duels, "_PER_WORLD", 5)
    results, done = [], []
    for cores in (1, 2):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        results.append(duels.win_rates("soldier", table, ["axe", "mace"], 10, 1, done.append))
    assert results[0] == results[1]
    assert 0 < results[0]["axe"]["mace"] < 1
    assert sum(done) == 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "ax"], "did you mean 'axe'"),
        (["--duels", "0"], "--duels must be at least 1"),
        (["--duels", "1000000000"], "the limit is"),
        (["--duels", "1", "--only", "axe"], "at least two weapons"),
        (["--plot", "plot.docx"], "plot.docx: a plot's name must end in"),
        (["gone.toml"], "gone.toml: no such file"),
    ],
)
def test_bad_input_exits_with_2(options, message, capsys):
    assert main(["weapons", *options]) == 2
    assert message in capsys.readouterr().err


def test_an_ability_is_measured_and_duels_beside_the_weapons(tmp_path, capsys):
    (tmp_path / "mine.toml").write_text(
        "[abilities.smite]\ndelivery = 'target'\ndamage = 60\ncooldown = 2\neffects = ['burning']"
    )
    assert (
        main(["weapons", str(tmp_path / "mine.toml"), "--only", "smite", "axe", "--duels", "2", "--json"])
        == 0
    )
    report = json.loads(capsys.readouterr().out)
    ((smite,), (burning,)) = report["abilities"], report["effects"]
    assert (smite["damage"], smite["damage_a_second"], burning["damage"]) == (60, 35, 20)
    assert smite["time_to_kill"] == pytest.approx(2 + smite["tap_to_hit"])
    assert report["win_rates"]["smite"] == {"axe": 1}
