cimport cython
from libc.math cimport atan2, copysign, cos, fabs, floor, sin, sqrt

from swordplay.core.arrays cimport Doubles
from swordplay.nav.query.sight_kernel cimport Rays
from swordplay.nav.mesh.surface_kernel cimport AreaMask, Surface

cdef enum:
    GROUND, WATER, AIR

cpdef double wrapped(double degrees) noexcept nogil
cdef double heading_of(double east, double north) noexcept nogil


@cython.final
cdef class Walker:
    # What neighbours read comes first, to share a cache line.
    cdef readonly double x, y, z
    cdef readonly double radius, height
    cdef double velocity_x, velocity_y, way_x, way_y, pace, plan_x, plan_y, advanced_at
    cdef readonly bint firm
    cdef bint solid, avoids, restless, arrived, held, commutes, lined_up
    cdef readonly int slot
    cdef public int opponent, blocker
    cdef int quarry, neighbours, close
    cdef double bound_x, bound_y, course_x, course_y, stream_at, right_of_way, pressure, stepping, wary

    cdef double swerve, swerve_goal, horizon, look_at, look_reach, queued_at, drift, impatience, lean, lean_goal
    cdef double go_x, go_y, go_z, rise, from_x, from_y, from_z, last_x, last_y
    cdef double heading, ahead_x, ahead_y, turned, facing, corner_distance
    cdef double shown_right, shown_forward, shown_turn, submerged, ceiling, bottom
    cdef readonly double ground
    cdef bint pinned, at_rest, faces, pivoting
    cdef int medium, polygon, seen_polygon
    cdef public double max_speed, turn_speed
    cdef public bint smooth
    cdef public bint swims, flies

    cdef Surface surface
    cdef Rays rays
    cdef AreaMask barred, slow
    cdef Doubles area_paces

    cpdef bint place(self, double x, double y, double z, double reach) noexcept nogil
    cdef void set_heading(self, double heading) noexcept nogil
    cdef double top_speed(self) noexcept nogil
    cdef double clearance(self, double x, double y, AreaMask barred) noexcept nogil
    cdef bint sees(self, double x, double y, double z, AreaMask barred) noexcept nogil
    cdef void shift(self, double east, double north) noexcept nogil
    cpdef bint can_fly(self, double x, double y, double z, double to_x, double to_y, double to_z) noexcept nogil
    cdef bint glide(self, double east, double north) noexcept nogil
    cdef void fly(self, double dt) noexcept nogil
    cdef void rest(self) noexcept nogil
    cdef void sidestep(self, double east, double north, double pace) noexcept nogil
    cdef void avoid(self, double corner_distance, double seconds) noexcept nogil
    cdef void face(self, double x, double y) noexcept nogil
    cdef void turn(self, double heading, double dt) noexcept nogil
    cdef void drive(self, double dt) noexcept nogil
    cdef double steady_heading(self, double dt) noexcept nogil
    cdef bint shares_destination(self, Walker other) noexcept nogil
    cdef void ease(self, double dt) noexcept nogil
    cdef void settle(self, double dt) noexcept nogil
