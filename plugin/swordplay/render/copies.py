"""Many moving copies of a small model as one mesh, which any shader can draw."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Doubles2
from swordplay.render.copies_kernel import place_copies
from swordplay.render.materials import MaterialMode, material_state
from swordplay.render.merged_meshes import WIDTH, Submesh, fill, make_geom, merge, vertex_data


class MeshCopies:
    """Its geoms are rewritten in place, since Panda3D takes much longer to prepare new ones."""

    def __init__(self, name: str, submeshes: Iterable[Submesh], material_mode: MaterialMode) -> None:
        self.node = p3d.GeomNode(name)
        merged = merge(submeshes, material_mode.pbr)
        tip = np.array([0, 0, max((each.positions[:, 2].max() for each in merged), default=0)], np.float32)
        self._triangles = [each.triangles for each in merged]
        self._models = []  # the rows of each geom's vertex array, for one copy
        self._count = -1
        for each in merged:
            data = vertex_data(replace(each, positions=each.positions - tip), material_mode)
            self._models.append(
                np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32).reshape(-1, WIDTH).copy()
            )
            data.usage_hint = p3d.Geom.UH_stream
            geom = make_geom(data, each.triangles, wide=True)
            self.node.add_geom(geom, material_state(each.material, material_mode))

    def place(self, motions: Doubles2, seconds: float, metres: float) -> None:
        """A copy for each point and velocity. Its +Z lies along that, and ends `seconds` and `metres` on."""
        count = len(motions)
        for index, (model, triangles) in enumerate(zip(self._models, self._triangles, strict=True)):
            geom, copies = self.node.modify_geom(index), np.empty((count, *model.shape), np.float32)
            place_copies(model, motions, seconds, metres, copies)
            fill(geom.modify_vertex_data().modify_array(0), copies)
            if count != self._count:
                firsts = len(model) * np.arange(count, dtype=np.int32)[:, None, None]
                fill(geom.modify_primitive(0).modify_vertices(), triangles + firsts)
        self._count = count
