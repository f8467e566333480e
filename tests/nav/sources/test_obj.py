import numpy as np
import pytest

from swordplay import SwordplayError
from swordplay.nav import bake
from swordplay.nav.sources.obj import read_obj
from swordplay.nav.sources.reading import read_geometry

SQUARE = "v 0 1 0\nv 0 1 8\nv 8 1 8\nv 8 1 0\n"


def corners(text):
    part = read_obj(text, "level.obj")
    return part.vertices[part.triangles]


def test_an_obj_is_y_up_unless_told_otherwise(tmp_path):
    (file := tmp_path / "Höhle 1.OBJ").write_bytes(
        (SQUARE + "f 1 2 3 4\n").replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert bake(file).height_at((4, -4, 0)) == 1
    assert read_geometry(file, up="z").vertices[2].tolist() == [8, 1, 8]


def test_a_z_up_obj_says_which_axis_to_give(tmp_path):
    (file := tmp_path / "flat.obj").write_text("v 0 0 0\nv 8 0 0\nv 8 8 0\nv 0 8 0\nf 1 2 3 4\n")
    with pytest.raises(SwordplayError, match=r'flat.obj: no walkable ground.*give up="z"'):
        bake(file)


def test_the_dungeon_is_the_same_as_obj_and_as_gltf(samples):
    obj, gltf = (bake(samples / f"levels/dungeon.{kind}", cell=0.3) for kind in ("obj", "gltf"))
    assert obj.island_areas[0] == pytest.approx(gltf.island_areas[0], rel=0.01)


@pytest.mark.parametrize(
    "text",
    [
        SQUARE + "f 1/1/1 2/2/2 3//3 4/4",
        SQUARE + "f -4 -3 -2 -1\nv 9 9 9",
        SQUARE + "f 1 2 \\\n3 4\n",
        "f 1 2 3 4\n" + SQUARE,
        "# made by hand \\\nmtllib a.mtl\no Floor\nvn 0 1 0\nvt 0 0\n"
        + SQUARE
        + "s off\nl 1 2\n\tf  1 2 3 4 # top",
        SQUARE.replace("\n", " 0.5 0.5 0.5\n").replace("8", "+8e0") + "f 1 2 3\nf 1 3 4",
    ],
)
def test_every_way_of_writing_a_face_reads_alike(text):
    assert np.array_equal(corners(text), corners(SQUARE + "f 1 2 3 4"))


@pytest.mark.parametrize("first", range(8))
@pytest.mark.parametrize("way", [1, -1])
def test_a_concave_face_is_not_filled_in(first, way):
    outline = np.roll([(0, 0), (6, 0), (6, 6), (4, 6), (4, 2), (2, 2), (2, 6), (0, 6)], first, axis=0)[::way]
    a, b, c = corners("".join(f"v {x} {y} 0\n" for x, y in outline) + "f 1 2 3 4 5 6 7 8").swapaxes(0, 1)
    areas = np.cross(b - a, c - a)[:, 2] / 2 * way
    assert (areas.sum(), areas.min() >= 0) == (28, True)


def face_of(outline):
    numbers = " ".join(str(index + 1) for index in range(len(outline)))
    return corners("".join(f"v {x} {y} 0\n" for x, y in outline) + f"f {numbers}")


def test_a_face_with_a_cut_to_a_hole_keeps_the_hole():
    outline = [(0, 0), (6, 0), (6, 6), (0, 6), (0, 0), (2, 2), (2, 4), (4, 4), (4, 2), (2, 2)]
    a, b, c = face_of(outline).swapaxes(0, 1)
    assert np.abs(np.cross(b - a, c - a)).sum() / 2 == 32


def test_faces_that_cross_themselves_are_read():
    rng = np.random.default_rng(0)
    assert all(len(face_of(rng.integers(0, 4, (9, 2)))) <= 7 for _ in range(100))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (SQUARE + "f 1 2 5", ":5: a face names vertex 5, but the file has 4"),
        (SQUARE + "f 1 2 -5", ":5: a face names a vertex that the file lacks"),
        (SQUARE + "f 1 2 " + "9" * 30, ":5: a face names a vertex that the file lacks"),
        (SQUARE + "f 0 1 2", ":5: vertices are numbered from 1"),
        (SQUARE + "f 1 2", ":5: a face needs from 3"),
        (SQUARE + "f 1 2 x", ":5: a face's corners must be whole numbers"),
        ("v 0 0", ":1: a vertex needs three numbers"),
        ("\nv 0,5 0 0", ":2: a vertex needs three numbers; write decimals with a point"),
        ("v nan 0 0", ":1: a vertex must be finite"),
        ("v 1e300 1e300 0", ":1: a vertex must be finite and within"),
        (SQUARE, ": it has no faces"),
        ("", ": it has no faces"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_cause(text, fault):
    with pytest.raises(SwordplayError, match=f"^level.obj{fault}"):
        corners(text)


@pytest.mark.kernel
def test_numbers_read_exactly_as_python_reads_them():
    rng = np.random.default_rng(1)
    words = ["-.5", "5.", "+007", "1E-3", "0." + "3" * 400]
    words += [f"{value:.{rng.integers(20)}f}" for value in rng.normal(0, 1000, 1100)]
    faces = "f 1 2 -1\n" * 1100  # more than the arrays hold at first
    part = read_obj("".join(f"v 0 0\xa0{word}\n" for word in words) + faces, "level.obj")
    assert part.vertices[:, 2].tolist() == [float(word) for word in words]
    assert part.triangles.tolist() == [[0, 1, len(words) - 1]] * 1100


@pytest.mark.kernel
def test_a_file_cut_short_anywhere_is_read_or_refused():
    text = SQUARE + "v -1.5e0 \\\n.5 2 # top\nf 1/1 -2//3 \\\n3\\\n"
    for end in range(len(text) + 1):
        try:
            assert corners(text[:end]).shape == (1, 3, 3)
        except SwordplayError:
            assert end < len(text)
