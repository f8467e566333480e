cimport cython
from libc.math cimport NAN, fabs

from swordplay.core.arrays cimport Bytes, Bytes2, Doubles, Doubles2, Ints
from swordplay.core.grid_kernel cimport Grid
from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.modes.driven_kernel cimport drive, measure
from swordplay.motion.modes.move_kernel cimport add_forces, is_pushed, jump, move, push
from swordplay.motion.modes.navmesh_kernel cimport place, settle
from swordplay.motion.modes.off_mesh_kernel cimport head_back
from swordplay.motion.steering.avoidance_kernel cimport Avoidance
from swordplay.motion.steering.gathering_kernel cimport Gathering
from swordplay.motion.steering.orders_kernel cimport Orders, begin_order, walk
from swordplay.motion.steering.scatter_kernel cimport scatter
from swordplay.motion.steering.velocity_kernel cimport choose_velocity, face, set_heading, wrapped
from swordplay.motion.walker cimport *

cdef enum:
    X, Y, Z
cdef enum:
    RIGHT, FORWARD, TURN
cdef enum:
    AHEAD = 3


@cython.final
cdef class CrowdKernel:
    cdef Bytes2 rows
    cdef Walkers walkers
    cdef list colliders
    cdef readonly Orders orders
    cdef Avoidance avoidance
    cdef Gathering gathering
    cdef int count
    cdef Ints moving
    cdef double friction, air_control, jump_grace
    cdef Doubles2 position, velocity, move_input, local_velocity, root_motion
    cdef Doubles heading, radius, height, submerged, speed_factor, turn_rate, held_heading
    cdef Bytes alive, move_locked, medium, airborne

    cpdef bint face_slot(self, int slot, int other) noexcept
    cpdef void move_slot(self, int slot, double right, double forward) noexcept
    cdef void read(self, Walker walker) noexcept nogil
    cdef void decide(self, Walker walker, Collider collider, Grid grid, double now, double dt) noexcept
    cdef void choose_intent(self, Walker walker, Collider collider, double dt) noexcept nogil
    cdef void choose_facing(self, Walker walker) noexcept nogil
    cdef void separate(self, Grid grid, double now, double dt) noexcept
    cdef void conclude(self, Walker walker, Collider collider, double now, double dt) noexcept nogil
    cdef void write_motion(self, Walker walker, double dt) noexcept nogil
    cdef bint write_gait(self, Walker walker, double dt) noexcept nogil
    cdef void write_input(self, Walker walker) noexcept nogil
    cdef void write_place(self, Walker walker) noexcept nogil
