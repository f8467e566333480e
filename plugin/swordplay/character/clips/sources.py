"""A character's clips from all of its files, with the markers that people wrote."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from swordplay.character.character_file import Choices, find_file
from swordplay.character.clips.clip_names import is_nameless
from swordplay.character.retarget.by_name import Retarget
from swordplay.core import files
from swordplay.core.errors import SwordplayError, warn
from swordplay.formats.markers import marker_file, marker_lists
from swordplay.formats.markers.text_keys import holds_text_keys, read_text_keys
from swordplay.formats.model import Marker, Model, free_name
from swordplay.formats.reading import read_model

_MOST_LISTED = 20


class ClipSources:
    def __init__(self, model: Model, choices: Choices) -> None:
        self.clips = dict(model.clips)
        self.names = {name: name for name in model.clips}  # as in each clip's own file
        self.files: list[Path] = []
        self.notices: list[str] = []
        self._model, self._choices = model, choices
        table = choices.table
        for name in table.clips_from:
            self._borrow(read_model(choices.locate("clips_from", name)))
        self._add_text_keys()
        own = choices.by_clip("markers", table.markers, self.clips)
        self._mark({clip: marker_file.as_markers(entries) for clip, entries in own.items()}, choices.path)
        beside = choices.file(choices.stem + marker_file.SUFFIX)
        found = choices.locate("marker_file", table.marker_file) if table.marker_file else find_file(beside)
        self.marker_file = found or beside
        if found:
            self.files.append(found)
            self._mark(marker_file.read_markers(found, self.clips), found)

    def _borrow(self, donor: Model) -> None:
        retarget = Retarget(donor.skeleton, self._model.skeleton)
        animated = {channel.node for clip in donor.clips.values() for channel in clip.channels}
        unmatched = _listing(
            donor.skeleton.names[node] for node in sorted(animated - retarget.matches.keys())
        )
        if not animated:
            raise SwordplayError(f"{donor.path}: it has no clips to add; export it with its animations")
        if animated.isdisjoint(retarget.matches):
            raise SwordplayError(
                f"{donor.path}: none of its joints ({unmatched}) is named as one in {self._model.path.name}; "
                "clips are matched by joint name, so rename them or retarget the clips in Blender"
            )
        if unmatched:
            self._warn(f"{donor.path}: these joints match none in {self._model.path.name}: {unmatched}")
        own = self._model.skeleton
        if idle := _listing(
            own.names[node] for node in sorted(set(own.joints.tolist()) - set(retarget.matches.values()))
        ):
            self.notices.append(
                f"{donor.path}: it lacks these joints, which stay at rest in its clips: {idle}"
            )
        for clip in donor.clips.values():
            # Every Mixamo download calls its one clip "mixamo.com".
            alone = len(donor.clips) == 1 and (is_nameless(clip.name) or clip.name in self.clips)
            name = free_name(donor.path.stem if alone else clip.name, self.clips)
            self.clips[name], self.names[name] = retarget.clip(clip, name), clip.name
        self.files += donor.files

    def _add_text_keys(self) -> None:
        choices, table = self._choices, self._choices.table
        if table.text_keys is None:
            path = find_file(self._model.path.with_suffix(".txt"))
            if path is None or not holds_text_keys(files.read_text(path), self.clips):
                return
        elif table.text_keys:
            path = choices.locate("text_keys", table.text_keys)
        else:
            return
        take = choices.find(("take",), "clip", table.take, self.clips) if table.take else None
        marked = read_text_keys(path).apply(self.clips, take, self._warn)
        if marked.keys() - self.clips.keys():  # what was cut up is no clip to play whole
            self.names[take or max(self.clips, key=lambda name: self.clips[name].duration)] = "pose"
        self.clips |= marked
        self.names |= {name: name for name in marked}
        self.files.append(path)

    def _mark(self, written: Mapping[str, list[Marker]], origin: Path) -> None:
        for name, given in written.items():
            clip = self.clips[name]
            try:
                placed = marker_lists.placed(
                    given, clip.duration, marker_lists.about(name, origin, self._warn)
                )
            except SwordplayError as error:
                raise SwordplayError(f"{origin}: clip {name!r}: {error}") from error
            self.clips[name] = replace(clip, markers=placed, marker_source="marker-file")

    def _warn(self, message: str) -> None:
        self.notices.append(message)
        warn(message)


def _listing(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - _MOST_LISTED} more" if len(every) > _MOST_LISTED else ""
    return ", ".join(every[:_MOST_LISTED]) + more
