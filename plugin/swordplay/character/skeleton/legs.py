"""The joints of a creature's legs that IK may bend."""

import numpy as np

from swordplay.character.skeleton.body_parts import BodyParts
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals


def find_legs(shape: BodyShape, parts: BodyParts, pose: Reals) -> tuple[tuple[int, ...], ...]:
    """Each leg's hip, the joint nearest its middle, and its foot, which may hang on a control instead."""
    points = pose[:, 3, :3]
    chains = [shape.chain(top) for top in parts.legs if top not in parts.feet]
    legs = []
    for foot in parts.feet if chains else ():
        nearest = min(
            chains, key=lambda chain: float(np.linalg.norm(points[chain] - points[foot], axis=1).min())
        )
        chain = next((chain[: chain.index(foot)] for chain in chains if foot in chain), nearest)
        rises = {node: float(points[node, 2] - points[foot, 2]) for node in chain}
        top = max(rises.values(), default=0.0)
        hip = max((node for node in chain if rises[node] > 0.9 * top), default=None)
        knees = [node for node in chain if hip is not None and node > hip and rises[node] > 0.1 * top]
        if hip is not None and knees:
            legs.append((hip, min(knees, key=lambda node: abs(rises[node] - top / 2)), foot))
    return tuple(legs)
