"""The meshes of the soldier, the mage and the warlord, which share one skeleton."""

from content.palette import (
    BLACK,
    BLACK_STEEL,
    BONE,
    CLOTH,
    DARK_LEATHER,
    EMBER,
    GOLD,
    IRON,
    LEATHER,
    SKIN,
    STEEL,
    TEAM,
)
from content.shapes import Ring, Shape
from content.soldier_body import ANKLE, ELBOW, FIST, HEEL, HIP, KNEE, SHOULDER, TOE
from content.space import Y, Z, unit


def soldier():
    body, right = _armoured(STEEL)
    _plume(body)
    body.add_both_sides(right)
    return body


def warlord():
    body, right = _armoured(BLACK_STEEL)
    horn = [
        Ring((0.11, 0, 1.73), 0.045),
        Ring((0.23, 0.01, 1.76), 0.038),
        Ring((0.29, 0.05, 1.86), 0.024),
        Ring((0.26, 0.10, 1.97), 0),
    ]
    right.loft(horn, BONE, "head", sides=5)
    body.loft([Ring((0, 0.05, 1.49), 0.07, 0.08), Ring((0, 0.03, 1.66), 0.125, 0.13)], BLACK, "head", sides=8)
    right.box((0.05, 0.152, 1.625), (0.05, 0.012, 0.02), EMBER, "head")
    for y in (-0.06, 0.06):
        right.rod(
            (0.31, y, 1.42),
            (0.46, 1.6 * y, 1.56),
            0.04,
            BONE,
            {"upper_arm.R": 0.75, "chest": 0.25},
            tip=0,
            sides=4,
        )
    body.add_both_sides(right)
    return body


def mage():
    body, right = Shape(), Shape()
    _face(body, right)
    _robe(body, right)
    _fist(right, SKIN)
    _leg_and_boot(right, DARK_LEATHER)
    beard = [
        Ring((0, 0.07, 1.585), 0.095, 0.075),
        Ring((0, 0.12, 1.49), 0.07, 0.055),
        Ring((0, 0.17, 1.32), 0),
    ]
    body.loft(beard, BONE, "head")
    hat = [
        Ring((0, 0.01, 1.665), 0.25), Ring((0, 0.01, 1.70), 0.135, paint=GOLD),
        Ring((0, 0, 1.735), 0.122, paint=TEAM), Ring((0, -0.03, 1.87), 0.06), Ring((0, -0.14, 1.97), 0),
    ]  # fmt: skip
    body.loft(hat, TEAM.shaded(0.85), "head", sides=8)
    body.add_both_sides(right)
    return body


def _robe(body, right):
    """The skirt is in two halves, each of which follows a leg."""
    waist = {"hips": 0.5, "spine": 0.5}
    trunk = [
        Ring((0, 0, 0.86), 0.19, 0.13, "hips"), Ring((0, 0, 0.99), 0.17, 0.125, waist, BONE),
        Ring((0, 0, 1.06), 0.165, 0.12, paint=TEAM), Ring((0, 0.01, 1.32), 0.20, 0.135, "chest", GOLD),
        Ring((0, 0, 1.35), 0.27, 0.16, paint=TEAM.shaded(0.8)), Ring((0, 0, 1.46), 0.23, 0.125),
        Ring((0, 0, 1.53), 0.09),
    ]  # fmt: skip
    body.loft(trunk, TEAM, sides=8)
    skirt = [
        Ring((0.09, 0, 0.95), 0.10, 0.125, "hips"), Ring((0.115, 0.01, 0.76), 0.125, 0.15, "thigh.R"),
        Ring((0.125, 0.02, 0.50), 0.135, 0.16, {"thigh.R": 0.6, "shin.R": 0.4}),
        Ring((0.135, 0.01, 0.30), 0.14, 0.17, "shin.R", GOLD), Ring((0.135, 0.01, 0.26), 0.142, 0.172),
    ]  # fmt: skip
    right.loft(skirt, TEAM.shaded(0.92))
    down = unit(FIST - ELBOW)
    sleeve = [
        Ring(SHOULDER, 0.075, bones="upper_arm.R"),
        Ring(ELBOW, 0.07, bones={"upper_arm.R": 0.5, "forearm.R": 0.5}),
        Ring(FIST - 0.10 * down, 0.095, bones="forearm.R", paint=GOLD), Ring(FIST - 0.06 * down, 0.098),
    ]  # fmt: skip
    right.loft(sleeve, TEAM)


def _armoured(armour):
    """The middle of the body, and its right side."""
    body, right = Shape(), Shape()
    _torso(body, armour)
    _helmet(body, right, armour)
    _cape(body)
    _arm(right, armour)
    _leg_and_boot(right, armour)
    _leg_armour(right, armour)
    return body, right


def _torso(body, armour):
    waist = {"hips": 0.5, "spine": 0.5}
    trunk = [
        Ring((0, 0, 0.84), 0.15, 0.10, "hips", CLOTH),
        Ring((0, 0, 1.00), 0.17, 0.12, waist, TEAM.shaded(0.9)),
        Ring((0, 0.005, 1.14), 0.18, 0.13, {"spine": 0.6, "chest": 0.4}, TEAM),
        Ring((0, 0.015, 1.32), 0.225, 0.16, "chest", armour),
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


def _face(body, right):
    face = [Ring((0, 0.035, 1.50), 0.07), Ring((0, 0.02, 1.56), 0.11), Ring((0, 0.015, 1.69), 0.115)]
    body.loft(face, SKIN, "head", sides=8)
    right.box((0.045, 0.127, 1.625), (0.028, 0.012, 0.032), BLACK, "head")


def _helmet(body, right, armour):
    body.loft([Ring((0, 0, 1.46), 0.115), Ring((0, 0, 1.53), 0.095)], IRON, "neck")
    _face(body, right)
    helmet = [
        Ring((0, 0.005, 1.655), 0.145, 0.155, paint=GOLD),
        Ring((0, 0.005, 1.69), 0.137, 0.147, paint=armour),
        Ring((0, 0.005, 1.765), 0.115, 0.125),
        Ring((0, 0.005, 1.815), 0.05),
    ]
    body.loft(helmet, armour, "head", sides=8)
    neck_guard = [Ring((0, -0.065, 1.51), 0.15, 0.105), Ring((0, -0.05, 1.66), 0.135, 0.095)]
    body.loft(neck_guard, armour.shaded(0.85), "head", sides=8)
    body.box((0, 0.152, 1.625), (0.028, 0.02, 0.09), armour, "head")
    cheek = [(0.125, 0.02, 1.66), (0.115, 0.11, 1.66), (0.10, 0.12, 1.55), (0.115, 0.03, 1.51)]
    right.plate(cheek, (0.025, 0, 0), armour, "head")


def _plume(body):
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


def _fist(right, paint):
    fist = [
        Ring(FIST + y * Y, size) for y, size in [(-0.065, 0.04), (-0.035, 0.06), (0.04, 0.06), (0.07, 0.04)]
    ]
    right.loft(fist, paint, "hand.R")


def _arm(right, armour):
    down = unit(FIST - ELBOW)
    sleeve = [
        Ring(SHOULDER, 0.07, bones="upper_arm.R"),
        Ring(ELBOW - 0.07 * down, 0.062),
        Ring(ELBOW, 0.06, bones={"upper_arm.R": 0.5, "forearm.R": 0.5}),
        Ring(ELBOW + 0.07 * down, 0.055, bones="forearm.R"),
    ]
    right.loft(sleeve, CLOTH)
    bracer = [Ring(ELBOW + 0.04 * down, 0.078), Ring(FIST - 0.09 * down, 0.055, paint=LEATHER)]
    right.loft([*bracer, Ring(FIST, 0.045)], armour, "forearm.R")
    _fist(right, LEATHER)
    pauldron = [
        Ring((0.315, 0, 1.315), 0.105, 0.12, paint=GOLD),
        Ring((0.305, 0, 1.34), 0.11, 0.125, paint=armour),
        Ring((0.275, 0, 1.43), 0.10, 0.115),
        Ring((0.25, 0, 1.49), 0.045, 0.06),
    ]
    right.loft(pauldron, armour, {"upper_arm.R": 0.75, "chest": 0.25})


def _leg_and_boot(right, armour):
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
        Ring((x, 0.05, 0.06), 0.072, 0.06, paint=armour.shaded(0.85)),
        Ring((x, 0.14, 0.04), 0.066, 0.04),
        Ring((x, TOE, 0.022), 0.035, 0.022),
    ]
    right.loft(foot, LEATHER, "foot.R", sides=4)


def _leg_armour(right, armour):
    cop = [Ring(KNEE + 0.04 * Y, 0.075, 0.085), Ring(KNEE + 0.105 * Y, 0.03, 0.035)]
    right.loft(cop, armour, {"thigh.R": 0.4, "shin.R": 0.6})
    tasset = [Ring((0.18, 0, 0.98), 0.02, 0.09, "hips"), Ring((0.235, 0, 0.76), 0.018, 0.11, "thigh.R")]
    right.loft(tasset, armour.shaded(0.9), sides=4)
