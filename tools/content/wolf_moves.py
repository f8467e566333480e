"""The wolf's gaits, attacks and falls."""

from functools import partial

import numpy as np

from content.clips import FPS, footfall, keyed, looped, mix, nudged, wave
from content.wolf_body import STAND

FEET = ("front_left_foot", "front_right_foot", "hind_left_foot", "hind_right_foot")
TROT = (0, 0.5, 0.5, 0)  # when each foot lands
GALLOP = (0, 0.12, 0.52, 0.62)

CROUCH = STAND | dict(hips=(0, -0.13, -0.14), pelvis=(0, -5, 0), chest=(0, -12, 0), head=(0, 4, 0), jaw=16)
YELP = STAND | dict(
    hips=(0, -0.10, -0.08), chest=(14, 6, 8), head=(32, 20, 12), jaw=28, tail=(0, 42, 0)
)  # fmt: skip
FALLEN = STAND | dict(
    hips=(-0.14, 0, -0.52), pelvis=(0, 0, -84), chest=(6, 2, -86), head=(20, -6, -80), jaw=16,
    tail=(14, 8, 0), front_right_foot=(0.34, 0.42, 0.02), front_left_foot=(0.30, 0.22, -0.02),
    hind_right_foot=(0.36, -0.52, 0.02), hind_left_foot=(0.32, -0.32, -0.02),
)  # fmt: skip
LEAP = STAND | dict(
    hips=(0, 0.05, 0.04), pelvis=(0, 10, 0), chest=(0, 8, 0), head=(0, 0, 0), tail=(0, -12, 0),
    front_right_foot=(0.14, 0.68, 0.42), front_left_foot=(-0.14, 0.62, 0.38),
    hind_right_foot=(0.14, -0.70, 0.20), hind_left_foot=(-0.14, -0.66, 0.18),
)  # fmt: skip


def clips():
    bounced = nudged(FALLEN, hips=(0, 0, 0.04), head=(-12, 8, 0))
    falling = {0: STAND, 3: YELP, 7: mix(YELP, FALLEN, 0.35), 12: FALLEN, 15: bounced, 20: FALLEN}
    dying = {0: STAND, 3: YELP, 11: CROUCH | dict(head=(10, -30, 0)), 20: FALLEN, 23: bounced, 30: FALLEN}
    return _attacks() | {
        "idle": looped(60, _panting),
        "walk": looped(20, partial(_trot, 1.5, 20), (0, 0.5)),
        "walk-back": looped(18, partial(_trot, -1.5, 18), (0, 0.5)),
        "run": looped(13, _gallop, (0, 0.5)),
        "swim": looped(20, _paddle),
        "swim-idle": looped(30, _paddle),
        "jump": keyed({0: STAND, 3: CROUCH, 9: LEAP}),
        "fall": looped(16, lambda phase: nudged(LEAP, tail=(12 * wave(phase), 0, 0), chest=(0, -14, 0))),
        "land": keyed({0: mix(STAND, LEAP, 0.3), 3: CROUCH, 10: STAND}, {"footstep": 1}),
        "hit": keyed({0: STAND, 2: YELP, 11: STAND}),
        "knockdown": keyed(falling | {24: FALLEN}),
        "knockout": keyed(falling | {30: FALLEN}),
        "get-up": keyed({0: FALLEN, 9: nudged(CROUCH, hips=(0, 0, -0.14)), 18: STAND}),
        "death": keyed(dying),
    }


def _panting(phase):
    pant = wave(4 * phase) - 1
    return nudged(
        STAND, hips=(0, 0, 0.003 * pant), jaw=-4 * pant, head=(9 * wave(phase, 0.25), pant, 0),
        tail=(14 * wave(2 * phase, 0.25), 0, 0),
    )  # fmt: skip


def _feet(phase, landings, stride, contact, height):
    feet = {}
    for name, landing in zip(FEET, landings, strict=True):
        advance, lift = footfall(phase - landing, stride, contact)
        x, y = 0.11 * np.sign(STAND[name][0]), 0.30 if name.startswith("front") else -0.40
        feet[name] = (x, y + advance, height * lift)
    return feet


def _trot(speed, frames, phase):
    sway = wave(phase)
    body = dict(
        hips=(0, 0, -0.05 - 0.01 * wave(2 * phase, 0.5)), pelvis=(4 * sway, 0, 0), chest=(-4 * sway, -1, 0),
        head=(0, -10 + 2 * wave(2 * phase), 0), tail=(12 * wave(phase, 0.2), 8, 0),
    )  # fmt: skip
    return STAND | body | _feet(phase, TROT, speed * frames / FPS, 0.52, 0.09)


def _gallop(phase):
    rock = wave(phase, 0.72)
    body = dict(
        hips=(0, 0.03 * rock, -0.09 + 0.03 * wave(phase, 0.9)), pelvis=(0, 11 * wave(phase, 0.55), 0),
        chest=(0, 9 * rock - 3, 0), head=(0, -12 + 4 * rock, 0), jaw=14, tail=(0, -10 + 12 * rock, 0),
    )  # fmt: skip
    return STAND | body | _feet(phase, GALLOP, 6 * 13 / FPS, 0.24, 0.20)


def _paddle(phase):
    pose = STAND | dict(hips=(0, 0, -0.06), pelvis=(0, 10, 0), chest=(0, 12, 0), head=(0, 14, 0))
    for name, landing in zip(FEET, TROT, strict=True):
        x, y, _ = STAND[name]
        pose[name] = (x, y + 0.14 * wave(phase, landing), 0.18 + 0.2 * y + 0.08 * wave(phase, landing - 0.25))
    return pose


def _attack(wound, open_jawed, contact, after, hit):
    keys = {0: STAND, hit - 6: wound, hit - 2: open_jawed, hit: contact, hit + 5: after, hit + 15: STAND}
    return keyed(keys, {"start": 0, "min hit": hit - 3, "hit": hit, "stop": hit + 15})


def _attacks():
    """A pounce from above, a raking bite from the side and a straight lunge: chop, slash and thrust."""
    lunge = STAND | dict(
        hips=(0, 0.36, -0.08), chest=(0, 4, 0), head=(0, 6, 0), jaw=0, tail=(0, -14, 0),
        front_right_foot=(0.15, 0.78, 0), front_left_foot=(-0.15, 0.62, 0),
    )  # fmt: skip
    gaping = mix(CROUCH, lunge, 0.7) | dict(jaw=48, head=(0, 20, 0))
    reared = STAND | dict(
        hips=(0, 0.22, -0.04), pelvis=(0, 36, 0), chest=(0, 34, 0), head=(0, 10, 0), jaw=48,
        front_right_foot=(0.17, 0.82, 0.80), front_left_foot=(-0.17, 0.76, 0.72),
    )  # fmt: skip
    pounced = mix(reared, lunge, 0.45) | dict(hips=(0, 0.40, -0.06), head=(0, -16, 0), jaw=0)
    aside = dict(pelvis=(-8, -3, 0), chest=(-26, -6, 0), head=(-46, 2, -20))
    raked = lunge | dict(pelvis=(6, 0, 0), chest=(22, 0, 0), head=(50, 0, 30))
    return {
        "attack1": _attack(
            nudged(CROUCH, hips=(0, 0, -0.06)), reared, pounced, lunge | dict(head=(0, -24, 0)), 15
        ),
        "attack2": _attack(CROUCH | aside, gaping | aside, lunge | dict(head=(6, 6, 24)), raked, 13),
        "attack3": _attack(
            CROUCH, gaping, lunge, lunge | dict(hips=(0, 0.28, -0.1), head=(-14, -6, -24)), 12
        ),
    }
