"""A character's clips from all of its files, with the markers that people wrote."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from swordplay.character.character_file import Choices, find_file
from swordplay.character.clips.clip_names import is_nameless
from swordplay.character.clips.lazy import ByClip
from swordplay.character.retarget.donor import Donor
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError, warn
from swordplay.formats.markers import marker_file, marker_lists
from swordplay.formats.markers.text_keys import holds_text_keys, read_text_keys
from swordplay.formats.model import Clip, Marker, Model, free_name
from swordplay.formats.reading import model_name


class ClipSources:
    def __init__(self, model: Model, choices: Choices) -> None:
        self.written = dict(model.clips)  # a donor's are still on the donor's skeleton
        self.fitted = ByClip(self.written, self._fit)
        self.names = {name: name for name in model.clips}  # that say what each is for
        self.donors: dict[str, Donor] = {}  # by clip
        self.named_after_files: set[str] = set()
        self.files: list[Path] = []
        self.notices: list[str] = []
        self.marker_file = choices.file(choices.stem + marker_file.SUFFIX)
        self._model, self._choices = model, choices
        self._originals: dict[str, str] = {}  # each clip's name in its donor
        self._fitted: dict[Clip, Clip] = {}

    def add_file(self, donor: Donor, *, trust_file_name: bool) -> None:
        clips = [clip for clip in donor.model.clips.values() if clip.channels or not trust_file_name]
        if not any(clip.channels for clip in clips):
            raise SwordplayError(f"{donor.model.path}: it has no clips to add; export it with its animations")
        for clip in clips:
            # Every Mixamo download calls its one clip "mixamo.com".
            alone = len(clips) == 1 and (is_nameless(clip.name) or clip.name in self.written)
            name = self._add(donor, clip, free_name(donor.name if alone else clip.name, self.written))
            self.names[name] = clip.name
            if alone and trust_file_name and is_nameless(clip.name):
                self.names[name] = donor.name
                self.named_after_files.add(name)

    def add_built_in(self, donor: Donor) -> dict[str, str]:
        """A built-in's clips are named after their roles. Returns their names here, by role."""
        taken = {names.fold(name) for name in self.written}
        return {
            role: self._add(
                donor, clip, free_name(role, {role, *self.written} if names.fold(role) in taken else ())
            )
            for role, clip in donor.model.clips.items()
        }

    def remove(self, clips: Collection[str]) -> None:
        for name in clips:
            del self.written[name], self.donors[name]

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
        own = choices.by_clip("markers", table.markers, self.written)
        self._mark({clip: marker_file.as_markers(entries) for clip, entries in own.items()}, choices.path)
        found = (
            choices.locate("marker_file", table.marker_file)
            if table.marker_file
            else find_file(self.marker_file)
        )
        if found:
            self.marker_file = found
            self.files.append(found)
            self._mark(marker_file.read_markers(found, self.written), found)

    def marked_by_donor(self, name: str) -> Clip | None:
        return self.donors[name].marked(self._originals[name]) if name in self._originals else None

    def warn(self, message: str) -> None:
        self.notices.append(message)
        warn(message)

    def _add(self, donor: Donor, clip: Clip, name: str) -> str:
        self.written[name], self.donors[name], self._originals[name] = (
            replace(clip, name=name),
            donor,
            clip.name,
        )
        return name

    def _fit(self, name: str) -> Clip:
        clip = self.written[name]
        if name in self.donors and clip not in self._fitted:
            self._fitted[clip] = self.donors[name].fitted(clip)
        return self._fitted.get(clip, clip)

    def _mark(self, written: Mapping[str, list[Marker]], origin: Path) -> None:
        for name, given in written.items():
            clip = self.written[name]
            try:
                placed = marker_lists.placed(
                    given, clip.duration, marker_lists.about(name, origin, self.warn)
                )
            except SwordplayError as error:
                raise SwordplayError(f"{origin}: clip {name!r}: {error}") from error
            self.written[name] = replace(clip, markers=placed, marker_source="marker-file")
