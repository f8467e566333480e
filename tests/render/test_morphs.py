import pytest

import swordplay
from support.placard import Placard
from support.showbase import run_frames, windowless_base
from support.skinning import vertices_under
from swordplay import SwordplayError


def top_of(fighter):
    return vertices_under(fighter.node)[:, 2].max()


def test_a_morph_weight_moves_only_its_fighter_and_is_restored(tmp_path):
    character = swordplay.load_character(Placard().write(tmp_path / "a.glb"))
    assert character.morph_names[-1] == "taller"
    with windowless_base() as base:
        world = swordplay.init(base)
        fighter, other = (world.spawn(character, (x, 0, 0)) for x in (0, 9))
        fighter.morphs["Taller"] = 0.3
        snapshot = world.snapshot()
        fighter.morphs["taller"] = 1
        run_frames(base, 1)
        assert (top_of(fighter), top_of(other)) == pytest.approx((3, 2))
        world.restore(snapshot)
        run_frames(base, 1)
        assert (fighter.morphs["taller"], top_of(fighter)) == (0.3, pytest.approx(2.3))
        del fighter.morphs["taller"]
        assert top_of(fighter) == pytest.approx(2)


def test_a_clip_plays_its_morph_targets(tmp_path):
    placard = Placard()
    placard.clip("Idle", (placard.square, "weights", [0, 2], [0] * 11 + [1]))
    with windowless_base() as base:
        fighter = swordplay.init(base).spawn(placard.write(tmp_path / "a.glb"), (0, 0, 0))
        run_frames(base, 30)
        before = fighter.morphs["taller"]
        run_frames(base, 30)
        assert (fighter.morphs["taller"] - before) % 1 == pytest.approx(0.25, abs=0.02)
        assert top_of(fighter) == pytest.approx(2 + fighter.morphs["taller"], abs=0.02)


@pytest.mark.parametrize(
    ("name", "weight", "why"),
    [("taler", 1, "did you mean 'taller'"), ("taller", float("nan"), "weight of 'taller'")],
)
def test_a_bad_name_or_weight_is_refused(name, weight, why, tmp_path):
    fighter = swordplay.World().spawn(Placard().write(tmp_path / "a.glb"), (0, 0, 0))
    with pytest.raises(SwordplayError, match=why):
        fighter.morphs[name] = weight
    assert not any(fighter.morphs.values())
