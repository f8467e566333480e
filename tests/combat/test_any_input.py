"""Whatever the input, the step size and the markers, the controller keeps its promises."""

from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from support.combat import KEYS, SHOOT_KEYS, Bout, actor
from swordplay.combat.actions.attack import Attack

NAMES = [
    *KEYS | SHOOT_KEYS,
    "stop",
    "follow attach",
    "combo start",
    "combo stop",
    "cancel start",
    "slash hit",
]
ROLES = [
    "one-handed-chop",
    "one-handed",
    "bow-shoot",
    "attack1",
    "tool-use",
    "one-handed-draw",
    "one-handed-sheathe",
]
WEAPONS = ["test", "dagger", "greatsword", "fists", "bow", "crossbow", "throwing-knife", "lockpick"]
TIMES = st.sampled_from([0, 0.3, 0.7, 1, 2]) | st.floats(-1, 3)
DAMAGE = st.dictionaries(st.sampled_from(NAMES), st.lists(TIMES, max_size=2), max_size=8)  # [] drops a key


@st.composite
def characters(draw):
    """What `actor` needs, which prints more briefly than its result."""
    roles = draw(st.lists(st.sampled_from(ROLES), max_size=4))
    return dict(  # noqa: C408
        roles={role: KEYS | SHOOT_KEYS | draw(DAMAGE) for role in roles},
        body=(body := draw(st.sampled_from(["soldier", "soldier", "wolf"]))),
        keep=draw(st.sampled_from([[], ["hit", "knockdown", "get-up"] + ["dodge-back"] * (body != "wolf")])),
        seconds=draw(st.sampled_from([2, 2, 0.8, 0])),
    )


class AnyInput(RuleBasedStateMachine):
    """Each outcome is counted against the attack that was running when it was emitted."""

    bout = None

    @initialize(character=characters(), weapon=st.sampled_from(WEAPONS), speed=st.floats(0.5, 20))
    def spawn(self, character, weapon, speed):
        self.bout = Bout(actor(**character), weapon, speed=speed, dodge=True, combo=["slash"], buffer=0.3)
        self.hero, self.outcomes = self.bout.hero, Counter()
        combat, controller = self.bout.world.simulation.combat, self.hero.components.combatant.controller
        emit = combat.emit

        def counting(event):
            is_melee = event.kind in ("hit", "miss", "block") and event.type != "shoot"
            is_melee = is_melee and not combat.weapons[event.weapon].ranged
            if is_melee or event.kind in ("shot", "use", "swish", "reveal"):
                assert isinstance(controller.attack, Attack), f"{event} outlived its attack"
                self.outcomes[
                    controller.attack, event.kind if event.kind in ("swish", "reveal") else "strike"
                ] += 1
            emit(event)

        combat.emit = counting

    @rule(dt=st.sampled_from([0, 1 / 240, 1 / 60, 0.1, 0.1, 0.35, 1]))
    def step(self, dt):
        self.hero.invisible = True
        self.bout.world.step(dt)

    @rule(type=st.sampled_from([None, "chop", "slash", "thrust"]), hold=st.sampled_from([None, 0, 0.2, 0.7]))
    def press(self, type, hold):
        self.hero.begin_attack(type)
        if hold is not None:
            self.step(hold)
            self.hero.release_attack()

    @rule(order=st.sampled_from(["release_attack", "sheathe", "draw", "dodge", "knock_down", "revive"]))
    def order(self, order):
        getattr(self.hero, order)()

    @rule(order=st.sampled_from(["block", "knock_out", "paralysed"]), held=st.booleans())
    def hold(self, order, held):
        setattr(self.hero, order, held) if order == "paralysed" else getattr(self.hero, order)(held)

    @rule(amount=st.sampled_from([1, 1, 35, 1000]))
    def damage(self, amount):
        self.hero.damage(amount)

    @rule(order=st.sampled_from(["equip", "draw"]), weapon=st.sampled_from(WEAPONS))
    def change_weapon(self, order, weapon):
        getattr(self.hero, order)(weapon)

    @rule(rounds=st.sampled_from([0, 1, None]))
    def set_ammunition(self, rounds):
        self.hero.ammunition = rounds

    @rule(character=characters())
    def transform(self, character):
        self.hero.transform(actor(**character))

    @rule(type=st.sampled_from(["one-handed", "bow"]), swept=st.booleans())
    def reload(self, type, swept):
        self.bout.world.reload_weapons({"test": {"type": type, "swept": swept}})

    @invariant()
    def an_attack_strikes_swishes_and_reveals_at_most_once(self):
        assert set(self.outcomes.values()) <= {1}

    @invariant()
    def strength_is_set_from_release_to_the_end(self):
        assert (self.hero.strength is not None) == (self.hero.attack_state in ("release", "follow-through"))
        assert self.hero.charge == -1 or 0 <= self.hero.charge <= 1

    def teardown(self):
        """Left alone, it always comes back to ready, with its weapon in hand."""
        if self.bout is None:
            return
        self.hero.release_attack()
        self.hero.knock_out(False)
        self.hero.paralysed = False
        self.hero.revive()
        self.hero.draw()
        self.bout.dt = 0.5
        self.bout.until(lambda: self.hero.ready, limit=20)
        assert self.bout.held.weapon is not None
        self.an_attack_strikes_swishes_and_reveals_at_most_once()


AnyInput.TestCase.settings = settings(max_examples=60, stateful_step_count=30)
TestAnyInput = pytest.mark.filterwarnings("ignore:.*no attack clip")(AnyInput.TestCase)
