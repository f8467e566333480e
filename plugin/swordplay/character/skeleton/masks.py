"""Body masks. Each is written as joints with weights, and a weight holds for all that hangs on its joint."""

from collections.abc import Mapping

import numpy as np

from swordplay.character.character_file import Choices
from swordplay.character.skeleton.body_parts import Anatomy
from swordplay.character.skeleton.skin_weights import Physique
from swordplay.core import names
from swordplay.core.arrays import Floats


def make_masks(physique: Physique, anatomy: Anatomy, choices: Choices) -> dict[str, Floats]:
    arms = {f"{side}-arm": {node: 1.0} for side, node in anatomy.arms.items()}
    outlines = {"upper": _upper(physique, anatomy), "head": {anatomy.head: 1.0}, **arms}
    if arms:
        outlines["arms"] = dict.fromkeys(anatomy.arms.values(), 1.0)
    for mask, weights in choices.table.masks.items():
        nodes = {
            choices.node(("masks", mask, name), name, physique.skeleton): weights[name] for name in weights
        }
        outlines[names.find(mask, outlines) or mask] = {
            node: nodes[node] for node in nodes if node is not None
        }
    masks = {mask: _spread(physique, outline) for mask, outline in outlines.items()}
    return {"lower": 1 - masks["upper"]} | masks


def outline_of(weights: Floats, parents: list[int]) -> dict[int, float]:
    """The nodes at which a mask's weight changes."""
    above = np.append(weights, 0)[parents]
    return {node: round(float(weights[node]), 2) for node in np.flatnonzero(weights != above).tolist()}


def _upper(physique: Physique, anatomy: Anatomy) -> dict[int, float]:
    """The weight rises along the spine, so that no one joint takes the whole twist."""
    top = anatomy.chest if anatomy.biped else anatomy.head
    back = [node for node in physique.above(top) if node >= anatomy.spine] or [top]
    feathered = {node: round(step / len(back), 2) for step, node in enumerate(back, 1)}
    legs = [*anatomy.legs, *physique.named("tail")]
    return feathered | dict.fromkeys((anatomy.head, *anatomy.arms.values()), 1.0) | dict.fromkeys(legs, 0.0)


def _spread(physique: Physique, outline: Mapping[int, float]) -> Floats:
    weights = np.zeros(len(physique.parents), np.float32)
    for node in sorted(outline):
        weights[node : physique.below(node).stop] = outline[node]
    return weights
