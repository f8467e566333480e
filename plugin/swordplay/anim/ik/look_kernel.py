"""Turns the head to what a character looks at.

The turn is shared along the spine and added to the clip, so that a flinch or a swing still shows. Angles
come from Padé approximants, which vectorise and are right to a third of a degree within the limits.
"""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.ik import block

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.anim.ik.block import (
        BodyRef,
        ChainRef,
        Pair,
        Z,
        chain_at,
        clamp,
        pair_at,
        set_rotation,
        towards,
        turned_back,
    )
    from swordplay.anim.ik.limb_kernel import Limbs
    from swordplay.anim.pose.soa_layout import Vectorised

MOST_YAW = cython.declare(cython.double, 1.4)  # radians: 80 degrees
MOST_PITCH = cython.declare(cython.double, 0.8)  # radians: 46 degrees
RATE = cython.declare(cython.double, 6)  # radians a second
NEGLIGIBLE = cython.declare(cython.double, 0.01)  # radians


def angle_of(along: cython.double, across: cython.double) -> cython.double:
    """atan2(across, along), up to a right angle either way."""
    tangent: cython.double = clamp(across / (sqrt(along * along + across * across) + along + 1e-12), -1, 1)
    return tangent * (30 + 8 * tangent * tangent) / (15 + 9 * tangent * tangent)


def half_turn(angle: cython.double) -> Pair:
    """In the ratio of the cosine and the sine of half an angle."""
    return 60 - 6 * angle * angle, angle * (30 - 0.5 * angle * angle)


def follow_gaze(body: BodyRef, count: cython.Py_ssize_t) -> Vectorised:
    lane: cython.Py_ssize_t
    for lane in range(count):
        right, ahead = turned_back(pair_at(body.gaze, lane), pair_at(body.heading, lane))
        up: cython.double = body.gaze[Z][lane]
        yaw: cython.double = clamp(angle_of(ahead, -right), -MOST_YAW, MOST_YAW)
        pitch: cython.double = clamp(
            angle_of(sqrt(right * right + ahead * ahead), up), -MOST_PITCH, MOST_PITCH
        )
        body.yaw[lane] = towards(body.yaw[lane], body.standing[lane] * yaw, RATE * body.seconds[lane])
        body.pitch[lane] = towards(body.pitch[lane], body.standing[lane] * pitch, RATE * body.seconds[lane])
    return 0


def share_turn(
    spine: ChainRef, body: BodyRef, link: cython.int, share: cython.double, count: cython.Py_ssize_t
) -> Vectorised:
    lane: cython.Py_ssize_t
    for lane in range(count):
        level, left = half_turn(share * body.yaw[lane])
        ahead, up = half_turn(share * body.pitch[lane])
        set_rotation(spine.turns[link], lane, (level * up, left * up, left * ahead, level * ahead))
        spine.active[lane] = 1.0 if fabs(body.yaw[lane]) + fabs(body.pitch[lane]) > NEGLIGIBLE else 0.0
    return 0


class Look:
    def __init__(self, chains: Any, limbs: Limbs) -> None:
        self.limbs = limbs
        self.group, self.shares = chains.look_group, chains.look_shares
        self.spine = block.blocks(block.Chain, 1)

    def apply(self, body: BodyRef) -> None:
        link: cython.int
        spine = chain_at(self.spine, 0)
        self.limbs.read_chain(spine, self.group, self.shares.shape[0])
        for link in range(self.shares.shape[0]):
            share_turn(spine, body, link, self.shares[link], self.limbs.count)
        self.limbs.move_chain(spine, self.group, self.shares.shape[0])
