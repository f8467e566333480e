"""Adding the clips of other files and of built-ins to a character's own."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeAlias

from swordplay.anim.roles import HUMANOID_ROLES
from swordplay.character.body import Body
from swordplay.character.character import Character
from swordplay.character.character_file import Choices, is_same_file
from swordplay.character.clips.sources import ClipSources
from swordplay.character.retarget.donor import Donor
from swordplay.character.retarget.reference_pose import ReferencePose
from swordplay.character.source import LENDER, Source, built_in_name, models_in
from swordplay.formats.model import Model
from swordplay.formats.reading import model_name, read_model

# Builds a character. Its last argument is the models that wait for it, so that two may name each other.
Build: TypeAlias = Callable[[Choices, Source, Model | None, frozenset[Path]], Character]

_MOST_READERS = 4


class OtherFiles:
    def __init__(
        self,
        sources: ClipSources,
        model: Model,
        choices: Choices,
        source: Source,
        build: Build,
        waiting: frozenset[Path],
    ) -> None:
        """Read the files. Those of the very same rig can be played at once, and the rest after `connect`."""
        self._sources, self._model, self._choices, self._source = sources, model, choices, source
        self._build, self._waiting = build, waiting
        given = [*_named_in(choices), *source.clips_from]
        self._built_ins = [each for each in given if isinstance(each, str)]
        paths = [each for each in given if isinstance(each, Path)]
        if len(paths) > 1 and not source.first_release:  # a download's folder holds the model too
            paths = [path for path in paths if not is_same_file(path, model.path)]
        with ThreadPoolExecutor(_MOST_READERS) as readers:  # an FBX or egg is read by a child process
            self._donors = [self._add_file(*each) for each in _with_clips(list(readers.map(_read, paths)))]
        self.offers: list[dict[str, str]] = []  # each built-in's clips, by role
        self.spare: dict[str, str] = {}  # the last offer, if the user did not ask for it

    def connect(self, body: Body, reference_pose: Callable[[], ReferencePose]) -> None:
        for donor in self._donors:
            self._connect(donor, body, reference_pose)
        for name in self._built_ins:
            donor = self._built_in(name)
            self._connect(donor, body, reference_pose)
            self.offers.append(self._sources.add_built_in(donor, donor.model.clips))
        has_them = LENDER in self._built_ins or self._choices.path == self._source.path_of(LENDER)
        if body.humanoid and self._choices.table.borrow and not has_them:
            donor = self._built_in(LENDER)  # which is not read until one of its clips is needed
            donor.retarget_to(reference_pose)
            self.spare = self._sources.add_built_in(donor, HUMANOID_ROLES)
            self.offers.append(self.spare)

    def _add_file(self, model: Model, theirs: Choices | None) -> Donor:
        donor = Donor(model_name(model.path), self._model, lambda: model, partial(self._load, model, theirs))
        self._sources.add_file(donor, trust_file_name=not self._source.first_release)
        self._sources.files += (theirs.path, *model.files) if theirs else model.files
        if self._source.first_release or donor.is_same_rig():
            self._copy_by_name(donor)
        return donor

    def _load(self, model: Model, choices: Choices | None) -> Character:
        if model.path.resolve() in self._waiting:
            choices = Choices.none(model.path)
        source = replace(self._source, file=model.path, clips_from=())
        waiting = self._waiting | {self._model.path.resolve()}
        return self._build(choices or Choices.of(model.path), source, model, waiting)

    def _built_in(self, name: str) -> Donor:
        load = partial(_load_built_in, self._build, Source(name, built_ins=self._source.built_ins))
        return Donor(name, self._model, lambda: load().model, load, is_built_in=True)

    def _connect(self, donor: Donor, body: Body, reference_pose: Callable[[], ReferencePose]) -> None:
        if donor.copies:
            return
        if body.humanoid and donor.character.humanoid:
            donor.retarget_to(reference_pose)
        elif donor.is_similar_rig():
            self._copy_by_name(donor)
        else:
            raise donor.refusal(target_is_humanoid=bool(body.humanoid))

    def _copy_by_name(self, donor: Donor) -> None:
        (unmatched, idle), path = donor.copy_by_name(), donor.model.path
        if unmatched:
            self._sources.warn(f"{path}: these joints match none in {self._model.path.name}: {unmatched}")
        if idle:
            self._sources.notices.append(
                f"{path}: it lacks these joints, which stay at rest in its clips: {idle}"
            )


@lru_cache(maxsize=4)
def _load_built_in(build: Build, source: Source) -> Character:
    """A built-in never changes, so all who borrow from it share one copy."""
    return build(Choices.read(source.path_of(source.file)), source, None, frozenset())


def _named_in(choices: Choices) -> list[Path | str]:
    found: list[Path | str] = []
    for name in choices.table.clips_from:
        if built_in := built_in_name(name):
            found.append(built_in)
        else:
            found += models_in(choices.file(name)) or [choices.locate("clips_from", name)]
    return found


def _with_clips(read: list[tuple[Model, Choices | None]]) -> list[tuple[Model, Choices | None]]:
    """A folder of clips may hold a bare model. If every file is bare, the first is refused later."""
    return [each for each in read if any(clip.channels for clip in each[0].clips.values())] or read


def _read(path: Path) -> tuple[Model, Choices | None]:
    """A model, or a character file with its model."""
    choices = Choices.read(path) if path.suffix.lower() == ".toml" else None
    return read_model(choices.model if choices else path), choices
