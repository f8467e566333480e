"""Deciding what each clip is for, from its name, its markers and its motion."""

from collections.abc import Mapping
from itertools import islice

from swordplay.character.body import Body
from swordplay.character.clips import roles as clip_roles
from swordplay.character.clips.classify_motion import Classifier
from swordplay.character.clips.clip_names import Meaning, is_nameless
from swordplay.character.clips.gait import GAITS
from swordplay.character.clips.review import SIDE_AND_BACK, MotionReview
from swordplay.character.clips.sampled import BodySampler
from swordplay.character.clips.sources import ClipSources
from swordplay.character.equipment.blades import BladeFinder

_MOST_RECOGNISED = 50  # clips, so that a huge library loads in seconds


class RoleGuesser:
    """It sees the clips that the user supplied. A built-in's only fill the gaps afterwards."""

    def __init__(
        self, sources: ClipSources, chosen: Mapping[str, str], body: Body, sampler: BodySampler
    ) -> None:
        self._sources, self._chosen, self._body, self._sampler = sources, chosen, body, sampler
        self._clips = {name: sources.written[name] for name in sources.written if name in sources.names}
        self._classifier = Classifier(body, sampler)
        self._biped = body.measurements.body_parts.biped
        self.meanings = clip_roles.understand(self._clips, sources.names)
        self._nameless = [name for name in self._unknown() if is_nameless(sources.names[name])]
        self._recognise(self._nameless)
        # Playing an only clip beats standing frozen, though not borrowing a real idle.
        if len(self._clips) == 1 and not (self.meanings or chosen or body.humanoid):
            self.meanings = dict.fromkeys(self._clips, Meaning("idle"))

    def first_guess(self) -> dict[str, str]:
        """By names, where there are any."""
        return clip_roles.assign(self._clips, self.meanings, self._chosen, self._biped, any_weapon=True)

    def reviewed(self, blades: BladeFinder) -> dict[str, str]:
        """Each clip that gets a role is watched first, and loses the role if it does something else."""
        self._drop_poses()
        self._check_file_names()
        review, seen = MotionReview(self._body, self._sampler, blades), set(self._chosen.values())
        self._recognise_strange_names()
        while fresh := [name for name in self._candidates() if name not in seen]:
            seen.update(fresh)
            for name in fresh:
                if name in self.meanings and not clip_roles.is_named_as_role(name):
                    only = not self._biped and sum(each.strikes for each in self.meanings.values()) == 1
                    self.meanings[name] = review.revised(
                        self._clips[name], self.meanings[name], only_attack=only
                    )
        return self._roles()

    def _roles(self) -> dict[str, str]:
        return clip_roles.assign(self._clips, self.meanings, self._chosen, self._biped)

    def _candidates(self) -> list[str]:
        """The clips that have roles. While a humanoid lacks a direction, any of its gaits may go that way."""
        roles = self._roles()
        gaits = (name for name, meaning in self.meanings.items() if meaning.action in GAITS)
        lacks_one = self._body.humanoid and not roles.keys() >= SIDE_AND_BACK
        return list(dict.fromkeys((*roles.values(), *islice(gaits, _MOST_RECOGNISED if lacks_one else 0))))

    def _unknown(self) -> list[str]:
        return [name for name in self._clips if name not in self.meanings]

    def _recognise(self, names: list[str]) -> None:
        for name in islice(names, _MOST_RECOGNISED):
            if meaning := self._classifier.recognise(self._clips[name]):
                self.meanings[name] = meaning

    def _drop_poses(self) -> None:
        """A humanoid can borrow a better idle than a still pose."""
        for name in self._nameless if self._body.humanoid else ():
            if name in self.meanings and self._classifier.is_frozen(self._clips[name]):
                self.meanings[name] = Meaning("")

    def _check_file_names(self) -> None:
        """A blow or a fall is plain to see, whatever its file was called."""
        for name in self._sources.named_after_files:
            if name in self.meanings and self.meanings[name].action in ("idle", "walk", "run"):
                seen = self._classifier.recognise(self._clips[name])
                self.meanings[name] = (
                    seen if seen and seen.action in ("attack", "death") else self.meanings[name]
                )

    def _recognise_strange_names(self) -> None:
        """A clip such as `Angriff` or `Head_But` may do a job for which no clip is named."""
        strange = list(islice(self._unknown(), _MOST_RECOGNISED))
        done = {meaning.action for meaning in self.meanings.values()}
        armed = any(meaning.strikes and meaning.action != "kick" for meaning in self.meanings.values())
        if armed and done >= {"idle", "death"} and not done.isdisjoint(GAITS):
            return
        for name in strange:
            clip = self._clips[name]
            seen = self._classifier.recognise(clip) or self._classifier.recognise_bite(clip)
            if seen and not (armed and seen.strikes) and not self._classifier.is_frozen(clip):
                self.meanings[name] = seen
