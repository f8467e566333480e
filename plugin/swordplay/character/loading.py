"""From a file or a built-in's name to a `Character`, guessing whatever its file does not say."""

import math
import os
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from swordplay.anim.rig import Rig
from swordplay.anim.roles import ROLES
from swordplay.anim.sampler import Sampler
from swordplay.assets.gltf import read_model
from swordplay.assets.model import Clip, Mesh, Model
from swordplay.assets.transforms import Reals
from swordplay.character import roles as casting
from swordplay.character.attachments import default_weapon, find_attachments, is_weapon
from swordplay.character.blades import Armoury
from swordplay.character.character import Character
from swordplay.character.character_file import SUFFIX, Choices
from swordplay.character.footage import Camera, finite
from swordplay.character.masks import make_masks
from swordplay.character.physique import Physique
from swordplay.character.repertoire import Repertoire
from swordplay.character.sockets import Fitter
from swordplay.character.stature import Stature, measure
from swordplay.character.study import Study
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError

_WALK_SPEEDS, _RUN_SPEEDS = (0.8, 1.4, 2.5), (3.0, 4.0, 8.0)  # m/s: least, without a stride to go by, most
_SHOWN_IN_USE = {
    "shield": ("block",),
    "bow": ("bow-shoot", "bow"),
    "crossbow": ("crossbow-shoot", "crossbow"),
}


def load_character(file_or_name: files.File) -> Character:
    """A glTF, a character file, or a built-in's name. A glTF takes the character file that lies beside it."""
    return build_character(find_choices(file_or_name))


def find_choices(file_or_name: files.File) -> Choices:
    path = _locate(file_or_name)
    if path.suffix.lower() == ".toml":
        return Choices.read(path)
    try:
        beside = files.locate(path.with_name(path.stem + SUFFIX))
    except SwordplayError:
        return Choices.none(path)
    choices = Choices.read(beside)
    return choices if choices.locate("model", choices.table.model).samefile(path) else Choices.none(path)


def build_character(choices: Choices) -> Character:
    model = read_model(choices.locate("model", choices.table.model))
    if not model.skeleton.names:
        raise SwordplayError(
            f"{model.path}: it has no mesh and no joints; export the model with its armature"
        )
    repertoire = Repertoire(model, choices)
    with np.errstate(all="ignore"):  # a degenerate model gets poor guesses, not a stream of warnings
        character = _fitted_out(model, repertoire, choices)
    choices.refuse_faults()
    return character


def _locate(file_or_name: files.File) -> Path:
    if isinstance(file_or_name, str) and not set(file_or_name) & set("./\\"):
        built_in = {
            path.name.removesuffix(SUFFIX): path
            for path in sorted(files.content("models").glob(f"*{SUFFIX}"))
        }
        if found := names.find(file_or_name, built_in):
            return built_in[found]
        if not os.path.isfile(file_or_name):  # noqa: PTH113, since Path raises on a name that is too long
            raise SwordplayError(
                f"{names.unknown('character', file_or_name, built_in)} (or give a glTF's path)"
            )
    return files.locate(file_or_name)


def _fitted_out(model: Model, repertoire: Repertoire, choices: Choices) -> Character:
    table, clips = choices.table, repertoire.clips
    sampler = Sampler(Rig(model.skeleton, clips))
    physique = Physique(model.skeleton, _body_meshes(model), model.humanoid)
    understood, chosen = casting.understand(clips, repertoire.names), _chosen_roles(choices, clips)
    standing = _standing_poses(sampler, clips, casting.assign(clips, understood, chosen, biped=True))
    stature = measure(physique, finite(sampler.matrices(None, [0]))[0], standing, choices)
    camera = Camera(sampler, stature.placement)
    roles = casting.assign(clips, understood, chosen, stature.anatomy.biped)
    attachments = find_attachments(model, physique, stature.anatomy, choices)
    fitter = Fitter(physique, stature, choices)
    sockets = fitter.sockets(attachments)
    armoury = Armoury(physique, stature, sockets, attachments)
    study = Study(physique, stature, camera, armoury)
    study.add_all(
        clips, casting.as_cast(understood, roles), choices.by_clip("root_motion", table.root_motion, clips)
    )
    sockets |= fitter.aimed(sockets, _poses_in_use(camera, study.clips, roles))
    strides = study.strides | choices.by_clip("strides", table.strides, clips)
    masks = make_masks(physique, stature.anatomy, choices)
    rig = Rig(
        model.skeleton, study.in_place, stature.fit, roles, masks, _landmarks(stature), strides, study.root_motion,
        stature.anatomy.biped, _drawn_nodes(model) | {socket.node for socket in sockets.values()},
    )  # fmt: skip
    walk_speed = table.walk_speed or _speed(strides.get(roles.get("walk", "")), _WALK_SPEEDS)
    run_speed = table.run_speed or max(walk_speed, _speed(strides.get(roles.get("run", "")), _RUN_SPEEDS))
    return Character(
        name=choices.stem,
        path=choices.origin,
        files=tuple(dict.fromkeys((choices.origin, *model.files, *repertoire.files))),
        marker_file=repertoire.marker_file,
        graph_file=_graph_file(choices),
        model=model,
        clips=study.clips,
        rig=rig,
        stature=stature,
        sockets=sockets,
        attachments=attachments,
        health=table.health,
        default_weapon=table.weapon or (default_weapon(attachments) if casting.can_attack(roles) else None),
        walk_speed=min(walk_speed, run_speed),
        run_speed=run_speed,
        swims="swim" in roles if table.swims is None else table.swims,
        flies=roles.get("walk", "") == roles.get("fly") if table.flies is None else table.flies,
        notices=(*model.notices, *repertoire.notices),
        _sampler=sampler,
        _armoury=armoury,
    )


def _body_meshes(model: Model) -> list[Mesh]:
    """Without props, which would make a body seem taller or lopsided."""
    body = [mesh for mesh in model.meshes if not is_weapon(mesh)] or list(model.meshes)
    skinned = [mesh for mesh in body if mesh.skin]
    rigid = sum(len(mesh.triangles) for mesh in body if not mesh.skin)
    return skinned if 2 * sum(len(mesh.triangles) for mesh in skinned) > rigid else body


def _chosen_roles(choices: Choices, clips: Mapping[str, Clip]) -> dict[str, str]:
    """A role that we do not know is the game's own, unless it looks like a slip of the pen."""
    chosen = {}
    for role, name in choices.table.roles.items():
        known = names.find(role, ROLES)
        if (
            known is None
            and get_close_matches(role.lower()[:100], ROLES, cutoff=0.8)
            and not role[-1:].isdigit()
        ):
            choices.fault(("roles", role), names.unknown("role", role, ROLES))
        chosen[known or role] = name and (choices.find(("roles", role), "clip", name, clips) or "")
    return chosen


def _standing_poses(sampler: Sampler, clips: Mapping[str, Clip], roles: Mapping[str, str]) -> Reals:
    upright = [clips[roles[role]] for role in ("idle", "walk", "run") if role in roles][:2]
    poses = [
        sampler.matrices(clip.name, np.linspace(0, clip.duration, 8, endpoint=False)) for clip in upright
    ]
    return finite(np.concatenate([sampler.matrices(None, []), *poses]))


def _poses_in_use(camera: Camera, clips: Mapping[str, Clip], roles: Mapping[str, str]) -> dict[str, Reals]:
    poses = {}
    for kind, candidates in _SHOWN_IN_USE.items():
        if clip := next((clips[roles[role]] for role in candidates if role in roles), None):
            aiming = (
                marker.time for marker in clip.markers if names.fold(marker.name).endswith("max attack")
            )
            time = next(aiming, clip.duration / 2)
            poses[kind] = camera.at(clip, np.array([time])).pose(time)
    return poses


def _landmarks(stature: Stature) -> dict[str, int]:
    anatomy = stature.anatomy
    return {"hips": anatomy.hips, "spine": anatomy.spine, "chest": anatomy.chest, "head": anatomy.head}


def _drawn_nodes(model: Model) -> frozenset[int]:
    nodes = set()
    for mesh in model.meshes:
        if mesh.skin is None or mesh.bones is None or mesh.weights is None:
            nodes.add(mesh.node)
        else:
            nodes.update(mesh.skin.nodes[np.flatnonzero(np.bincount(mesh.bones[mesh.weights > 0]))].tolist())
    return frozenset(nodes)


def _speed(stride: tuple[float, float] | None, limits: tuple[float, float, float]) -> float:
    least, usual, most = limits
    return round(min(max(math.hypot(*stride), least), most), 2) if stride else usual


def _graph_file(choices: Choices) -> Path | str | None:
    graph = choices.table.graph
    return choices.locate("graph", graph) if graph and "." in graph else graph
