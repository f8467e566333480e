"""Putting a character together. Each step takes the user's choices and guesses the rest."""

import math
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

import numpy as np

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig
from swordplay.character.character import Character
from swordplay.character.character_file import Choices
from swordplay.character.clips import roles as casting
from swordplay.character.clips.analyse import Study
from swordplay.character.clips.classify_motion import recognise
from swordplay.character.clips.clip_names import Meaning, is_nameless
from swordplay.character.clips.sampled import Camera, finite
from swordplay.character.clips.sources import Repertoire
from swordplay.character.equipment.attachments import default_weapon, find_attachments, is_weapon
from swordplay.character.equipment.blades import BladeFinder
from swordplay.character.equipment.sockets import Socket, SocketBuilder
from swordplay.character.skeleton.masks import make_masks
from swordplay.character.skeleton.size_and_facing import Stature, measure
from swordplay.character.skeleton.skin_weights import Physique
from swordplay.core.errors import SwordplayError
from swordplay.core.transforms import Reals
from swordplay.formats.gltf.reader import read_model
from swordplay.formats.model import Mesh, Model

# Metres a second: the least, what it is with no stride to go by, and the most.
_SPEEDS = {"walk": (0.8, 1.4, 2.5), "run": (3.0, 4.0, 8.0)}
_MOST_NAMELESS, _MOST_STUDIED = 50, 500  # clips, so that a huge library loads in seconds


def build_character(choices: Choices) -> Character:
    model = read_model(choices.model)
    if not model.skeleton.names:
        raise SwordplayError(f"{model.path}: it has no mesh and no joints; export it with its armature")
    with np.errstate(all="ignore"):  # a degenerate model gets poor guesses, not a stream of warnings
        character = _Assembly(model, choices).character()
    choices.refuse_faults()
    return character


class _Assembly:
    def __init__(self, model: Model, choices: Choices) -> None:
        self._model, self._choices = model, choices
        self._repertoire = Repertoire(model, choices)
        clips = self._clips = self._repertoire.clips
        self._sampler = Sampler(Rig(model.skeleton, clips))
        self._physique = Physique(model.skeleton, _body_meshes(model), model.humanoid)
        understood = casting.understand(clips, self._repertoire.names)
        chosen = casting.chosen_roles(choices, clips)
        self._stature = self._measure(casting.assign(clips, understood, chosen, biped=True))
        self._camera = Camera(self._sampler, self._stature.placement)
        understood |= self._recognise_nameless(understood)
        if len(clips) == 1 and not (understood or chosen):  # playing it beats standing frozen
            understood = dict.fromkeys(clips, Meaning("idle"))
        self._roles = casting.assign(clips, understood, chosen, self._stature.anatomy.biped)
        self._meanings = casting.as_cast(understood, self._roles)

    def character(self) -> Character:
        choices, table, repertoire, roles = self._choices, self._choices.table, self._repertoire, self._roles
        attachments = find_attachments(self._model, self._physique, self._stature, choices)
        fitter = SocketBuilder(self._physique, self._stature, choices)
        sockets = fitter.sockets(attachments)
        armoury = BladeFinder(self._physique, self._stature, sockets, attachments)
        study = self._study(armoury)
        sockets |= fitter.aimed(sockets, self._camera, {role: study.clips[roles[role]] for role in roles})
        rig = self._rig(study, sockets)
        walk_speed = table.walk_speed or _speed(rig, "walk")
        run_speed = table.run_speed or max(walk_speed, _speed(rig, "run"))
        own_weapon = default_weapon(attachments) if casting.can_attack(roles) else None
        return Character(
            name=choices.stem,
            path=choices.origin,
            files=tuple(dict.fromkeys((choices.origin, *self._model.files, *repertoire.files))),
            marker_file=repertoire.marker_file,
            graph_file=_graph_file(choices),
            model=self._model,
            clips=study.clips,
            rig=rig,
            stature=self._stature,
            sockets=sockets,
            attachments=attachments,
            health=table.health,
            default_weapon=table.weapon or own_weapon,
            walk_speed=min(walk_speed, run_speed),
            run_speed=run_speed,
            swims="swim" in roles if table.swims is None else table.swims,
            flies=roles.get("walk", "") == roles.get("fly") if table.flies is None else table.flies,
            notices=(*self._model.notices, *repertoire.notices),
            _sampler=self._sampler,
            _armoury=armoury,
        )

    def _measure(self, roles: Mapping[str, str]) -> Stature:
        upright = [roles[role] for role in ("idle", "walk", "run") if role in roles][:2]
        rest = finite(self._sampler.matrices(None, [0]))
        standing = np.concatenate([rest[:0], *map(self._poses, upright)])
        return measure(self._physique, rest[0], standing, self._choices)

    def _poses(self, clip: str) -> Reals:
        times = np.linspace(0, self._clips[clip].duration, 8, endpoint=False)
        return finite(self._sampler.matrices(clip, times))

    def _recognise_nameless(self, understood: Mapping[str, Meaning]) -> dict[str, Meaning]:
        names = self._repertoire.names
        nameless = (name for name in self._clips if name not in understood and is_nameless(names[name]))
        found = {
            name: recognise(self._clips[name], self._physique, self._stature, self._camera)
            for name in islice(nameless, _MOST_NAMELESS)
        }
        return {name: meaning for name, meaning in found.items() if meaning}

    def _study(self, armoury: BladeFinder) -> Study:
        study = Study(self._physique, self._stature, self._camera, armoury, self._clips)
        travel = self._choices.by_clip("root_motion", self._choices.table.root_motion, self._clips)
        by_need = list(dict.fromkeys((*self._roles.values(), *travel, *self._clips)))
        for name in by_need[:_MOST_STUDIED]:
            study.add(self._clips[name], self._meanings.get(name, Meaning("")), travel.get(name))
        if skipped := len(by_need[_MOST_STUDIED:]):
            self._repertoire.notices.append(
                f"nothing is guessed for the last {skipped:,} clips without a role"
            )
        return study

    def _rig(self, study: Study, sockets: Mapping[str, Socket]) -> Rig:
        anatomy, choices = self._stature.anatomy, self._choices
        return Rig(
            skeleton=self._model.skeleton,
            clips=study.in_place,
            fit=self._stature.fit,
            roles=self._roles,
            masks=make_masks(self._physique, anatomy, choices),
            landmarks={part: getattr(anatomy, part) for part in ("hips", "spine", "chest", "head")},
            strides=study.strides | choices.by_clip("strides", choices.table.strides, self._clips),
            root_motion=study.root_motion,
            biped=anatomy.biped,
            essential=_drawn_nodes(self._model) | {socket.node for socket in sockets.values()},
        )


def _body_meshes(model: Model) -> list[Mesh]:
    """Without props, which would make a body seem taller or lopsided."""
    body = [mesh for mesh in model.meshes if not is_weapon(mesh)] or list(model.meshes)
    skinned = [mesh for mesh in body if mesh.skin]
    rigid = sum(len(mesh.triangles) for mesh in body if not mesh.skin)
    return skinned if 2 * sum(len(mesh.triangles) for mesh in skinned) > rigid else body


def _drawn_nodes(model: Model) -> frozenset[int]:
    nodes = set()
    for mesh in model.meshes:
        if mesh.skin is None or mesh.bones is None or mesh.weights is None:
            nodes.add(mesh.node)
        else:
            nodes.update(mesh.skin.nodes[np.flatnonzero(np.bincount(mesh.bones[mesh.weights > 0]))].tolist())
    return frozenset(nodes)


def _speed(rig: Rig, gait: str) -> float:
    least, usual, most = _SPEEDS[gait]
    stride = rig.strides.get(rig.roles.get(gait, ""))
    return round(min(max(math.hypot(*stride), least), most), 2) if stride else usual


def _graph_file(choices: Choices) -> Path | str | None:
    """A built-in graph's name, or a file."""
    graph = choices.table.graph
    return choices.locate("graph", graph) if graph and "." in graph else graph
