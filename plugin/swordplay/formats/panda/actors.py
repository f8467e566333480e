"""An `Actor` as a file, which is what a replay or a saved game can carry."""

import hashlib
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import panda3d.core as p3d

from swordplay.core import files
from swordplay.core.errors import SwordplayError

_PREFIX = "swordplay-actors-"


def actor_file(actor: p3d.NodePath) -> Path:
    """A bam with a copy of its model, textures and clips, which lasts until the process ends."""
    if actor.is_empty():
        raise SwordplayError("this Actor is empty; it may have been cleaned up, or never given a model")
    copy = p3d.NodePath.copy_to(actor, p3d.NodePath())
    copy.set_pos_hpr(0, 0, 0, 0, 0, 0)
    copy.show()
    if hasattr(actor, "get_anim_names"):
        _add_clips(actor, copy)
    name = re.sub(r"[^\w-]+", "_", actor.name.partition(".")[0])[:60] or "actor"
    path = Path(tempfile.mkdtemp(dir=_folder().name), f"{name}.bam")
    bam = p3d.BamFile()
    written = bam.open_write(files.panda_name(path))
    if written:
        bam.writer.set_file_texture_mode(p3d.BamWriter.BTM_rawdata)
        written = bam.write_object(copy.node())
    bam.close()
    if not written:
        raise SwordplayError(f"{path}: the Actor {actor.name!r} cannot be written there; is the disk full?")
    return path


def lasting_file(path: Path, folder: Path) -> Path:
    """`path`, unless `actor_file` made it. Then a copy in `folder`, which a saved game can name."""
    if not path.parent.parent.name.startswith(_PREFIX):
        return path
    data = files.read_bytes(path)
    copy = folder / "actors" / hashlib.sha256(data).hexdigest()[:16] / path.name
    if not copy.is_file():
        files.write_atomically(copy, data)
    return copy


def _add_clips(actor: Any, copy: p3d.NodePath) -> None:
    """Put each clip under the part that it moves, with the name that the actor has for it."""
    copy.find_all_matches("**/+AnimBundleNode").detach()
    parts = zip(actor.find_all_matches("**/+Character"), copy.find_all_matches("**/+Character"), strict=True)
    twins = {bundle.this: twin for part, twin in parts for bundle in part.node().get_bundles()}
    for name in actor.get_anim_names():
        controls = actor.get_anim_controls(name, allowAsyncBind=False)
        if not controls:
            raise SwordplayError(
                f"the Actor {actor.name!r} cannot load its clip {name!r}, or it does not fit"
            )
        for part, clip in {each.get_part().this: each.get_anim() for each in controls}.items():
            named = clip.copy_bundle()
            named.name = name
            twins.get(part, copy).attach_new_node(p3d.AnimBundleNode(name, named))


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=_PREFIX)
