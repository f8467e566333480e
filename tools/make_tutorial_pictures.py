"""Takes the tutorial's pictures by running its code: `xvfb-run -a python tools/make_tutorial_pictures.py`."""

import argparse
import contextlib
import re
import runpy
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import panda3d.core as p3d
from direct.showbase.ShowBase import ShowBase
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples/dungeon"
BLOCK = re.compile(r"^```(python|toml)\n(.*?)^```", re.S | re.M)
CONFIG = "win-size 1280 720\naudio-library-name null\nmodel-cache-dir"
FRAME_RATE = 30


class Photographer:
    """Plays by sending the events of keys, and renders only the frames that it keeps."""

    def __init__(self, base):
        self.base = base
        base.clock.mode, base.clock.dt = p3d.ClockObject.M_non_real_time, 1 / FRAME_RATE
        base.win.set_active(False)

    def play(self, seconds, *keys):
        for key in keys:
            self.base.messenger.send(key)
        for _ in range(round(seconds * FRAME_RATE)):
            self.base.task_mgr.step()
        for key in keys:
            self.base.messenger.send(f"{key}-up")

    def take(self, file, size):
        self.base.win.set_active(True)
        for _ in range(2):  # the second brings the first out of the back buffer
            self.base.graphics_engine.render_frame()
        shot = self.base.win.get_screenshot()
        self.base.win.set_active(False)
        pixels = bytes(shot.get_ram_image_as("RGB"))
        picture = Image.frombytes("RGB", (shot.x_size, shot.y_size), pixels, "raw", "RGB", 0, -1)
        picture.resize(size).save(file, optimize=True)


def place(game, hero, looking, guard=None, facing=180):
    game.hero.pos, game.hero.heading, game.camera.heading = hero, looking, looking
    if guard:
        game.guard.pos, game.guard.heading = guard, facing


def look_round(game, play):
    play(0.1)


def run_in(game, play):
    play(1.2, "w")


def stab(game, play):
    place(game, (0, 15, 0), 0, guard=(0, 16.15, 0))
    game.guard.ai = False
    play(0.7, "mouse1")
    game.controls.enabled = False
    game.camera.turn(55, 0)
    play(0.2)


def get_seen(game, play):
    game.controls.enabled = True
    place(game, (-1, 13, 0), 5, guard=(-2.5, 21, 0))
    play(2.2)


def find_the_key(game, play):
    game.message.setText("")
    place(game, (-8.6, 21.6, 0), -8, guard=(7, 12, 0))
    game.guard.ai = False
    game.guard.stop()
    play(1)


def cast(game, play):
    place(game, (0, 15, 0), 8, guard=(-0.8, 21, 0))
    play(0.7, "1")
    play(0.55)


def save_and_load(game, play):
    place(game, (-8.8, 24.8, 0), 0, guard=(7, 12, 0))
    play(0.2)
    place(game, (0, 24.5, 0), 0)
    play(0.6, "w")
    play(0.5, "f5")
    play(0.5, "f9")


def tutorial(folder):
    """Runs each step of the page, and then stages and takes its picture."""
    stagings = enumerate([look_round, run_in, stab, get_seen, find_the_key, cast, save_and_load], 1)
    game = SimpleNamespace()

    def run(base):
        (number, stage), photographer = next(stagings), Photographer(base)
        stage(game, photographer.play)
        photographer.take(folder / f"{number}.png", (640, 360))

    ShowBase.run = run
    for language, code in BLOCK.findall((ROOT / "docs/tutorial.md").read_text(encoding="utf-8")):
        if language == "toml":
            Path(code.splitlines()[0].removeprefix("# file: ")).write_text(code, encoding="utf-8")
        else:
            exec(code, vars(game))
    game.base.task_mgr.remove("update")
    game.world.destroy()
    game.base.destroy()


def finished_game(file):
    example = runpy.run_path(str(EXAMPLE / "main.py"))
    photographer, dungeon = Photographer(ShowBase()), example["Dungeon"]()
    example["Game"](photographer.base, dungeon, "unused.save")
    for item in example["CONTENT"]["items"].values():
        dungeon.hero.pos = item["at"]
        photographer.play(0.1)
    dungeon.hero.pos = dungeon.companion.pos
    photographer.play(4.5)
    dungeon.hero.pos, dungeon.companion.pos = (1, 69, 0), (-1.5, 69.5, 0)
    photographer.play(0.1, "z")
    photographer.play(0.5, "2")
    photographer.play(0.45)
    photographer.take(file, (960, 540))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "docs/images")
    folder = parser.parse_args().folder.resolve()
    (folder / "tutorial").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for model in EXAMPLE.glob("*.glb"):
            shutil.copy(model, scratch)
        p3d.load_prc_file_data("", CONFIG)
        p3d.get_model_path().prepend_directory(p3d.Filename.from_os_specific(scratch))
        tutorial(folder / "tutorial")
        finished_game(folder / "dungeon.png")


if __name__ == "__main__":
    main()
