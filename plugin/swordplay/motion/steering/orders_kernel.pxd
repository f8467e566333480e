cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Doubles2
from swordplay.motion.steering.route_kernel cimport Route, Watch
from swordplay.motion.steering.hold_position_kernel cimport Post, Pursuit
from swordplay.motion.walker_kernel cimport WATER, Walker, heading_of

cdef enum:
    IDLE, MANUAL, TRAVEL, CHASE
cdef enum:
    NO_NEWS, WANTS_PATH, AT_END, JOINED, OCCUPIED, BLOCKED, STUCK, LANDED


@cython.final
cdef class Pilot:
    cdef readonly Walker walker
    cdef readonly Route route
    cdef readonly Watch watch
    cdef Pursuit pursuit
    cdef Post post
    cdef readonly int order, news
    cdef public int target, faced
    cdef public bint searching, wants_path
    cdef readonly bint in_view, obstructed, planned, fell_short
    cdef bint ends_at_goal, ends_short, doubted, steering
    cdef readonly double goal_x, goal_y, goal_z, early
    cdef double planned_x, planned_y, planned_z
    cdef readonly double tolerance
    cdef double distance, lost, setback, effort, review_in
    cdef double input_right, input_forward, step_right, step_forward, step_left
    cdef double landing_x, landing_y, landing_z, takeoff_x, takeoff_y, takeoff_z, arc, crossed
    cdef public double crossing

    cdef void begin(self, int order) noexcept nogil
    cpdef void reconsider(self) noexcept nogil
    cdef void review(self) noexcept nogil
    cpdef bint goal_moved(self) noexcept nogil
    cdef void mark_planned(self) noexcept nogil
    cdef void steer(self, Walker target, double dt) noexcept nogil
    cdef void push(self, double right, double forward) noexcept nogil
    cdef void head_for(self, double pace, double dt) noexcept nogil
    cpdef double time_to_arrival(self, double dt) noexcept nogil
    cdef void follow(self, double dt) noexcept nogil
    cdef double distance_to_goal(self) noexcept nogil
    cdef void pursue(self, Walker target, double dt) noexcept nogil
    cdef void sidle(self, double dt) noexcept nogil
    cdef void cross(self, double dt) noexcept nogil
    cdef void judge(self, double now, double dt) noexcept nogil
    cdef void weigh(self, double progress, double now, double dt) noexcept nogil
    cdef double left_to_go(self) noexcept nogil
    cdef bint is_shut_out_by(self, Walker other) noexcept nogil
