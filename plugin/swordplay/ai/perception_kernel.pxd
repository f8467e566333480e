from swordplay.ai.agent_kernel cimport Agent, Fight
from swordplay.ai.senses_kernel cimport Senses

cdef void review(Agent agent, double now)
cdef void sense(Agent agent, double now)
cdef bint picks_fights(Agent agent) except -1
cdef Agent choose_target(Agent agent, double now)
cdef bint knows_where(Agent agent, Agent other, double now) except -1
cdef void track(Agent agent, Fight fight, double now)
