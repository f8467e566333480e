cimport cython
from libc.math cimport fabs, sqrt

from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.modes.flight_kernel cimport advance_flight, advance_link, control_flight, launch, leave_navmesh
from swordplay.motion.modes.navmesh_kernel cimport slide
from swordplay.motion.modes.off_mesh_kernel cimport advance_off_mesh, meets_ledge
from swordplay.motion.walker cimport *

cdef bint is_pushed(Walker walker) noexcept nogil
cdef bint jump(Walker walker, Collider collider, double height) noexcept nogil
cdef void push(Walker walker, Collider collider, double east, double north, double up) noexcept nogil
cdef void add_forces(Walker walker, double last_rise, double friction, double air_control, double dt) noexcept nogil
cdef void move(Walker walker, Collider collider, double grace, double dt) noexcept nogil
cdef void shift(Walker walker, Collider collider, double east, double north) noexcept nogil
