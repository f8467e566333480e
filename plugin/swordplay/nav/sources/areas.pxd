# The C side of areas.py.
cdef enum:
    GROUND, WATER, DOOR
    NO_GROUND = 254
    BLOCKED = 255
