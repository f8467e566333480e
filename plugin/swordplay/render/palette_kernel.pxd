from libc.math cimport INFINITY as inf

from swordplay.anim.compile.tables cimport prefetch, prefetch_ahead
from swordplay.anim.pose.soa_layout cimport Pack, part, span, sqrt
from swordplay.core.arrays cimport Doubles2, Floats, Floats3, Ints

cdef float reach(Pack columns, Pack sphere, float middle, float known) noexcept nogil
