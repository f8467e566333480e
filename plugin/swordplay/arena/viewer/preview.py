"""A lit floor with one character on it, and the skeleton, masks and blade drawn over it."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import panda3d.core as p3d

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.roles import CREATURE_ATTACKS, SWIMMING_ATTACKS, WEAPON_GROUPS
from swordplay.character.character import Character
from swordplay.combat.actions.markers import MELEE_TYPES
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.arrays import Doubles2, Floats3
from swordplay.core.names import fold
from swordplay.formats.model import Marker
from swordplay.render.figure import Figure

BACKGROUND = p3d.LColor(0.17, 0.19, 0.23, 1.0)
FIELD_OF_VIEW = 30.0  # degrees

Color = tuple[float, float, float, float]
_GRID, _FORWARD = (0.3, 0.33, 0.39, 1.0), (0.4, 0.75, 0.45, 1.0)
_BONE, _MASKED, _UNMASKED = (0.4, 0.95, 1.0, 1.0), (1.0, 0.3, 0.2, 1.0), (0.25, 0.45, 1.0, 1.0)
_MAPPED = (0.5, 1.0, 0.4, 1.0)
_ARC, _LIVE = (0.95, 0.85, 0.4, 1.0), (1.0, 0.25, 0.2, 1.0)
_SKIN_MARGIN = 1.22  # how much larger a body is than its skeleton
_ARC_RATE, _MOST_ARC_SAMPLES = 120, 600  # a second, and in all


class Preview:
    def __init__(self, character: Character, root: p3d.NodePath) -> None:
        self.character = character
        self.figure = Figure(character)
        self._sampler = Sampler(character.rig)
        self._clip: str | None = None
        self._pose = self._sampler.matrices(None, [0.0])[0]
        self._layers: dict[str, p3d.NodePath] = {}
        self._overlay = root.attach_new_node("overlay")
        self._overlay.set_depth_test(False)
        self._overlay.set_bin("fixed", 0)
        self.figure.node.reparent_to(_lit(root))
        self.choose_clip(None)
        self.show(0.0)
        self._centre, self._radius = p3d.LPoint3(), 1.0  # of what `aim` keeps in view
        self.fit([0.0])
        root.attach_new_node(_floor(2 * self._radius))

    def choose_clip(self, clip: str | None) -> None:
        """Choose a clip, and hold the kind of weapon that it is for."""
        self._clip = clip
        weapon = self._weapon()
        if weapon is None:
            self.figure.hold()
        else:
            self.figure.hold(weapon.type, weapon.model, name=weapon.name, shield=weapon.has_shield)

    def show(self, time: float) -> None:
        self._pose = self._sampler.matrices(self._clip, [time])[0]
        self.figure.pose(self._pose)

    def fit(self, times: Sequence[float]) -> None:
        """Have `aim` take in the whole body and its blade at these moments of the clip."""
        poses = self._sampler.matrices(self._clip, times)
        points: list[Any] = [
            poses[:, [joint for bone in self._bones for joint in bone], 3, :3].reshape(-1, 3)
        ]
        points.append(np.array([[0, 0, 0], [0, 0, self.character.height]]))
        if self._strikes(()):
            points.append(self._blade(poses)[1])
        cloud = np.concatenate(points)
        centre = (cloud.min(axis=0) + cloud.max(axis=0)) / 2
        self._centre = p3d.LPoint3(*centre.tolist())
        self._radius = _SKIN_MARGIN * float(np.linalg.norm(cloud - centre, axis=1).max())

    def aim(self, camera: Any, heading: float, pitch: float, zoom: float = 1.0) -> None:
        """Heading 180 looks the character in the face."""
        camera.set_pos_hpr(self._centre, (heading, pitch, 0))
        camera.set_y(camera, -zoom * self._radius / math.sin(math.radians(FIELD_OF_VIEW / 2)))
        camera.node().get_lens().set_near_far(self._radius / 20, self._radius * 200)

    def show_skeleton(self, shown: bool, mask: str | None = None) -> None:
        """Humanoid bones are green. With a mask, bones run from blue at weight 0 to red at 1.

        A file of clips alone has nothing else to show, so its skeleton is always drawn.
        """
        lines, shown = _lines(3), shown or not self.character.model.meshes
        weights = self.character.rig.masks.get(mask or "")
        points = self._pose[:, 3, :3].tolist()
        mapped = set(self.character.rig.humanoid.values())
        for parent, joint in self._bones if shown else ():
            plain = _MAPPED if joint in mapped else _BONE
            for draw, node in ((lines.move_to, parent), (lines.draw_to, joint)):
                lines.set_color(plain if weights is None else _mix(_UNMASKED, _MASKED, float(weights[node])))
                draw(*points[node])
        self._replace("skeleton", lines)

    def show_arc(self, shown: bool, markers: Sequence[Marker] = (), until: float | None = None) -> None:
        """The path of the blade's tip, red and ribbed from each `min hit` to its `hit`."""
        lines = _lines(2)
        if shown and self._clip is not None and self._strikes(markers):
            end = self.character.clips[self._clip].duration if until is None else until
            times = np.linspace(0, end, min(round(end * _ARC_RATE) + 2, _MOST_ARC_SAMPLES))
            bases, tips = self._blade(self._sampler.matrices(self._clip, times))
            live = np.zeros(len(times), bool)
            for opens, closes in hit_windows(markers):
                live |= (times >= opens) & (times <= closes)
            for tip, is_live in zip(tips.tolist(), live.tolist(), strict=True):
                lines.set_color(_LIVE if is_live else _ARC)
                lines.draw_to(*tip)
            lines.set_color(_LIVE)
            for base, tip in zip(bases[live][::2].tolist(), tips[live][::2].tolist(), strict=True):
                lines.move_to(*base)
                lines.draw_to(*tip)
        self._replace("arc", lines)

    @property
    def roles(self) -> list[str]:
        """Those that the chosen clip plays."""
        return [role for role, clip in self.character.roles.items() if clip == self._clip]

    @property
    def origin(self) -> str:
        """Where the chosen clip comes from, if it is not the model's own."""
        lender = self.character.borrowed.get(self._clip or "")
        return f"borrowed from {lender}" if lender else ""

    @cached_property
    def _bones(self) -> list[tuple[int, int]]:
        """Each joint that moves something, after the nearest joint above it."""
        skeleton, essential = self.character.rig.skeleton, self.character.rig.essential
        joints = set(skeleton.joints.tolist())
        if not self.character.model.meshes:  # then only the humanoid's bones tell a limb from a control
            joints = set(self.character.rig.humanoid.values()) or joints
            essential = None
        above: list[int] = []
        for parent in skeleton.parents.tolist():
            above.append(parent if parent < 0 or parent in joints else above[parent])
        shown = joints if essential is None else joints & essential
        return [(above[joint], joint) for joint in sorted(shown) if above[joint] >= 0]

    @cached_property
    def _weapons(self) -> list[Weapon]:
        """The character's default first, and then those for which it has a mesh of its own."""
        default = self.character.default_weapon
        return sorted(
            load_weapons(None).values(), key=lambda each: (each.name != default, not self._owns(each))
        )

    def _owns(self, weapon: Weapon) -> bool:
        return self.character.attachment_for(weapon.type, weapon.name) is not None

    def _weapon(self) -> Weapon | None:
        roles = [] if "idle" in self.roles else self.roles  # the plain idle may also be a stance
        groups = {group for role in roles for group in WEAPON_GROUPS if role.startswith(group)}
        default = self.character.default_weapon
        suits = (each for each in self._weapons if (each.type in groups if groups else each.name == default))
        return next(suits, None)

    def _strikes(self, markers: Sequence[Marker]) -> bool:
        attacks = (*MELEE_TYPES, *CREATURE_ATTACKS, *SWIMMING_ATTACKS)
        return bool(hit_windows(markers)) or any(role.endswith(attacks) for role in self.roles)

    def _blade(self, poses: Floats3) -> tuple[Doubles2, Doubles2]:
        weapon, roles = self._weapon(), self.roles
        blade = self.character.blade(weapon.type if weapon else "fists", roles[0] if roles else None)
        ends = np.array([[*blade.base, 1], [*blade.tip, 1]]) @ poses[:, blade.node]
        bases, along = ends[:, 0, :3], ends[:, 1, :3] - ends[:, 0, :3]
        if weapon and weapon.length and weapon.type != "fists" and not self._owns(weapon):
            along *= weapon.length / np.linalg.norm(along, axis=1, keepdims=True).clip(1e-9)
        return bases, bases + along

    def _replace(self, name: str, lines: p3d.LineSegs) -> None:
        self._layers.pop(name, p3d.NodePath()).remove_node()
        self._layers[name] = self._overlay.attach_new_node(lines.create())


def hit_windows(markers: Iterable[Marker]) -> list[tuple[float, float]]:
    """From each `min hit` to the `hit` after it, with or without a prefix such as `chop`."""
    windows, opened = [], None
    for marker in sorted(markers, key=lambda marker: marker.time):
        words = fold(marker.name).split()
        if words[-2:] == ["min", "hit"]:
            opened = marker.time
        elif words[-1:] == ["hit"]:
            windows.append((marker.time if opened is None else opened, marker.time))
            opened = None
    return windows


def _lit(root: p3d.NodePath) -> p3d.NodePath:
    lit = root.attach_new_node("lit")
    ambient = p3d.AmbientLight("ambient")
    ambient.color = p3d.LColor(0.5, 0.5, 0.54, 1)
    lit.set_light(root.attach_new_node(ambient))
    for heading, pitch, strength in ((160, -45, 0.65), (-20, -15, 0.3)):
        light = p3d.DirectionalLight("sun")
        light.color = p3d.LColor(strength, strength, strength, 1)
        sun = root.attach_new_node(light)
        sun.set_hpr(heading, pitch, 0)
        lit.set_light(sun)
    return lit


def _floor(size: float) -> p3d.GeomNode:
    """A grid of half metres, with an arrow that points forward."""
    lines, cells = _lines(1), min(max(round(2 * size), 2), 40)
    lines.set_color(_GRID)
    edge = cells / 2
    for offset in np.linspace(-edge, edge, 2 * cells + 1).tolist():
        lines.move_to(offset, -edge, 0)
        lines.draw_to(offset, edge, 0)
        lines.move_to(-edge, offset, 0)
        lines.draw_to(edge, offset, 0)
    lines.set_color(_FORWARD)
    lines.move_to(-0.1 * size, 0.6 * size, 0)
    lines.draw_to(0, 0.75 * size, 0)
    lines.draw_to(0.1 * size, 0.6 * size, 0)
    return lines.create()


def _lines(thickness: float) -> p3d.LineSegs:
    lines = p3d.LineSegs()
    lines.set_thickness(thickness)
    return lines


def _mix(low: Color, high: Color, amount: float) -> p3d.LColor:
    return p3d.LColor(*low) * (1 - amount) + p3d.LColor(*high) * amount
