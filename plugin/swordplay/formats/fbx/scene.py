"""An FBX scene as a `Model`, in metres with Y up. Only a child process runs this."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from swordplay.core import quaternions
from swordplay.core.errors import SwordplayError
from swordplay.formats import meshes
from swordplay.formats.fbx.bindings import elements, kept, rows
from swordplay.formats.fbx.meshes import Meshes, blend_channels, mesh_name, morph_name
from swordplay.formats.model import (
    MAX_CLIP_SECONDS,
    MAX_CLIPS,
    MAX_SKELETON_NODES,
    Channel,
    Clip,
    Model,
    MorphChannel,
    Property,
    Skeleton,
    free_name,
)

_SAMPLE_RATE = 60  # for curved keys and for rotations, which FBX interpolates as Euler angles
_DEFAULT_TAKE = "Take 001"
_WEIGHT = "DeformPercent"


def read_scene(path: Path, data: bytes) -> Model:
    import ufbx

    scene = kept(
        ufbx.load_memory(
            data,
            file_format=ufbx.FileFormat.FBX,
            target_axes=ufbx.axes_right_handed_y_up,
            target_unit_meters=1.0,
            space_conversion=ufbx.SpaceConversion.MODIFY_GEOMETRY,
            handedness_conversion_axis=ufbx.MirrorAxis.X,
            inherit_mode_handling=ufbx.InheritModeHandling.COMPENSATE,
            unicode_error_handling=ufbx.UnicodeErrorHandling.REPLACEMENT_CHARACTER,
            generate_missing_normals=True,
            clean_skin_weights=True,
            use_blender_pbr_material=True,
        )
    )
    nodes = _depth_first(scene.root_node)
    places = {node.typed_id: place for place, node in enumerate(nodes)}
    skeleton = _skeleton(scene, nodes, places)
    reader, rest = Meshes(places), skeleton.rest_pose()
    carriers = [node for node in nodes if node.mesh is not None and _is_most_detailed(node)]
    carriers = [node for node in carriers if _is_visible(node)] or carriers
    found = tuple(meshes.facing_outward(mesh, rest) for node in carriers for mesh in reader.on(node))
    return Model(path, skeleton, found, _clips(scene, places, carriers))


def _depth_first(root: Any) -> list[Any]:
    """Without the root, which never moves."""
    nodes, waiting = [], elements(root.children)[::-1]
    while waiting:
        nodes.append(node := waiting.pop())
        waiting += elements(node.children)[::-1]
    if len(nodes) > MAX_SKELETON_NODES:
        raise SwordplayError(f"its skeleton has {len(nodes):,} nodes; the limit is {MAX_SKELETON_NODES:,}")
    return nodes


def _is_visible(node: Any) -> bool:
    """Riggers hide proxies and the sources of blend shapes. They hide joints too, but not what those hold."""
    while not node.is_root and node.bone is None:
        if not node.visible:
            return False
        node = node.parent
    return True


def _is_most_detailed(node: Any) -> bool:
    """A group of levels of detail shows only its first."""
    import ufbx

    while not node.is_root:
        parent = node.parent
        in_group = parent.attrib_type == ufbx.ElementType.LOD_GROUP
        if in_group and elements(parent.children)[0].typed_id != node.typed_id:
            return False
        node = parent
    return True


def _skeleton(scene: Any, nodes: list[Any], places: Mapping[int, int]) -> Skeleton:
    weighted = {
        each.bone_node.typed_id for each in elements(scene.skin_clusters) if each.bone_node is not None
    }
    bones = [node for node in nodes if node.bone is not None or node.typed_id in weighted]
    # ufbx moves the skin of a Maya joint that stretches onto a helper below it.
    bones += [node.parent for node in bones if node.is_scale_helper]
    joints = sorted({places[node.typed_id] for node in bones})
    local = rows(
        (
            (*each.translation, *each.rotation, *each.scale)
            for each in (node.local_transform for node in nodes)
        ),
        10,
    )
    translations, rotations, scales = (part.astype(np.float32) for part in np.split(local, (3, 7), axis=1))
    return Skeleton(
        names=tuple(mesh_name(node) for node in nodes),
        parents=np.array([places.get(node.parent.typed_id, -1) for node in nodes], np.int32),
        translations=translations,
        rotations=quaternions.normalised(rotations),
        scales=scales,
        joints=np.array(joints, np.int32),
    )


def _clips(scene: Any, places: Mapping[int, int], carriers: list[Any]) -> dict[str, Clip]:
    import ufbx

    takes, clips = elements(scene.anim_stacks), dict[str, Clip]()
    if len(takes) > MAX_CLIPS:
        raise SwordplayError(f"it has {len(takes):,} clips; the limit is {MAX_CLIPS:,}")
    for index, take in enumerate(takes):
        name = free_name(take.name or f"animation_{index}", clips)
        baked = kept(ufbx.bake_anim(scene, take.anim, resample_rate=_SAMPLE_RATE))
        declared = take.time_end > take.time_begin
        span = (take.time_begin, take.time_end) if declared else (baked.key_time_min, baked.key_time_max)
        if not (duration := max(span[1] - span[0], 0.0)) <= MAX_CLIP_SECONDS:
            raise SwordplayError(
                f"clip {name!r} lasts {duration:,.0f} s; the limit is {MAX_CLIP_SECONDS:,} s"
            )
        channels = tuple(_channels(baked, places, span))
        morphs = tuple(_morph_channels(baked, carriers, span))
        # Mixamo and Maya leave their default take in a file, with nothing in it.
        key_counts = {len(each.times) for each in channels} | {len(each.times) for each in morphs}
        unused = name == _DEFAULT_TAKE and len(takes) > 1 and key_counts == {1}
        if key_counts and not unused:
            clips[name] = Clip(name, float(np.float32(duration)), channels, morphs=morphs)
    return clips


def _channels(baked: Any, places: Mapping[int, int], span: tuple[float, float]) -> Iterator[Channel]:
    for node in elements(baked.nodes):
        tracks: dict[Property, tuple[Any, int]] = {
            "translation": (node.translation_keys, 3),
            "rotation": (node.rotation_keys, 4),
            "scale": (node.scale_keys, 3),
        }
        for animated, (keys, width) in tracks.items():
            if node.typed_id in places and len(keys):
                times, values = _within(keys, width, span)
                values = quaternions.normalised(values) if animated == "rotation" else values
                yield Channel(places[node.typed_id], animated, "linear", times, values)


def _morph_channels(baked: Any, carriers: list[Any], span: tuple[float, float]) -> Iterator[MorphChannel]:
    """One for each target that leaves its default weight. Blender keys every target in every take."""
    animated = {
        element.element_id: prop.keys
        for element in elements(baked.elements)
        for prop in elements(element.props)
        if prop.name == _WEIGHT and len(prop.keys)
    }
    for node in carriers if animated else ():
        for channel in blend_channels(node.mesh):
            if channel.element_id in animated:
                times, percents = _within(animated[channel.element_id], 3, span)
                if not np.allclose(weights := percents[:, 0] / 100, channel.weight):
                    yield MorphChannel(mesh_name(node), morph_name(channel), times, weights)


def _within(keys: Any, width: int, span: tuple[float, float]) -> tuple[Any, Any]:
    """Times from the take's start, and values. A take may be one stretch of longer curves."""
    table = rows(((key.time, *key.value) for key in elements(keys)), 1 + width)
    times = np.unique(np.clip(table[:, 0], *span))
    values = np.column_stack([np.interp(times, table[:, 0], column) for column in table.T[1:]])
    count = 1 if (values == values[0]).all() else len(times)
    return (times[:count] - span[0]).astype(np.float32), values[:count].astype(np.float32)
