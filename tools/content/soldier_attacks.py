"""The soldier's attacks, draws and sheathes, with every key that the attack controller reads."""

from content.clips import Clip, keyed, mix, nudged, overlapped, tween
from content.soldier_body import STAND
from content.soldier_stances import DELIBERATE, STANCES

# How much of the full overswing and of the recovery time each follow-through takes.
FOLLOW_SIZES = {"large": (1.0, 1.0), "medium": (0.65, 0.85), "small": (0.3, 0.7)}

# The body under a blow: weight back and coiled, then thrown onto the front foot.
COILED = dict(hips=(0.04, -0.10, -0.06), pelvis=(-42, 2, 0), left_toes=(0, -14, 0), cape=2)
LUNGE = dict(
    hips=(-0.02, 0.20, -0.17), pelvis=(8, -10, 0), left_foot=(-0.17, 0.46, 0), right_toes=(-42, -28, 0),
    cape=24,
)  # fmt: skip
SUNK = LUNGE | dict(hips=(-0.04, 0.24, -0.24), pelvis=(16, -16, 0), cape=34)
SHIELD_OUT = dict(left=(-0.16, 0.44, -0.20), shield=(0, 88, 0))
SHIELD_BACK = dict(left=(-0.40, -0.06, -0.36), shield=(85, 70, 0))
OVERHEAD = dict(right_elbow=(0.8, 0.5, -0.2), left_elbow=(-0.8, 0.5, -0.3))

# Each blow is four poses: the top of the wind-up, the blade coming live, contact, and the overswing.
# fmt: off
BLOWS = {
    "one-handed-chop": (
        COILED | SHIELD_OUT | OVERHEAD
        | dict(chest=(-48, 12, 6), right=(0.30, -0.16, 0.32), blade=(-8, 168, 0)),
        OVERHEAD | dict(chest=(-12, -2, 0), right=(0.24, 0.30, 0.34), blade=(0, 96, 0)),
        LUNGE | SHIELD_BACK | dict(chest=(26, -19, -4), right=(0.08, 0.62, -0.10), blade=(4, 6, 6)),
        SUNK | SHIELD_BACK
        | dict(chest=(42, -34, -6), head=(8, -16, 0), right=(-0.06, 0.42, -0.44), blade=(26, -34, 14)),
    ),
    "one-handed-slash": (
        COILED | SHIELD_OUT | dict(chest=(-68, 2, 5), right=(0.44, -0.34, -0.04), blade=(-142, 24, 80)),
        dict(chest=(-26, -6, 2), right=(0.60, 0.24, -0.10), blade=(-76, 12, 88)),
        LUNGE | SHIELD_BACK | dict(chest=(26, -13, -3), right=(0.10, 0.66, -0.12), blade=(4, 2, 90)),
        SUNK | SHIELD_BACK
        | dict(chest=(66, -18, -6), head=(18, -6, 0), right=(-0.40, 0.38, -0.20), blade=(104, -8, 96)),
    ),
    "one-handed-thrust": (
        COILED | SHIELD_OUT | dict(chest=(-62, 3, 3), right=(0.33, -0.30, -0.24), blade=(9, 6, 30)),
        dict(chest=(-22, -7, 0), right=(0.27, 0.16, -0.22), blade=(7, 4, 50)),
        LUNGE | SHIELD_BACK | dict(chest=(38, -17, 0), right=(0.08, 0.70, -0.10), blade=(3, 1, 85)),
        SUNK | SHIELD_BACK | dict(chest=(48, -24, 0), right=(0.05, 0.76, -0.08), blade=(2, -1, 90)),
    ),
    "two-handed-chop": (
        COILED | OVERHEAD | dict(chest=(-22, 16, 3), right=(0.12, 0.02, 0.42), blade=(-10, 166, 0)),
        OVERHEAD | dict(chest=(-8, -2, 0), right=(0.06, 0.34, 0.36), blade=(-3, 92, 0)),
        LUNGE | dict(chest=(4, -23, 0), right=(0.02, 0.56, -0.14), blade=(0, 7, 0)),
        SUNK | dict(chest=(10, -42, 0), head=(0, -20, 0), right=(0.0, 0.38, -0.44), blade=(4, -20, 0)),
    ),
    "two-handed-slash": (
        COILED | dict(chest=(-78, 3, 6), right=(0.40, -0.12, -0.08), blade=(-146, 26, 80)),
        dict(chest=(-38, -6, 3), right=(0.42, 0.30, -0.16), blade=(-78, 12, 88)),
        LUNGE | dict(chest=(10, -14, -2), right=(0.02, 0.57, -0.17), blade=(3, 3, 90)),
        SUNK | dict(chest=(72, -17, -8), head=(22, -6, 0), right=(-0.44, 0.22, -0.22), blade=(122, -4, 96)),
    ),
    "two-handed-thrust": (
        COILED | dict(chest=(-68, 3, 3), right=(0.27, -0.04, -0.30), blade=(8, 9, 0)),
        dict(chest=(-36, -8, 0), right=(0.18, 0.28, -0.28), blade=(6, 7, 0)),
        LUNGE | dict(chest=(8, -20, 0), right=(0.04, 0.58, -0.14), blade=(2, 3, 0)),
        SUNK | dict(chest=(14, -28, 0), right=(0.02, 0.60, -0.10), blade=(1, 1, 0)),
    ),
    "fists-chop": (
        COILED | OVERHEAD | dict(chest=(-52, 9, 6), right=(0.32, -0.18, 0.20), blade=(0, 150, 0)),
        OVERHEAD | dict(chest=(-10, -4, 0), right=(0.24, 0.32, 0.26), blade=(0, 120, -20)),
        LUNGE
        | dict(chest=(36, -20, -5), right=(0.03, 0.72, 0.02), blade=(0, 85, -50), left=(-0.24, 0.12, -0.14)),
        SUNK | dict(chest=(50, -32, -8), right=(-0.10, 0.56, -0.32), blade=(10, 50, -50),
                    left=(-0.28, 0.02, -0.16)),
    ),
    "fists-slash": (
        COILED | dict(chest=(-62, 0, 7), right=(0.46, -0.22, -0.10), blade=(-50, 90, 0)),
        dict(chest=(-16, -8, 2), right=(0.52, 0.36, -0.02), blade=(0, 90, 0), right_elbow=(1, -0.3, 0)),
        LUNGE | dict(chest=(40, -16, -5), right=(0.02, 0.70, 0.04), blade=(50, 90, 0),
                     right_elbow=(1, 0, 0), left=(-0.24, 0.12, -0.14)),
        SUNK | dict(chest=(68, -20, -8), right=(-0.34, 0.42, -0.02), blade=(100, 90, 0),
                    right_elbow=(1, 0, 0), left=(-0.28, 0, -0.16)),
    ),
    "fists-thrust": (
        COILED | dict(chest=(-54, 0, 2), right=(0.28, -0.14, -0.16), blade=(0, 90, 0)),
        dict(chest=(-10, -8, 0), right=(0.20, 0.30, -0.06), blade=(0, 90, 0)),
        LUNGE
        | dict(chest=(44, -17, 0), right=(0.04, 0.76, 0.02), blade=(0, 90, 0), left=(-0.24, 0.10, -0.14)),
        SUNK
        | dict(chest=(52, -23, 0), right=(0.02, 0.80, 0.02), blade=(0, 90, 0), left=(-0.26, 0.04, -0.14)),
    ),
}
# fmt: on
# Frames of wind-up, of the swing up to contact, and of recovery.
TEMPO = {"one-handed": (13, 6, 15), "two-handed": (17, 7, 19), "fists": (9, 5, 11)}


def clips():
    made = {role: _melee(role.rsplit("-", 1)[0], *poses) for role, poses in BLOWS.items()}
    made |= {"bow-shoot": _bow(), "crossbow-shoot": _crossbow(), "thrown-shoot": _throw(), "tool-use": _use()}
    for group in STANCES:
        made[f"{group}-draw"], made[f"{group}-sheathe"] = _handling(group)
    return {role: clip if role in BLOWS else overlapped(clip, DELIBERATE) for role, clip in made.items()}


def _melee(group, top, live, contact, overswing):
    """One wind-up and swing, then three follow-throughs that each begin again from contact."""
    ready, (wind_up, swing, recovery) = STANCES[group], TEMPO[group]
    top, contact, overswing = ready | top, ready | contact, ready | overswing
    # It sinks before it winds up. Then the legs and hips drive first, while the weapon is left behind.
    dipped = nudged(mix(ready, top, 0.12), hips=(0, 0.015, -0.045), chest=(5, -5, 0), head=(0, -3, 0))
    driving = mix(top, contact, 0.08) | _lower_body(mix(top, contact, 0.55))
    driving |= {name: mix(ready, top, 1.07)[name] for name in ("right", "blade")}
    live = mix(top, contact, 0.55) | _lower_body(mix(top, contact, 0.94)) | live
    least, hit = round(0.45 * wind_up), wind_up + swing
    opening = {0: ready, least // 3: dipped, least: mix(ready, top, 0.74), wind_up: top}
    opening |= {wind_up + swing // 3: driving, hit - 2: live, hit: contact}
    markers = [
        ("start", 0),
        ("min attack", least),
        ("max attack", wind_up),
        ("min hit", hit - 3),
        ("hit", hit),
    ]
    poses = []
    for size, (amount, time) in FOLLOW_SIZES.items():
        furthest, frames = mix(contact, overswing, amount), round(time * recovery)
        settled = mix(furthest, ready, 0.07) | {name: furthest[name] for name in ("left_foot", "right_toes")}
        # The knees take the weight of the weapon as it stops, and again as the front foot comes back.
        settled = nudged(settled, hips=(0, 0, -0.03 * amount), head=(0, -5 * amount, 0))
        returned = nudged(mix(ready, furthest, 0.1), hips=(0, -0.03 * amount, -0.025 * amount))
        closing = {hit + 3: furthest, hit + max(4, frames // 2 - 1): settled}
        closing |= {hit + frames - 2: returned, hit + frames: ready}
        take = overlapped(Clip(tween(opening | closing)), DELIBERATE, range(wind_up, hit + 2)).poses
        poses += take[hit:] if poses else take
        last = len(poses) - 1
        markers += [(f"{size} follow start", last - frames), (f"{size} follow stop", last)]
    return Clip(poses, tuple(markers))


def _lower_body(pose):
    return {name: pose[name] for name in ("hips", "pelvis", "left_foot", "left_toes", "right_toes")}


def _shot_keys(attach, least, most, release, stop):
    return {
        "start": 0, "attach": attach, "min attack": least, "max attack": most, "min hit": release - 1,
        "release": release, "follow start": release, "follow stop": stop,
    }  # fmt: skip


def _bow():
    ready = STANCES["bow"]
    quiver = ready | dict(
        chest=(-24, 0, 0), left=(-0.16, 0.42, -0.24), shield=(0, 74, 0), right=(0.22, -0.10, 0.16),
        blade=(0, 70, 0), right_elbow=(0.9, 0.4, 0),
    )  # fmt: skip
    nocked = quiver | dict(
        pelvis=(-36, 0, 0), chest=(-40, -3, 0), left=(-0.02, 0.62, 0.02), shield=(0, 90, 0),
        right=(0.01, 0.42, 0.07), blade=(0, 0, 0), right_elbow=(1, -0.2, 0.1),
    )  # fmt: skip
    drawn = nocked | dict(
        hips=(0, -0.03, -0.09), pelvis=(-52, 0, 0), chest=(-74, 4, 0), head=(-10, 0, 6),
        left=(-0.02, 0.76, 0.04), right=(0.03, 0.08, 0.09), right_elbow=(1, -0.6, 0.2),
    )  # fmt: skip
    loosed = nudged(drawn, right=(0.10, -0.22, 0.02), shield=(0, -16, 0), chest=(-6, 3, 0))
    keys = {0: ready, 6: quiver, 12: nocked, 26: drawn, 28: drawn, 31: loosed, 35: loosed, 44: ready}
    return keyed(keys, _shot_keys(attach=6, least=12, most=26, release=28, stop=44))


def _crossbow():
    ready = STANCES["crossbow"]
    aimed = ready | dict(chest=(-30, -5, 0), head=(0, -6, 10), right=(0.12, 0.26, -0.03), blade=(1, 0, 0))
    kicked = nudged(aimed, right=(0, -0.08, 0.04), blade=(0, 14, 0), chest=(-3, 8, 0), hips=(0, -0.04, 0))
    lowered = ready | dict(
        hips=(0, 0, -0.14), chest=(-14, -28, 0), head=(0, -32, 0), right=(0.08, 0.20, -0.40),
        blade=(6, -52, 0), grip=0.22,
    )  # fmt: skip
    spanned = lowered | dict(chest=(-14, -10, 0), hips=(0, 0, -0.08), grip=0.06)
    keys = {0: ready, 7: mix(ready, aimed, 0.9), 12: aimed, 14: aimed, 16: kicked, 20: aimed}
    keys |= {29: lowered, 39: spanned, 48: ready}
    markers = _shot_keys(attach=0, least=7, most=12, release=14, stop=48)
    return keyed(keys, markers | {"follow attach": 41})


def _throw():
    ready = STANCES["thrown"]
    top, live, contact, overswing = (ready | pose for pose in BLOWS["one-handed-chop"])
    thrown = contact | dict(right=(0.12, 0.62, 0.10), blade=(0, 30, 0))
    keys = {
        0: ready,
        5: mix(ready, top, 0.74),
        12: top,
        15: mix(top, thrown, 0.55) | dict(right=live["right"]),
    }
    keys |= {17: thrown, 20: mix(contact, overswing, 0.7), 31: ready}
    markers = _shot_keys(attach=0, least=5, most=12, release=17, stop=31)
    return keyed(keys, markers | {"follow attach": 28})


def _use():
    ready = STANCES["tool"]
    working = ready | dict(
        hips=(0, -0.04, -0.10), chest=(8, -24, 0), head=(0, -14, 0), right=(0.08, 0.52, -0.24),
        blade=(0, 0, 0), left=(-0.12, 0.46, -0.28), shield=(0, 60, 0),
    )  # fmt: skip
    twisted = nudged(working, blade=(0, 8, 70))
    keys = {0: ready, 8: working, 12: twisted, 16: working, 20: twisted, 30: ready}
    return keyed(keys, {"start": 0, "stop": 30})


def _handling(group):
    """Long weapons come from over the shoulder, and the others from the belt."""
    ready = STANCES[group]
    halfway = mix(STAND, ready, 0.4) | dict(two_hands=0)
    if group == "fists":
        stowed, clear = halfway, mix(STAND, ready, 0.8)
    elif group == "bow":
        stowed = halfway | OVERHEAD | dict(chest=(14, 4, 0), left=(-0.22, -0.12, 0.16), shield=(20, 235, 0))
        clear = ready | OVERHEAD | dict(left=(-0.26, 0.24, 0.22), shield=(10, 130, 0))
    elif group in ("two-handed", "crossbow"):
        stowed = halfway | OVERHEAD | dict(chest=(-14, 4, 0), right=(0.22, -0.12, 0.16), blade=(-20, 235, 0))
        clear = ready | OVERHEAD | dict(right=(0.26, 0.24, 0.22), blade=(-10, 130, 0), two_hands=0.2)
    else:
        stowed = halfway | dict(chest=(26, -10, 0), right=(-0.17, 0.20, -0.42), blade=(160, -35, 0))
        clear = ready | dict(chest=(-4, -4, 0), right=(0.16, 0.48, -0.16), blade=(70, 30, 0))
    draw = keyed(
        {0: STAND, 6: stowed, 11: clear, 17: ready}, {"equip start": 0, "equip attach": 6, "equip stop": 17}
    )
    markers = {"unequip start": 0, "unequip detach": 11, "unequip stop": 17}
    return draw, keyed({0: ready, 6: clear, 11: stowed, 17: STAND}, markers)
