# The C side of walker.py, which explains each field.
from swordplay.core.arrays cimport Bytes2, Doubles2

cdef extern from "<stdbool.h>":
    ctypedef bint Flag "bool"

cdef extern from * nogil:
    """
    #ifdef __GNUC__
    #define prefetch_line(address) __builtin_prefetch(address)
    #else
    #define prefetch_line(address)
    #endif
    """
    void prefetch_line(void *address)

cdef enum:
    NAVMESH, WATER, AIR, LINK, BALLISTIC, OFF_MESH, FELL_OUT, DRIVEN
cdef enum:
    IDLE, MANUAL, TRAVEL, CHASE
cdef enum:
    NO_REPORT, WANTS_PATH, AT_END, JOINED, OCCUPIED, BLOCKED, STUCK
cdef enum:
    NO_CHANGE, FALLING, LANDED, CLIMBED, LOST, REJOINED, LEFT_LEVEL, SURVIVED
cdef enum:
    MOST_NEIGHBOURS = 12

cdef struct Traits:
    double speed, turn_speed
    Flag smooth, swims, flies, sidesteps, backs, can_fall

cdef struct Footing:
    double ground, float_level, submerged
    int polygon

cdef struct Intent:
    double x, y, speed, rise, facing, horizon, corner_distance
    Flag faces, avoids, uses_lanes

cdef struct Wanted:
    double x, y, z, heading, last_x, last_y, shared_x, shared_y, lean, lean_goal
    Flag pivoting

cdef struct Nearby:
    double swerve, swerve_goal, look_at, look_reach, drift, scattered, scatter_x, scatter_y
    int count, close, blocker
    Flag held, sampled, scattering
    int slots[MOST_NEIGHBOURS]

cdef struct Lane:
    double course_x, course_y, stream_at, right_of_way, pressure

cdef struct Post:
    Flag arrived, returning, lined_up
    double stepping, waiting, rest_distance

cdef struct Order:
    int kind, report
    double review_in, step_left, step_right, step_forward, right, forward, goal_x, goal_y, goal_z
    double tolerance, pace, early

cdef struct Plan:
    Flag made, doubted, wants_path, queued, in_view, obstructed, ends_at_goal, ends_short
    Flag fell_short, snagged
    double goal_x, goal_y, goal_z

cdef struct Route:
    int first, room, count, next, aim, detour
    Flag exact
    double aim_x, aim_y, aim_z, end_x, end_y

cdef struct Progress:
    Flag steering
    int attempt
    double evading, stalled, setback, distance, net, lost, delay, advanced_at, queued_at, shortest, futile
    double evasion_right, evasion_forward

cdef struct Pursuit:
    double gap, bearing, bearing_rest, slack, error
    Flag has_bearing, settled, checked

cdef struct Flight:
    int change
    Flag taking_off, descending, sliding, returning, climbing
    double push_x, push_y, run_x, run_y, rise, top, early, grace, jump_height, jump_asked_at, start_x
    double start_y, start_z, end_x, end_y, end_z, arc, duration, done

cdef struct Tracking:
    double moved_x, moved_y, moved_z, turned, velocity_z, still_for, interval, falling_for

cdef struct Gait:
    double right, forward, turn

cdef struct WalkerRow:
    double x, y, z, radius, height, velocity_x, velocity_y, squeeze
    int slot
    Flag solid, immovable, may_overlap, present
    int target, faced, opponent, mode
    Flag locked, at_rest
    double max_speed, heading, ahead_x, ahead_y, turned, from_x, from_y, from_z
    Intent intent
    Wanted wanted
    Nearby nearby
    Post post
    Order order
    Plan plan
    Progress progress
    Route route
    Lane lane
    Pursuit pursuit
    Traits traits
    Footing footing
    Gait gait
    Flight flight
    Tracking tracking

ctypedef WalkerRow* Walker
ctypedef WalkerRow* Walkers

cdef inline Walkers walkers_in(Bytes2 rows) except NULL:
    if rows.shape[1] != sizeof(WalkerRow):
        raise TypeError("walker.py and walker.pxd disagree")
    return <Walkers>&rows[0, 0]

cdef inline Walker walker_at(Walkers walkers, int slot) noexcept nogil:
    return walkers + slot

cdef inline void prefetch_walker(Walkers walkers, int slot) noexcept nogil:
    cdef char *line = <char *>(walkers + slot)
    while line < <char *>&walkers[slot].flight.top:
        prefetch_line(line)
        line += 64

cdef inline void prefetch_target(Walkers walkers, Doubles2 waypoints, int slot) noexcept nogil:
    if walkers[slot].target >= 0:
        prefetch_line(&walkers[walkers[slot].target].x)
        prefetch_line(&walkers[walkers[slot].target].mode)
        prefetch_line(&waypoints[walkers[slot].route.first, 0])
