# The C side of tables.py, which explains each field.
cdef enum:
    VOICES = 8
    SHOTS = 4
    WHOLE_BODY = 0

cdef enum:
    PLUS, MINUS, TIMES, OVER, LESS, AT_MOST, EQUAL, UNEQUAL, AND, OR, MIN, MAX, HYPOT
    EASE, BANDS, SPOKES, NEAREST_SPOKE, APPORTION, CADENCE, PACE, DRIFT

cdef enum:
    CLIP, CLOCK, BLEND, MASKED, ADDITIVE, AIM

cdef enum:
    STARTED, FINISHED, INTERRUPTED, ABANDONED

cdef enum:
    SAMPLE, COPY, MIX, NORMALISE, ADD, FACE, TURN

cdef struct Calculation:
    int code, out, left, right, reads, first, end

cdef struct Site:
    double x, y, seconds
    int weight

cdef struct Spoke:
    double x, y
    int first, end

cdef struct Node:
    int kind, first, end, player, reel
    double origin, span, shift
    int first_cue, end_cue, path, mask, outside, axis, watched

cdef struct Inlet:
    int node, weight, notice

cdef struct Player:
    int rate
    double start
    int loops, notice

cdef struct Cue:
    double phase
    int notice

cdef struct Span:
    int first, end

cdef struct Joint:
    int lane, parent
    double share

cdef struct Waypoint:
    double time, right, forward

cdef struct Leaf:
    int node, first_player, players, lead, clocks, guests, first, end

cdef struct Edge:
    double fade
    int leaf, playing, ended, notice, uninterruptible

cdef struct Layer:
    int host, default, first_cell, cells, first_step

cdef struct Panel:
    double beat
    int changed, stirred

cdef struct Branch:
    double began, fade
    int transition, active, leaf, voice, voices, step, steps, routed, fired, replanned

cdef struct Voice:
    double weight, entered
    int leaf, first_cell

cdef struct Cell:
    double phase, since, rate, heard, share
    int node, audible, heaviest

cdef struct Shot:
    double time, at, rate, until, earlier_rate, began
    int reel, path

cdef struct Screen:
    double travelled
    int shots, fresh

cdef struct Step:
    double amount
    int code, pose, other, mask

# A view of one row in Python, and a pointer to it here.
cdef inline Branch *branch_at(Branch[:, ::1] table, int row, int index) noexcept nogil:
    return &table[row, index]

cdef inline Voice *voice_at(Voice[:, ::1] table, int row, int index) noexcept nogil:
    return &table[row, index]

cdef inline Cell *cell_at(Cell[:, ::1] table, int row, int index) noexcept nogil:
    return &table[row, index]

cdef inline Shot *shot_at(Shot[:, ::1] table, int row, int index) noexcept nogil:
    return &table[row, index]
