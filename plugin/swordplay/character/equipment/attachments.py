"""Meshes that come and go: the weapons, shields and hats that a model carries, often all at once."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from swordplay.character.character_file import Choices
from swordplay.character.clips.clip_names import WEAPON_WORDS
from swordplay.character.skeleton import name_words
from swordplay.character.skeleton.size_and_facing import Measurements
from swordplay.character.skeleton.skin_weights import BodyShape, owned_points
from swordplay.core.transforms import Reals
from swordplay.formats.model import Mesh, Model, free_name

_KINDS = name_words.vocabulary({
    **{kind: names for kind, names in WEAPON_WORDS.items() if kind != "fists"},
    "shield": "shield buckler",
    "weapon": "weapon",
    "": "offhand archer archery ranged sheath scabbard quiver holster shoulder",
})  # fmt: skip
_SHORTEST_WEAPON = 0.25  # of the height, for a thing with no name to go by
_ARSENAL = 3  # weapons
_PRECEDENCE = ("shield", "crossbow", "bow", "thrown", "tool", "two-handed", "one-handed")
# Each is the name of a built-in weapon.
_STYLES = name_words.vocabulary({
    "longsword": "sword longsword shortsword greatsword claymore blade katana saber sabre scimitar rapier",
    "dagger": "dagger knife",
    "axe": "axe hatchet greataxe battleaxe",
    "mace": "mace club hammer warhammer",
    "spear": "spear lance halberd polearm",
})  # fmt: skip


@dataclass(frozen=True, eq=False)
class Attachment:
    name: str
    node: int  # that it moves with
    meshes: tuple[Mesh, ...]
    kind: str | None = None  # a type of weapon or "shield": shown while one is in use
    visible: bool = True  # where no weapon has been chosen

    @property
    def use(self) -> str:
        """As the character file puts it."""
        return self.kind or ("shown" if self.visible else "hidden")

    def points(self, pose: Reals) -> Reals:
        """Its vertices, with the body in `pose`."""
        owned = map(owned_points, self.meshes)
        return np.concatenate([np.einsum("vi,vij->vj", local, pose[nodes, :, :3]) for nodes, local in owned])


def is_weapon(mesh: Mesh) -> bool:
    """Whether it is better left out when the body is measured."""
    return _kind(mesh.name) is not None and (mesh.skin is None or len(_bones(mesh)) == 1)


def find_attachments(
    model: Model, shape: BodyShape, measurements: Measurements, choices: Choices
) -> dict[str, Attachment]:
    every = _gather(model, shape)
    skinned = any(mesh.skin for mesh in model.meshes)  # without a skin, limbs too are rigid meshes
    hands = {node: side for side, hand in measurements.body_parts.hands.items() for node in shape.below(hand)}
    found = {}
    for name, attachment in every.items():
        loose = skinned and all(mesh.skin is None for mesh in attachment.meshes)
        if attachment.node in hands and (loose or (_kind(name) and _is_stiff(attachment))):
            found[name] = _held(attachment, hands[attachment.node], shape, measurements)
        elif loose:
            found[name] = attachment
    found |= {each.name: replace(each, visible=False) for each in _in_an_arsenal(found.values(), shape)}
    for given, use in choices.table.attachments.items():
        if chosen := choices.find(("attachments", given), "mesh", given, every):
            kind = None if use in ("shown", "hidden") else use
            found[chosen] = replace(every[chosen], kind=kind, visible=use == "shown")
    if main := _main_weapon(found.values()):
        found[main.name] = replace(main, visible=True)
    return found


def choose(attachments: Iterable[Attachment], kind: str, weapon: str) -> Attachment | None:
    """The mesh for a weapon: of its type and most like it by name, but never a sword for an axe."""
    style, said = _style(weapon), set(name_words.split(weapon))
    fitting = [each for each in attachments if each.kind == kind]
    if kind in ("one-handed", "two-handed"):
        fitting = [each for each in fitting if not style or _style(each.name) in (style, None)]

    def likeness(each: Attachment) -> tuple[int, bool, bool]:
        name = name_words.split(each.name)
        return len(said.intersection(name)), _style(each.name) == style, kind == "crossbow" and "2h" in name

    return max(fitting, key=likeness, default=None)


def default_weapon(attachments: Mapping[str, Attachment]) -> str | None:
    """The built-in weapon that is most like the one in its hand."""
    main = _main_weapon(attachments.values())
    if main is None:
        return None
    if main.kind == "one-handed":
        return _style(main.name) or "longsword"
    if main.kind == "two-handed":
        return {"spear": "spear", "mace": "warhammer"}.get(_style(main.name) or "", "greatsword")
    return main.kind


def _in_an_arsenal(attachments: Collection[Attachment], shape: BodyShape) -> list[Attachment]:
    """What hangs on one joint with several weapons is one more of them, whatever it is called."""
    weapons = Counter(shape.parents[each.node] for each in attachments if each.kind)
    return [each for each in attachments if weapons[shape.parents[each.node]] >= _ARSENAL]


def _main_weapon(attachments: Iterable[Attachment]) -> Attachment | None:
    order = ("one-handed", "two-handed", "bow", "crossbow")
    weapons = [each for each in attachments if each.kind in order]
    return min(weapons, key=lambda each: order.index(each.kind or ""), default=None)


def _gather(model: Model, shape: BodyShape) -> dict[str, Attachment]:
    """Every mesh, with those under one named weapon together, as Sketchfab's `Sword/Object_12`."""
    names, joints = model.skeleton.names, set(model.skeleton.joints.tolist())
    groups: dict[int, list[Mesh]] = {}
    for mesh in model.meshes:
        owner = node = mesh.node
        while node >= 0 and node not in joints and joints and mesh.skin is None:
            if _kind(names[node]):
                owner = node
                break
            node = shape.parents[node]
        groups.setdefault(owner, []).append(mesh)
    every: dict[str, Attachment] = {}
    for owner, meshes in groups.items():
        name = free_name(names[owner], every)
        every[name] = Attachment(name, _bones(meshes[0])[0], tuple(meshes))
    return every


def _is_stiff(attachment: Attachment) -> bool:
    return all(len(_bones(mesh)) == 1 for mesh in attachment.meshes)


def _held(
    attachment: Attachment, hand: name_words.Side, shape: BodyShape, measurements: Measurements
) -> Attachment:
    kind = _kind(attachment.name)
    sizes = np.sort(np.ptp(attachment.points(measurements.pose), axis=0))
    if (
        kind is None
        and hand == "right"
        and sizes[2] > max(_SHORTEST_WEAPON * measurements.height, 2 * sizes[1])
    ):
        kind = "one-handed"
    if kind is None:
        parent = shape.parents[attachment.node]
        if parent < 0 or "socket" not in shape.parts[parent]:
            return attachment  # a glove or a ring
        return replace(attachment, visible=False)  # a mug or a book, which would be in a weapon's way
    wrong_hand = hand == "left" and kind not in ("shield", "bow")
    arrow = "arrow" in name_words.split(attachment.name)
    return replace(attachment, kind=None if wrong_hand or arrow else kind, visible=False)


def _bones(mesh: Mesh) -> list[int]:
    if mesh.skin is None or mesh.bones is None or mesh.weights is None:
        return [mesh.node]
    shares = np.bincount(mesh.bones.ravel(), mesh.weights.ravel())
    heaviest = np.argsort(-shares)[: np.count_nonzero(shares > 0.01 * shares.sum()) or 1]
    return list(mesh.skin.nodes[heaviest].tolist())


def _kind(name: str) -> str | None:
    said = name_words.known_words(name, _KINDS)
    kinds = {_KINDS[word] for word in said if word in _KINDS}
    if "1h" in said:
        kinds.discard("two-handed")
    return next((kind for kind in _PRECEDENCE if kind in kinds), "one-handed" if "weapon" in kinds else None)


def _style(name: str) -> str | None:
    return next((_STYLES[word] for word in name_words.known_words(name, _STYLES) if word in _STYLES), None)
