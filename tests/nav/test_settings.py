import pytest

from support.solids import arrays, floor
from swordplay import SwordplayError
from swordplay.nav import BakeSettings, bake
from swordplay.nav.settings import built_in_profiles, load_profile, profile_for


def test_the_human_profile_is_the_default():
    assert load_profile("Human") == BakeSettings()


@pytest.mark.parametrize(
    ("radius", "height", "name"),
    [(0.2, 0.4, "small"), (0.2, 1.7, "human"), (0.41, 1.85, "human"), (0.5, 1, "broad"), (0.3, 4, "huge")],
)
def test_a_body_gets_the_smallest_profile_that_holds_it(radius, height, name):
    assert profile_for(radius, height) == built_in_profiles()[name]


@pytest.mark.parametrize(("radius", "height"), [(3, 5), (1, 20), (50, 100)])
def test_a_body_beyond_the_profiles_gets_one_that_holds_it(radius, height):
    settings = profile_for(radius, height)
    assert settings.radius >= radius
    assert settings.height >= height


def test_options_override_a_profile_and_a_radius_brings_its_own_cell():
    settings = bake(arrays(floor()), profile="large", radius=0.3).settings
    assert (settings.radius, settings.height, settings.cell) == pytest.approx((0.3, 2.6, 0.12))


def test_a_version_1_profile_opens(request):
    settings = load_profile(request.config.rootpath / "tests/released/files/ogre-1.profile.toml")
    assert (settings.radius, settings.height, settings.cell_height, settings.slope) == (0.9, 3, 0.15, 45)


def test_every_fault_in_a_profile_is_reported_with_its_line(tmp_path):
    (file := tmp_path / "bad.toml").write_text("format = 1\nraduis = 1\nslope = 120\n")
    with pytest.raises(SwordplayError, match=r"bad.toml:2: raduis: .*'radius'\?\n.*bad.toml:3: slope"):
        load_profile(file)


def test_an_empty_profile_is_refused(tmp_path):
    (file := tmp_path / "empty.toml").touch()
    with pytest.raises(SwordplayError, match=r"empty\.toml: the profile sets nothing"):
        load_profile(file)
