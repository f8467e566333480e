"""Takes the pictures in docs/images/ from the running arena: `xvfb-run -a python tools/make_pictures.py`."""

import argparse
from pathlib import Path

from panda3d.core import WindowProperties
from PIL import Image

import swordplay
from swordplay.arena.app import Arena, Options
from swordplay.arena.window import QUALITIES, open_window, picture
from swordplay.kit.camera import FIELD_OF_VIEW

ROOT = Path(__file__).resolve().parent.parent
STILL_SIZE, ANIMATION_SIZE = (1280, 720), (768, 432)
ANIMATION_FRAMES, TICKS_IN_A_FRAME = 110, 3


class Photographer:
    def __init__(self, seed):
        self.base, _ = open_window("low")  # `take` smooths edges, on any renderer
        self.seed = seed
        self.arena = Arena(self.base, QUALITIES["high"], swordplay.World(), Options(frames=1))

    def start(self, scene, size, eye, target, *shown):
        """A new fight, seen from a tripod. A still camera is what keeps a GIF small."""
        self.base.win.request_properties(WindowProperties(size=(2 * size[0], 2 * size[1])))
        self.arena.switch_to(swordplay.load_scene(scene, seed=self.seed))
        self.arena.match.player.ai = True
        self.arena.shown.clear()
        self.arena.shown.update(shown)
        self.arena.match.camera.destroy()
        self.base.camLens.set_min_fov(FIELD_OF_VIEW)
        self.base.camera.set_pos(eye)
        self.base.camera.look_at(target)
        return self.arena.match.world

    def skip(self, ticks):
        """Run on without rendering."""
        self._render(False)
        for _ in range(ticks):
            self.base.task_mgr.step()
        self._render(True)

    def take(self):
        return picture(self.base).reduce(2)

    def _render(self, on):
        for output in self.base.graphics_engine.windows:
            output.set_active(on)


def still(photographer, file, *shown):
    """The player lands a full chop in the foreground, while the others fight on."""
    world = photographer.start("arena", STILL_SIZE, (-1.4, -12.3, 2.15), (0.3, -5, 1.15), *shown)
    hero, enemy = world.scene.player, next(each for each in world.fighters if each.team == "red")
    hero.ai = enemy.ai = False
    hero.invisible = enemy.invisible = True  # so that the others leave them alone
    hero.pos, enemy.pos = (-2.6, -6.5, 0), (-1.0, -6.7, 0)
    next(each for each in world.fighters if each.weapon.ranged).pos = (-9, 0, 0)  # out of the way
    photographer.skip(170)
    hero.heading, enemy.heading, enemy.invisible = -97, 83, False
    hero.begin_attack("chop")
    photographer.skip(30)
    enemy.begin_attack("slash")
    hero.release_attack()
    photographer.skip(15)
    photographer.take().save(file, optimize=True)


def boss(photographer, file):
    """The player's fireball is on its way as the warlord winds up a slam."""
    world = photographer.start("boss", STILL_SIZE, (5.2, -5.4, 2.5), (-0.6, 0.4, 1.2))
    hero, warlord = world.fighters
    hero.ai = warlord.ai = False
    hero.pos, warlord.pos = (0, -3, 0), (0, 2.2, 0)
    warlord.add_effect("burning")
    photographer.skip(20)
    warlord.use("ground-slam")
    hero.use("fireball", warlord)
    photographer.skip(50)
    photographer.take().save(file, optimize=True)


def siege(photographer, file):
    photographer.start("siege", STILL_SIZE, (33, 1, 10.5), (8, -12, 0.5))
    photographer.skip(400)
    photographer.take().save(file, optimize=True)


def animation(photographer, file):
    photographer.start("arena", ANIMATION_SIZE, (-6.6, -5.6, 3.2), (0, 1.8, 1.0))
    for panels in photographer.base.render2d.find_all_matches("canvas 1"):
        panels.hide()
    photographer.skip(55)
    frames = []
    for _ in range(ANIMATION_FRAMES):
        photographer.skip(TICKS_IN_A_FRAME)
        frames.append(photographer.take())
    palette = shared_palette(frames[::10])
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    milliseconds = 1000 * TICKS_IN_A_FRAME // 60
    first.save(file, save_all=True, append_images=others, duration=milliseconds, loop=0, optimize=True)


def shared_palette(frames):
    width, height = ANIMATION_SIZE
    strip = Image.new("RGB", (width, len(frames) * height))
    for row, frame in enumerate(frames):
        strip.paste(frame, (0, row * height))
    return strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2000)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "docs/images")
    parser.add_argument("--seed", type=int, default=3)
    arguments = parser.parse_args()
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    photographer = Photographer(arguments.seed)
    still(photographer, folder / "arena.png", "keys")
    still(photographer, folder / "overlays.png", "keys", "navmesh", "reach", "timeline")
    boss(photographer, folder / "boss.png")
    siege(photographer, folder / "siege.png")
    animation(photographer, folder / "fight.gif")


if __name__ == "__main__":
    main()
