"""The smallest egg and compressed glTFs, for tests and fuzzers. `spoil` damages the compressed bytes."""

import base64

import DracoPy
import meshopt
import numpy as np

from support.gltf_writer import Gltf

FACE = """<CoordinateSystem> { Z-up }
<Group> face { <Dart> { 1 }
  <VertexPool> pool {
    <Vertex> 0 { 0 0 0 } <Vertex> 1 { 1 0 0 } <Vertex> 2 { 0 0 1 <Dxyz> smile { 0 0 2 } }
  }
  <Group> skin { <Polygon> { <RGBA> { 0.5 0 0 1 } <VertexRef> { 0 1 2 <Ref> { pool } } } }
  <Joint> neck { <VertexRef> { 0 1 2 <Ref> { pool } } }
}
<Table> { <Bundle> face {
  <Table> "<skeleton>" {
    <Table> neck { <Xfm$Anim_S$> xform { <Scalar> fps { 2 } <S$Anim> x { <V> { 0 1 } } } }
  }
  <Table> morph { <S$Anim> smile { <Scalar> fps { 2 } <V> { 0 1 } } }
} }
"""
# Eight pixels square, red above blue, in UASTC.
KTX2 = base64.b64decode(
    "q0tUWCAyMLsNChoKAAAAAAEAAAAIAAAACAAAAAAAAAAAAAAAAQAAAAEAAAAAAAAAaAAAACwAAACUAAAALAAAAAAAAAAAAAAAAAAA"
    "AAAAAADAAAAAAAAAAEAAAAAAAAAAQAAAAAAAAAAsAAAAAAAAAAIAKACmAQIAAwMAABAAAAAAAAAAAAB/AAAAAAAAAAAA/////x8A"
    "AABLVFh3cml0ZXIAQmFzaXMgVW5pdmVyc2FsIDIuMTAAAAQAAAB/fwAA9x8A4B96AAAAAAAAAAAAAPcfAOAfegAAAAAAAAAAAAAX"
    "AOD/HwLgAQAAAAAAAAAAFwDg/x8C4AEAAAAAAAAAAA=="
)
FLOOR = np.array([(0, 0, 0), (0, 0, 4), (4, 0, 4), (4, 0, 0)], np.float32)
TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)], np.uint32)


def floor(extension):
    gltf = Gltf()
    gltf.json["extensionsRequired"] = [extension]
    gltf.node(
        mesh=gltf.mesh({"POSITION": gltf.accessor(FLOOR)}, indices=gltf.accessor(TRIANGLES.ravel(), "uint32"))
    )
    return gltf


def with_draco(spoil=bytes):
    gltf = floor("KHR_draco_mesh_compression")
    for accessor in gltf.json["accessors"]:
        del accessor["bufferView"]
    draco = {"bufferView": gltf.view(spoil(DracoPy.encode(FLOOR, TRIANGLES))), "attributes": {"POSITION": 0}}
    gltf.json["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": draco}
    return gltf


def with_meshopt(spoil=bytes):
    gltf = floor("EXT_meshopt_compression")
    for view, (values, stride, mode) in enumerate(
        [(FLOOR, 12, "ATTRIBUTES"), (TRIANGLES.ravel(), 4, "TRIANGLES")]
    ):
        packed = gltf.json["bufferViews"][gltf.view(spoil(meshopt.encode_gltf_buffer(values, mode)))]
        how = packed | {"count": len(values), "byteStride": stride, "mode": mode}
        gltf.json["bufferViews"][view] |= {"buffer": 1, "extensions": {"EXT_meshopt_compression": how}}
    return gltf


def with_ktx2(spoil=bytes):
    gltf = floor("KHR_texture_basisu")
    image = gltf.add("images", {"bufferView": gltf.view(spoil(KTX2))})
    texture = gltf.add("textures", {"extensions": {"KHR_texture_basisu": {"source": image}}})
    gltf.json["meshes"][0]["primitives"][0]["material"] = gltf.add(
        "materials", {"emissiveTexture": {"index": texture}, "emissiveFactor": [1, 1, 1]}
    )
    return gltf
