"""Putting a character together. Each step takes the user's choices and guesses the rest."""

import math
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path

import numpy as np

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig
from swordplay.character.body import examine_body
from swordplay.character.character import Character
from swordplay.character.character_file import Choices
from swordplay.character.clips import roles as clip_roles
from swordplay.character.clips.analyse import ClipAnalyser
from swordplay.character.clips.borrowing import fill_roles
from swordplay.character.clips.captures import without_calibration
from swordplay.character.clips.guess_roles import RoleGuesser
from swordplay.character.clips.other_files import OtherFiles
from swordplay.character.clips.sampled import BodySampler, finite, first_key
from swordplay.character.clips.sources import ClipSources
from swordplay.character.equipment.attachments import default_weapon, find_attachments
from swordplay.character.equipment.blades import BladeFinder
from swordplay.character.equipment.sockets import Socket, SocketBuilder, with_aimed
from swordplay.character.lazy import LazyMapping, SparseLazyMapping
from swordplay.character.retarget.fists import make_fists
from swordplay.character.retarget.reference_pose import ReferencePose
from swordplay.character.skeleton.masks import make_masks
from swordplay.character.skeleton.size_and_facing import Poses
from swordplay.character.source import Source
from swordplay.core.errors import SwordplayError
from swordplay.core.transforms import Reals
from swordplay.formats.model import Clip, Model
from swordplay.formats.reading import read_model

# Metres a second: the least, what it is with no stride to go by, and the most.
_SPEEDS = {"walk": (0.8, 1.4, 2.5), "run": (3.0, 4.0, 8.0)}


def build_character(
    choices: Choices, source: Source, model: Model | None = None, waiting: frozenset[Path] = frozenset()
) -> Character:
    """`waiting` are the models that wait for this one's clips, so that two files may name each other."""
    model = model or read_model(choices.model)
    if not model.skeleton.names:
        raise SwordplayError(f"{model.path}: it has no mesh and no joints; export it with its armature")
    with np.errstate(all="ignore"):  # a degenerate model gets poor guesses, not a stream of warnings
        character = _Builder(model, choices, source, waiting).character()
    choices.refuse_faults()
    return character


class _Builder:
    def __init__(self, model: Model, choices: Choices, source: Source, waiting: frozenset[Path]) -> None:
        self._model, self._choices, self._source = model, choices, source
        self._sources = sources = ClipSources(model, choices)
        self._sampler = _sampler_of(model, sources.fitted)
        self._others = OtherFiles(sources, model, choices, source, build_character, waiting)
        sources.add_text_keys()
        self._body = examine_body(model, self._poses(), choices, first_release=source.first_release)
        self._attachments = find_attachments(model, self._body.shape, self._body.measurements, choices)
        self._socket_builder = SocketBuilder(self._body, self._attachments, choices)
        self._reference_pose = cache(partial(ReferencePose, self._body, self._socket_builder.grips))
        self._others.connect(self._body, self._reference_pose)
        sources.add_markers()

    def character(self) -> Character:
        choices, table, sources, body = self._choices, self._choices.table, self._sources, self._body
        playable, sampler = self._playable_clips()
        sockets = self._socket_builder.sockets()
        blades = BladeFinder(body.shape, body.measurements, sockets, self._attachments)
        chosen = clip_roles.chosen_roles(choices, sources.fitted)
        guesser = RoleGuesser(sources, chosen, body, sampler)
        own_roles = guesser.first_guess() if self._source.first_release else guesser.reviewed(blades)
        roles = self._filled(own_roles, chosen)
        analyser = ClipAnalyser(
            body, sampler, blades, sources, playable, clip_roles.as_assigned(guesser.meanings, roles),
            choices.by_clip("root_motion", table.root_motion, sources.fitted),
            first_release=self._source.first_release,
        )  # fmt: skip
        clips = LazyMapping(sources.fitted, lambda name: analyser.of(name).clip)
        rig = self._rig(analyser, roles, sockets)
        every_socket = with_aimed(sockets, sampler, roles, clips)
        walk_speed = table.walk_speed or _speed(rig, "walk")
        run_speed = table.run_speed or max(walk_speed, _speed(rig, "run"))
        return Character(
            name=choices.stem,
            path=choices.origin,
            source=self._source,
            marker_file=sources.marker_file,
            graph_file=_graph_file(choices),
            body=body,
            clips=clips,
            borrowed={name: donor.name for name, donor in sources.donors.items()},
            filled_roles=frozenset(roles.keys() - own_roles.keys()),
            rig=rig,
            sockets=every_socket,
            attachments=self._attachments,
            health=table.health,
            default_weapon=table.weapon or self._default_weapon(own_roles, roles),
            walk_speed=min(walk_speed, run_speed),
            run_speed=run_speed,
            swims="swim" in own_roles if table.swims is None else table.swims,
            flies=own_roles.get("walk", "") == own_roles.get("fly") if table.flies is None else table.flies,
            notices=(*self._model.notices, *sources.notices),
            reference_pose=self._reference_pose,
            _files=sources.every_file,
            _sampler=self._sampler,
            _blades=BladeFinder(body.shape, body.measurements, every_socket, self._attachments),
        )

    def _playable_clips(self) -> tuple[Mapping[str, Clip], BodySampler]:
        """The clips with raw captures mended. Only those need a sampler of their own."""
        written, placement = self._sources.fitted, self._body.measurements.placement
        as_written = BodySampler(lambda _: self._sampler, placement)
        clips = LazyMapping(
            written, cache(lambda name: without_calibration(written[name], self._body, as_written))
        )
        mended = cache(partial(_sampler_of, self._model, clips))
        return clips, BodySampler(
            lambda name: self._sampler if clips[name] is written[name] else mended(), placement
        )

    def _poses(self) -> Poses:
        """What the body is measured in. Clips that need retargeting cannot be played yet."""
        sources = self._sources
        clips = {
            name: clip
            for name, clip in sources.written.items()
            if name not in sources.donors or sources.donors[name].copies
        }
        understood = clip_roles.understand(clips, {name: sources.names[name] for name in clips})
        roles = clip_roles.assign(
            clips, understood, clip_roles.playable_roles(self._choices, clips), biped=True, any_weapon=True
        )
        rest = finite(self._sampler.matrices(None, [0]))

        def sampled(wanted: tuple[str, ...], most: int, frames: int) -> Reals:
            poses = [rest[:0]]
            for clip in [clips[roles[role]] for role in wanted if role in roles][:most]:
                start = 0 if self._source.first_release else first_key(clip)
                poses.append(
                    finite(
                        self._sampler.matrices(
                            clip.name, np.linspace(start, clip.duration, frames, endpoint=False)
                        )
                    )
                )
            return np.concatenate(poses)

        return Poses(
            rest=rest[0],
            standing=sampled(("idle", "walk", "run"), 2, 8),
            gait=partial(sampled, ("walk", "run"), 1, 16),
            attack=partial(sampled, ("one-handed-chop",), 1, 16),
        )

    def _filled(self, roles: dict[str, str], chosen: Mapping[str, str]) -> dict[str, str]:
        mirrored = bool(self._body.humanoid) and self._body.mirrored
        for offered in self._others.offers:
            roles = fill_roles(roles, offered, chosen, mirrored=mirrored)
        self._sources.remove(set(self._others.spare.values()) - set(roles.values()))
        return roles

    def _default_weapon(self, own_roles: Mapping[str, str], roles: Mapping[str, str]) -> str | None:
        """The one in its hand, or else one that its own attacks are for."""
        held = default_weapon(self._attachments) if clip_roles.can_attack(roles) else None
        if self._source.first_release or not self._body.measurements.body_parts.biped:
            return held
        return held or clip_roles.weapon_for(own_roles)

    def _rig(self, analyser: ClipAnalyser, roles: Mapping[str, str], sockets: Mapping[str, Socket]) -> Rig:
        body, choices, clips = self._body, self._choices, self._sources.fitted
        parts, grip = body.measurements.body_parts, sockets.get("weapon")
        strides = choices.by_clip("strides", choices.table.strides, clips)
        return Rig(
            skeleton=self._model.skeleton,
            clips=LazyMapping(clips, lambda name: analyser.of(name).in_place),
            fit=body.measurements.fit,
            roles=roles,
            masks=make_masks(body.shape, parts, body.loose_upper_parts(), body.twist_joints, choices),
            landmarks={part: getattr(parts, part) for part in ("hips", "spine", "chest", "head")},
            humanoid=body.humanoid,
            strides=SparseLazyMapping(clips, lambda name: strides.get(name) or analyser.of(name).stride),
            root_motion=SparseLazyMapping(clips, lambda name: analyser.of(name).root_motion),
            loops=SparseLazyMapping(clips, lambda name: analyser.of(name).loop),
            legs=body.legs(),
            grip=(grip.node, grip.matrix) if grip else None,
            fists=make_fists(self._reference_pose()) if self._may_hold_with_open_hands() else {},
            biped=parts.biped,
            essential=_drawn_nodes(self._model) | {socket.node for socket in sockets.values()},
            animated=self._animated_nodes(),
        )

    def _may_hold_with_open_hands(self) -> bool:
        """The built-in clips close the fingers, and so do clips that were made with a weapon in the hand."""
        has_fingers = any(bone.endswith("Proximal") for bone in self._body.humanoid)
        return has_fingers and bool(self._sources.written) and default_weapon(self._attachments) is None

    def _animated_nodes(self) -> frozenset[int]:
        sources, model = self._sources, self._model
        nodes = {channel.node for clip in model.clips.values() for channel in clip.channels}
        bones = set(self._body.humanoid.values())
        for donor in set(sources.donors.values()):
            if donor.copies:
                nodes |= donor.matched_nodes()
            else:  # a rigid mesh that hangs on no bone is moved to follow the nearest
                rigid = (mesh.node for mesh in model.meshes if not mesh.skin)
                nodes |= {node for node in rigid if bones.isdisjoint(self._body.shape.above(node))}
        return frozenset(nodes | bones)


def _sampler_of(model: Model, clips: Mapping[str, Clip]) -> Sampler:
    return Sampler(Rig(model.skeleton, clips, animated=frozenset(range(len(model.skeleton.names)))))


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
