"""Things to hold: the grip is at the origin, the blade along +Z and the edge towards +Y."""

from itertools import pairwise

from content.palette import (
    BONE,
    CRYSTAL,
    DARK_LEATHER,
    EDGE,
    GOLD,
    IRON,
    LEATHER,
    RED,
    STEEL,
    TEAM,
    WHITE,
    WOOD,
)
from content.shapes import Ring, Shape
from content.space import Y, Z, turn


def shapes():
    return {
        "longsword": _sword(length=0.95, width=0.042, guard=0.13, grip=0.09),
        "greatsword": _sword(length=1.30, width=0.058, guard=0.20, grip=0.22),
        "dagger": _sword(length=0.42, width=0.032, guard=0.07, grip=0.07),
        "throwing-knife": _sword(length=0.28, width=0.028, guard=0.03, grip=0.05),
        "axe": _axe(),
        "mace": _mace(),
        "spear": _spear(),
        "warhammer": _warhammer(),
        "staff": _staff(),
        "bow": _bow(),
        "crossbow": _crossbow(),
        "lockpick": _lockpick(),
        "shield": _shield(),
        "arrow": _arrow(length=0.82, radius=0.009),
        "bolt": _arrow(length=0.42, radius=0.011),
        "orb": _orb(),
    }


def _along(*sections):
    return [Ring(z * Z, *size) for z, *size in sections]


def _hafted(bottom, top, radius=0.021):
    item = Shape()
    item.rod(bottom * Z, top * Z, radius, WOOD)
    item.rod(-0.09 * Z, 0.10 * Z, radius + 0.004, DARK_LEATHER)
    item.rod((bottom - 0.03) * Z, bottom * Z, radius + 0.008, IRON)
    return item


def _sword(length, width, guard, grip):
    item = Shape()
    item.rod(-grip * Z, 0.08 * Z, 0.018, DARK_LEATHER)
    item.loft(_along((-grip - 0.06, 0.01), (-grip - 0.03, 0.032), (-grip, 0.015)), GOLD, sides=4)
    quillons = [Ring((0, -guard, 0.11), 0.012), Ring((0, 0, 0.085), 0.024), Ring((0, guard, 0.11), 0.012)]
    item.loft(quillons, GOLD, sides=4)
    blade = _along((0.09, 0.014, width), (length - 3 * width, 0.011, 0.85 * width), (length, 0))
    item.loft(blade, EDGE, sides=4, pointed=True)
    return item


def _axe():
    item = _hafted(-0.14, 0.80)
    head = [
        Ring((0, -0.07, 0.70), 0.022, 0.04),
        Ring((0, 0.05, 0.70), 0.03, 0.05),
        Ring((0, 0.18, 0.68), 0.014, 0.135, paint=EDGE),
        Ring((0, 0.24, 0.68), 0.002, 0.155),
    ]
    item.loft(head, IRON.shaded(1.25), sides=4)
    return item


def _mace():
    item = _hafted(-0.12, 0.66)
    item.loft(_along((0.56, 0.03), (0.62, 0.055), (0.73, 0.055), (0.81, 0)), IRON)
    flange = Shape()
    flange.plate([(0, 0.03, 0.56), (0, 0.115, 0.66), (0, 0.105, 0.73), (0, 0.03, 0.77)], (0.016, 0, 0), STEEL)
    for heading in range(0, 360, 60):
        item.add(flange, rotation=turn(heading))
    return item


def _spear():
    item = _hafted(-0.55, 1.30, 0.018)
    item.loft(_along((1.20, 0.04), (1.29, 0.024)), RED)
    item.loft(_along((1.28, 0.018, 0.02), (1.38, 0.014, 0.058), (1.65, 0)), EDGE, sides=4, pointed=True)
    return item


def _warhammer():
    item = _hafted(-0.26, 1.04, 0.024)
    sections = [(-0.24, 0.0), (-0.08, 0.065), (0.07, 0.065), (0.10, 0.09), (0.19, 0.09), (0.21, 0.07)]
    item.loft([Ring((0, y, 0.98), size) for y, size in sections], STEEL.shaded(0.85), sides=4)
    item.box((0, 0, 0.98), (0.145, 0.07, 0.145), GOLD)
    item.rod(1.04 * Z, 1.17 * Z, 0.028, STEEL, tip=0, sides=4)
    return item


def _staff():
    """Three golden claws hold a crystal."""
    item = _hafted(-0.62, 0.90, 0.019)
    item.loft(_along((0.82, 0.022), (0.88, 0.04), (0.92, 0.024)), GOLD)
    item.loft(_along((0.92, 0), (1.02, 0.058), (1.15, 0)), CRYSTAL, sides=4, pointed=True)
    claw = Shape()
    claw.loft(
        [Ring((0, 0.02, 0.89), 0.014), Ring((0, 0.085, 0.98), 0.012), Ring((0, 0.06, 1.09), 0)], GOLD, sides=4
    )
    for heading in (0, 120, 240):
        item.add(claw, rotation=turn(heading))
    return item


def _bow():
    item = Shape()
    curve = [
        (0.02, 0, 0.02),
        (0.01, 0.18, 0.021),
        (-0.06, 0.42, 0.017),
        (-0.16, 0.60, 0.012),
        (-0.15, 0.68, 0.007),
    ]
    whole = [(y, -z, size) for y, z, size in curve[:0:-1]] + curve
    item.loft([Ring((0, y, z), size) for y, z, size in whole], WOOD, sides=4)
    item.rod((0, 0.02, -0.08), (0, 0.02, 0.08), 0.026, DARK_LEATHER)
    item.rod((0, -0.17, -0.61), (0, -0.17, 0.61), 0.004, BONE, sides=3)
    return item


def _crossbow():
    item = Shape()
    stock = [Ring((0, 0.03, -0.24), 0.022, 0.055), Ring((0, -0.01, -0.04), 0.022), Ring((0, 0, 0.52), 0.024)]
    item.loft(stock, WOOD, sides=4)
    prod = [
        (-0.34, -0.03, 0.36),
        (-0.17, -0.03, 0.46),
        (0, -0.03, 0.49),
        (0.17, -0.03, 0.46),
        (0.34, -0.03, 0.36),
    ]
    item.loft([Ring(point, 0.022 - 0.03 * abs(point[0])) for point in prod], STEEL, sides=4)
    for start, end in pairwise([prod[0], (0, -0.035, 0.15), prod[-1]]):
        item.rod(start, end, 0.004, BONE, sides=3)
    item.box((0, -0.005, 0.49), (0.065, 0.075, 0.06), IRON)
    return item


def _lockpick():
    item = Shape()
    item.rod(-0.05 * Z, 0.08 * Z, 0.013, LEATHER)
    item.rod(0.08 * Z, 0.23 * Z, 0.005, STEEL, sides=4)
    item.rod(0.228 * Z, (0, 0.025, 0.245), 0.005, STEEL, sides=4)
    return item


def _shield():
    """A heater shield, gripped behind its boss and facing +Y."""
    item = Shape()
    outline = [
        (-0.24, 0.27),
        (0, 0.31),
        (0.24, 0.27),
        (0.25, 0),
        (0.16, -0.23),
        (0, -0.38),
        (-0.16, -0.23),
        (-0.25, 0),
    ]
    for scale, y, paint in [(1, 0.085, STEEL), (0.87, 0.097, TEAM), (0.9, 0.073, WOOD.shaded(0.8))]:
        item.plate([(scale * x, y, scale * z) for x, z in outline], 0.024 * Y, paint)
    item.box((0, 0.108, -0.025), (0.055, 0.01, 0.56), GOLD)
    item.box((0, 0.108, 0.04), (0.42, 0.009, 0.055), GOLD)
    item.rod((0, 0.10, 0.04), (0, 0.155, 0.04), 0.075, STEEL, tip=0.03)
    return item


def _orb():
    """A ball with a tail, for spells. It is pale, to be tinted, and brightest in front."""
    item, sections = (
        Shape(),
        [(0, 0, 0.6), (0.36, 0.12, 0.8), (0.52, 0.18, 0.95), (0.64, 0.15, 1), (0.72, 0.05, 1)],
    )
    item.loft(
        [Ring(z * Z, radius, paint=WHITE.shaded(shade)) for z, radius, shade in sections], WHITE, sides=8
    )
    return item


def _arrow(length, radius):
    item = Shape()
    item.rod(0 * Z, (length - 0.06) * Z, radius, WOOD.shaded(1.2), sides=4)
    item.loft(_along((length - 0.08, 0.008, 0.026), (length, 0)), STEEL, sides=4, pointed=True)
    vane = Shape()
    vane.plate([(0, 0, 0.02), (0, 0.036, 0.01), (0, 0.03, 0.09), (0, 0, 0.14)], (0.003, 0, 0), RED)
    for heading in (0, 120, 240):
        item.add(vane, rotation=turn(heading))
    return item
