"""Skinning as the glTF specification writes it, and the vertices that Panda3D really holds."""

from dataclasses import replace

import numpy as np
import panda3d.core as p3d

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig


def posed_mesh(mesh, pose):
    """`mesh` with its vertices and normals moved to `pose`, which is (nodes, 4, 4)."""
    if mesh.skin is None:
        matrices = np.broadcast_to(pose[mesh.node], (len(mesh.positions), 4, 4))
    else:
        joints = mesh.skin.inverse_binds @ pose[mesh.skin.nodes]
        matrices = np.einsum("vi,vijk->vjk", mesh.weights, joints[mesh.bones])
    positions = np.einsum("vj,vjk->vk", mesh.positions, matrices[:, :3, :3]) + matrices[:, 3, :3]
    return replace(
        mesh, positions=positions, normals=np.einsum("vj,vjk->vk", mesh.normals, matrices[:, :3, :3])
    )


def shown_meshes(character):
    hidden = {mesh for each in character.attachments.values() if not each.visible for mesh in each.meshes}
    return [mesh for mesh in character.model.meshes if mesh not in hidden]


def vertices_under(node, space=None):
    """(vertices, 3) once Panda3D has skinned them, which it does where there is no window."""
    found = [np.zeros((0, 3))]
    for path in node.find_all_matches("**/+GeomNode"):
        matrix = np.array(path.get_mat(space or node))
        for geom in path.node().get_geoms():
            data = geom.get_animated_vertex_data(True, p3d.Thread.get_current_thread())
            rows = np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32)
            found.append(rows.reshape(data.get_num_rows(), -1)[:, :3] @ matrix[:3, :3] + matrix[3, :3])
    return np.concatenate(found)


def skinned_at(model, clip, time):
    """(vertices, 3) of a whole model in a clip, with Y up."""
    pose = Sampler(Rig(model.skeleton, model.clips, np.eye(4, dtype=np.float32))).matrices(clip, [time])[0]
    return np.concatenate([posed_mesh(mesh, pose).positions for mesh in model.meshes])


def farthest(points, others):
    """How far the points of either set stray from the other set."""
    distances = np.linalg.norm(np.asarray(points)[:, None] - others, axis=2)
    return max(distances.min(axis=0).max(), distances.min(axis=1).max())
