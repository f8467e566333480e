"""The built-in scenes are the fights that they promise."""

import math

import pytest

import swordplay
from swordplay.world.scenes.file import read_scene

STEP = 1 / 30
REACTION = 0.22  # seconds that a person takes


class Duellist:
    """Plays the hero of `boss`, knowing only what the screen shows."""

    def __init__(self, seed):
        self.world = swordplay.load_scene("boss", seed=seed)
        self.hero, self.boss = self.world.fighters
        self.hero.ai = False
        self.let_go = self.threat_began = 0.0

    def play(self, style):
        while self.hero.alive and self.boss.alive and self.world.time < 90:
            offset = self.boss.pos - self.hero.pos
            self.gap = offset.length() - self.hero.radius - self.boss.radius
            self.hero.heading = math.degrees(math.atan2(-offset.x, offset.y))
            self.hero.move(0, self.gap > 0.8 * self.hero.reach)
            if self.world.time >= self.let_go:
                self.hero.release_attack()
            style(self)
            self.world.step(STEP)
        return self.hero.alive and not self.boss.alive

    def strike(self, wind_up):
        if self.hero.ready and self.gap < self.hero.reach:
            self.hero.block(False)
            self.hero.begin_attack("chop")
            self.let_go = self.world.time + wind_up

    def only_attack(self):
        self.strike(0.45)

    def hide_behind_the_shield(self):
        if self.boss.attack_state == "follow-through":
            self.strike(0.2)
        elif self.hero.ready:
            self.hero.block(True)

    def answer_each_move(self):
        boss, recovering = self.boss, self.boss.attack_state == "follow-through"
        if not (boss.attack_state == "release" or (boss.casting and not recovering)):
            self.threat_began = self.world.time
        has_seen, slam = self.world.time - self.threat_began > REACTION, boss.casting == "ground-slam"
        self.hero.block(has_seen and not slam)
        if has_seen and slam:
            self.hero.move(0, -1)
            if self.gap < 2.8:
                self.hero.dodge()
        elif boss.staggered or (recovering and boss.casting):
            self.strike(0.42)


@pytest.mark.parametrize(
    ("style", "wins"),
    [
        (Duellist.only_attack, False),
        (Duellist.hide_behind_the_shield, False),
        (Duellist.answer_each_move, True),
    ],
)
def test_only_timing_beats_the_boss(style, wins):
    assert Duellist(seed=1).play(style) is wins


def test_the_mages_and_the_boss_of_the_arena_use_their_abilities():
    world = swordplay.load_scene("arena")
    users = {event.fighter.character.name for event in world.step(30) if event.kind == "ability"}
    assert users >= {"mage", "warlord"}


@pytest.mark.parametrize("blow", ["ground-slam", "maul"])
def test_the_hero_can_knock_the_archer_off_the_terrace(blow):
    world = swordplay.load_scene("arena")
    hero, archer = world.scene.player, next(each for each in world.fighters if each.weapon.name == "crossbow")
    for fighter in world.fighters:
        fighter.ai = False
    hero.pos, hero.heading = (archer.pos.x, archer.pos.y + 1.3, archer.pos.z), 180
    if blow == "maul":
        hero.equip(blow)
        hero.begin_attack()
        world.step(1)
        hero.release_attack()
    else:
        hero.use(blow)
    assert [event.fighter for event in world.step(3) if event.kind == "landed"] == [archer]
    assert archer.pos.z < 0.1


def test_the_siege_has_two_thousand_and_its_wall_shoots_and_casts():
    assert sum(squad.count for squad in read_scene("siege")[0].squads) == 2000
    world = swordplay.load_scene("siege", fighters=160)
    on_wall = {fighter for fighter in world.fighters if fighter.pos.z > 4}
    assert {fighter.weapon.name for fighter in on_wall} >= {"bow", "staff"}
    assert {event.kind for event in world.step(10) if event.fighter in on_wall} >= {"shot", "ability"}
    for gate in world.doors:
        assert world.navmesh.reachable((0, -30, 0), (0, 30, 0))
        world.set_door(gate, False)
        world.step(0.2)
    assert not world.navmesh.reachable((0, -30, 0), (0, 30, 0))
