"""Takes the pictures in docs/images/ from the running arena: `xvfb-run -a python tools/make_pictures.py`."""

import argparse
from pathlib import Path

import panda3d.core as p3d
import PIL.Image

import swordplay
from swordplay.arena.app import Arena, Options
from swordplay.arena.window import open_window, picture

ROOT = Path(__file__).resolve().parent.parent
ANIMATION_SIZE = (720, 405)
ANIMATION_FRAMES, TICKS_IN_A_FRAME = 120, 3
TRIPOD = (6.4, -4.6, 3.4)  # from the middle of the fight; a still camera keeps a GIF small


class Shoot:
    def __init__(self, seed):
        self.base, quality = open_window("high")
        self.arena = Arena(self.base, quality, swordplay.load_scene("arena", seed=seed), Options(frames=1))

    def skip(self, ticks, until=bool):
        """Run on without rendering."""
        self._render(False)
        for _ in range(ticks):
            self.base.task_mgr.step()
            if until():
                break
        self._render(True)

    def until_a_strong_blow(self):
        match, hits = self.arena.match, []
        stop = match.world.on("hit", hits.append)

        def landed():
            return any(
                hit.fighter is match.subject and hit.type != "thrust" and hit.strength > 0.6 for hit in hits
            )

        self.skip(2000, until=landed)
        stop()

    def fix_camera(self, target):
        def place(*_):
            self.base.camera.set_pos(target + p3d.LVector3(*TRIPOD))
            self.base.camera.look_at(target + p3d.LVector3(0, 0, 1))

        self.arena.match.camera.follow = place

    def _render(self, on):
        for output in self.base.graphics_engine.windows:
            output.set_active(on)


def stills(shoot, folder):
    shoot.until_a_strong_blow()
    shoot.skip(3)
    save_still(picture(shoot.base), folder / "arena.png")
    shoot.arena.shown |= {"reach", "ai", "timeline"}
    shoot.until_a_strong_blow()
    save_still(picture(shoot.base), folder / "overlays.png")


def save_still(image, file):
    image.quantize(256, PIL.Image.Quantize.MEDIANCUT, kmeans=3, dither=PIL.Image.Dither.NONE).save(
        file, optimize=True
    )


def animation(shoot, folder):
    shoot.arena.shown.clear()
    shoot.arena.restart()
    shoot.base.render2d.find_all_matches("canvas")[1].hide()  # the panels
    shoot.fix_camera(p3d.LPoint3(0.5, 0.5, 0))
    shoot.skip(50)
    frames = []
    for _ in range(ANIMATION_FRAMES):
        shoot.skip(TICKS_IN_A_FRAME)
        frames.append(picture(shoot.base).resize(ANIMATION_SIZE, PIL.Image.Resampling.BOX))
    width, height = ANIMATION_SIZE
    sample = PIL.Image.new("RGB", (width, 8 * height))
    for row, frame in enumerate(frames[:: ANIMATION_FRAMES // 8]):
        sample.paste(frame, (0, row * height))
    palette = sample.quantize(255, PIL.Image.Quantize.MEDIANCUT, kmeans=3)
    first, *others = (frame.quantize(palette=palette, dither=PIL.Image.Dither.NONE) for frame in frames)
    milliseconds = 1000 * TICKS_IN_A_FRAME // 60
    first.save(
        folder / "fight.gif",
        save_all=True,
        append_images=others,
        duration=milliseconds,
        loop=0,
        optimize=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "docs/images")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    shoot = Shoot(arguments.seed)
    stills(shoot, arguments.folder)
    animation(shoot, arguments.folder)


if __name__ == "__main__":
    main()
