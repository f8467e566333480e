from libc.math cimport INFINITY

from swordplay.ai.agent_kernel cimport Agent, Fight, Ring
from swordplay.ai.behaviours.defence_kernel cimport guard, plan_answer
from swordplay.ai.senses_kernel cimport Senses
from swordplay.motion.crowd_kernel cimport CrowdKernel

cpdef void react_in_melee(Agent agent, double now)
cdef double threat_range(Agent target)
cdef void queue_up(Agent agent, Fight fight, bint near, double now)
cdef bint take_place(Agent agent, Fight fight, CrowdKernel crowd, double gap, double now) except -1
cdef void chase(Agent agent, CrowdKernel crowd, int target, double gap, place)
cdef void strike(Agent agent, Fight fight, double off_heading)
cdef void sidestep(Agent agent, Fight fight, double gap, double off_heading)
