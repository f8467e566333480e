# The C side of tables.py, which explains each field.
cdef enum:
    MAX_ACTIVE = 8
    MAX_SEGMENTS = 4
    WHOLE_BODY = 0

cdef enum:
    PLUS, MINUS, TIMES, OVER, LESS, AT_MOST, EQUAL, UNEQUAL, AND, OR, MIN, MAX, HYPOT
    EASE, BANDS, DIRECTIONS, NEAREST_DIRECTION, SCALE_WEIGHTS, CADENCE, PACE, DRIFT

cdef enum:
    CLIP, CLOCK, BLEND, MASKED, ADDITIVE, AIM

cdef enum:
    STARTED, FINISHED, INTERRUPTED, ABANDONED

cdef enum:
    SAMPLE, COPY, MIX, ADD, FACE, TURN

cdef struct Calculation:
    int code, out, left, right, reads, first, end

cdef struct BlendPoint:
    double x, y, speed, seconds
    int weight

cdef struct Direction:
    double x, y
    int first, end

cdef struct Node:
    int kind, first, end, player, clip_id
    double origin, span, shift
    int first_marker, end_marker, path, mask, outside, axis, signals, reports

cdef struct NodeInput:
    int node, weight, event_id

cdef struct Player:
    int rate
    double start
    int loops, event_id, state
    double steady_rate

cdef struct MarkerPhase:
    double phase
    int event_id

cdef struct Span:
    int first, end

cdef struct Joint:
    int lane, parent
    double share

cdef struct Waypoint:
    double time, right, forward, turn

cdef struct Leaf:
    int node, first_player, players, first_watched, end_watched, lead, clocks, side_branches, first, end, locks, foot_ik

cdef struct Edge:
    double fade
    int leaf, playing, ended, event_id, uninterruptible

cdef struct Branch:
    int parent, default, first_player_state, player_states, first_step

cdef struct ValueStatus:
    double ease_time
    int changed, easing, recalculated

cdef struct BranchState:
    double began, fade
    int transition, active, leaf, newest, in_use, step, steps, routed

cdef struct ActiveState:
    double weight, entered
    int leaf, first_player_state

cdef struct PlayerState:
    double phase, since, rate, sent, share
    int node, sends_markers, heaviest

cdef struct ClockSegment:
    double time, at, rate, until, earlier_rate, began
    int clip_id, path

cdef struct ExternalClock:
    double travelled
    int segments, fresh

cdef struct Travel:
    double right, forward, turn

cdef struct PoseOp:
    double amount
    int code, pose, other, mask, normalises, frame

ctypedef PoseOp[:, ::1] Plans

# A view of one row in Python, and a pointer to it here.
cdef inline BranchState *branch_state_at(BranchState[:, ::1] table, int row, int index) noexcept nogil:
    return &table[row, index]

cdef inline ActiveState *active_state_at(ActiveState[:, ::1] table, int row, int index) noexcept nogil:
    return &table[index, row]

cdef inline PlayerState *player_state_at(PlayerState[:, ::1] table, int row, int index) noexcept nogil:
    return &table[index, row]

cdef inline ClockSegment *segment_at(ClockSegment[:, ::1] table, int row, int index) noexcept nogil:
    return &table[index, row]

cdef inline PoseOp *op_at(PoseOp[:, ::1] table, int row, int index) noexcept nogil:
    return &table[row, index]

cdef extern from * nogil:
    """
    #ifdef __GNUC__
    #define prefetch(first, count) do { \\
        for (size_t byte = 0; byte < (count) * sizeof *(first) + 56; byte += 64) \\
            __builtin_prefetch((const char *)(first) + byte); \\
    } while (0)
    #define prefetch_ahead(item, count) __builtin_prefetch((item) + (count))
    #else
    #define prefetch(first, count)
    #define prefetch_ahead(item, count)
    #endif
    """
    void prefetch(...)
    void prefetch_ahead(...)

cdef inline double value_at(double[:, ::1] values, int row, int value_id) noexcept nogil:
    prefetch_ahead(&values[value_id, row], 24)  # the rows that follow will read it too
    return values[value_id, row]
