"""The soldier's skeleton and mesh, and the controls that pose them."""

import numpy as np

from content.palette import BLACK, CLOTH, DARK_LEATHER, GOLD, IRON, LEATHER, SKIN, STEEL, TEAM
from content.shapes import Ring, Shape
from content.skeleton import Joint, Posture, both_sides
from content.space import Y, Z, turn, unit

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


def shape():
    body, right = Shape(), Shape()
    _torso(body)
    _head(body, right)
    _cape(body)
    _arm(right)
    _leg_and_boot(right)
    body.add_both_sides(right)
    return body


def _torso(body):
    waist = {"hips": 0.5, "spine": 0.5}
    trunk = [
        Ring((0, 0, 0.84), 0.15, 0.10, "hips", CLOTH),
        Ring((0, 0, 1.00), 0.17, 0.12, waist, TEAM.shaded(0.9)),
        Ring((0, 0.005, 1.14), 0.18, 0.13, {"spine": 0.6, "chest": 0.4}, TEAM),
        Ring((0, 0.015, 1.32), 0.225, 0.16, "chest", STEEL),
        Ring((0, 0.005, 1.43), 0.21, 0.135),
        Ring((0, 0, 1.48), 0.10, 0.09),
    ]
    body.loft(trunk, CLOTH, sides=8)
    belt = [Ring((0, 0, 0.97), 0.19, 0.14), Ring((0, 0, 1.04), 0.185, 0.135)]
    body.loft(belt, DARK_LEATHER, waist, sides=8)
    body.box((0, 0.14, 1.005), (0.085, 0.03, 0.085), GOLD, waist)
    crest = [(0, 0.176, 1.31), (0.05, 0.164, 1.24), (0, 0.15, 1.16), (-0.05, 0.164, 1.24)]
    body.plate(crest, (0, 0.016, 0), GOLD, "chest")
    skirt = {"hips": 0.4, "thigh.R": 0.3, "thigh.L": 0.3}
    for out in (1, -1):
        flap = [
            Ring((0, 0.125 * out, 0.98), 0.085, 0.012, "hips", TEAM),
            Ring((0, 0.175 * out, 0.69), 0.10, 0.012, skirt, GOLD),
            Ring((0, 0.18 * out, 0.66), 0.10, 0.012),
        ]
        body.loft(flap, TEAM, sides=4)


def _head(body, right):
    body.loft([Ring((0, 0, 1.46), 0.115), Ring((0, 0, 1.53), 0.095)], IRON, "neck")
    face = [Ring((0, 0.035, 1.50), 0.07), Ring((0, 0.02, 1.56), 0.11), Ring((0, 0.015, 1.69), 0.115)]
    body.loft(face, SKIN, "head", sides=8)
    helmet = [
        Ring((0, 0.005, 1.655), 0.145, 0.155, paint=GOLD),
        Ring((0, 0.005, 1.69), 0.137, 0.147, paint=STEEL),
        Ring((0, 0.005, 1.765), 0.115, 0.125),
        Ring((0, 0.005, 1.815), 0.05),
    ]
    body.loft(helmet, STEEL, "head", sides=8)
    neck_guard = [Ring((0, -0.065, 1.51), 0.15, 0.105), Ring((0, -0.05, 1.66), 0.135, 0.095)]
    body.loft(neck_guard, STEEL.shaded(0.85), "head", sides=8)
    body.box((0, 0.152, 1.625), (0.028, 0.02, 0.09), STEEL, "head")
    cheek = [(0.125, 0.02, 1.66), (0.115, 0.11, 1.66), (0.10, 0.12, 1.55), (0.115, 0.03, 1.51)]
    right.plate(cheek, (0.025, 0, 0), STEEL, "head")
    right.box((0.045, 0.127, 1.625), (0.028, 0.012, 0.032), BLACK, "head")
    plume = [
        Ring((0, 0.10, 1.80), 0.012, 0.025),
        Ring((0, 0.02, 1.845), 0.032, 0.05),
        Ring((0, -0.10, 1.83), 0.036, 0.06),
        Ring((0, -0.20, 1.75), 0.028, 0.065),
        Ring((0, -0.25, 1.62), 0.0),
    ]
    body.loft(plume, TEAM, "head", sides=4, front=Z, pointed=True)


def _cape(body):
    hem = {"cape": 0.8, "spine": 0.2}
    cape = [
        Ring((0, -0.11, 1.47), 0.15, 0.02, "chest"),
        Ring((0, -0.175, 1.36), 0.20, 0.025, {"chest": 0.5, "cape": 0.5}),
        Ring((0, -0.215, 0.96), 0.235, 0.03, hem, GOLD),
        Ring((0, -0.218, 0.925), 0.238, 0.03),
    ]
    body.loft(cape, TEAM.shaded(0.92), pointed=True)


def _arm(right):
    down = unit(FIST - ELBOW)
    sleeve = [
        Ring(SHOULDER, 0.07, bones="upper_arm.R"),
        Ring(ELBOW - 0.07 * down, 0.062),
        Ring(ELBOW, 0.06, bones={"upper_arm.R": 0.5, "forearm.R": 0.5}),
        Ring(ELBOW + 0.07 * down, 0.055, bones="forearm.R"),
    ]
    right.loft(sleeve, CLOTH)
    bracer = [Ring(ELBOW + 0.04 * down, 0.078), Ring(FIST - 0.09 * down, 0.055, paint=LEATHER)]
    right.loft([*bracer, Ring(FIST, 0.045)], STEEL, "forearm.R")
    fist = [
        Ring(FIST + y * Y, size) for y, size in [(-0.065, 0.04), (-0.035, 0.06), (0.04, 0.06), (0.07, 0.04)]
    ]
    right.loft(fist, LEATHER, "hand.R")
    pauldron = [
        Ring((0.315, 0, 1.315), 0.105, 0.12, paint=GOLD),
        Ring((0.305, 0, 1.34), 0.11, 0.125, paint=STEEL),
        Ring((0.275, 0, 1.43), 0.10, 0.115),
        Ring((0.25, 0, 1.49), 0.045, 0.06),
    ]
    right.loft(pauldron, STEEL, {"upper_arm.R": 0.75, "chest": 0.25})


def _leg_and_boot(right):
    x = ANKLE[0]
    leg = [
        Ring(HIP + 0.03 * Z, 0.095, 0.105, {"hips": 0.5, "thigh.R": 0.5}),
        Ring(HIP - 0.12 * Z, 0.098, 0.105, "thigh.R"),
        Ring(KNEE + 0.07 * Z, 0.078),
        Ring(KNEE, 0.072, bones={"thigh.R": 0.5, "shin.R": 0.5}),
        Ring(KNEE - 0.08 * Z, 0.07, bones="shin.R"),
    ]
    right.loft(leg, CLOTH)
    boot = [
        Ring((x, 0.025, 0.44), 0.092, paint=LEATHER.shaded(1.2)),
        Ring((x, 0.02, 0.36), 0.084, paint=LEATHER),
        Ring((x, 0, 0.15), 0.062),
        Ring((x, 0, 0.07), 0.062, bones="foot.R"),
    ]
    right.loft(boot, LEATHER, "shin.R")
    foot = [
        Ring((x, HEEL, 0.055), 0.058, 0.055),
        Ring((x, 0.05, 0.06), 0.072, 0.06, paint=STEEL.shaded(0.85)),
        Ring((x, 0.14, 0.04), 0.066, 0.04),
        Ring((x, TOE, 0.022), 0.035, 0.022),
    ]
    right.loft(foot, LEATHER, "foot.R", sides=4)
    cop = [Ring(KNEE + 0.04 * Y, 0.075, 0.085), Ring(KNEE + 0.105 * Y, 0.03, 0.035)]
    right.loft(cop, STEEL, {"thigh.R": 0.4, "shin.R": 0.6})
    tasset = [Ring((0.18, 0, 0.98), 0.02, 0.09, "hips"), Ring((0.235, 0, 0.76), 0.018, 0.11, "thigh.R")]
    right.loft(tasset, STEEL.shaded(0.9), sides=4)
