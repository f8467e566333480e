"""weapons.toml, the same data from Python, and reloading either."""

import json
import re
from pathlib import Path

import pytest

from support.combat import Bout, swordsman
from swordplay import SwordplayError, Weapon
from swordplay.combat.tuning.abilities import AbilityEntry, EffectEntry
from swordplay.combat.tuning.settings import CombatSettings
from swordplay.combat.tuning.weapon_file import json_schema, load_weapons
from swordplay.combat.tuning.weapons import WeaponEntry

ROOT = Path(__file__).parents[2]


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "épées.toml").write_bytes(text.encode(encoding))
        return load_weapons(tmp_path / "épées.toml")

    return load


def test_a_file_of_format_1_opens():
    table = load_weapons(ROOT / "tests/released/files/weapons-1.toml")
    club, maul = table["club"], table["maul"]
    assert (club.chop, club.slash, club.speed, club.model) == ((5, 9), (6, 6), 1.2, "mace")
    assert (maul.type, maul.chop, maul.speed, maul.cleave) == ("two-handed", (5, 9), 0.7, 2)
    assert (table["sling"].projectile_speed, table["axe"].speed, table.settings.cone) == ((8, 20), 1.1, 50)


def test_the_built_in_weapons_all_differ_and_cover_every_type():
    table = load_weapons()
    assert (
        len({(each.type, each.speed, each.reach, each.chop) for each in table.values()}) == len(table) >= 10
    )
    assert len({weapon.type for weapon in table.values()}) == 7


def test_an_entry_without_a_type_changes_a_built_in_key_by_key(load):
    sword = load("[weapons.Greatsword]\nspeed = 2")["greatsword"]
    assert sword == load_weapons()["greatsword"].model_copy(update={"speed": 2})


def test_an_entry_with_a_type_starts_afresh_but_keeps_the_look(load):
    dagger = load("[weapons.dagger]\ntype = 'one-handed'")["dagger"]
    assert (dagger.speed, dagger.combo, dagger.reach, dagger.model) == (1, (), None, "dagger")


def test_a_change_to_a_parent_reaches_its_heirs_in_any_order(load):
    table = load("weapons.c.inherits = 'b'\nweapons.b.inherits = 'axe'\nweapons.axe.speed = 3")
    assert (table["c"].speed, table["c"].model, table["c"].name) == (3, "axe", "c")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_be_saved_and_spelt_as_people_do(load, encoding):
    table = load("[Weapons.'épée']\r\nType = 'One_Handed'\r\nattack-rating = 5\r\n", encoding)
    assert (table.find("Épée").type, table["épée"].attack_rating) == ("one-handed", 5)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("speed = 0", r"speed: must be greater than or equal to 0\.01"),
        ("speed = nan", "speed: must be a finite number"),
        ("speed = true", "speed: must be a number"),
        ("reach = inf", "reach: must be a finite number"),
        ("chop = [9, 4]", "chop: the minimum, 9, is above the maximum, 4"),
        ("chop = [1, nan]", r"chop\[1\]: must be a finite number"),
        ("chop = [-1, 4]", r"chop\[0\]: must be greater"),
        ("chop = [1, 2, 3]", r"chop: must be \[minimum, maximum\]"),
        ("chop = [true, 2]", r"chop: must be a number"),
        ("sped = 1", "sped: unknown key 'sped'; did you mean 'speed'"),
        ("type = 'two-hand'", "type: .*did you mean 'two-handed'"),
        ("type = ['bow']", "type: must be"),
        ("inherits = 'mase'", "inherits: .*did you mean 'mace'"),
        ("model = 'spaer'", "model: .*did you mean 'spear'"),
        ("model = 'gone.glb'", "model: .*no such file"),
        ("combo = ['slahs']", r"combo\[0\]: .*did you mean 'slash'"),
    ],
)
def test_a_bad_value_is_refused_by_file_line_and_key(load, line, message):
    with pytest.raises(SwordplayError, match=rf"épées\.toml:3: weapons\.axe\.{message}"):
        load(f"format = 1\n[weapons.axe]\n{line}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "upgrade swordplay"),
        ("[weapons.club]\nspeed = 1", "club.type: is missing"),
        ("[weapons.longswrod]\nspeed = 1", "did you mean 'longsword'"),
        ("[weapon.club]\ntype = 'bow'", "did you mean 'weapons'"),
        ("[weapons]\nspeed = 1", "belongs under a weapon's header"),
        ("weapons.a.inherits = 'b'\nweapons.b.inherits = 'a'", "circle: a -> b -> a"),
        ("weapons.axe.speed = 1\nweapons.AXE.speed = 2", "the same name"),
        ("[combat]\ncone = 200", "combat.cone: must be less"),
        ("combat = 3", "combat: must be a table"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(load, text, message):
    with pytest.raises(SwordplayError, match=message):
        load(text)


def test_all_faults_are_reported_at_once_and_each_where_it_was_written(load):
    with pytest.raises(SwordplayError) as refusal:
        load(
            "weapons.a = {type = 'bwo', speed = 0}\nweapons.b = {inherits = 'a', rech = 1}\ncombat.cone = -1"
        )
    keys = sorted(line.split(": ")[1] for line in str(refusal.value).splitlines())
    assert keys == ["combat.cone", "weapons.a.speed", "weapons.a.type", "weapons.b.rech"]


def test_thousands_of_faults_are_cut_short():
    with pytest.raises(SwordplayError, match=r"and \d\d more$"):
        load_weapons({f"sword {number}": {"inherits": "swrod"} for number in range(200)})


def test_a_model_is_found_beside_its_file(load, tmp_path):
    (tmp_path / "Club.glb").write_bytes(b"")
    assert Path(load("weapons.axe.model = 'club.glb'")["axe"].model).samefile(tmp_path / "Club.glb")


def test_python_builds_the_same_data_with_the_same_checks(load):
    club = Weapon(name="club", type="one-handed", chop=(5, 9))
    assert club == load("weapons.club = {type = 'one-handed', chop = [5, 9]}")["club"]
    assert club == load_weapons({"club": club})["club"]
    assert Bout(weapon=club).swing().of("hit")[0].damage == 9
    with pytest.raises(SwordplayError, match="weapon 'club': chop: the minimum"):
        Weapon(name="club", type="one-handed", chop=(9, 5))


def test_a_table_survives_json():
    table = load_weapons(ROOT / "tests/released/files/weapons-1.toml")
    again = load_weapons(json.loads(json.dumps(table.as_mapping())))
    assert (again, again.settings) == (table, table.settings)


def test_an_attack_under_way_finishes_with_the_old_numbers():
    bout = Bout(swordsman())
    bout.hero.begin_attack()
    bout.run(0.3)
    bout.world.reload_weapons({"test": {"type": "one-handed", "speed": 3, "chop": 1, "reach": 0.6}})
    bout.swing(0.3)
    bout.swing(0.3)
    seconds = [
        hit.time - swish.time for swish, hit in zip(*map(bout.events.of, ("swish", "hit")), strict=True)
    ]
    assert [hit.damage for hit in bout.events.of("hit")] == pytest.approx([20, 1])
    assert seconds == pytest.approx([0.3, 0.1])


def test_a_reload_leaves_the_arrow_on_the_string():
    bout = Bout(weapon="bow")
    bout.hero.begin_attack()
    bout.run(1)
    bout.world.reload_weapons({"bow": {"speed": 2}})
    assert (bout.held.projectile, bout.hero.weapon.speed) == ("arrow", 2)


def test_a_broken_reload_keeps_the_last_good_values():
    bout = Bout()
    with pytest.raises(SwordplayError):
        bout.world.reload_weapons({"test": {"type": "one-handed", "chop": 1, "speed": 0}})
    assert bout.swing().of("hit")[0].damage == 20


def test_the_committed_schema_is_current():
    """Run tools/make_weapons_schema.py after changing a key."""
    assert json.loads((ROOT / "scenes/weapons.schema.json").read_text("utf-8")) == json_schema()


def test_the_manual_lists_every_key():
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/weapons.md").read_text("utf-8")))
    assert {*WeaponEntry.model_fields, *CombatSettings.model_fields} <= listed
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/abilities.md").read_text("utf-8")))
    assert {*AbilityEntry.model_fields, *EffectEntry.model_fields} <= listed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[abilities.zap]\ndelivery = 'ray'", r":2: abilities.zap.delivery: unknown value 'ray'"),
        ("[abilities.zap]\ndamage = 1", r":1: abilities.zap.delivery: is missing"),
        ("[abilities.heal]\neffects = ['burnin']", r":2: .*unknown effect 'burnin'; did you mean 'burning'"),
        ("[weapons.axe]\n\neffects = ['x']", r":3: weapons.axe.effects\[0\]: unknown effect"),
        ("[abilities.heal]\ncooldwn = 1", r":2: .*did you mean 'cooldown'"),
        ("[abilities.heal]\ncost = {mana = -1}", r":2: abilities.heal.cost.mana: must be greater"),
        ("[abilities.a]\ninherits = 'firebal'", r":2: .*unknown ability 'firebal'"),
        ("[effects.a]\nduration = -1", r":2: effects.a.duration: must be greater"),
        ("[effects.a]\nmultiply = {sped = 2}", r":2: .*did you mean 'speed'"),
        ("[effects.a]\nlocks = ['walk']", r":2: .*unknown value 'walk'"),
        ("[effects.a]\neffects = ['A']", r":2: effects.a.effects: .* without end: a -> a"),
        ("[effects.a]\neffects = ['Slowed']\n[effects.slowed]\neffects = ['a']", r":[24]: .* without end"),
        ("[weapons.axe]\ndata = {made = 2020-01-01}", r":2: weapons.axe.data.made"),
    ],
)
def test_a_bad_ability_or_effect_is_refused_by_file_and_line(load, text, message):
    with pytest.raises(SwordplayError, match=r"épées\.toml" + message):
        load(text)


def test_abilities_and_effects_overlay_the_built_in_ones_as_weapons_do(load):
    table = load(
        "[abilities.Fireball]\nRadius = 4\n[abilities.nova]\nDelivery = 'Area'\nfalloff = true\n"
        "[effects.slowed]\nduration = 9\n[effects.poisoned]\nDamage-Per-Second = 7\nlocks = ['Move']"
    )
    fireball, slowed, poisoned = (
        table.abilities["fireball"],
        table.effects["slowed"],
        table.effects["poisoned"],
    )
    assert (fireball.radius, fireball.kind, table.abilities["nova"].radius) == (4, "fire", 3)
    assert (slowed.stacks, poisoned.stacks, poisoned.damage_per_second, poisoned.locks) == (
        1,
        3,
        7,
        ("move",),
    )
    assert load_weapons(json.loads(json.dumps(table.as_mapping()))).recipe()[:4] == table.recipe()[:4]


def test_a_file_that_predates_a_built_in_of_its_own_weapons_name_is_unchanged(load):
    table = load("[weapons.Staff]\ntype = 'two-handed'")
    assert table["Staff"] == Weapon(name="Staff", type="two-handed")
    assert "staff" not in table


def test_a_weapon_from_python_carries_data_and_names_only_known_effects():
    hero = Bout().hero
    hero.equip(Weapon(type="fists", effects=["burning"], data={"price": [1, {"a": None}]}))
    assert hero.weapon.data == {"price": [1, {"a": None}]}
    with pytest.raises(SwordplayError, match="weapon 'torch': unknown effect 'burn'"):
        hero.equip(Weapon(name="torch", type="fists", effects=["burn"]))
