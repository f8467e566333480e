"""The kinds of ground. A compiled kernel reads the numbers from `areas.pxd`, as constants."""

BUILT_IN_AREAS = ("ground", "water", "door")
MAX_AREAS = 32

# The areas that a level names for itself lie between DOOR and NO_GROUND.
GROUND, WATER, DOOR = range(3)
NO_GROUND, BLOCKED = 254, 255
