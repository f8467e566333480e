"""Fuzzes the text-key reader: `python tools/fuzz/text_keys.py -max_total_time=60`, with atheris."""

import sys
from pathlib import Path

import atheris
import numpy as np

sys.path.pop(0)  # this folder, whose gltf.py would hide panda3d-gltf
with atheris.instrument_imports(include=["swordplay.formats"]):
    from swordplay import SwordplayError
    from swordplay.core.files import decode
    from swordplay.formats.markers.text_keys import holds_text_keys, parse_text_keys
    from swordplay.formats.model import Channel, Clip

WORDS = [
    b"a", b"b", b"take", b"SoundGen", b"left", b":", b": ", b" ", b"\n", b"start", b"stop", b"#",
    b" 0\n", b" 1.5\n", b" 3,2\n", b" 9\n", b" 1e300\n", b"a: start", b"b: stop", b"late: hit", b"take: x",
]  # fmt: skip


def clip(name, *times):
    channel = Channel(
        0, "translation", "linear", np.array(times, np.float32), np.zeros((len(times), 3), np.float32)
    )
    return Clip(name, times[-1], (channel,))


CLIPS = {each.name: each for each in (clip("take", 0, 1, 2, 4), clip("late", 1, 3), clip("b", 0))}


def test_one_input(data):
    text = decode(b"".join(WORDS[byte % len(WORDS)] if byte > 127 else bytes([byte]) for byte in data))
    holds_text_keys(text, CLIPS)
    try:
        clips = parse_text_keys(text, Path("keys.txt")).apply(CLIPS, None, lambda _: None)
    except SwordplayError:
        return
    for each in clips.values():
        assert 0 <= each.duration <= 4
        assert all(0 <= marker.time <= each.duration for marker in each.markers)
        assert all(len(channel.times) == len(channel.values) > 0 for channel in each.channels)


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
