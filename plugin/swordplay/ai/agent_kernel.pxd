cimport cython
from libc.math cimport INFINITY

from swordplay.ai.senses_kernel cimport Senses
from swordplay.combat.summary_kernel cimport Summary
from swordplay.core.clock_kernel cimport Alarm
from swordplay.core.state_kernel cimport KernelState
from swordplay.nav.query.sight_kernel cimport Rays


cdef class Agent


@cython.final
cdef class Fight(KernelState):
    cdef public Agent target
    cdef public Alarm answer
    cdef public bint ranged, line_is_clear, in_ring, blocking, winded, chained
    cdef public double next_line_check, in_position_since, turn_ends, answered_until, strength, side, seen_when
    cdef public object seen_at


@cython.final
cdef class Ring(KernelState):
    cdef public list queue
    cdef public dict places
    cdef public double next_arrangement


@cython.final
cdef class Agent(KernelState):
    # What most reactions read comes first, to share cache lines.
    cdef public int slot
    cdef public bint initiative, limited
    cdef public Fight fight
    cdef public Ring ring
    cdef public Summary summary
    cdef public object combatant, context, temperament, control, brain, behaviour, activity, retreat, task
    cdef public double due, wakes, next_review, cooldown

    cdef public object fighter, mover, behaviours, own_behaviour, order, standing_order
    cdef public object search, post, grudge, noticed, shunned, concerned
    cdef public bint own_temperament, in_own_behaviour, removed
    cdef public double hurt_when
    cdef public long long changes

    cpdef bint has_line_to(self, Agent other) except -1
    cpdef bint has_line_in(self, Fight fight, double now) except -1
    cpdef void cool_down(self, Fight fight, double now, bint in_position)
