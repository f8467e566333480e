"""The soldier's skeleton, and the controls that pose it."""

import numpy as np

from content.skeleton import Joint, Posture, both_sides
from content.space import Y, Z, turn

SHOULDER, ELBOW, FIST = np.array([(0.24, 0, 1.41), (0.33, -0.03, 1.14), (0.40, 0.04, 0.83)])
HIP, KNEE, ANKLE = np.array([(0.11, 0, 0.90), (0.12, 0.03, 0.50), (0.13, 0, 0.10)])
HEEL, TOE = -0.08, 0.19  # from the ankle

JOINTS = {
    "root": Joint(None, (0, 0, 0)),
    "hips": Joint("root", (0, 0, 0.94)),
    "spine": Joint("hips", (0, 0, 1.05)),
    "chest": Joint("spine", (0, 0, 1.22)),
    "neck": Joint("chest", (0, 0, 1.45)),
    "head": Joint("neck", (0, 0, 1.52)),
    "cape": Joint("chest", (0, -0.15, 1.44)),
} | both_sides(
    {
        "upper_arm.R": Joint("chest", SHOULDER),
        "forearm.R": Joint("upper_arm.R", ELBOW),
        "hand.R": Joint("forearm.R", FIST),
        "weapon.R": Joint("hand.R", FIST + 0.01 * Y, turn(pitch=-90)),
        "thigh.R": Joint("hips", HIP),
        "shin.R": Joint("thigh.R", KNEE),
        "foot.R": Joint("shin.R", ANKLE),
    }
)

# Every control, in a relaxed stand. Angles are heading, pitch and roll in body space, not the parent's.
STAND = {
    "travel": (0, 0),  # root motion
    "hips": (0, 0, -0.015),  # from rest
    "pelvis": (0, 0, 0),
    "chest": (0, 0, 0),
    "head": (0, 0, 0),
    "cape": 3,  # degrees away from the back
    "right": (0.33, 0.09, -0.60),  # the fist, from the base of the neck
    "blade": (0, -15, 0),  # at 0 0 0 what the right hand holds points forward, edge down
    "right_elbow": (0.5, -0.6, -0.6),  # where it points, in the chest's space
    "left": (-0.33, 0.09, -0.60),
    "shield": (0, 0, -75),  # the same angles for the left hand: a shield faces the way of the edge
    "left_elbow": (-0.5, -0.6, -0.6),
    "two_hands": 0,  # at 1 the left hand is on the weapon...
    "grip": -0.13,  # ...this far up it
    "right_foot": (0.15, -0.01, 0),  # the sole under the ankle
    "right_toes": (-10, 0, 0),
    "left_foot": (-0.15, 0.01, 0),
    "left_toes": (10, 0, 0),
}
SIDES = {"R": "right", "L": "left"}


def solve(pose):
    posture = Posture(JOINTS, pose["travel"])
    pelvis, chest, head = (np.array(pose[name], float) for name in ("pelvis", "chest", "head"))
    posture.place("hips", posture.position("hips") + pose["hips"])
    posture.turn("hips", turn(*pelvis))
    posture.turn("spine", turn(*(pelvis + chest) / 2))
    posture.turn("chest", turn(*chest))
    posture.turn("neck", turn(*(chest + head) / 2))
    posture.turn("head", turn(*head))
    posture.turn("cape", turn(*chest) @ turn(pitch=-pose["cape"]))
    _plant_feet(posture, pose)
    _place_hands(posture, pose)
    return posture


def _plant_feet(posture, pose):
    ankles = {side: _ankle(pose[f"{word}_foot"], pose[f"{word}_toes"]) for side, word in SIDES.items()}
    for side, ankle in ankles.items():
        # The hips sink as far as they must for the foot to stay where it was put.
        leg = 0.995 * posture.lengths(_leg(side)).sum()
        x, y, z = posture.position(f"thigh.{side}") - ankle
        headroom = np.sqrt(max(leg**2 - x**2 - y**2, 0.25))
        posture.place("hips", posture.position("hips") - max(0, z - headroom) * Z)
    for side, ankle in ankles.items():
        toes = pose[f"{SIDES[side]}_toes"]
        knee = posture.rotation("hips") @ Y + turn(toes[0], max(toes[1], 0)) @ Y
        posture.reach(_leg(side), ankle, knee)
        posture.turn(f"foot.{side}", turn(*toes))


def _ankle(sole, toes):
    """A pitched foot rocks on its heel or its toe, which stays put."""
    pivot = (HEEL if toes[1] > 0 else TOE) * Y
    return sole + turn(toes[0]) @ pivot + turn(*toes) @ (ANKLE[2] * Z - pivot)


def _leg(side):
    return f"thigh.{side}", f"shin.{side}", f"foot.{side}"


def _place_hands(posture, pose):
    def reach(side, goal, angles):
        elbow = posture.rotation("chest") @ pose[f"{SIDES[side]}_elbow"]
        posture.reach((f"upper_arm.{side}", f"forearm.{side}", f"hand.{side}"), goal, elbow)
        posture.turn(f"hand.{side}", turn(*angles))

    neck, held = posture.position("neck"), pose["two_hands"]
    reach("R", neck + pose["right"], pose["blade"])
    on_weapon = posture.position("hand.R") + pose["grip"] * posture.rotation("hand.R") @ Y
    angles = (1 - held) * np.array(pose["shield"]) + held * np.array(pose["blade"])
    reach("L", (1 - held) * (neck + pose["left"]) + held * on_weapon, angles)
