"""The wolf's skeleton and mesh, and the controls that pose them."""

import numpy as np

from content.palette import BLACK, BONE, TEAM
from content.shapes import Paint, Ring, Shape
from content.skeleton import Joint, Posture, both_sides
from content.space import Y, Z, turn

FUR, DARK_FUR, PALE_FUR = Paint(0x8A8D96), Paint(0x565964), Paint(0xD9D6CE)
PAW_HEIGHT = 0.06
FRONT_LEG = np.array([(0.13, 0.30, 0.62), (0.13, 0.22, 0.34), (0.13, 0.31, PAW_HEIGHT)])
HIND_LEG = np.array([(0.12, -0.38, 0.64), (0.13, -0.25, 0.37), (0.13, -0.44, PAW_HEIGHT)])

JOINTS = {
    "root": Joint(None, (0, 0, 0)),
    "hips": Joint("root", (0, -0.36, 0.68)),
    "spine": Joint("hips", (0, -0.10, 0.69)),
    "chest": Joint("spine", (0, 0.16, 0.69)),
    "neck": Joint("chest", (0, 0.38, 0.74)),
    "head": Joint("neck", (0, 0.57, 0.84)),
    "jaw": Joint("head", (0, 0.68, 0.79)),
    "tail": Joint("hips", (0, -0.50, 0.73)),
    "tail_tip": Joint("tail", (0, -0.74, 0.66)),
} | both_sides(
    {
        "front_leg.R": Joint("chest", FRONT_LEG[0]),
        "front_shin.R": Joint("front_leg.R", FRONT_LEG[1]),
        "front_paw.R": Joint("front_shin.R", FRONT_LEG[2]),
        "hind_leg.R": Joint("hips", HIND_LEG[0]),
        "hind_shin.R": Joint("hind_leg.R", HIND_LEG[1]),
        "hind_paw.R": Joint("hind_shin.R", HIND_LEG[2]),
    }
)

# Angles are heading, pitch and roll in body space.
STAND = {
    "hips": (0, 0, -0.02),  # from rest
    "pelvis": (0, 0, 0),
    "chest": (0, -2, 0),
    "head": (0, -6, 0),
    "jaw": 4,  # degrees open
    "tail": (0, 14, 0),  # from the pelvis; pitch droops it
    "front_right_foot": (0.14, 0.33, 0),
    "front_left_foot": (-0.14, 0.29, 0),
    "hind_right_foot": (0.14, -0.47, 0),
    "hind_left_foot": (-0.14, -0.41, 0),
}


def solve(pose):
    posture = Posture(JOINTS)
    pelvis, chest, head, tail = (np.array(pose[name], float) for name in ("pelvis", "chest", "head", "tail"))
    posture.place("hips", posture.position("hips") + pose["hips"])
    angles = dict(hips=pelvis, spine=(pelvis + chest) / 2, chest=chest, neck=(chest + head) / 2, head=head)
    for name, hpr in angles.items():
        posture.turn(name, turn(*hpr))
    posture.turn("jaw", turn(*head) @ turn(pitch=-pose["jaw"]))
    posture.turn("tail", turn(*pelvis) @ turn(*tail))
    posture.turn("tail_tip", turn(*pelvis) @ turn(*1.7 * tail))
    for end, knee in (("front", -Y), ("hind", Y)):
        for side, word in (("R", "right"), ("L", "left")):
            sole = np.array(pose[f"{end}_{word}_foot"], float)
            limb = [f"{end}_{part}.{side}" for part in ("leg", "shin", "paw")]
            posture.reach(limb, sole + PAW_HEIGHT * Z, turn(*pelvis) @ knee)
            posture.turn(limb[2], turn(0, -min(70, 350 * sole[2]), pelvis[2]))
    return posture


def shape():
    body, right = Shape(), Shape()
    _trunk(body)
    _head(body, right)
    _leg(right, "front", FRONT_LEG, 0.095)
    _leg(right, "hind", HIND_LEG, 0.135)
    body.add_both_sides(right)
    return body


def _trunk(body):
    trunk = [
        Ring((0, -0.54, 0.69), 0.07, 0.07, "hips"),
        Ring((0, -0.40, 0.67), 0.15, 0.14),
        Ring((0, -0.14, 0.68), 0.13, 0.125, {"hips": 0.3, "spine": 0.7}),
        Ring((0, 0.10, 0.65), 0.175, 0.19, {"spine": 0.5, "chest": 0.5}, DARK_FUR),
        Ring((0, 0.14, 0.67), 0.215, 0.235, "chest"),
        Ring((0, 0.36, 0.70), 0.20, 0.215, paint=TEAM),
        Ring((0, 0.45, 0.76), 0.17, 0.175, "neck", FUR),
        Ring((0, 0.60, 0.84), 0.11, 0.11, "head"),
    ]
    body.loft(trunk, FUR, sides=8)
    bib = [Ring((0, 0.53, 0.74), 0.09, 0.06, "neck"), Ring((0, 0.44, 0.58), 0.11, 0.07, "chest")]
    body.loft([*bib, Ring((0, 0.33, 0.42), 0)], PALE_FUR, sides=4, pointed=True)
    tail = [
        Ring((0, -0.50, 0.73), 0.04, bones="tail"),
        Ring((0, -0.72, 0.67), 0.08, bones={"tail": 0.5, "tail_tip": 0.5}),
        Ring((0, -0.90, 0.61), 0.06, bones="tail_tip", paint=PALE_FUR),
        Ring((0, -1.02, 0.58), 0),
    ]
    body.loft(tail, DARK_FUR, sides=5)


def _head(body, right):
    skull = [
        Ring((0, 0.53, 0.85), 0.10, 0.10),
        Ring((0, 0.61, 0.85), 0.15, 0.125),
        Ring((0, 0.74, 0.85), 0.10, 0.085),
        Ring((0, 0.78, 0.83), 0.062, 0.048),
        Ring((0, 0.93, 0.815), 0.042, 0.034),
    ]
    body.loft(skull, FUR, "head")
    body.box((0, 0.935, 0.835), (0.05, 0.035, 0.035), BLACK, "head")
    body.loft([Ring((0, 0.66, 0.77), 0.07, 0.035), Ring((0, 0.91, 0.765), 0.032, 0.016)], PALE_FUR, "jaw")
    right.loft([Ring((0.08, 0.60, 0.93), 0.05, 0.03), Ring((0.11, 0.59, 1.08), 0)], DARK_FUR, "head", sides=3)
    right.rod((0.10, 0.66, 0.81), (0.21, 0.54, 0.77), 0.055, PALE_FUR, "head", tip=0, sides=4)
    right.box((0.062, 0.745, 0.885), (0.034, 0.035, 0.02), Paint(0xFFC933), "head")
    right.rod((0.03, 0.89, 0.79), (0.03, 0.89, 0.745), 0.01, BONE, "head", tip=0, sides=3)
    right.rod((0.022, 0.86, 0.775), (0.022, 0.865, 0.81), 0.008, BONE, "jaw", tip=0, sides=3)


def _leg(right, end, joints, haunch):
    top, knee, ankle = joints
    upper, lower, paw = (f"{end}_{part}.R" for part in ("leg", "shin", "paw"))
    leg = [
        Ring(top + 0.10 * Z, 0.04, 0.6 * haunch, upper),
        Ring(top - 0.04 * Z, 0.075, haunch),
        Ring(knee, 0.046, 0.055, {upper: 0.5, lower: 0.5}),
        Ring((knee + ankle) / 2, 0.034, 0.038, lower, PALE_FUR),
        Ring(ankle - 0.02 * Z, 0.033),
    ]
    right.loft(leg, FUR, sides=5)
    heel, claws = np.add(ankle, [(0, -0.04, -0.025), (0, 0.09, -0.04)])
    toes = [Ring(heel, 0.04, 0.035), Ring(claws, 0.045, 0.02)]
    right.loft(toes, PALE_FUR, paw, sides=4)
