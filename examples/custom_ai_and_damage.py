"""A brain that hunts the weakest enemy, and a damage rule that rewards a stab in the back."""

import swordplay


class Opportunist:
    def react(self, fighter: swordplay.Fighter) -> None:
        enemies = [other for other in fighter.world.fighters if other.alive and other.team != fighter.team]
        weakest = min(enemies, key=lambda enemy: enemy.health, default=None)
        if weakest and weakest is not fighter.target:
            fighter.attack(weakest)  # chasing and striking stay built in


def backstab(hit: swordplay.Hit) -> float | swordplay.Outcome:
    turn = abs(hit.fighter.heading - hit.victim.heading)
    if min(turn, 360 - turn) < 60:
        print(f"{hit.time:5.1f} s  {hit.fighter} stabs {hit.victim} in the back")
        return swordplay.Outcome(3 * hit.damage, "knockdown")
    return hit.damage


world = swordplay.World(seed=1)
world.set_resolver(backstab)
world.on(swordplay.Death, lambda death: print(f"{death.time:5.1f} s  {death.fighter} falls"))

world.spawn("soldier", (0, -2, 0), team="blue", weapon="longsword", ai=True)
world.spawn("soldier", (0, 12, 0), team="blue", weapon="dagger", ai=Opportunist())
world.spawn("soldier", (0, 2, 0), team="red", weapon="axe", ai=True)
world.step(60)
