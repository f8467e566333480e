"""A character's clips from all of its files, with the markers that people wrote."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from swordplay.character.character_file import Choices, find_file
from swordplay.character.clips.clip_names import is_nameless
from swordplay.character.lazy import LazyMapping
from swordplay.character.retarget.donor import Donor
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError, warn
from swordplay.formats.markers import marker_file, marker_lists
from swordplay.formats.markers.text_keys import holds_text_keys, read_text_keys
from swordplay.formats.model import Clip, Marker, Model, free_name
from swordplay.formats.reading import model_name


class ClipSources:
    def __init__(self, model: Model, choices: Choices) -> None:
        self.written = dict(model.clips)  # a donor's are still on its skeleton, and a built-in's are not here
        self._originals: dict[str, str] = {}  # each clip's name in its donor
        self.fitted = LazyMapping(ChainMap[str, object](self._originals, self.written), self._fit)  # type: ignore[arg-type]
        self.names = {name: name for name in model.clips}  # that say what each is for
        self.donors: dict[str, Donor] = {}  # by clip
        self.named_after_files: set[str] = set()
        self.files: list[Path] = []
        self.notices: list[str] = []
        self.marker_file = choices.file(choices.stem + marker_file.SUFFIX)
        self._model, self._choices = model, choices
        self._fitted: dict[str, Clip] = {}

    def add_file(self, donor: Donor, *, trust_file_name: bool) -> None:
        clips = [clip for clip in donor.model.clips.values() if clip.channels or not trust_file_name]
        if not any(clip.channels for clip in clips):
            raise SwordplayError(f"{donor.model.path}: it has no clips to add; export it with its animations")
        for clip in clips:
            # Every Mixamo download calls its one clip "mixamo.com".
            alone = len(clips) == 1 and (is_nameless(clip.name) or clip.name in self.written)
            name = free_name(donor.name if alone else clip.name, self.written)
            self.written[name] = replace(clip, name=name)
            self.donors[name], self._originals[name] = donor, clip.name
            self.names[name] = clip.name
            if alone and trust_file_name and is_nameless(clip.name):
                self.names[name] = donor.name
                self.named_after_files.add(name)

    def add_built_in(self, donor: Donor, roles: Iterable[str]) -> dict[str, str]:
        """A built-in's clips are named after their roles. Returns their names here, by role."""
        taken = {names.fold(name) for name in self.fitted}
        named = {
            role: free_name(role, {role, *self.fitted}) if names.fold(role) in taken else role
            for role in roles
        }
        for role, name in named.items():
            self.donors[name], self._originals[name] = donor, role
        return named

    def remove(self, clips: Collection[str]) -> None:
        for name in clips:
            del self._originals[name], self.donors[name]
            self.written.pop(name, None)

    def add_text_keys(self) -> None:
        choices, table, clips = self._choices, self._choices.table, self.written
        if table.text_keys is None:
            path = find_file(self._model.path.with_name(model_name(self._model.path) + ".txt"))
            if path is None or not holds_text_keys(files.read_text(path), clips):
                return
        elif table.text_keys:
            path = choices.locate("text_keys", table.text_keys)
        else:
            return
        take = choices.find(("take",), "clip", table.take, clips) if table.take else None
        marked = read_text_keys(path).apply(clips, take, self.warn)
        whole = take or max(clips, key=lambda name: clips[name].duration)
        for piece in marked.keys() - clips.keys():
            self.names[whole] = "pose"  # what was cut up is no clip to play whole
            if whole in self.donors:
                self.donors[piece] = self.donors[whole]
        clips.update(marked)
        self.names |= {name: name for name in marked}
        self.files.append(path)

    def add_markers(self) -> None:
        choices, table = self._choices, self._choices.table
        own = choices.by_clip("markers", table.markers, self.fitted)
        self._mark({clip: marker_file.as_markers(entries) for clip, entries in own.items()}, choices.path)
        found = (
            choices.locate("marker_file", table.marker_file)
            if table.marker_file
            else find_file(self.marker_file)
        )
        if found:
            self.marker_file = found
            self.files.append(found)
            self._mark(marker_file.read_markers(found, self.fitted), found)

    def every_file(self) -> Iterator[Path]:
        yield from (self._choices.origin, *self._model.files, *self.files)
        for donor in dict.fromkeys(self.donors.values()):
            if donor.is_built_in or not donor.copies:
                yield from donor.character.files

    def is_retargeted(self, name: str) -> bool:
        return name in self.donors and not self.donors[name].copies

    def marked_by_donor(self, name: str) -> Clip | None:
        return self.donors[name].marked(self._originals[name]) if name in self._originals else None

    def warn(self, message: str) -> None:
        self.notices.append(message)
        warn(message)

    def _unfitted(self, name: str) -> Clip:
        if name in self.written:
            return self.written[name]
        return replace(self.donors[name].model.clips[self._originals[name]], name=name)

    def _fit(self, name: str) -> Clip:
        if name not in self.donors:
            return self.written[name]
        if name not in self._fitted:
            self._fitted[name] = self.donors[name].fitted(self._unfitted(name), self._originals.get(name, ""))
        return self._fitted[name]

    def _mark(self, written: Mapping[str, list[Marker]], origin: Path) -> None:
        for name, given in written.items():
            clip = self._unfitted(name)
            self._fitted.pop(name, None)
            try:
                placed = marker_lists.placed(
                    given, clip.duration, marker_lists.about(name, origin, self.warn)
                )
            except SwordplayError as error:
                raise SwordplayError(f"{origin}: clip {name!r}: {error}") from error
            self.written[name] = replace(clip, markers=placed, marker_source="marker-file")
