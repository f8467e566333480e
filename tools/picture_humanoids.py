"""Draws docs/images/humanoids.png: unlike bodies in one swing. SWORDPLAY_SAMPLES must name the samples."""

import os
from pathlib import Path

import panda3d.core as p3d
from PIL import Image

from swordplay import load_character
from swordplay.arena.viewer.preview import Preview
from swordplay.arena.viewer.sheet import screenshot, software_buffer

MODELS = (
    "humanoids/Worker.glb",
    "humanoids/zombie.glb",
    "formats/kenney_character.fbx",
    "formats/ralph/ralph.egg.pz",
    "humanoids/cartoon.glb",
)
CLIP, MARKERS, SIZE = "one-handed-chop", ("max attack", "hit"), 240


def main():
    sources = ["soldier", *(Path(os.environ["SWORDPLAY_SAMPLES"], model) for model in MODELS)]
    picture = Image.new("RGB", (SIZE * len(sources), SIZE * len(MARKERS)))
    for column, source in enumerate(sources):
        character, root = load_character(source), p3d.NodePath("picture")
        preview, camera = Preview(character, root), root.attach_new_node(p3d.Camera("camera"))
        camera.node().get_lens().set_fov(30, 30)
        camera.set_pos(4.3, 3.4, 1.7)
        camera.look_at(0, 0.42, 1.1)
        preview.choose_clip(CLIP)
        times = {marker.name: marker.time for marker in character.clips[CLIP].markers}
        with software_buffer(camera) as buffer:
            for row, marker in enumerate(MARKERS):
                preview.show(times[marker])
                picture.paste(screenshot(buffer, SIZE), (SIZE * column, SIZE * row))
    picture.save(Path(__file__).resolve().parent.parent / "docs/images/humanoids.png", optimize=True)


if __name__ == "__main__":
    main()
