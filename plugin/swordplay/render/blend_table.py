"""Panda3D's own skinning, for where we cannot add ours to the shader.

The shader generator runs it on the GPU. Without GLSL, or under a Cg shader, it runs on the CPU.
"""

from collections import deque
from dataclasses import replace

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Doubles, Floats, Floats2
from swordplay.render import merged_meshes
from swordplay.render.materials import MaterialMode, material_state
from swordplay.render.mesh_set import WEIGHTS_IN_A_SET, Loadout, MeshSet
from swordplay.render.shading import Shading

GENERATOR_BONES = 120  # the size of the matrix array in a generated shader


class BlendTables:
    """One figure's transforms, and the tables that tie its vertices to them."""

    def __init__(self, mesh_set: MeshSet) -> None:
        self._mesh_set = mesh_set
        self._transforms = [p3d.UserVertexTransform("") for _ in mesh_set.nodes]
        self._storage = p3d.PTA_LMatrix4f.empty_array(len(mesh_set.nodes))
        self._matrices = np.asarray(self._storage).reshape(-1, 4, 4)
        self._elements = list(self._storage)  # references into the storage, not copies
        self._tables: dict[merged_meshes.Submesh, tuple[p3d.TransformBlendTable, np.ndarray]] = {}

    def pose(self, pose: Floats2) -> None:
        np.matmul(self._mesh_set.binds, pose[self._mesh_set.nodes], out=self._matrices)
        deque(map(p3d.UserVertexTransform.set_matrix, self._transforms, self._elements), maxlen=0)

    def fill(
        self, node: p3d.GeomNode, loadout: Loadout, shading: Shading, tint: Floats, morphs: Doubles
    ) -> None:
        """`morphs` is how far each target's weight is from its default."""
        fits = self._mesh_set.influences <= WEIGHTS_IN_A_SET
        for submesh in self._mesh_set.submeshes(loadout, shading.material_mode):
            if submesh not in self._tables:
                self._tables[submesh] = self._table(submesh)
            fits &= self._tables[submesh][0].get_num_transforms() <= GENERATOR_BONES
            geom = self._geom(submesh, shading.material_mode, tint, morphs)
            node.add_geom(geom, material_state(submesh.material, shading.material_mode))
        on_gpu = shading.generated and fits
        node.set_attrib(p3d.ShaderAttrib.make().set_flag(p3d.ShaderAttrib.F_hardware_skinning, on_gpu))
        shading.tag(node, None)

    def _geom(
        self, submesh: merged_meshes.Submesh, material_mode: MaterialMode, tint: Floats, morphs: Doubles
    ) -> p3d.Geom:
        colors = material_mode.colors(submesh.colors).copy()
        colors[:, :3] *= 1 + submesh.tint_shares[:, None] * (tint - 1)
        shaped = self._mesh_set.morph_table.applied(submesh, morphs) if morphs.any() else submesh
        still = merged_meshes.vertex_data(
            replace(shaped, colors=colors), MaterialMode(material_mode.pbr, linear=True)
        )
        animation = p3d.GeomVertexAnimationSpec()
        animation.set_panda()
        layout = p3d.GeomVertexArrayFormat("transform_blend", 1, p3d.Geom.NT_uint32, p3d.Geom.C_index)
        data = merged_meshes.with_array(still, layout, animation)
        table, blend_of_vertex = self._tables[submesh]
        merged_meshes.fill(data.modify_array(1), blend_of_vertex)
        data.set_transform_blend_table(table)
        return merged_meshes.make_geom(data, submesh.triangles)

    def _table(self, submesh: merged_meshes.Submesh) -> tuple[p3d.TransformBlendTable, np.ndarray]:
        influences = np.hstack([submesh.bones, submesh.weights], dtype=np.float32)
        whole_rows = influences.view(f"V{influences[0].nbytes}").reshape(-1)
        _, firsts, blend_of_vertex = np.unique(whole_rows, return_index=True, return_inverse=True)
        table = p3d.TransformBlendTable()
        numbers = []
        for bones, weights in zip(
            submesh.bones[firsts].tolist(), submesh.weights[firsts].tolist(), strict=True
        ):
            blend = p3d.TransformBlend()
            for bone, weight in zip(bones, weights, strict=True):
                if weight:
                    blend.add_transform(self._transforms[bone], weight)
            numbers.append(table.add_blend(blend))
        table.rows = p3d.SparseArray.lower_on(len(influences))
        return table, np.array(numbers, np.uint32)[blend_of_vertex]
