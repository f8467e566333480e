"""The jobs that clips do. Graphs and weapons name roles, so they serve any character."""

LOCOMOTION = (
    "idle", "walk", "run", "walk-back", "strafe-left", "strafe-right", "sneak",
    "swim", "swim-idle", "fly", "jump", "fall", "land", "climb",
)  # fmt: skip
REACTIONS = (
    "hit", "knockdown", "knockout", "get-up", "death", "block", "block-hit",
    "dodge-forward", "dodge-back", "dodge-left", "dodge-right", "parry", "stagger",
)  # fmt: skip
# `cast` plays on the upper body and has a `release` marker. `slam` takes the whole body and has a `hit`.
ABILITIES = ("cast", "cast-self", "slam")
CREATURE_ATTACKS = ("attack1", "attack2", "attack3")
SWIMMING_ATTACKS = tuple(f"swim-{role}" for role in CREATURE_ATTACKS)

# A weapon group's role is "<group>-<action>", as in "two-handed-chop". The bare group is one
# clip that holds every action, told apart by prefixed keys such as "chop hit".
_MELEE = ("chop", "slash", "thrust")
WEAPON_GROUPS = {
    "one-handed": _MELEE,
    "two-handed": _MELEE,
    "fists": _MELEE,
    "bow": ("shoot",),
    "crossbow": ("shoot",),
    "thrown": ("shoot",),
    "tool": ("use",),
}
HANDLING = ("idle", "draw", "sheathe")
WEAPON_ROLES = (
    *WEAPON_GROUPS,
    *(f"{group}-{action}" for group, actions in WEAPON_GROUPS.items() for action in (*actions, *HANDLING)),
)

# Those that the built-in soldier has, and any humanoid can borrow.
HUMANOID_ROLES = (*LOCOMOTION, *REACTIONS, *ABILITIES, *WEAPON_ROLES[len(WEAPON_GROUPS) :])

ROLES = (*LOCOMOTION, *REACTIONS, *ABILITIES, *CREATURE_ATTACKS, *SWIMMING_ATTACKS, *WEAPON_ROLES)
