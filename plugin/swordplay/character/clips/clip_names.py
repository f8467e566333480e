"""What a clip is for, going by its name."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from swordplay.anim.roles import WEAPON_GROUPS
from swordplay.character.skeleton import name_words

WEAPON_WORDS = {
    "one-handed": "1h onehand onehanded sword swords longsword shortsword blade katana saber sabre scimitar "
    "rapier cutlass machete axe hatchet mace club hammer dagger knife wand weapononehand",
    "two-handed": "2h twohand twohanded greatsword claymore greataxe battleaxe warhammer spear lance halberd "
    "polearm staff scythe weapontwohand weapontwowide",
    "fists": "unarmed fist fists handtohand hh boxing",
    "bow": "bow longbow shortbow archery archer arrow bowandarrow",
    "crossbow": "crossbow ranged gun rifle pistol shotgun musket blaster",
    "thrown": "thrown throwable throwweapon grenade bomb smokebomb javelin shuriken",
    "tool": "tool lockpick pickprobe",
}
_MEANINGS = name_words.vocabulary({
    **WEAPON_WORDS,
    "idle": "idle idling stand standing breathe breathing wait waiting survey stance",
    "walk": "walk walking walks march marching",
    "move": "move moving movement locomotion slither slithering winding sidewinding crawl crawling trot hop",
    "run": "run running runs gallop galloping jog jogging canter",
    "sprint": "sprint sprinting dash charge",
    "sneak": "sneak sneaking crouch crouched crouching stealth",
    "strafe": "strafe strafing sidestep",
    "swim": "swim swimming tread treading",
    "fly": "fly flying flight flap hover glide",
    "jump": "jump jumping leap",
    "fall": "fall falling air airborne midair",
    "land": "land landing",
    "climb": "climb climbing ladder",
    "death": "death die dies dying dead died killed defeat defeated",
    "hit": "hit hits",
    "hurt": "hurt damage damaged flinch pain impact react reaction recoil stagger gethit takehit gothit "
    "receive recieve received",
    "knockdown": "knockdown knockeddown knockback falldown fallover",
    "knockout": "knockout knockedout stun stunned dizzy unconscious",
    "get-up": "getup gettingup standup standingup rise revive resurrect",
    "block": "block blocking guard guarding parry defend defense defence",
    "shield": "shield",
    "dodge": "dodge dodging roll rolling evade",
    "draw": "draw equip unsheathe unsheath withdraw",
    "sheathe": "sheathe sheath sheathing unequip holster disarm",
    "attack": "attack attacks attacking atk strike swing combo lunge",
    "melee": "melee fight fighting combat battle weapon",
    "chop": "chop overhead downward vertical smash slam",
    "slash": "slash slice slashing horizontal sweep swipe cut cleave",
    "thrust": "thrust stab stabbing pierce poke",
    "punch": "punch punching jab hook uppercut",
    "kick": "kick kicking",
    "bite": "bite biting claw claws headbutt sting peck maul gore stomp pounce chomp",
    "shoot": "shoot shooting shot fire firing release",
    "throw": "throw throwing toss",
    "use": "use interact",
    "cast": "cast casting spell spellcast spellcasting magic",
    "forward": "forward forwards fwd front",
    "back": "back backward backwards bwd reverse",
    "left": "left l",
    "right": "right r",
    "lie": "lie lying lay laying",
    "pose": "pose tpose apose bind bindpose rest static",
    "aim": "aim aiming",
    "other": "sit sitting chair dance dancing cheer wave eat eating drink sleep sleeping talk talking turn "
    "reload pickup push pull drive driving victory taunt emote yes no spawn howl roar bark carry",
    "flourish": "spin spinning dual dualwield offhand injured heavy special additive long rm torch",
    "start": "start begin",
    "end": "end stop enter exit to",
    "filler": "armature rig skeleton character root take layer base action anim animation clip mixamo com "
    "unreal nla track scene default cycle loop inplace in place and a b c",
})  # fmt: skip
_STRIKES = ("shoot", "throw", "thrust", "chop", "slash", "punch", "kick", "bite", "attack")
_GAITS = {"walk", "run", "sprint", "move"}
_ASIDES = {*_GAITS, "jump", "sneak", "fly", "block", "flourish", "end", "back", "aim", "cast", "lie", "other"}
_HELD_WORDS = {"blocking", "guarding", "loop", "idle"}


@dataclass(frozen=True)
class Meaning:
    action: str  # a role, a kind of strike such as "chop" or "bite", "draw" or "sheathe"; "" is no job
    group: str | None = None  # of weapons
    doubt: float = 0  # among clips that mean the same, the least is taken
    swimming: bool = False
    otherwise: str = ""  # the gait that it is if it turns out not to strike

    @property
    def strikes(self) -> bool:
        return self.action in _STRIKES


def meanings(names: Iterable[str]) -> dict[str, Meaning]:
    """For each name that says anything."""
    spelt = {name: _words(name) for name in names}
    shared = _shared_prefix(list(spelt.values()))
    found = {name: _meaning(parts[shared:]) or _meaning(parts) for name, parts in spelt.items()}
    return {name: meaning for name, meaning in found.items() if meaning}


def is_nameless(name: str) -> bool:
    """Whether a tool made the name up, as `mixamo.com`, `Take 001` and `ArmatureAction`."""
    return all(word.isdigit() or _MEANINGS.get(word) == "filler" for word in _words(name))


@lru_cache(maxsize=1024)  # a character's names are read twice: before its body is known, and after
def _words(name: str) -> list[str]:
    return name_words.known_words(name, _MEANINGS)


def _shared_prefix(names: list[list[str]]) -> int:
    """How many words start every name, as the `Fly` of `Fly_Idle`, `Fly_Attack` and `Fly_Death`."""
    if len(names) < 3:
        return 0
    columns = list(zip(*names, strict=False))
    shared = next((index for index, column in enumerate(columns) if len(set(column)) > 1), len(columns))
    verbs = {*_STRIKES, "idle", "walk", "run", *WEAPON_GROUPS}
    return 0 if any(_MEANINGS.get(word) in verbs for word in names[0][:shared]) else shared


def _meaning(parts: list[str]) -> Meaning | None:
    said = {_MEANINGS[word] for word in parts if word in _MEANINGS} - {"filler"}
    action = _reaction(said) or _fighting(said) or _getting_about(said)
    if not action:
        return Meaning("") if said & {"pose", "other", "lie", "aim"} else None
    strange = sum(not word.isdigit() and word not in _MEANINGS for word in parts)
    doubt: float = len(said) + 2 * len(said & _ASIDES) + strange
    if action == "block" and _HELD_WORDS.intersection(parts):
        doubt -= 2
    if action in ("shoot", "idle") and {"crossbow", "two-handed"} <= said:
        doubt -= 0.5
    if "start" in said:
        doubt += -2 if action == "jump" else 3
    doubt += 2 * bool({"dead", "survey", "sprint", "shooting"}.intersection(parts))
    gait = _getting_about(said) if action in _STRIKES and said & {*_GAITS, "swim", "fly"} else None
    return Meaning(
        "" if action == "none" else action, _group(said, action), doubt, "swim" in said, gait or ""
    )


def _group(said: set[str], action: str) -> str | None:
    if action in ("punch", "kick"):
        return "fists"
    if action == "throw":
        return "thrown"
    groups = ("bow", "crossbow", "thrown", "tool", "fists", "two-handed", "one-handed")
    return next((group for group in groups if group in said), None)


def _reaction(said: set[str]) -> str | None:
    if "pose" in said and "idle" not in said:
        return "none"
    if "other" in said and not said & {*_STRIKES, "death"}:
        return "none"
    if role := next((role for role in ("get-up", "death", "knockdown", "knockout") if role in said), None):
        return role
    if "lie" in said:
        return "knockout" if "idle" in said else "get-up" if {"end"} < said else "none"
    if ("block" in said and not said.intersection(_STRIKES)) or said in ({"shield"}, {"shield", "idle"}):
        return "block-hit" if said & {"hit", "hurt"} else "block"
    if "dodge" in said:
        return f"dodge-{_direction(said)}"
    if "hurt" in said and not said & {*_GAITS, "shoot", "bow", "aim"}:
        return "hit"
    return "hit" if "hit" in said and not said & {*_STRIKES, *WEAPON_GROUPS, "melee"} else None


def _fighting(said: set[str]) -> str | None:
    if "idle" in said and said & {"attack", "shoot"} and said <= {"idle", "attack", "shoot", "crossbow"}:
        return "idle"  # a stance, as in `Attack_Idle`
    if handling := next((action for action in ("sheathe", "draw") if action in said), None):
        return "none" if "bow" in said and handling == "draw" else handling
    if "cast" in said:
        return "none" if "idle" in said else "cast"
    if strike := next((action for action in _STRIKES if action in said), None):
        return "shoot" if strike == "attack" and said & {"bow", "crossbow"} else strike
    if "use" in said or said == {"tool"}:
        return "use"
    if "aim" in said and said & {"bow", "crossbow"} and not said & _GAITS:
        return "idle"
    if said and said <= {*WEAPON_GROUPS, "melee", "hit", "flourish"} and said != {"flourish"}:
        return "throw" if "thrown" in said else "shoot" if said & {"bow", "crossbow"} else "attack"
    return None


def _getting_about(said: set[str]) -> str | None:
    direction = _direction(said)
    if "land" in said or {"jump", "end"} <= said:
        return "land"
    if "fall" in said or {"jump", "idle"} <= said:
        return "fall"
    if "swim" in said:
        return "swim-idle" if "idle" in said else "swim" if direction == "forward" else "none"
    if "sneak" in said:
        return "sneak" if direction == "forward" and "idle" not in said else "none"
    if role := next((role for role in ("jump", "climb", "fly") if role in said), None):
        return "idle" if role == "fly" and "idle" in said else role
    if said & {*_GAITS, "strafe"} and direction != "forward":
        return "walk-back" if direction == "back" else f"strafe-{direction}"
    if "strafe" in said and "forward" not in said:  # its motion will say which way
        return "strafe-left"
    if said & _GAITS:
        return "run" if said & {"run", "sprint"} else "walk"
    return "idle" if "idle" in said else None


def _direction(said: set[str]) -> str:
    return next((direction for direction in ("left", "right", "back") if direction in said), "forward")
