"""The soldier's spells and its ground slam. They suit any weapon, which the right hand keeps hold of."""

from content.clips import keyed, mix, nudged, overlapped
from content.soldier_attacks import COILED, LUNGE, OVERHEAD
from content.soldier_stances import DELIBERATE, READY


def clips():
    made = {"cast": _cast(), "cast-self": _cast_on_self(), "slam": _slam()}
    return {role: overlapped(clip, DELIBERATE) for role, clip in made.items()}


def _cast():
    """Both hands gather the spell beside the ribs, and push it out."""
    gathered = READY | COILED | dict(
        chest=(-58, 6, 4), head=(-6, -6, 0), right=(0.34, -0.08, -0.12), blade=(-20, 104, 0),
        left=(0.06, 0.26, -0.24), shield=(-50, 80, 0), left_toes=(0, 0, 0),
    )  # fmt: skip
    full = nudged(
        gathered, chest=(-10, 5, 0), right=(0.01, -0.07, 0.06), blade=(0, 10, 0), hips=(0, -0.02, -0.02)
    )
    unwinding = mix(full, READY, 0.4) | dict(hips=(0, 0.06, -0.12), pelvis=(-8, -6, 0), chest=(-30, -2, 0))
    thrust = READY | dict(
        hips=(-0.02, 0.14, -0.14), pelvis=(-4, -9, 0), chest=(14, -15, 0), right=(0.14, 0.62, -0.08),
        blade=(2, 52, 0), left=(-0.20, 0.54, -0.12), shield=(6, 96, 0), right_toes=(-42, -22, 0), cape=26,
    )  # fmt: skip
    spent = nudged(
        thrust, chest=(6, -5, 0), right=(0, 0.02, -0.05), blade=(0, -12, 0), hips=(0, 0.02, -0.03), cape=8
    )
    keys = {0: READY, 9: gathered, 15: full, 17: unwinding, 20: thrust, 23: spent, 33: READY}
    return keyed(keys, {"start": 0, "min attack": 10, "max attack": 15, "release": 20, "stop": 33})


def _cast_on_self():
    """It bows over its hands, and then lifts its weapon to the sky."""
    bowed = READY | dict(
        hips=(0, -0.03, -0.15), pelvis=(-20, -8, 0), chest=(-8, -24, 0), head=(0, -28, 0),
        right=(0.12, 0.28, -0.30), blade=(0, 86, 0), left=(-0.12, 0.26, -0.28), shield=(-20, 80, 0),
    )  # fmt: skip
    lifted = READY | dict(
        hips=(0, 0.02, -0.03), pelvis=(-18, 3, 0), chest=(-2, 13, -4), head=(0, 24, 0), cape=22,
        right=(0.26, 0.18, 0.48), blade=(0, 92, 0), right_elbow=(0.9, 0.2, -0.2),
        left=(-0.56, 0.14, -0.26), shield=(55, 70, 0),
    )  # fmt: skip
    keys = {0: READY, 8: bowed, 11: nudged(bowed, hips=(0, 0, -0.02), chest=(0, -3, 0)), 17: lifted}
    keys |= {22: nudged(lifted, chest=(0, 2, 0), right=(0, 0, 0.02), cape=-14), 33: READY}
    return keyed(keys, {"start": 0, "min attack": 9, "max attack": 11, "release": 17, "stop": 33})


def _slam():
    """A second of warning to get away, and then most of another in which to be punished."""
    ready = READY | dict(two_hands=0)
    dipped = ready | dict(
        hips=(0.02, -0.06, -0.26), pelvis=(-30, -14, 0), chest=(-34, -30, 0), head=(0, -8, 0),
        right=(0.26, 0.16, -0.46), blade=(-30, 8, 0), two_hands=0.6,
    )  # fmt: skip
    raised = ready | OVERHEAD | dict(
        hips=(0, -0.05, 0.02), pelvis=(-16, 9, 0), chest=(-10, 24, 0), head=(0, 4, 0), cape=-4,
        right=(0.08, -0.04, 0.46), blade=(-4, 172, 0), two_hands=1,
        left_foot=(-0.19, 0.26, 0.20), left_toes=(0, -24, 0), right_toes=(-42, -22, 0),
    )  # fmt: skip
    arched = nudged(raised, chest=(0, 6, 0), blade=(0, 24, 0), right=(0, -0.06, -0.02), hips=(0, 0.03, 0.02))
    falling = raised | dict(
        hips=(0, 0.12, -0.14), pelvis=(-4, -14, 0), chest=(-2, -4, 0), right=(0.05, 0.30, 0.40),
        blade=(0, 110, 0), left_foot=(-0.22, 0.42, 0.06), left_toes=(0, 8, 0), cape=10,
    )  # fmt: skip
    landed = ready | LUNGE | dict(
        hips=(0, 0.14, -0.40), pelvis=(0, -30, 0), chest=(2, -54, 0), head=(0, -24, 0), cape=44,
        right=(0.02, 0.36, -0.42), blade=(0, -24, 0), two_hands=1, left_foot=(-0.24, 0.46, 0),
    )  # fmt: skip
    sunk = nudged(landed, hips=(0, 0.01, -0.05), chest=(0, -6, 0), head=(0, -12, 0), blade=(0, 6, 0), cape=22)
    heaving = nudged(landed, hips=(0, -0.05, 0.07), chest=(0, 10, 0), head=(0, 20, 0), cape=-36)
    keys = {
        0: ready,
        7: dipped,
        19: raised,
        25: arched,
        28: falling,
        30: landed,
        33: sunk,
        43: heaving,
        56: ready,
    }
    return keyed(keys, {"start": 0, "min attack": 23, "max attack": 25, "hit": 30, "stop": 56})
