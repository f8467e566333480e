"""How the soldier stands with each kind of weapon."""

from content.soldier_body import STAND

# Left foot forward, knees bent.
FOOTING = STAND | dict(
    hips=(0, 0, -0.075), pelvis=(-24, -3, 0), chest=(-14, -7, 0), head=(0, -2, 0), cape=5,
    left_foot=(-0.17, 0.20, 0), left_toes=(0, 0, 0), right_foot=(0.20, -0.20, 0), right_toes=(-42, 0, 0),
    left=(-0.27, 0.30, -0.33), shield=(28, 84, 0),
)  # fmt: skip

STANCES = {
    "one-handed": FOOTING | dict(right=(0.34, 0.24, -0.40), blade=(2, 48, 0)),
    "two-handed": FOOTING | dict(right=(0.10, 0.36, -0.33), blade=(-8, 56, 0), two_hands=1),
    "fists": FOOTING | dict(right=(0.19, 0.22, -0.10), blade=(10, 105, -25), left=(-0.14, 0.38, -0.08),
                            shield=(-10, 105, 25)),
    "bow": FOOTING | dict(left=(-0.25, 0.30, -0.40), shield=(-10, 58, 25), right=(0.30, 0.10, -0.52),
                          blade=(15, -25, 0)),
    "crossbow": FOOTING | dict(right=(0.15, 0.22, -0.42), blade=(28, -14, 0), two_hands=1, grip=0.16),
    "thrown": FOOTING | dict(right=(0.33, 0.20, -0.27), blade=(0, 70, 0)),
    "tool": STAND | dict(right=(0.28, 0.26, -0.42), blade=(10, 20, 0)),
}  # fmt: skip
READY = STANCES["one-handed"]

# Frames by which each part trails the chest, in a deliberate move and in one that a blow or a fall forces.
DELIBERATE = dict(pelvis=-1.2, hips=-0.6, right=0.6, blade=1.3, left=1.0, shield=1.5, head=1.0, cape=2.5)
FORCED = dict(right=1.5, blade=2.2, left=1.8, shield=2.4, head=1.6, cape=3.0)
