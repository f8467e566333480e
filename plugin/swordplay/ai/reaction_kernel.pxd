from swordplay.ai.agent_kernel cimport Agent
from swordplay.ai.behaviours.melee_kernel cimport react_in_melee
from swordplay.ai.perception_kernel cimport review, sense
from swordplay.motion.steering.orders_kernel cimport Orders

cpdef void react(Agent agent, double now)
cdef bint fights_on(Agent agent) except -1
