"""Rotations and two-bone inverse kinematics. Rotations are 3x3 matrices that act on columns."""

import numpy as np

X, Y, Z = np.eye(3)


def unit(vector):
    return np.asarray(vector, float) / np.linalg.norm(vector)


def cross(first, second):
    """`np.cross` is ten times slower on one pair."""
    (ax, ay, az), (bx, by, bz) = first, second
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def turn(heading=0.0, pitch=0.0, roll=0.0):
    """Panda3D's angles, in degrees: heading turns left, pitch lifts the nose, roll leans right."""
    angles = np.radians([heading, pitch, roll])
    (ch, cp, cr), (sh, sp, sr) = np.cos(angles), np.sin(angles)
    about_z = np.array([[ch, -sh, 0], [sh, ch, 0], [0, 0, 1]])
    about_x = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
    about_y = np.array([[cr, 0, sr], [0, 1, 0], [-sr, 0, cr]])
    return about_z @ about_x @ about_y


def frame(along, towards):
    """Axes whose Z lies `along`, and whose Y leans `towards`."""
    z = unit(along)
    x = unit(cross(towards, z))
    return np.column_stack([x, cross(z, x), z])


def quaternion(rotation):
    """x y z w, read from the row of 4 q qᵀ that has the largest diagonal, for precision."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation
    products = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    return unit(products[np.argmax(products.diagonal())])


def bend(start, goal, upper, lower, pole):
    """Where a limb's middle and end go to reach `goal`, by the law of cosines. It bends towards `pole`."""
    distance = np.clip(np.linalg.norm(goal - start), abs(upper - lower) + 0.05, 0.998 * (upper + lower))
    _, outward, along = frame(goal - start, pole).T
    advance = (distance**2 + upper**2 - lower**2) / (2 * distance)
    middle = start + advance * along + np.sqrt(upper**2 - advance**2) * outward
    return middle, start + distance * along


def smoothstep(fraction):
    fraction = np.clip(fraction, 0, 1)
    return fraction * fraction * (3 - 2 * fraction)
