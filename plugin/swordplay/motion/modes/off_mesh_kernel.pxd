cimport cython
from libc.math cimport sqrt

from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.modes.flight_kernel cimport launch
from swordplay.motion.modes.navmesh_kernel cimport place
from swordplay.motion.steering.velocity_kernel cimport sidestep
from swordplay.motion.walker cimport *
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, X, Y

cdef bint meets_ledge(Walker walker, Collider collider, double east, double north) noexcept nogil
cdef bint drops_away(Walker walker, Collider collider, double east, double north) noexcept nogil
cdef void head_back(Walker walker, double dt) noexcept nogil
cdef void advance_off_mesh(Walker walker, Collider collider, double grace, double dt) noexcept nogil
cdef bint climb(Walker walker, Collider collider, double asked, double dt) noexcept nogil
cdef bint find_floor(Walker walker, Collider collider, double depth) noexcept nogil
