import shutil

import pytest

from swordplay import nav
from swordplay.cli import main
from swordplay.core.files import content

SHIPPED = [
    path
    for folder in ("scenes", "models", "anims", "navmesh")
    for path in sorted(content(folder).iterdir())
    if path.suffix in (".toml", ".glb", ".navmesh") and path.stem != "target"  # which is meant not to attack
]
FLOOR = "v -{0} 0 -{0}\nv -{0} 0 {0}\nv {0} 0 {0}\nv {0} 0 -{0}\nf 1 2 3 4\n"


@pytest.fixture
def check(capsys, tmp_path):
    """Writes files, checks the first, and gives the exit status and the complaints."""
    shutil.copy(content("models") / "soldier.glb", tmp_path / "hero.glb")

    def check(texts, *options):
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        status = main(["check", str(tmp_path / next(iter(texts))), *options])
        return status, capsys.readouterr().err

    return check


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_every_built_in_file_is_clean(path, capsys):
    assert main(["check", str(path)]) == 0
    assert capsys.readouterr().out.endswith("no errors, no warnings\n")


def test_faults_in_a_scene_and_all_that_it_names_are_listed_together(check):
    status, said = check(
        {
            "fight.toml": 'level = "gone.obj"\n[[squads]]\nweapon = "ax"\ncharacter = "hero.character.toml"\n'
            '[[squads]]\ncharacter = "rival.character.toml"',
            "hero.character.toml": 'model = "hero.glb"\nweapon = "sord"\ngraph = "hero.graph.toml"',
            "hero.graph.toml": 'extends = "biped"\n[states.sit]\nplay = { clip = "wak" }',
            "rival.character.toml": 'model = "hero.glb"',
            "rival.markers.toml": "[markers.rum]\nfootstep = 0.1",
        }
    )
    assert status == 2
    for fault in (
        "fight.toml:1: level",
        "fight.toml:3: squads[0].weapon: unknown weapon 'ax'; did you mean 'axe'",
        "hero.character.toml: weapon: unknown weapon 'sord'",
        "hero.graph.toml:3",
        "rival.markers.toml:1: markers.rum: unknown clip 'rum'; did you mean 'run'",
    ):
        assert fault in said


def test_markers_that_leave_an_attack_without_its_strike_are_a_warning(check):
    status, said = check(
        {"hero.markers.toml": '[markers.fists-chop]\n"min attack" = 0.1\n"max attack" = 0.2'}
    )
    assert status == 0
    assert "clip 'fists-chop' has no `hit` marker" in said


def test_a_weapon_that_a_character_has_no_clips_for_is_a_warning(check, samples):
    status, said = check({"arms.toml": "[weapons]"}, "--model", str(samples / "characters/Snake.glb"))
    assert status == 0
    assert "it has no tool clips" in said


def test_a_scene_whose_navmesh_is_stale_is_an_error(check, tmp_path):
    (tmp_path / "floor.obj").write_text(FLOOR.format(5))
    nav.bake(tmp_path / "floor.obj").save(tmp_path / "floor.navmesh")
    scene = {"my.scene.toml": 'level = "floor.navmesh"'}
    assert check(scene) == (0, "")
    status, said = check(scene | {"floor.obj": FLOOR.format(6)})
    assert (status, "floor.navmesh: the navmesh is stale" in said) == (2, True)


def test_squads_off_the_ground_or_cut_off_from_their_enemies_are_warnings(check):
    squads = zip("abc", ("[0, 0, 0]", "[15.5, -1.5, 2.8]", "[90, 0, 0]"), strict=True)
    text = 'level = "arena"\n' + "".join(f'[[squads]]\nteam = "{team}"\nat = {at}\n' for team, at in squads)
    status, said = check({"my.scene.toml": text})
    assert status == 0
    assert ":7: squads[1].at: no path leads from here" in said
    assert ":10: squads[2].at: there is no ground here" in said


@pytest.mark.parametrize("jump", [0, 3])
def test_a_gap_that_the_scenes_rules_let_fighters_jump_cuts_nobody_off(check, jump):
    island = "v 6 0 -5\nv 6 0 5\nv 16 0 5\nv 16 0 -5\nf 5 6 7 8\n"
    squads = '[[squads]]\nteam = "a"\nat = [0, 0, 0]\n[[squads]]\nteam = "b"\nat = [11, 0, 0]\n'
    scene = f'level = "floor.obj"\n[rules]\njump = {jump}\n{squads}'
    status, said = check({"my.scene.toml": scene, "floor.obj": FLOOR.format(5) + island})
    assert (status, "no path leads" in said) == (0, not jump)


def test_a_file_of_no_known_kind_is_refused(check):
    status, said = check({"notes.md": "# Notes"})
    assert (status, "no kind of file that swordplay reads" in said) == (2, True)


@pytest.mark.parametrize(
    ("clip", "complaint"), [("cats", "unknown clip 'cats'; did you mean 'cast'"), ("idle", "add a `release`")]
)
def test_an_abilitys_clip_is_checked_against_the_character(check, clip, complaint):
    status, complaints = check({"spells.toml": f"[abilities.zap]\ndelivery = 'cone'\nclip = '{clip}'"})
    assert (status, complaint in complaints) == (0, True)


def test_a_squads_abilities_must_exist(check):
    status, complaints = check({"a.scene.toml": "[[squads]]\nabilities = ['firebal']"})
    assert (status, ":2: squads[0].abilities: unknown ability 'firebal'" in complaints) == (2, True)


def test_an_fbx_file_is_checked_as_a_character(samples, capsys):
    assert main(["check", str(samples / "formats/kenney_character.fbx")]) == 0
    assert "no errors" in capsys.readouterr().out
