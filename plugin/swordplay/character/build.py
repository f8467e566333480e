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
from swordplay.character.clips import roles as clip_roles
from swordplay.character.clips.analyse import ClipAnalyser
from swordplay.character.clips.classify_motion import recognise
from swordplay.character.clips.clip_names import Meaning, is_nameless
from swordplay.character.clips.sampled import BodySampler, finite
from swordplay.character.clips.sources import ClipSources
from swordplay.character.equipment.attachments import default_weapon, find_attachments, is_weapon
from swordplay.character.equipment.blades import BladeFinder
from swordplay.character.equipment.sockets import Socket, SocketBuilder
from swordplay.character.skeleton.masks import make_masks
from swordplay.character.skeleton.size_and_facing import Measurements, measure
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.errors import SwordplayError
from swordplay.core.transforms import Reals
from swordplay.formats.model import Mesh, Model
from swordplay.formats.reading import read_model

# Metres a second: the least, what it is with no stride to go by, and the most.
_SPEEDS = {"walk": (0.8, 1.4, 2.5), "run": (3.0, 4.0, 8.0)}
_MOST_NAMELESS, _MOST_ANALYSED = 50, 500  # clips, so that a huge library loads in seconds


def build_character(choices: Choices) -> Character:
    model = read_model(choices.model)
    if not model.skeleton.names:
        raise SwordplayError(f"{model.path}: it has no mesh and no joints; export it with its armature")
    with np.errstate(all="ignore"):  # a degenerate model gets poor guesses, not a stream of warnings
        character = _Builder(model, choices).character()
    choices.refuse_faults()
    return character


class _Builder:
    def __init__(self, model: Model, choices: Choices) -> None:
        self._model, self._choices = model, choices
        self._sources = ClipSources(model, choices)
        clips = self._clips = self._sources.clips
        self._sampler = Sampler(Rig(model.skeleton, clips))
        self._shape = BodyShape(model.skeleton, _body_meshes(model), model.humanoid)
        understood = clip_roles.understand(clips, self._sources.names)
        chosen = clip_roles.chosen_roles(choices, clips)
        self._measurements = self._measure(clip_roles.assign(clips, understood, chosen, biped=True))
        self._body_sampler = BodySampler(self._sampler, self._measurements.placement)
        understood |= self._recognise_nameless(understood)
        if len(clips) == 1 and not (understood or chosen):  # playing it beats standing frozen
            understood = dict.fromkeys(clips, Meaning("idle"))
        self._roles = clip_roles.assign(clips, understood, chosen, self._measurements.body_parts.biped)
        self._meanings = clip_roles.as_assigned(understood, self._roles)

    def character(self) -> Character:
        choices, table, sources, roles = self._choices, self._choices.table, self._sources, self._roles
        attachments = find_attachments(self._model, self._shape, self._measurements, choices)
        builder = SocketBuilder(self._shape, self._measurements, choices)
        sockets = builder.sockets(attachments)
        blades = BladeFinder(self._shape, self._measurements, sockets, attachments)
        analyser = self._analyse(blades)
        sockets |= builder.aimed(
            sockets, self._body_sampler, {role: analyser.clips[roles[role]] for role in roles}
        )
        rig = self._rig(analyser, sockets)
        walk_speed = table.walk_speed or _speed(rig, "walk")
        run_speed = table.run_speed or max(walk_speed, _speed(rig, "run"))
        own_weapon = default_weapon(attachments) if clip_roles.can_attack(roles) else None
        return Character(
            name=choices.stem,
            path=choices.origin,
            files=tuple(dict.fromkeys((choices.origin, *self._model.files, *sources.files))),
            marker_file=sources.marker_file,
            graph_file=_graph_file(choices),
            model=self._model,
            clips=analyser.clips,
            rig=rig,
            measurements=self._measurements,
            sockets=sockets,
            attachments=attachments,
            health=table.health,
            default_weapon=table.weapon or own_weapon,
            walk_speed=min(walk_speed, run_speed),
            run_speed=run_speed,
            swims="swim" in roles if table.swims is None else table.swims,
            flies=roles.get("walk", "") == roles.get("fly") if table.flies is None else table.flies,
            notices=(*self._model.notices, *sources.notices),
            _sampler=self._sampler,
            _blades=blades,
        )

    def _measure(self, roles: Mapping[str, str]) -> Measurements:
        upright = [roles[role] for role in ("idle", "walk", "run") if role in roles][:2]
        rest = finite(self._sampler.matrices(None, [0]))
        standing = np.concatenate([rest[:0], *map(self._poses, upright)])
        return measure(self._shape, rest[0], standing, self._choices)

    def _poses(self, clip: str) -> Reals:
        times = np.linspace(0, self._clips[clip].duration, 8, endpoint=False)
        return finite(self._sampler.matrices(clip, times))

    def _recognise_nameless(self, understood: Mapping[str, Meaning]) -> dict[str, Meaning]:
        names = self._sources.names
        nameless = (name for name in self._clips if name not in understood and is_nameless(names[name]))
        found = {
            name: recognise(self._clips[name], self._shape, self._measurements, self._body_sampler)
            for name in islice(nameless, _MOST_NAMELESS)
        }
        return {name: meaning for name, meaning in found.items() if meaning}

    def _analyse(self, blades: BladeFinder) -> ClipAnalyser:
        analyser = ClipAnalyser(self._shape, self._measurements, self._body_sampler, blades, self._clips)
        travel = self._choices.by_clip("root_motion", self._choices.table.root_motion, self._clips)
        by_need = list(dict.fromkeys((*self._roles.values(), *travel, *self._clips)))
        for name in by_need[:_MOST_ANALYSED]:
            analyser.add(self._clips[name], self._meanings.get(name, Meaning("")), travel.get(name))
        if skipped := len(by_need[_MOST_ANALYSED:]):
            self._sources.notices.append(f"nothing is guessed for the last {skipped:,} clips without a role")
        return analyser

    def _rig(self, analyser: ClipAnalyser, sockets: Mapping[str, Socket]) -> Rig:
        body_parts, choices = self._measurements.body_parts, self._choices
        return Rig(
            skeleton=self._model.skeleton,
            clips=analyser.in_place,
            fit=self._measurements.fit,
            roles=self._roles,
            masks=make_masks(self._shape, body_parts, choices),
            landmarks={part: getattr(body_parts, part) for part in ("hips", "spine", "chest", "head")},
            strides=analyser.strides | choices.by_clip("strides", choices.table.strides, self._clips),
            root_motion=analyser.root_motion,
            biped=body_parts.biped,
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
