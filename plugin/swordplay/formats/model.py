"""A rigged model as plain data, with Y up as in glTF. Every reader returns one.

Matrices are Panda3D's way round: a point is a row, `point @ matrix`, and translation is `matrix[3, :3]`.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from swordplay.core import transforms
from swordplay.core.arrays import Doubles3, Floats, Floats2, Floats3, Ints, Ints2
from swordplay.core.errors import SwordplayError

Property: TypeAlias = Literal["translation", "rotation", "scale"]
Interpolation: TypeAlias = Literal["linear", "step", "cubic"]
MarkerSource: TypeAlias = Literal["guess", "gltf", "text-keys", "marker-file"]
TextureMap: TypeAlias = Literal["metallic_roughness", "normal", "emission"]
_Array = TypeVar("_Array", bound=NDArray[Any])

MAX_SKELETON_NODES = 4096
MAX_CLIPS = 10_000
MAX_CLIP_SECONDS = 36_000
LARGEST_NUMBER = 1e15  # far from float32's overflow, even when squared
REPEAT, CLAMP, MIRROR = 10497, 33071, 33648  # glTF's codes for how a texture wraps


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Every node that a pose needs: joints, nodes that carry a mesh, and all their ancestors."""

    names: tuple[str, ...]
    parents: Ints  # (nodes,) -1 for a root; a parent comes before its children
    translations: Floats2  # (nodes, 3) at rest, relative to the parent
    rotations: Floats2  # (nodes, 4) unit quaternions, x y z w
    scales: Floats2  # (nodes, 3)
    joints: Ints  # (joints,) the nodes of every skin, in the file's order

    def rest_pose(self) -> Doubles3:
        """(nodes, 4, 4) in the file's scene space."""
        local = transforms.compose(self.translations, self.rotations, self.scales)
        return transforms.accumulate(local, self.parents)


@dataclass(eq=False, slots=True)  # never changed, but a frozen one takes four times as long to make
class Channel:
    """One property of one node over time. It holds its first and last values outside its keys."""

    node: int
    property: Property
    interpolation: Interpolation
    times: Floats  # (keys,) seconds, never decreasing
    values: Floats2 | Floats3  # (keys, 3 or 4); cubic: (keys, in-tangent value out-tangent, 3 or 4)


@dataclass(frozen=True, eq=False)
class MorphChannel:
    """The weight of one morph target over time."""

    mesh: str  # where no mesh of this name has the target, it moves each that has
    name: str
    times: Floats  # (keys,) seconds, never decreasing
    weights: Floats  # (keys,) to be interpolated linearly


@dataclass(frozen=True)
class Marker:
    """A named moment in a clip, such as `hit` or `footstep`."""

    name: str
    time: float  # seconds on the clip's clock


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    duration: float  # the time of the last key; the clock starts at 0
    channels: tuple[Channel, ...]
    markers: tuple[Marker, ...] = ()  # in time order
    marker_source: MarkerSource | None = None
    morphs: tuple[MorphChannel, ...] = ()


@dataclass(frozen=True, eq=False)
class Image:
    name: str
    data: bytes  # PNG or JPEG, still encoded
    wrap: tuple[int, int] = (REPEAT, REPEAT)
    nearest: bool = False


@dataclass(frozen=True, eq=False)
class Material:
    name: str = ""
    base_color: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)  # linear
    metallic: float = 1.0
    roughness: float = 1.0
    emission: tuple[float, float, float] = (0.0, 0.0, 0.0)
    base_color_image: Image | None = None
    metallic_roughness_image: Image | None = None
    normal_image: Image | None = None
    emission_image: Image | None = None
    alpha_mode: Literal["opaque", "mask", "blend"] = "opaque"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    opacity_image: Image | None = None  # an FBX's, until its reader puts it in the base colour's alpha


@dataclass(frozen=True, eq=False)
class Skin:
    nodes: Ints  # (bones,) into the skeleton
    inverse_binds: Floats3  # (bones, 4, 4)


@dataclass(frozen=True, eq=False)
class Morph:
    """How far a morph target moves some vertices of a mesh at weight 1."""

    name: str
    vertices: Ints  # (moved,) into the mesh
    positions: Floats2  # (moved, 3)
    normals: Floats2  # (moved, 3)
    weight: float = 0.0  # its default, which the mesh's own positions and normals include already


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles of one material. Without a skin they ride rigidly on `node`."""

    name: str  # of the node that carries it
    node: int
    positions: Floats2  # (vertices, 3)
    normals: Floats2  # (vertices, 3) computed where the file has none
    triangles: Ints2  # (triangles, 3) counter-clockwise once posed, even on a mirrored node
    material: Material
    uvs: Floats2 | None = None  # (vertices, 2) glTF's way up: v grows downwards
    colors: Floats2 | None = None  # (vertices, 4) linear
    skin: Skin | None = None
    bones: Ints2 | None = None  # (vertices, 4 or more) into the skin
    weights: Floats2 | None = None  # like `bones`; each row sums to 1
    morphs: tuple[Morph, ...] = ()
    map_uvs: Mapping[TextureMap, Floats2] = field(default_factory=dict)  # of maps that do not use `uvs`


@dataclass(frozen=True, eq=False)
class Model:
    path: Path
    skeleton: Skeleton
    meshes: tuple[Mesh, ...]
    clips: Mapping[str, Clip]
    notices: tuple[str, ...] = ()  # what was left out or repaired
    files: tuple[Path, ...] = ()  # every file read: itself, buffers and images
    humanoid: Mapping[str, int] = field(default_factory=dict)  # a VRM's bones, such as "rightHand", to nodes
    has_rest_pose: bool = True  # False for a Panda3D file of clips alone, whose skeleton is its first frame

    @property
    def morph_weights(self) -> dict[str, float]:
        """The default weight of each morph target, by name. Meshes may share a name."""
        return {morph.name: morph.weight for mesh in self.meshes for morph in mesh.morphs}


@dataclass(frozen=True, eq=False)
class StaticMesh:
    """A mesh that does not bend, and each place where it stands."""

    name: str  # of its node
    mesh: Mesh  # which many may share; counter-clockwise before `matrices`
    matrices: Doubles3  # (instances, 4, 4) into the file's scene
    extras: Mapping[str, Any] = field(default_factory=dict)


def finite(values: _Array) -> _Array:
    """`values`, unless a model may not hold them."""
    if not (np.abs(values) <= LARGEST_NUMBER).all():
        raise SwordplayError("it holds NaN, infinite or huge numbers; export or download it again")
    return values


def free_name(name: str, taken: Container[str], first_number: int = 2) -> str:
    """`name`, or `name (2)` and so on where it is taken."""
    candidate, number = name, first_number
    while candidate in taken:
        candidate, number = f"{name} ({number})", number + 1
    return candidate
