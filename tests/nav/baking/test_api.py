"""`bake` as a call: threads, progress, limits, and what it says of a level that it cannot use."""

import threading

import numpy as np
import pytest

from support.solids import COARSE, arrays, assert_sound, box, debris, fingerprint, flipped, floor, level, quad
from swordplay import SwordplayError, SwordplayWarning
from swordplay.core.files import content
from swordplay.nav import bake, load
from swordplay.nav.sources.reading import read_geometry


def y_up(shape):
    return shape[..., [0, 2, 1]] * (1, 1, -1)


@pytest.mark.parametrize("seed", range(40))
def test_debris_bakes_into_sound_tiles_with_any_settings(seed):
    rng = np.random.default_rng(seed)
    choices = {"radius": [0, 0.1, 0.25], "cell": [0.1, 0.25], "height": [0.1, 0.9, 1.8], "climb": [0, 0.5, 2]}
    mesh = bake(debris(seed), tile_cells=32, **{name: rng.choice(among) for name, among in choices.items()})
    for tile in mesh.tiles.values():
        assert_sound(tile)


@pytest.mark.kernel
def test_a_little_debris_bakes_to_the_same_mesh_compiled_or_not():
    mesh = bake(debris(3, count=14, reach=2), radius=0.1, cell=0.25, height=0.9, tile_cells=16, workers=1)
    assert (mesh.polygon_count, round(mesh.area, 3)) == (13, 11.75)


def test_a_span_that_swallows_a_low_one_goes_on_merging_upwards():
    """Floors left within a body's height of each other were linked one way only, and the bake hung."""
    shelves = [floor(-3, -3, 3, 3, z) for z in (2, 4, 6)]
    mesh = bake(arrays(floor(), *shelves, quad((0, -3, 0), (0, 3, 0), (0, 3, 7), (0, -3, 7))), radius=0)
    assert not any(mesh.reachable((-1, 0, z), (1, 0, z)) for z in (2, 4, 6))


def test_any_number_of_workers_gives_the_same_mesh():
    meshes = [bake(debris(1, reach=8), tile_cells=16, workers=workers) for workers in (1, 2, 5)]
    assert fingerprint(meshes[0]) == fingerprint(meshes[1]) == fingerprint(meshes[2])


def test_progress_rises_to_the_total_on_the_callers_thread():
    calls = []
    bake(
        arrays(floor()),
        tile_cells=16,
        workers=2,
        progress=lambda *at: calls.append((*at, threading.get_ident())),
    )
    done, totals, threads = zip(*calls, strict=True)
    assert list(done) == sorted(done)
    assert set(totals) == {done[-1]}
    assert set(threads) == {threading.get_ident()}


@pytest.mark.parametrize(
    ("terminal", "delay", "shown"), [(True, 0, True), (False, 0, False), (True, 99, False)]
)
def test_a_long_bake_shows_a_bar_on_a_terminal(monkeypatch, capsys, terminal, delay, shown):
    monkeypatch.setattr("swordplay.nav.baking.progress.DELAY", delay)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    bake(arrays(floor()), workers=1)
    assert ("Baking" in capsys.readouterr().err) == shown


def test_an_error_from_progress_stops_the_bake_and_its_threads():
    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bake(arrays(floor()), tile_cells=16, workers=3, progress=cancel)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("swordplay-bake")]


def test_a_mesh_does_not_follow_later_changes_to_the_callers_arrays():
    vertices, triangles = arrays(floor())
    mesh = bake((vertices, triangles.astype(np.int32)))
    vertices[:] = np.nan
    assert mesh.sight.cast((0, 0, 1), (0, 0, -1)) == pytest.approx(0.5)


def test_the_arenas_navmesh_is_current():
    """If not: swordplay bake models/arena.glb -o navmesh/arena.navmesh"""
    arena = content("models") / "arena.glb"
    saved, fresh = load(content("navmesh") / "arena.navmesh", source=arena), bake(arena)
    assert saved.settings == fresh.settings
    assert saved.island_areas == pytest.approx(fresh.island_areas, abs=0.5)


def test_pitfall_ground_that_faces_downward_is_called_flipped_and_can_be_baked():
    source = arrays(flipped(floor()))
    with pytest.raises(SwordplayError, match=r"faces are flipped.*two_sided"):
        bake(source)
    assert bake(source, two_sided=True).area == bake(arrays(floor())).area


@pytest.mark.parametrize(
    "shapes",
    [
        (flipped(floor()), box(-1, -1, 1, 1, 1)),
        (flipped(floor()), box(-6, -6, 6, 6, 3)),
        (flipped(floor()), flipped(box(-6, -6, 6, 6, 3))),
        (flipped(box(-10, -10, 10, 10, 0, -1)),),
    ],
    ids=["a prop", "a house", "a flipped house", "a slab"],
)
def test_pitfall_flipped_ground_is_called_so_whatever_stands_on_it(shapes):
    with pytest.raises(SwordplayError, match="faces are flipped"):
        bake(arrays(*shapes))
    assert bake(arrays(*shapes), two_sided=True).height_at((8, 8, 0)) == 0


def test_flipped_slabs_are_called_flipped_though_they_leave_ground():
    with pytest.warns(SwordplayWarning, match="faces are flipped"):
        bake(arrays(flipped(box(-10, -10, 10, 10, 0, -0.2)), flipped(box(-2, -2, 2, 2, 4))))


def test_a_flipped_dungeon_is_called_flipped_though_its_roofs_are_ground(samples):
    dungeon = read_geometry(samples / "levels/dungeon.obj")
    with pytest.warns(SwordplayWarning, match="faces are flipped"):
        bake((dungeon.vertices, dungeon.triangles[:, ::-1]), cell=0.3)


@pytest.mark.filterwarnings("error")
def test_tall_platforms_apart_from_each_other_are_not_taken_for_roofs():
    assert len(bake(arrays(*(box(x, 0, x + 5, 5, 0, -6) for x in range(0, 40, 8)))).island_areas) == 5


def test_a_roof_wider_than_the_ground_is_not_taken_for_a_flipped_floor():
    assert bake(arrays(floor(), flipped(floor(-20, -20, 20, 20, 5)))).height_at((0, 0, 0)) == 0
    with pytest.warns(SwordplayWarning, match="little walkable ground"):
        bake(arrays(floor(-2, -2, 2, 2), flipped(floor(-20, -20, 20, 20, 5))))


def test_two_sided_keeps_out_of_a_flipped_cube():
    mesh = bake(arrays(flipped(floor()), flipped(box(-2, -2, 2, 2, 4))), two_sided=True)
    assert mesh.height_at((0, 0, 0)) == 4


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (arrays(y_up(floor())), 'up axis seems to be Y.*up="y"'),
        (arrays(y_up(box(-10, -10, 10, 10, 0.3))), "wrong up axis"),
        (arrays(floor() / 100), r"0\.2 by 0\.2 by 0 m.*units.*scale"),
        (arrays(floor(-10, 0, 10, 0.7) + np.array([[[0, 0, 0]]])), "wide with 1.8 m of headroom"),
        (arrays(quad((0, 0, 0), (0, 9, 0), (-4, 9, 9), (-4, 0, 9))), "steeper than the slope"),
        (arrays(np.ones((4, 3, 3))), "none of its triangles has any area"),
        (level(np.zeros((1, 3, 3)), block=floor()), 'tagged "block"'),
        (([], []), "no triangles"),
    ],
)
def test_a_bake_that_finds_no_ground_says_why(source, cause):
    with pytest.raises(SwordplayError, match=cause):
        bake(source)


def test_up_and_scale_mend_a_level_in_other_axes_and_units():
    shape = np.concatenate([floor(), box(2, 3, 6, 7, 1)])
    assert bake(arrays(y_up(shape) * 100), up="Y", scale=0.01).height_at((4, 5, 1)) == pytest.approx(1)


def test_a_level_in_millimetres_is_refused_with_the_scale_to_give():
    with pytest.raises(SwordplayError, match=r"20,000 by 20,000 m.*limit.*millimetres give scale=0\.001"):
        bake(arrays(floor() * 1000))


def test_endless_overlap_is_refused():
    with pytest.raises(SwordplayError, match="overlap"):
        bake(arrays(*[floor(-200, -200, 200, 200)] * 2000))


def test_a_column_of_endless_storeys_is_refused():
    with pytest.raises(SwordplayError, match="too many surfaces lie over each other near"):
        bake(arrays(*(floor(1, 1, 1.1, 1.1, 2 * storey) for storey in range(1100))))


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"radius": -1}, "radius: must be greater than or equal to 0"),
        ({"radius": float("nan")}, "radius: must be a finite number"),
        ({"cell": 0}, "cell: must be"),
        ({"slope": 90}, "slope: must be less than 90"),
        ({"height": "tall"}, "height: must be a valid number"),
        ({"radius": 20, "cell": 0.1}, "needs a cell of at least"),
        ({"workers": 0}, "workers must be at least 1"),
        ({"up": "x"}, 'up must be "y" or "z"'),
        ({"scale": 0}, "scale must be at least"),
        ({"profile": "humna"}, "did you mean 'human'"),
        ({"profile": 3}, "expected a file name"),
        ({"focus": (0, 0, 0)}, r"focus must be \(point, radius\)"),
        ({"progress": True}, "progress must be a function"),
    ],
)
def test_bad_options_are_refused_by_name(options, fault):
    with pytest.raises(SwordplayError, match=fault):
        bake(arrays(floor()), **options)


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        (([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 3)]), "from 0 to 2"),
        (([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, -1)]), "from 0 to 2"),
        (([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 1.5)]), "whole numbers"),
        (([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2**32 + 2)]), "from 0 to 2"),
        (([(0, 0, 0), (1, 0, 0), (0, np.inf, 0)], [(0, 1, 2)]), "not all finite"),
        (([(0, 0), (1, 0), (0, 1)], [(0, 1, 2)]), "vertices must be rows of three"),
        (([(0, 0, 0), (1, 0)], [(0, 1, 2)]), "vertices must be rows of three"),
        (None, "must be a NodePath, a file or"),
        ("nowhere.obj", "no such file"),
        (__file__, r"must be a \.glb"),
    ],
)
def test_bad_sources_are_refused(source, fault):
    with pytest.raises(SwordplayError, match=fault):
        bake(source, **COARSE)
