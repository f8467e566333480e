from typing import Literal

import pytest
from pydantic import Field

from swordplay import SwordplayError
from swordplay.config import document as config


class Blade(config.Table):
    kind: Literal["one-handed", "two-handed"]
    swing_speed: float = Field(1, gt=0)


class Rack(config.Table):
    blades: dict[str, Blade] = Field(default_factory=dict)
    spares: tuple[Blade, ...] = ()


def read(tmp_path, text):
    (tmp_path / "rack.toml").write_text(text, encoding="utf-8")
    return config.read(tmp_path / "rack.toml").validate(Rack)


def test_keys_and_choices_ignore_case_and_separators(tmp_path):
    rack = read(tmp_path, 'Format = 1\n[Blades.Axe]\nKIND = "Two_Handed"\nswing-speed = 2')
    assert rack.blades == {"Axe": Blade(kind="two-handed", swing_speed=2)}


def test_every_fault_is_reported_at_once_with_its_line(tmp_path):
    text = """[blades.axe]
        kind = "one-handd"
        swing_sped = 2
        [[spares]]
        kind = "one-handed"
        swing_speed = true
        [[spares]]
        swing_speed = nan"""
    with pytest.raises(config.ConfigError) as raised:
        read(tmp_path, text)
    assert {message.split("rack.toml:")[1] for message in raised.value.messages} == {
        "2: blades.axe.kind: unknown value 'one-handd'; did you mean 'one-handed'?",
        "3: blades.axe.swing_sped: unknown key 'swing_sped'; did you mean 'swing_speed'?",
        "6: spares[0].swing_speed: must be a number, not true",
        "7: spares[1].kind: is missing; add it",
        "8: spares[1].swing_speed: must be a finite number, not nan",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "rack.toml:1: format: .*upgrade swordplay"),
        ("format = 'one'", "must be a whole number"),
        ("\nspeed = 1,5", "rack.toml:2: not valid TOML.*write decimals with a point"),
        ("kind = “axe”", "use straight quotes"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_broken_file_says_where_and_how_to_mend_it(tmp_path, text, message):
    with pytest.raises(SwordplayError, match=message):
        read(tmp_path, text)


def test_tables_in_a_long_list_and_dotted_keys_have_their_own_lines():
    text = "moves = [\n  { a = 1 },\n  # a note\n  { a = 2 },\n]\nstates.lost.play = 1"
    document = config.Document("x.toml", {}, text)
    assert document.describe(("moves", 1, "a"), "bad") == "x.toml:4: moves[1].a: bad"
    assert document.describe(("states", "lost"), "bad") == "x.toml:6: states.lost: bad"


def test_a_table_built_in_python_is_refused_like_one_in_a_file():
    with pytest.raises(SwordplayError, match="Blade: swing_speed: must be greater than 0"):
        Blade(kind="one-handed", swing_speed=0)
    with pytest.raises(SwordplayError, match="did you mean 'swing_speed'"):
        Blade(kind="one-handed", swing_sped=2)
