"""Where the weapon is during a clip, sampled from the joints once and never from the pose on screen."""

from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from swordplay.anim.pose.sampler import Sampler
from swordplay.character.character import Character
from swordplay.combat.actions.clip_lookup import ActionClip
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.arrays import Doubles3
from swordplay.core.checks import Point

SPACING = 0.1  # metres that the tip may move between two samples of a sweep
LONGEST_WAIT = 1 / 60  # seconds of clip time between them, for a victim who walks into a slow blade
MOST_SAMPLES = 256
LATEST_CONTACT = 0.15  # seconds after a guessed `hit`
_FINE_SAMPLES = 65


class BladeTracker:
    """One weapon in one clip. Points are in body space."""

    def __init__(
        self, character: Character, sampler: Sampler, action: ActionClip, weapon: Weapon | None
    ) -> None:
        """With no `weapon`, it follows the limb that strikes."""
        kind = weapon.type if weapon else "fists"
        self._sampler = sampler
        self._clip = action.keys.clip.name if action.keys.clip else None
        self._find_blade = cache(partial(character.blade, kind, action.role))  # it may study the whole clip
        self._length = None
        if weapon and kind != "fists" and character.attachment_for(kind, weapon.name) is None:
            self._length = weapon.length

    def segments(self, times: ArrayLike) -> Doubles3:
        """(times, base and tip, 3) metres."""
        blade = self._find_blade()
        in_node = np.array([(*blade.base, 1.0), (*blade.tip, 1.0)])
        ends: Doubles3 = np.nan_to_num(in_node @ self._sampler.matrices(self._clip, times)[:, blade.node])
        base, tip = ends[:, 0, :3], ends[:, 1, :3]
        if self._length is not None:
            along = tip - base
            tip = base + along * self._length / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-9)
        return np.ascontiguousarray(np.stack([base, tip], axis=1), np.float64)

    def grip(self, time: float) -> Point:
        x, y, z = self.segments([time])[0, 0].tolist()
        return x, y, z

    def extent(self, time: float) -> float:
        """How far from the body's axis the blade ends."""
        return float(np.linalg.norm(self.segments([time])[0, :, :2], axis=1).max())

    def contact(self, guessed: float, end: float) -> float:
        """When the tip is farthest forward. A guess marks the fastest moment, which can be well before."""
        times = np.linspace(guessed, min(guessed + LATEST_CONTACT, end), 16)
        return float(times[self.segments(times)[:, 1, 1].round(2).argmax()])

    def sweep_times(self, start: float, stop: float) -> list[float]:
        """Times from `start` to `stop`, close enough together that no body fits between two blades."""
        if stop <= start:
            return [stop]
        fine = np.linspace(start, stop, _FINE_SAMPLES)
        moves = np.linalg.norm(np.diff(self.segments(fine), axis=0), axis=2).max(axis=1)
        needed = np.append(0.0, np.cumsum(np.maximum(moves / SPACING, np.diff(fine) / LONGEST_WAIT)))
        count = min(int(np.ceil(needed[-1])) + 1, MOST_SAMPLES)
        return [float(time) for time in np.interp(np.linspace(0.0, needed[-1], count), needed, fine)]
