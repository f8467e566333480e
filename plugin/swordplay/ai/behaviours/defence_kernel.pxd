from swordplay.ai.agent_kernel cimport Agent, Fight

cdef void plan_answer(Agent agent, Fight fight, double now)
cdef void guard(Agent agent, Fight fight, bint threatened)
