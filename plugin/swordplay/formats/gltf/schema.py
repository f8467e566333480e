"""The parts of glTF 2.0's JSON that we read. Once a file has passed this, only its indices can be wrong."""

from functools import cache
from typing import Annotated, Any, Literal, Required, TypeAlias

from pydantic import BeforeValidator, Field, TypeAdapter
from typing_extensions import TypedDict  # pydantic refuses the standard one before Python 3.12

from swordplay.formats.model import LARGEST_NUMBER

Index: TypeAlias = Annotated[int, Field(ge=0, lt=1 << 40)]
Number: TypeAlias = Annotated[float, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Vector2: TypeAlias = tuple[Number, Number]
Vector3: TypeAlias = tuple[Number, Number, Number]
Vector4: TypeAlias = tuple[Number, Number, Number, Number]


def _without_blanks(attributes: Any) -> Any:
    """Early VRM exporters wrote -1 for "none", and put an `extra` among a morph target's accessors."""
    if not isinstance(attributes, dict):
        return attributes
    return {name: index for name, index in attributes.items() if index != -1 and name != "extra"}


Attributes: TypeAlias = Annotated[dict[str, Index], BeforeValidator(_without_blanks)]


class Buffer(TypedDict, total=False):
    uri: str


class Meshopt(TypedDict, total=False):
    buffer: Required[Index]
    byteOffset: Index
    byteLength: Required[Index]
    byteStride: Required[Annotated[int, Field(ge=1, le=256)]]
    count: Required[Index]
    mode: Required[Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"]


class BufferViewExtensions(TypedDict, total=False):
    EXT_meshopt_compression: Meshopt
    KHR_meshopt_compression: Meshopt


class BufferView(TypedDict, total=False):
    buffer: Required[Index]
    byteOffset: Index
    byteLength: Required[Index]
    byteStride: Index
    extensions: BufferViewExtensions


class SparsePart(TypedDict, total=False):
    bufferView: Required[Index]
    byteOffset: Index
    componentType: Literal[5121, 5123, 5125]


class Sparse(TypedDict):
    count: Index
    indices: SparsePart
    values: SparsePart


class Accessor(TypedDict, total=False):
    bufferView: Index
    byteOffset: Index
    componentType: Required[Literal[5120, 5121, 5122, 5123, 5125, 5126]]
    normalized: bool
    count: Required[Index]
    type: Required[Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]]
    sparse: Sparse


class Instancing(TypedDict):
    attributes: dict[str, Index]


class NodeExtensions(TypedDict, total=False):
    EXT_mesh_gpu_instancing: Instancing


class Node(TypedDict, total=False):
    name: str | None
    children: list[Index]
    matrix: Annotated[list[Number], Field(min_length=16, max_length=16)]
    translation: Vector3
    rotation: Vector4
    scale: Vector3
    mesh: Index
    skin: Index
    weights: list[Number]
    extensions: NodeExtensions
    extras: Any


class Scene(TypedDict, total=False):
    nodes: list[Index]


class Skin(TypedDict, total=False):
    joints: Required[Annotated[list[Index], Field(min_length=1)]]
    inverseBindMatrices: Index


class Draco(TypedDict):
    bufferView: Index
    attributes: dict[str, Index]


class PrimitiveExtensions(TypedDict, total=False):
    KHR_draco_mesh_compression: Draco


class Primitive(TypedDict, total=False):
    attributes: Required[Attributes]
    indices: Index
    material: Index
    mode: Literal[0, 1, 2, 3, 4, 5, 6]
    targets: list[Attributes]
    extensions: PrimitiveExtensions
    extras: Any


class Mesh(TypedDict, total=False):
    name: str | None
    primitives: Required[list[Primitive]]
    weights: list[Number]
    extras: Any


class TextureTransform(TypedDict, total=False):
    offset: Vector2
    rotation: Number
    scale: Vector2
    texCoord: Index


class TextureUseExtensions(TypedDict, total=False):
    KHR_texture_transform: TextureTransform


class TextureUse(TypedDict, total=False):
    index: Required[int]
    texCoord: Index
    extensions: TextureUseExtensions


class MetallicRoughness(TypedDict, total=False):
    baseColorFactor: Vector4
    baseColorTexture: TextureUse
    metallicFactor: Number
    roughnessFactor: Number
    metallicRoughnessTexture: TextureUse


class SpecularGlossiness(TypedDict, total=False):
    diffuseFactor: Vector4
    diffuseTexture: TextureUse
    glossinessFactor: Number


class MaterialExtensions(TypedDict, total=False):
    KHR_materials_pbrSpecularGlossiness: SpecularGlossiness
    KHR_materials_unlit: Any
    VRMC_materials_mtoon: Any


class Material(TypedDict, total=False):
    name: str | None
    pbrMetallicRoughness: MetallicRoughness
    normalTexture: TextureUse
    emissiveTexture: TextureUse
    emissiveFactor: Vector3
    alphaMode: Literal["OPAQUE", "MASK", "BLEND"]
    alphaCutoff: Number
    doubleSided: bool
    extensions: MaterialExtensions


class TextureSource(TypedDict, total=False):
    source: int


class TextureExtensions(TypedDict, total=False):
    EXT_texture_webp: TextureSource
    KHR_texture_basisu: TextureSource


class Texture(TextureSource, total=False):
    sampler: int
    extensions: TextureExtensions


class TextureSampler(TypedDict, total=False):
    magFilter: int
    wrapS: int
    wrapT: int


class Image(TypedDict, total=False):
    name: str | None
    uri: str
    bufferView: Index


class Target(TypedDict, total=False):
    node: Index
    path: Required[str]


class Channel(TypedDict):
    sampler: Index
    target: Target


class Sampler(TypedDict, total=False):
    input: Required[Index]
    output: Required[Index]
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"]


class Animation(TypedDict, total=False):
    name: str | None
    channels: list[Channel]
    samplers: list[Sampler]
    extras: Any


class Asset(TypedDict):
    version: str | float


class Root(TypedDict, total=False):
    asset: Required[Asset]
    extensionsRequired: list[str]
    extensions: dict[str, Any]
    scene: Index
    scenes: list[Scene]
    nodes: list[Node]
    skins: list[Skin]
    meshes: list[Mesh]
    materials: list[Material]
    textures: list[Texture]
    samplers: list[TextureSampler]
    images: list[Image]
    animations: list[Animation]
    accessors: list[Accessor]
    bufferViews: list[BufferView]
    buffers: list[Buffer]


@cache
def validator() -> TypeAdapter[Root]:
    return TypeAdapter(Root)
