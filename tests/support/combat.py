"""Characters with chosen keys, and two fighters in a world, for the tests of combat."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from swordplay import World, load_character
from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.formats.model import Marker
from swordplay.testing import Events, run_for, run_until

# Every key has a time of its own, so that a wrong one shows.
KEYS = {
    "start": 0.1, "min attack": 0.3, "max attack": 0.7, "min hit": 0.9, "hit": 1.0,
    "small follow start": 1.1, "small follow stop": 1.2,
    "medium follow start": 1.3, "medium follow stop": 1.5,
    "large follow start": 1.6, "large follow stop": 1.9,
}  # fmt: skip
SHOOT_KEYS = {
    "start": 0.1, "attach": 0.2, "min attack": 0.3, "max attack": 0.7, "min hit": 0.9, "release": 1.0,
    "follow start": 1.2, "follow stop": 1.7,
}  # fmt: skip
CLIP_SECONDS = 2.0
SWORD = {"type": "one-handed", "reach": 1.0, "chop": [10, 20], "slash": [4, 8], "thrust": [1, 2]}

built_in = cache(load_character)
_table = cache(lambda text: load_weapons(json.loads(text)))


def keys(base=KEYS, without=(), **moved):
    """`base` less some keys, and with others moved or added: `keys(min_hit=0.5)`."""
    kept = {name: time for name, time in base.items() if name not in without}
    return kept | {name.replace("_", " "): time for name, time in moved.items()}


def prefixed(prefix, times, shift=0.0):
    return {f"{prefix} {name}": np.add(time, shift) for name, time in times.items()}


def actor(roles, *, body="soldier", keep=(), seconds=CLIP_SECONDS):
    """A built-in body with a clip for each of `roles`, {role: {key: time or times}}, and those in `keep`."""
    character = built_in(body)
    rig = character.rig
    clips = {role: rig.clips[role] for role in ("idle", "run", *keep)}
    for role, times in roles.items():
        markers = [Marker(name, float(time)) for name, each in times.items() for time in np.ravel(each)]
        markers.sort(key=lambda marker: marker.time)
        motion = rig.clips.get(role, rig.clips["idle"])
        clips[role] = replace(motion, name=role, duration=seconds, markers=tuple(markers))
    travel = {name: motion for name, motion in rig.root_motion.items() if name in clips}
    rig = replace(rig, clips=clips, roles={role: role for role in clips}, root_motion=travel)
    return replace(character, rig=rig, clips=clips, _sampler=Sampler(Rig(rig.skeleton, clips)), _warned=set())


def swordsman(times=KEYS, **options):
    return actor({"one-handed-chop": times}, **options)


def wall(y, *, left=-5.0, right=5.0, top=3.0):
    """A level: a floor, and a wall of no thickness across it at `y`."""
    floor = [(-6, -6, 0), (6, -6, 0), (6, 12, 0), (-6, 12, 0)]
    face = [(left, y, 0), (right, y, 0), (right, y, top), (left, y, top)]
    return np.array(floor + face, float), np.array([(0, 1, 2), (0, 2, 3), (4, 5, 6), (4, 6, 7)])


class Bout:
    """`hero` faces +Y at the origin, and `dummy` faces back from `gap` metres away. Neither has AI."""

    def __init__(
        self, character=None, weapon="test", *, gap=0.5, level=None, rules=None, seed=0, dt=1 / 60, **fields
    ):
        test = fields if "type" in fields else SWORD | fields
        self.world = World(
            level, weapons=_table(json.dumps({"combat": rules or {}, "weapons": {"test": test}})), seed=seed
        )
        self.dt = dt
        self.events = Events()
        self.hero = self.world.spawn(character or built_in("soldier"), (0, 0, 0), weapon=weapon)
        self.dummy = None if gap is None else self.add_dummy(gap)

    def add_dummy(self, gap, bearing=0.0, **options):
        """One that stands `bearing` degrees to the hero's left and takes any number of blows."""
        soldier, angle = built_in("soldier"), np.radians(bearing)
        distance = gap + self.hero.radius + soldier.radius
        place = -distance * np.sin(angle), distance * np.cos(angle), 0
        dummy = self.world.spawn(soldier, place, heading=bearing + 180, **options)
        dummy.health = 1e6
        return dummy

    def run(self, seconds):
        """Step for exactly that long, and return what happened."""
        steps = max(1, round(seconds / self.dt))
        return self._note(run_for(self.world, seconds, dt=seconds / steps))

    def until(self, goal, limit=10):
        return self._note(run_until(self.world, goal, limit=limit, dt=self.dt))

    def finish(self):
        """Let go, and run until the hero is ready."""
        self.hero.release_attack()
        return Events(self.run(self.dt) + self.until(lambda: self.hero.ready))

    def swing(self, hold=1.0, type=None):
        """One whole attack, with the input held for `hold` seconds."""
        self.hero.begin_attack(type)
        return Events((self.run(hold) if hold else []) + self.finish())

    def one(self, kind):
        """The only event of that kind so far."""
        (event,) = self.events.of(kind)
        return event

    def count(self, kind):
        return len(self.events.of(kind))

    @property
    def ready_since(self):
        return self.hero.components.combatant.ready_since

    @property
    def timeline(self):
        return self.hero.components.combatant.timeline

    @property
    def held(self):
        return self.hero.components.combatant.held

    @property
    def projectiles(self):
        return self.world.simulation.combat.projectiles

    def _note(self, events):
        self.events += events
        return events


def caster(weapons=None, *, level=None, character="soldier", friendly_fire=False, **ability):
    """A bout with no dummy, whose hero is on team blue. `ability` is defined as "test"."""
    table = {"combat": {"friendly_fire": friendly_fire}} | (weapons or {})
    bout = Bout(built_in(character) if isinstance(character, str) else character, None, gap=None, level=level)
    bout.world.reload_weapons(table | ({"abilities": {"test": ability}} if ability else {}))
    bout.hero.team = "blue"
    return bout


def lost(fighter):
    return pytest.approx(fighter.max_health - fighter.health, abs=1e-6)
