"""How the soldier gets about, takes a blow and falls."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from content.clips import FPS, footfall, keyed, looped, mix, nudged, overlapped, wave
from content.soldier_body import STAND
from content.soldier_stances import FORCED, READY, STANCES
from content.space import X, Y, Z, turn


@dataclass(frozen=True)
class Gait:
    speed: float  # m/s
    frames: int  # for two steps
    contact: float  # the part of the cycle that a foot is down
    lift: float  # of the foot, metres
    crouch: float  # metres
    bounce: float  # metres: positive sinks onto each foot, as a runner does; negative vaults over it
    lean: float  # degrees forward
    swing: float  # of the hands, metres
    direction: float = 0  # of travel, degrees left of ahead
    pelvis: float = 0  # its heading


GAITS = {
    "walk": Gait(1.5, 28, 0.58, 0.09, 0.035, -0.018, 4, 0.15),
    "run": Gait(4.5, 20, 0.30, 0.34, 0.08, 0.04, 15, 0.26),
    "walk-back": Gait(2.2, 20, 0.46, 0.13, 0.09, 0.018, 3, 0.06, direction=180),
    "strafe-left": Gait(2.7, 20, 0.40, 0.18, 0.09, 0.025, 7, 0.06, direction=90, pelvis=58),
    "strafe-right": Gait(2.7, 20, 0.40, 0.18, 0.09, 0.025, 7, 0.06, direction=-90, pelvis=-58),
    "sneak": Gait(1.0, 34, 0.62, 0.11, 0.27, -0.012, 30, 0.05),
}
CARRY = STAND | dict(
    right=(0.34, 0.16, -0.43), blade=(-6, 42, 0), left=(-0.33, 0.16, -0.40), shield=(55, 76, 0)
)
GUARD = READY | dict(
    hips=(0, -0.03, -0.14), chest=(-30, -14, 0), head=(0, -10, 0), left=(-0.06, 0.42, -0.08),
    shield=(-4, 96, 0), right=(0.36, 0.02, -0.28), blade=(6, 26, 0),
)  # fmt: skip
CROUCH = READY | dict(hips=(0, -0.04, -0.30), chest=(-10, -28, 0), head=(0, -10, 0), cape=14)
AIRBORNE = CARRY | dict(
    hips=(0, 0, 0), chest=(0, -6, 0), cape=55, left_foot=(-0.14, 0.22, 0.28), left_toes=(0, -20, 0),
    right_foot=(0.15, -0.20, 0.12), right_toes=(0, -45, 0), right=(0.52, 0.08, -0.16),
    left=(-0.52, 0.10, -0.16),
)  # fmt: skip
STRUCK = READY | dict(
    hips=(0, -0.11, -0.11), pelvis=(-30, 7, 0), chest=(-34, 22, 8), head=(-18, 30, 10), cape=0,
    right=(0.44, 0.22, -0.32), blade=(-18, 62, 0), left=(-0.36, 0.34, -0.22),
)  # fmt: skip
SUPINE = STAND | dict(
    hips=(0, -0.42, -0.79), pelvis=(0, 86, 0), chest=(0, 88, 0), head=(0, 84, 24), cape=-6,
    right=(0.60, 0.22, -0.08), blade=(-50, 0, 90), left=(-0.58, 0.10, -0.08), shield=(20, 0, -180),
    right_elbow=(0.6, 0.1, 0.5), left_elbow=(-0.6, 0.1, -0.5),
    right_foot=(0.26, 0.40, 0), right_toes=(-30, 62, 0), left_foot=(-0.19, 0.24, 0), left_toes=(16, 25, 0),
)  # fmt: skip
SEATED = mix(STRUCK, SUPINE, 0.5) | dict(
    hips=(0, -0.38, -0.76), pelvis=(0, 42, 0), chest=(0, 26, 0), head=(0, -6, 0), shield=(50, 50, -40),
    right=(0.44, 0.24, -0.22), left=(-0.44, 0.24, -0.22), right_foot=(0.22, 0.30, 0.10),
)  # fmt: skip


def clips():
    made = {"idle": looped(72, partial(_breathing, STAND)), "block": looped(48, partial(_breathing, GUARD))}
    made |= {f"{group}-idle": looped(54, partial(_breathing, pose)) for group, pose in STANCES.items()}
    made |= {role: looped(gait.frames, partial(_stride, gait), (0, 0.5)) for role, gait in GAITS.items()}
    directions = {"forward": Y, "back": -Y, "left": -X, "right": X}
    forced = {f"dodge-{name}": _dodge(direction) for name, direction in directions.items()}
    forced |= _reactions() | {"stagger": _stagger(), "jump": _jump(), "land": _land()}
    made |= {role: overlapped(clip, FORCED) for role, clip in forced.items()}
    return made | _off_the_ground() | {"parry": _parry()}


def _breathing(pose, phase):
    breath, after = wave(phase) - 1, wave(phase, 0.12) - wave(0, 0.12)
    return nudged(
        pose, hips=(0.008 * wave(phase, 0.25), 0, 0.008 * breath), chest=(0, 1.1 * after, 0),
        right=(0, 0, 0.007 * after), left=(0, 0, 0.007 * after), blade=(0, 1.6 * after, 0), cape=-after,
    )  # fmt: skip


def _stride(gait, phase):
    """The left foot lands at phase 0 and the right at 0.5, in every gait, so that they blend."""
    travel, pelvis = turn(gait.direction) @ Y, turn(gait.pelvis)
    forwards = travel @ pelvis @ Y
    pose = dict(CARRY)
    for side, across, offset in (("left", -0.11, 0), ("right", 0.11, 0.5)):
        advance, lift = footfall(phase + offset, gait.speed * gait.frames / FPS, gait.contact)
        pose[f"{side}_foot"] = pelvis @ X * across + travel * (advance - 0.08) + gait.lift * lift * Z
        marks = [0, 0.2 * gait.contact, 0.6 * gait.contact, gait.contact, gait.contact + 0.12, 0.88, 1]
        rock = np.interp((phase + offset) % 1, marks, [12, 0, 0, -32, -30 - 110 * gait.lift, 8, 12])
        pose[f"{side}_toes"] = (gait.pelvis, rock * (1 if forwards > 0 else 0.3), 0)
    swing, sink = wave(phase, -0.04), wave(2 * phase, gait.contact)
    twist = 55 * gait.swing * swing
    pose |= dict(
        hips=(-0.015 * wave(phase, gait.contact / 2), 0, -gait.crouch - gait.bounce * sink),
        pelvis=(gait.pelvis - 0.7 * twist, -0.6 * gait.lean, 2.5 * wave(phase, 0.15)),
        chest=(0.2 * gait.pelvis + twist, -gait.lean - 40 * gait.bounce * sink, 5 * travel[0]),
        head=(0, -0.25 * gait.lean, 0),
        cape=6 + max(travel[1], 0.2) * gait.speed * (5 + 1.6 * wave(2 * phase, 0.7)),
    )

    def arm(sign):
        """A pendulum that trails the chest: it rises at each end, and most in front."""
        out = sign * wave(phase, 0.01)
        return gait.swing * np.array([-0.15 * out, out - 0.35, 0.3 * out + 0.3 * out**2 - 0.35 + gait.lift])

    jounce = gait.bounce * wave(
        2 * phase, gait.contact + 0.15
    )  # what is carried sinks a moment after the body
    return nudged(
        pose,
        right=arm(1) - 0.5 * jounce * Z,
        left=0.85 * arm(-1) * (-1, 1, 1) - 0.5 * jounce * Z,
        blade=(0, 1.1 * twist - 110 * jounce, 0),
        head=(0, -50 * jounce, 0),
    )


def _dodge(direction):
    """A low bound of two metres, carried by the root."""
    lean = np.array([0, -direction[1], direction[0]])

    def at(distance, feet, height=0.0, *, tilt, drop, cape=10):
        balance = np.array([0.4 * height, 0, 1.2 * height]) - 0.004 * tilt * direction
        moved = nudged(
            READY, right=balance, left=balance * (-1, 1, 1),
            hips=(0, 0, -drop), pelvis=0.6 * tilt * lean, chest=tilt * lean - (0, 40 * drop, 0),
            left_foot=feet * direction + height * Z, right_foot=feet * direction + height * Z,
        )  # fmt: skip
        return moved | dict(travel=distance * direction[:2], cape=cape)

    keys = {
        0: READY,
        2: at(0.14, 0, tilt=16, drop=0.15),
        4: at(0.58, 0.36, 0.10, tilt=24, drop=0.04, cape=40),
        7: at(1.30, 1.42, 0.16, tilt=10, drop=0.0, cape=50),
        10: at(1.80, 2, tilt=-8, drop=0.16, cape=30),
        12: at(1.96, 2, tilt=-3, drop=0.22),
        18: at(2, 2, tilt=0, drop=0, cape=READY["cape"]),
    }
    return keyed(keys, {"footstep": 10})


def _swimming(effort, phase):
    """Breaststroke at an effort of 1, and treading water at 0."""
    reach, sweep = wave(phase), wave(phase, 0.25)
    hand = np.array([0.30 + 0.17 * sweep, 0.32 + (0.08 + 0.16 * effort) * reach, -0.22 + 0.10 * effort])
    pose = CARRY | dict(
        hips=(0, -0.25 * effort, 0.12 * effort + 0.025 * sweep), pelvis=(0, -10 - 52 * effort, 0),
        chest=(0, -8 - 40 * effort, 0), head=(0, 4, 0), right=hand, left=hand * (-1, 1, 1),
        blade=(-10, 5, 0), shield=(20, 10, 0), cape=55 - 35 * effort,
    )  # fmt: skip
    for side, across, kick in (("left", -0.16, wave(2 * phase)), ("right", 0.16, -wave(2 * phase))):
        pose[f"{side}_foot"] = (across, -0.98 * effort + 0.10 * kick, 0.16 + 0.42 * effort - 0.08 * kick)
        pose[f"{side}_toes"] = (0, -40 - 45 * effort, 0)
    return pose


def _climbing(phase):
    pose = CARRY | dict(chest=(0, -4, 0), head=(0, 22, 0), blade=(0, 110, 0), shield=(60, 90, 0))
    for side, across, up in (("left", -1, wave(phase)), ("right", 1, -wave(phase))):
        pose[side] = (0.24 * across, 0.32, 0.12 + 0.24 * up)
        pose[f"{side}_foot"] = (0.14 * across, 0.16, 0.24 - 0.20 * up)
    return pose


def _flying(phase):
    drift = wave(phase)
    gliding = AIRBORNE | dict(pelvis=(0, -24, 0), chest=(0, -20, 0), left_foot=(-0.13, -0.22, 0.26))
    return nudged(
        gliding, hips=(0, 0, 0.03 * drift), right_foot=(0, -0.2, 0.03 * drift), cape=8 * wave(2 * phase)
    )


def _off_the_ground():
    def flailing(phase):
        beat = 0.05 * wave(phase)
        return nudged(AIRBORNE, right=beat * Z, left=-beat * Z, left_foot=beat * Y, cape=25 + 200 * beat)

    return {
        "swim": looped(40, partial(_swimming, 1)),
        "swim-idle": looped(48, partial(_swimming, 0)),
        "fly": looped(40, _flying),
        "climb": looped(28, _climbing),
        "fall": looped(18, flailing),
    }


def _jump():
    """The body is already rising when this starts, so it pushes off at once and then tucks its legs."""
    pushing = mix(READY, CROUCH, 0.6) | dict(right=(0.36, -0.04, -0.50), left=(-0.34, 0.0, -0.48))
    stretched = CARRY | dict(
        hips=(0, 0.02, 0.05), pelvis=(-8, 2, 0), chest=(-4, 6, 0), head=(0, 8, 0), cape=-2,
        right=(0.40, 0.30, -0.08), left=(-0.38, 0.32, -0.06), left_foot=(-0.13, 0.10, 0.10),
        left_toes=(0, -40, 0), right_foot=(0.14, -0.14, 0), right_toes=(-10, -58, 0),
    )  # fmt: skip
    tucked = nudged(
        AIRBORNE, chest=(0, -12, 0), left_foot=(0, 0.03, 0.14), right_foot=(0, 0.08, 0.18), cape=-35
    )
    return keyed({0: pushing, 3: stretched, 8: tucked, 12: AIRBORNE})


def _land():
    """The knees give, the chest and arms carry on down, and then it all springs back."""
    touching = READY | {name: AIRBORNE[name] for name in ("right", "left", "cape")}
    sunk = CROUCH | dict(right=(0.42, 0.22, -0.44), left=(-0.42, 0.24, -0.44), blade=(-8, 24, 0), cape=30)
    bowed = nudged(sunk, hips=(0, 0, 0.05), chest=(0, -6, 0), head=(0, -10, 0), cape=-22)
    return keyed({0: touching, 3: sunk, 5: bowed, 12: READY}, {"footstep": 1})


def _reactions():
    jolted = nudged(
        GUARD, hips=(0, -0.09, -0.03), chest=(-6, 12, 0), left=(0, -0.12, 0.04), shield=(8, 12, 0)
    )
    hunched = nudged(READY, hips=(0, -0.05, -0.07), chest=(2, -13, -3), head=(4, -14, 0), cape=12)
    thrown = mix(STRUCK, SEATED, 0.35) | dict(
        chest=(-14, 40, 0), head=(0, 36, 0), left_foot=(-0.17, 0.3, 0.2)
    )
    bounced = nudged(SUPINE, chest=(0, -9, 0), head=(0, -20, 0), right_foot=0.16 * Z, right=0.1 * Z)
    kneeling = CROUCH | dict(
        hips=(0, -0.16, -0.50), chest=(-8, -36, 0), right_toes=(-20, -55, 0), right_foot=(0.18, -0.34, 0),
        right=(0.34, 0.22, -0.48), blade=(-10, 10, 0),
    )  # fmt: skip
    slumped = kneeling | dict(
        head=(10, -42, 10), chest=(6, -24, 8), left=(-0.34, 0.08, -0.56), shield=(50, 30, -20)
    )
    sitting = SEATED | dict(
        chest=(0, -22, 0), pelvis=(0, 20, 0), right_foot=(0.2, 0.05, 0), left_toes=(0, 0, 0)
    )
    falling = {0: READY, 3: STRUCK, 7: thrown, 11: SEATED, 15: SUPINE, 18: bounced, 23: SUPINE}
    dying = {
        0: READY,
        3: STRUCK,
        8: mix(STRUCK, slumped, 0.2),
        16: slumped,
        20: nudged(slumped, hips=-0.03 * Z),
    }
    dying |= {
        27: SEATED | dict(head=(0, -25, 10), right_foot=(0.22, 0.1, 0)),
        32: SUPINE,
        35: bounced,
        41: SUPINE,
    }
    return {
        "hit": keyed({0: READY, 2: STRUCK, 4: mix(READY, STRUCK, 0.85), 8: hunched, 12: READY}),
        "block-hit": keyed({0: GUARD, 2: jolted, 10: GUARD}),
        "knockdown": keyed(falling | {28: SUPINE}),
        "knockout": keyed(falling | {36: nudged(SUPINE, head=(0, 0, -55))}),
        "get-up": keyed({0: SUPINE, 8: sitting, 16: kneeling, 26: READY}),
        "death": keyed(dying),
    }


def _parry():
    """Both arms beat the blow aside, which leaves the weapon drawn back for a riposte."""
    met = GUARD | dict(
        hips=(0, 0.04, -0.15), chest=(-36, -12, 0), left=(0.02, 0.52, -0.04), right=(0.20, 0.36, -0.12),
        blade=(36, 58, 0),
    )  # fmt: skip
    beaten = READY | dict(
        hips=(-0.02, 0.02, -0.12), pelvis=(-14, -2, 0), chest=(-4, 4, -5), left=(-0.58, 0.26, 0.04),
        shield=(64, 100, 0), right=(0.48, 0.14, -0.14), blade=(-36, 66, 0), cape=20,
    )  # fmt: skip
    return keyed(
        {0: GUARD, 1: met, 5: beaten, 8: nudged(beaten, left=(-0.02, -0.06, -0.05), cape=-10), 15: READY}
    )


def _stagger():
    """Its weapon is thrown up, it stumbles a step back, and it stays wide open while it finds its feet."""
    flung = READY | dict(
        hips=(0.02, -0.08, -0.06), pelvis=(-30, 8, 0), chest=(-40, 24, 8), head=(-8, 18, 4), cape=-4,
        right=(0.50, 0.02, 0.26), blade=(-40, 130, 0), right_elbow=(0.8, 0, -0.5),
        left=(-0.52, 0.24, -0.14), shield=(60, 80, 0), left_toes=(0, 18, 0),
    )  # fmt: skip
    stumbling = flung | dict(
        hips=(0.04, -0.30, -0.14), chest=(-34, 20, 12), head=(-14, 26, 10), right=(0.62, -0.14, 0.06),
        blade=(-80, 110, 0), left=(-0.62, 0.06, -0.18), left_foot=(-0.20, -0.50, 0), left_toes=(20, 0, 0),
        pelvis=(-4, 8, 3),
    )  # fmt: skip
    winded = stumbling | dict(
        hips=(-0.02, -0.38, -0.26), pelvis=(6, -12, 0), chest=(-6, -30, -6), head=(8, -26, -8), cape=24,
        right=(0.44, 0.02, -0.50), blade=(-40, -8, 0), right_elbow=READY["right_elbow"],
        left=(-0.42, 0.02, -0.52), shield=(70, 40, 0),
    )  # fmt: skip
    swaying = nudged(winded, hips=(0.04, 0.04, 0.04), chest=(-4, 8, 9), head=(-12, 16, 12), cape=-16)
    return keyed({0: READY, 3: flung, 10: stumbling, 17: winded, 26: swaying, 36: READY}, {"footstep": 10})
