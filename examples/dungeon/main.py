"""The Warlord's Dungeon: a small, whole game. Play it with `python examples/dungeon/main.py`.

`Dungeon` holds the rules and needs no window, so tests can play it. `Game` draws it and reads the keys.
All that changes in play is kept in the world, so one snapshot or saved game holds everything.
"""

import argparse
import math
import os
import sys
import tomllib
from pathlib import Path

import panda3d.core as p3d
from direct.gui.DirectGui import DirectFrame, OnscreenText
from direct.showbase.ShowBase import ShowBase

import swordplay
from swordplay import kit

FOLDER = Path(__file__).resolve().parent
CONTENT = tomllib.loads((FOLDER / "dungeon.toml").read_text(encoding="utf-8"))

GATE, LAVA_LEVEL = (0, 28.6, 0), -0.55  # as in dungeon.glb, which tools/make_dungeon.py makes
PICKUP_RANGE, GATE_RANGE, COMPANION_RANGE = 1.3, 2.2, 4.5  # metres
BLAST_RADIUS, BLAST_DAMAGE, BLAST_SPEED = 3.5, 45, 6
MESSAGE_SECONDS = 4

CONFIG = """
window-title The Warlord's Dungeon
win-size 1152 648
framebuffer-srgb true
text-minfilter linear_mipmap_linear
text-texture-margin 6
"""
KEYS = (
    "WASD move    Shift sneak    Left button strike    Right button block    Space dodge    V jump\n"
    "1 heal    2 fireball    Z lock on    F5 save    F9 load    Esc pause"
)
SCREENS = {
    "won": ("VICTORY", "The warlord is dead, and you are free.\nN plays again. Q quits."),
    "lost": ("YOU DIED", "Enter returns to the last checkpoint. F9 loads your saved game. Q quits."),
    "paused": ("PAUSED", "Esc plays on. N starts again. Q quits."),
}
GOLD, WHITE, BLACK = (1, 0.8, 0.35, 1), (1, 1, 1, 1), (0, 0, 0, 1)
GAZE_CALM, GAZE_SEARCHING, GAZE_ALERT = (0.1, 0.14, 0.2, 1), (0.3, 0.22, 0, 1), (0.4, 0.02, 0, 1)


class Dungeon:
    """The rules of the game. Call `update` after each step of `world`."""

    def __init__(self, seed=0):
        self.world = world = swordplay.load_scene(FOLDER / "dungeon.scene.toml", seed=seed)
        for pos in CONTENT["barrels"]:
            world.add_target(pos, radius=0.42, height=1.1, health=5).data["role"] = "barrel"
        (self.hero,), (self.companion,), (self.boss,) = map(self.with_role, ("hero", "companion", "boss"))
        self.hero.ai = False
        world.set_door("gate", False)
        world.on("noticed", self.raise_alarm)
        world.on("death", self.handle_death)
        world.on("damage", self.enrage_boss)
        self.say("Escape the warlord's dungeon.")
        self.beginning = self.checkpoint = world.snapshot()

    def with_role(self, role):
        return [fighter for fighter in self.world.fighters if fighter.data.get("role") == role]

    @property
    def outcome(self):
        """This is "lost" or "won" once the game is over, and None until then."""
        return self.hero.data.get("outcome")

    @property
    def goal(self):
        return next(goal["text"] for goal in CONTENT["goals"] if self.hero.pos.y < goal["until_y"])

    @property
    def message(self):
        text, said_at = self.hero.data["message"]
        return text if self.world.time < said_at + MESSAGE_SECONDS else ""

    def say(self, text):
        self.hero.data["message"] = [text, self.world.time]

    def is_near(self, pos, metres):
        return math.dist(self.hero.pos, pos) < metres

    def update(self):
        for fighter in self.world.fighters:
            if fighter.alive and fighter.pos.z < LAVA_LEVEL:
                fighter.damage(fighter.max_health, kind="fire")
        if self.outcome:
            return
        for name, item in CONTENT["items"].items():
            if name not in self.hero.data["items"] and self.is_near(item["at"], PICKUP_RANGE):
                self.pick_up(name, item)
        if not self.world.doors["gate"] and self.is_near(GATE, GATE_RANGE):
            self.try_gate()
        if self.companion.team is None and self.is_near(self.companion.pos, COMPANION_RANGE):
            self.companion.team = self.hero.team
            self.companion.follow(self.hero)
            self.say("The wolf will fight at your side.")

    def pick_up(self, name, item):
        self.hero.data["items"].append(name)
        self.say(item["message"])
        if "weapon" in item:
            self.hero.equip(item["weapon"])
        if "ability" in item:
            self.hero.abilities = [*self.hero.abilities, item["ability"]]
        if self.is_safe():
            self.checkpoint = self.world.snapshot()

    def is_safe(self):
        return not any(fighter.alive and fighter.target is self.hero for fighter in self.world.fighters)

    def try_gate(self):
        if "key" in self.hero.data["items"]:
            self.world.set_door("gate", True)
            self.say("The key turns.")
        else:
            self.say("The gate is locked.")

    def raise_alarm(self, event):
        if event.fighter.data.get("role") == "guard":
            self.say("You have been seen!")

    def handle_death(self, death):
        if death.fighter.data.get("role") == "barrel":
            self.explode(death.fighter)
        elif death.fighter in (self.hero, self.boss) and not self.outcome:
            self.hero.data["outcome"] = "won" if death.fighter is self.boss else "lost"
            self.world.set_hostile("blue", "red", False)

    def explode(self, barrel):
        """The blast hurts friend and foe, and sets off other barrels."""
        self.world.make_noise(barrel.pos, 20)
        for fighter in self.world.fighters_within(barrel.pos, BLAST_RADIUS):
            fighter.damage(BLAST_DAMAGE, kind="fire")
            fighter.push((fighter.pos - barrel.pos).normalized() * BLAST_SPEED)

    def enrage_boss(self, _damage):
        """The second phase starts at half health: he is faster, breathes fire and calls for help."""
        boss = self.boss
        if "enraged" in boss.effects or not 0 < boss.health < boss.max_health / 2:
            return
        boss.add_effect("enraged")
        boss.abilities = ["fire-breath", *boss.abilities]
        for pos in CONTENT["summons"]:
            wolf = self.world.spawn("wolf", pos, team=boss.team, ai=True)
            wolf.health = wolf.max_health = 25
        self.say("The warlord calls his wolves!")


class Scenery:
    """The level, its props and its lights. `update` makes them match the world, whatever was loaded."""

    def __init__(self, base, dungeon):
        self.dungeon = dungeon
        level, props = base.loader.load_model([FOLDER / "dungeon.glb", FOLDER / "props.glb"])
        level.reparent_to(base.render)
        level.set_light_off()  # its torchlight is painted on
        self.gate = level.find("**/gate")
        self.add_lights(base)

        for prop in props.find_all_matches("**/+GeomNode"):
            prop.set_material_off(1)  # so that its vertex colours show
        self.items = {}
        for name, item in CONTENT["items"].items():
            weapon = dungeon.world.weapons.get(item.get("weapon"))
            self.items[name] = kit.weapon_model(weapon) if weapon else props.find(f"**/{name}")
            self.items[name].reparent_to(base.render)
            self.items[name].set_pos(p3d.LPoint3(*item["at"]) + p3d.LVector3(0, 0, 0.8))
        self.barrels = self.attach_to_each("barrel", props.find("**/barrel"))
        self.gazes = self.attach_to_each("guard", props.find("**/gaze"))
        for guard, gaze in self.gazes.items():
            gaze.set_scale(guard.ai.guard_range)
            gaze.set_z(0.04)
            gaze.set_light_off()
            gaze.set_attrib(p3d.ColorBlendAttrib.make(p3d.ColorBlendAttrib.M_add))
            gaze.set_bin("fixed", 0)
            gaze.set_depth_write(False)

    def attach_to_each(self, role, model):
        return {fighter: model.copy_to(fighter.node) for fighter in self.dungeon.with_role(role)}

    def add_lights(self, base):
        gloom, torchlight = p3d.AmbientLight("gloom"), p3d.DirectionalLight("torchlight")
        gloom.color, torchlight.color = (0.3, 0.32, 0.42, 1), (0.9, 0.65, 0.4, 1)
        torchlight.direction = (0.5, 0.5, -0.7)
        base.render.set_light(base.render.attach_new_node(gloom))
        base.render.set_light(base.render.attach_new_node(torchlight))
        base.set_background_color(BLACK)

    def update(self, dt):
        world = self.dungeon.world
        self.gate.set_z(min(self.gate.get_z() + 6 * dt, 3.5) if world.doors["gate"] else 0)
        for name, model in self.items.items():
            model.set_h(90 * world.time)
            show(model, name not in self.dungeon.hero.data["items"])
        for barrel, model in self.barrels.items():
            show(model, barrel.alive)
        for guard, gaze in self.gazes.items():
            searching = guard.activity.doing == "searching"
            gaze.set_color_scale(GAZE_SEARCHING if searching else GAZE_ALERT if guard.target else GAZE_CALM)
            show(gaze, guard.alive)


class Game:
    """Puts a `Dungeon` on the screen and in the player's hands."""

    def __init__(self, base, dungeon, save_file):
        self.base, self.dungeon, self.save_file = base, dungeon, save_file
        self.world, hero = dungeon.world, dungeon.hero
        swordplay.attach(base, self.world, sound=True)
        self.scenery = Scenery(base, dungeon)
        kit.ThirdPersonCamera(base, hero)
        kit.HealthBars(self.world, player=hero)
        kit.DamageNumbers(self.world, player=hero)
        kit.StatusPanel(hero)
        self.effects = kit.VisualEffects(self.world, player=hero)
        self.world.on("death", self.draw_explosion)

        self.controls = kit.PlayerControls(base, hero)
        self.controls.add_action("save", self.save, "f5")
        self.controls.add_action("load", self.load, "f9")
        self.controls.add_action("pause", self.toggle_pause, "escape", "gamepad-start")
        self.controls.add_action("retry", self.retry, "enter", "gamepad-back")
        self.controls.add_action("new-game", self.new_game, "n")
        self.controls.add_action("quit", self.quit, "q")

        self.goal = label(base.a2dTopRight, (-0.05, -0.09), 0.05, GOLD, align=p3d.TextNode.A_right)
        self.message = label(base.aspect2d, (0, 0.55), 0.07, wordwrap=30)
        label(base.a2dBottomCenter, (0, 0.1), 0.042).text = KEYS
        self.screen = DirectFrame(frameSize=(-9, 9, -9, 9), frameColor=(0, 0, 0, 0.7))
        self.title = label(self.screen, (0, 0.1), 0.22, GOLD)
        self.advice = label(self.screen, (0, -0.1), 0.06)
        base.task_mgr.add(self.update, "dungeon", sort=20)  # after swordplay's own task

    @property
    def screen_name(self):
        return self.dungeon.outcome or ("paused" if self.world.paused else None)

    def update(self, task):
        self.dungeon.update()
        self.scenery.update(self.base.clock.dt)
        self.goal.text, self.message.text = self.dungeon.goal, self.dungeon.message
        self.title.text, self.advice.text = SCREENS.get(self.screen_name, ("", ""))
        self.controls.enabled = not self.screen_name
        show(self.screen, self.screen_name)
        if self.screen_name:
            self.controls.mouse_captured = False
        return task.cont

    def draw_explosion(self, death):
        if death.fighter in self.scenery.barrels:
            self.effects.burst(death.fighter.pos, BLAST_RADIUS)

    def save(self):
        hero = self.dungeon.hero
        if hero.alive and not hero.airborne:  # a game saved above the lava might be lost for good
            self.attempt(self.world.save, "Saved.")

    def load(self):
        self.attempt(self.world.load, "Loaded.")

    def attempt(self, save_or_load, success):
        try:
            save_or_load(self.save_file)
        except swordplay.SwordplayError as error:
            self.dungeon.say(str(error))
        else:
            self.dungeon.checkpoint = self.world.snapshot()
            self.dungeon.say(success)

    def toggle_pause(self):
        self.world.paused = not self.world.paused and not self.dungeon.outcome

    def retry(self):
        if self.dungeon.outcome == "lost":
            self.world.restore(self.dungeon.checkpoint)

    def new_game(self):
        if self.screen_name:
            self.dungeon.checkpoint = self.dungeon.beginning
            self.world.restore(self.dungeon.beginning)
            self.world.paused = False

    def quit(self):
        if self.screen_name:
            self.base.userExit()


def label(parent, pos, scale, color=WHITE, **options):
    return OnscreenText(parent=parent, pos=pos, scale=scale, fg=color, shadow=BLACK, **options)


def show(node, visible):
    if visible:
        node.show()
    else:
        node.hide()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--frames", type=int, help="exit after this many frames, of 1/60 s each")
    parser.add_argument("--screenshot", help="save the last frame; without --frames, that is frame 300")
    parser.add_argument("--save-file", default="dungeon.save", help="what F5 saves and F9 loads")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    p3d.load_prc_file_data("", CONFIG)
    no_display = sys.platform == "linux" and not os.environ.get("DISPLAY")
    if no_display and (options.frames is None or options.screenshot):
        parser.error("there is no display; on a server, use xvfb-run")
    base = ShowBase(windowType="none" if no_display else None)
    Game(base, Dungeon(options.seed), options.save_file)
    if options.frames is None and options.screenshot is None:
        base.run()
    base.clock.mode, base.clock.dt = p3d.ClockObject.M_non_real_time, 1 / 60
    for _ in range(300 if options.frames is None else options.frames):
        base.task_mgr.step()
    if options.screenshot:
        base.graphics_engine.render_frame()  # brings the last frame out of the back buffer
        if not base.win.save_screenshot(p3d.Filename.from_os_specific(options.screenshot)):
            parser.error(f"cannot write the picture {options.screenshot}")


if __name__ == "__main__":
    main()
