"""Body masks. Each is written as joints with weights, and a weight holds for all that hangs on its joint."""

from collections.abc import Mapping

import numpy as np

from swordplay.character.character_file import Choices
from swordplay.character.skeleton.body_parts import BodyParts
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core import names
from swordplay.core.arrays import Floats


def make_masks(
    shape: BodyShape, body_parts: BodyParts, loose: list[int], twists: Mapping[int, int], choices: Choices
) -> dict[str, Floats]:
    """`loose` joints are of the upper body without hanging on it, and `twists` go with another joint."""
    arms = {f"{side}-arm": {node: 1.0} for side, node in body_parts.arms.items()}
    outlines = {
        "upper": _upper(shape, body_parts) | dict.fromkeys(loose, 1.0),
        "head": {body_parts.head: 1.0},
        **arms,
    }
    if arms:
        outlines["arms"] = dict.fromkeys(body_parts.arms.values(), 1.0)
    for outline in outlines.values() if twists else ():
        spread = _spread(shape, outline)
        outline |= {twist: float(spread[bone]) for twist, bone in twists.items()}
    for mask, weights in choices.table.masks.items():
        nodes = {choices.node(("masks", mask, name), name, shape.skeleton): weights[name] for name in weights}
        outlines[names.find(mask, outlines) or mask] = {
            node: nodes[node] for node in nodes if node is not None
        }
    masks = {mask: _spread(shape, outline) for mask, outline in outlines.items()}
    return {"lower": 1 - masks["upper"]} | masks


def outline_of(weights: Floats, parents: list[int]) -> dict[int, float]:
    """The nodes at which a mask's weight changes."""
    above = np.append(weights, 0)[parents]
    return {node: round(float(weights[node]), 2) for node in np.flatnonzero(weights != above).tolist()}


def _upper(shape: BodyShape, body_parts: BodyParts) -> dict[int, float]:
    """The weight rises along the spine, so that no one joint takes the whole twist."""
    top = body_parts.chest if body_parts.biped else body_parts.head
    back = [node for node in shape.above(top) if node >= body_parts.spine] or [top]
    feathered = {node: round(step / len(back), 2) for step, node in enumerate(back, 1)}
    legs = [*body_parts.legs, *shape.named("tail")]
    return (
        feathered
        | dict.fromkeys((body_parts.head, *body_parts.arms.values()), 1.0)
        | dict.fromkeys(legs, 0.0)
    )


def _spread(shape: BodyShape, outline: Mapping[int, float]) -> Floats:
    weights = np.zeros(len(shape.parents), np.float32)
    for node in sorted(outline):
        weights[node : shape.below(node).stop] = outline[node]
    return weights
