"""Our reader and pose kernel against the specification's own formulas."""

import numpy as np
import pytest

from support.gltf_oracle import Oracle
from support.gltf_writer import Gltf
from support.poses import Z_AXIS, turn
from swordplay import load_character
from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig

TOLERANCE = 0.005  # of the body's size


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


class Creature(Gltf):
    """A random tree of joints with a random skin, written in the way that the options say."""

    def __init__(
        self, seed=0, joints=8, above=None, between=False, shuffled=False, skins=1, rigid=False, **how
    ):
        super().__init__()
        self.rng, self.how = np.random.default_rng(seed), how
        self.joints = [self.node(self.node(name="Armature", **(above or {})), name="j0", **self._pose())]
        for number in range(1, joints):
            parent = self.joints[self.rng.integers(max(number - 3, 0), number)]
            parent = self.node(parent, **self._pose()) if between else parent
            self.joints.append(self.node(parent, name=f"j{number}", **self._pose()))
        for skin in range(skins):
            self._skin(self.rng.permutation(self.joints[skin:]).tolist() if shuffled else self.joints[skin:])
        if rigid:
            self.node(
                self.joints[-1], name="Hat", mesh=self.mesh({"POSITION": self._points()}), **self._pose()
            )
        self.clip("Move", *self._channels())

    def _pose(self):
        rotation = unit(self.rng.normal((0, 0, 0, 1), 0.4))
        return {
            "translation": self.rng.normal(0, 0.3, 3),
            "rotation": rotation,
            "scale": self.rng.uniform(0.9, 1.1, 3),
        }

    def _array(self, values, dtype="float32"):
        normalized = dtype != "float32" and np.asarray(values).dtype.kind == "f"
        return self.accessor(values, dtype, normalized=normalized, layout=self.how.get("layout", "packed"))

    def _points(self):
        return self._array(self.rng.normal(0, 0.3, (30, 3)))

    def _skin(self, joints):
        attributes, sets = {"POSITION": self._points()}, self.how.get("sets", 1)
        weights = self.rng.dirichlet(np.ones(4 * sets), 30) * self.how.get("total", 1)
        for number in range(sets):
            attributes[f"JOINTS_{number}"] = self._array(self.rng.integers(0, len(joints), (30, 4)), "uint16")
            own = weights[:, 4 * number : 4 * number + 4]
            attributes[f"WEIGHTS_{number}"] = self._array(own, self.how.get("weights", "float32"))
        skin = {"joints": joints}
        if self.how.get("binds", True):
            binds = np.tile(np.eye(4), (len(joints), 1, 1))
            binds[:, :, :3] += self.rng.normal(0, 0.1, (len(joints), 4, 3))
            skin["inverseBindMatrices"] = self._array(binds)
        # The specification says that a skinned mesh's own transform is ignored.
        self.node(mesh=self.mesh(attributes), skin=self.add("skins", skin), translation=(5, 5, 5))

    def _channels(self):
        interpolation, keys = self.how.get("interpolation", "LINEAR"), self.how.get("keys", 4)
        for joint in self.joints[:: self.how.get("every", 1)]:
            for path in ("translation", "rotation", "scale"):
                times = np.sort(self.rng.uniform(*self.how.get("span", (0, 1)), keys))
                values = np.array([self._pose()[path] for _ in times])
                if path == "rotation":
                    values *= self.rng.choice((-1, 1), (keys, 1)) if interpolation == "LINEAR" else 1
                if interpolation == "CUBICSPLINE":
                    arriving, leaving = self.rng.normal(0, 0.8, (2, *values.shape))
                    values = np.stack([arriving, values, leaving], axis=1).reshape(3 * keys, -1)
                dtype = self.how.get("rotations", "float32") if path == "rotation" else "float32"
                yield joint, path, times, self._array(values, dtype), interpolation


def drawn_corners(character, clip, time):
    """The reader's meshes under the kernel's pose, in the order of the file's nodes."""
    model = character.model
    pose = Sampler(Rig(model.skeleton, model.clips)).matrices(clip, [time])[0]
    for mesh in model.meshes:
        points = np.pad(mesh.positions, ((0, 0), (0, 1)), constant_values=1)
        if mesh.skin:
            palette = mesh.skin.inverse_binds @ pose[mesh.skin.nodes]
            points = np.einsum("vk,vi,vkij->vj", mesh.weights, points, palette[mesh.bones])
        else:
            points = points @ pose[mesh.node]
        yield points[mesh.triangles.ravel(), :3]


def assert_follows_the_specification(path, clips=None, moments=7, vertices=True):
    character, oracle = load_character(path), Oracle(path)
    rng = np.random.default_rng(1)
    for index, name in list(enumerate(character.model.clips))[clips or slice(None)]:
        duration = oracle.duration(index)
        assert character.clips[name].duration == pytest.approx(duration)
        for time in (0, duration, *rng.uniform(0, duration, moments)):
            joints = oracle.joint_positions(index, time)
            allowed = TOLERANCE * np.ptp(joints, axis=0).max()
            assert np.abs(character.joint_positions(name, time) - joints).max() <= allowed
        if vertices:
            ours = np.concatenate(list(drawn_corners(character, name, time)))
            theirs = np.concatenate(list(oracle.corners(index, time).values()))
            by_axis = np.sort(ours, axis=0) - np.sort(theirs, axis=0)  # the two list meshes in other orders
            assert np.abs(by_axis).max() <= allowed


TILT = [0, 0, 2, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 2, 3, 1]
CASES = {
    "linear keys": {},
    "step keys": {"interpolation": "STEP"},
    "cubic keys": {"interpolation": "CUBICSPLINE"},
    "240 keys a second": {"keys": 120, "span": (0, 0.5), "joints": 3},
    "keys minutes apart": {"keys": 2, "span": (0, 600)},
    "sparse accessors": {"layout": "sparse"},
    "sparse accessors with no base": {"layout": "only sparse"},
    "strided accessors": {"layout": "strided", "weights": "uint8"},
    "normalised rotations and weights": {"rotations": "int16", "weights": "uint16"},
    "several skins and meshes": {"skins": 3},
    "two weight sets": {"sets": 2},
    "weights that do not sum to 1": {"total": 0.6},
    "no inverse bind matrices": {"binds": False},
    "an armature scaled by 0.01": {"above": {"scale": (0.01,) * 3}},
    "an armature scaled by 100": {"above": {"scale": (100,) * 3, "rotation": turn(Z_AXIS, 90)}},
    "a mirrored armature": {"above": {"scale": (-1, 1, 1)}},
    "a matrix above the joints": {"above": {"matrix": TILT}},
    "transforms between joints": {"between": True},
    "joints out of order": {"shuffled": True},
    "unanimated joints": {"every": 3},
    "channels of one key": {"keys": 1},
    "a first key after 0": {"span": (0.5, 2)},
    "a mesh parented to a joint": {"rigid": True},
    "more than 100 joints": {"joints": 300, "every": 7},
}


@pytest.mark.parametrize("case", CASES)
def test_joints_and_vertices_follow_the_specification(case, tmp_path):
    assert_follows_the_specification(Creature(**CASES[case]).save(tmp_path / "creature.glb"))


@pytest.mark.parametrize("seed", range(12))
def test_any_mixture_of_those_cases_follows_the_specification(seed, tmp_path):
    chosen = np.random.default_rng(seed).choice(list(CASES)[:-1], 5)
    options = {key: value for case in chosen for key, value in CASES[case].items()}
    if options.get("interpolation") == "CUBICSPLINE":
        options |= {"rotations": "float32", "span": (0, 2)}
    assert_follows_the_specification(Creature(seed, **options).save(tmp_path / "creature.glb"), moments=3)


@pytest.mark.parametrize(("name", "embedded"), [("é b.gltf", False), ("a.gltf", True), ("a.vrm", False)])
def test_every_container_holds_the_same_character(name, embedded, tmp_path):
    assert_follows_the_specification(Creature().save(tmp_path / name, embedded=embedded), moments=1)


@pytest.mark.parametrize("name", ["Fox.glb", "Snake.glb", "cesium_man.gltf", "rigged_simple.gltf"])
def test_the_samples_follow_the_specification(name, samples):
    assert_follows_the_specification(samples / "characters" / name, moments=2)


def test_the_knight_follows_the_specification(samples):
    assert_follows_the_specification(samples / "characters/Knight.glb", slice(0, None, 12), moments=2)


def pendulum():
    gltf = Gltf()
    pivot = gltf.node(name="pivot")
    gltf.add("skins", {"joints": [pivot, gltf.node(pivot, name="bob", translation=(1, 0, 0))]})
    return gltf, (pivot, "rotation", [0, 1], [turn(Z_AXIS, 0), turn(Z_AXIS, 90)])


@pytest.mark.kernel
def test_halfway_between_linear_keys_of_0_and_90_degrees_is_45(tmp_path):
    gltf, swing = pendulum()
    gltf.clip("Swing", swing)
    x, _, z = load_character(gltf.save(tmp_path / "a.glb")).joint_positions("Swing", 0.5)[1]
    assert np.degrees(np.arctan2(z, x)) == pytest.approx(45, abs=0.01)


def test_two_meshes_with_two_skins_on_one_armature_both_animate(tmp_path):
    character = load_character(Creature(skins=2).save(tmp_path / "a.glb"))
    early, late = (list(drawn_corners(character, "Move", time)) for time in (0.2, 0.8))
    assert [np.abs(a - b).max() > 0.05 for a, b in zip(early, late, strict=True)] == [True, True]
    assert character.joint_names == [f"j{number}" for number in range(8)]


def test_unnamed_duplicate_and_zero_length_clips_are_all_kept(tmp_path):
    gltf, swing = pendulum()
    for name in (None, "Swing", "Swing", "Swing (2)"):
        gltf.clip(name, swing)
    gltf.clip("Pose", (0, "rotation", [0], [turn(Z_AXIS, 90)]))
    character = load_character(gltf.save(tmp_path / "a.glb"))
    assert list(character.clips) == ["animation_0", "Swing", "Swing (3)", "Swing (2)", "Pose"]
    assert character.clips["Pose"].duration == 0
    assert character.joint_positions("Pose", 5)[1] == pytest.approx((0, 0, 1), abs=1e-6)
