"""Each fighter's reaction ticks (AI-01, AI-02), as delayed Panda3D tasks on a private manager.

When a task is due is kept in its agent, so the tasks can be made again from a restored state.
"""

import weakref
from collections.abc import Iterable
from random import Random
from typing import Any

import cython
from panda3d.core import AsyncTaskManager, ClockObject, EventQueue, PythonTask, Thread

if not cython.compiled:
    from swordplay.ai.agent_kernel import Agent
    from swordplay.ai.reaction_kernel import react
    from swordplay.core.state_kernel import KernelState

INTERVAL = cython.declare(cython.double, 0.25)  # seconds
JITTER = cython.declare(cython.double, 0.1)

_MANAGER_NAME = "swordplay-ai"
_CHAIN_LENGTH = 512  # Panda3D searches a whole chain each time that a task joins it
_AGAIN, _DONE = PythonTask.DS_again, PythonTask.DS_done


class Scheduler(KernelState):
    """Python's own `TaskManager`s all share one set of tasks, so each world has a C++ manager instead."""

    TRANSIENT = frozenset({"manager", "_clock", "_tasks", "_error", "_announced", "_next_tidying"})

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._now = 0.0  # of the last run
        self._started = 0
        self.restored(())

    def restored(self, agents: Iterable[Agent]) -> None:
        self._clock = ClockObject(ClockObject.M_slave)
        self._clock.set_frame_time(0.0)  # so that a delay is the exact moment of waking
        self.manager = AsyncTaskManager(_MANAGER_NAME)
        self.manager.clock = self._clock
        self._tasks: dict[int, tuple[PythonTask, Agent]] = {}  # by number
        self._error: BaseException | None = None  # the first that a reaction raised in this run
        self._next_tidying = 0
        self._announced = True  # by the tasks of the manager that this one replaces, too
        for agent in agents:
            if agent.task is not None:
                self._add(agent, agent.task, agent.wakes)
        self._clock.set_frame_time(self._now)
        self._withdraw_announcements()

    def start(self, agent: Agent, now: cython.double) -> None:
        """Have the agent react on every reaction tick from `now`, until it is stopped."""
        agent.task, agent.due = self._started, now + INTERVAL * self._rng.random()
        agent.wakes = self._now + (agent.due - self._now)
        self._started += 1
        self._add(agent, agent.task, agent.due - self._now)

    def stop(self, agent: Agent) -> None:
        """The task ends when it next wakes, because Panda3D searches all the sleepers to remove one."""
        if agent.task is not None:
            del self._tasks[agent.task]
            agent.task = None

    def clear(self) -> None:
        self.restored(())

    def run(self, now: cython.double) -> None:
        self._now = now
        self._clock.set_frame_time(now)
        if Thread.get_current_thread().get_current_task() is None:
            self.manager.poll()  # a poll wakes the sleepers as it ends,
            self.manager.poll()  # so it takes a second one to run them on time
        else:
            self._run_inside_another_task()
        self._withdraw_announcements()
        if self._started >= self._next_tidying:
            self._drop_empty_chains()
        if error := self._error:
            self._error = None
            raise error

    def __call__(self, number: int) -> int:
        """The body of every task."""
        if (entry := self._tasks.get(number)) is None:
            self._announced = True
            return _DONE
        task = entry[0]
        agent: Agent = entry[1]
        now: cython.double = self._now
        jitter: cython.double = self._rng.random()
        # Counting from when it was due keeps the mean interval; a task's own delay rounds up to a step.
        jitter = JITTER * (2 * jitter - 1)
        agent.due = max(agent.due + INTERVAL + jitter, now + 1e-6)
        agent.wakes = now + (agent.due - now)
        task.set_delay(agent.due - now)
        try:
            react(agent, now)
            if not (agent.initiative or agent.order or agent.brain):  # its trip is over
                self.stop(agent)
        except BaseException as error:  # Panda3D would print a traceback, even for one that is handled
            self._error = self._error or error
        return _AGAIN

    def _withdraw_announcements(self) -> None:
        """Panda3D announces each task's start and end on its global queue, which only a ShowBase empties.

        There is no way to turn that off, and left there they would pile up for as long as the process runs.
        """
        if not self._announced:
            return
        self._announced = False
        queue, others = EventQueue.get_global_event_queue(), []
        while not queue.is_queue_empty():
            event = queue.dequeue_event()
            if not event.name.startswith(_MANAGER_NAME):
                others.append(event)
        for event in others:
            queue.queue_event(event)

    def _add(self, agent: Agent, number: int, delay: float) -> None:
        # The garbage collector cannot see through a C++ task, so a strong hold would keep the world for ever.
        task = PythonTask(weakref.proxy(self), f"react-{number}")  # removal searches all of one name
        task.set_args((number,), False)
        # Tasks that wake together run in the order that they were started: by chain, then by priority.
        chain, place = divmod(number, _CHAIN_LENGTH)
        task.task_chain, task.priority = self.manager.make_task_chain(f"{chain:012}").name, -2 * place
        task.set_delay(delay)
        self._tasks[number] = task, agent
        self.manager.add(task)
        self._announced = True

    def _run_inside_another_task(self) -> None:
        """Panda3D will not run one task inside another. Its manager still wakes them, and we call them."""
        self.manager.poll()
        awake: Any = self.manager.active_tasks
        for number, task in sorted([(task.get_args()[0], task) for task in awake]):
            if self(number) == _AGAIN:
                task.priority ^= 1  # any change puts it back to sleep for its new delay, unannounced
            else:
                self.manager.remove(task)

    def _drop_empty_chains(self) -> None:
        self._next_tidying = self._started + _CHAIN_LENGTH
        for index in reversed(range(self.manager.get_num_task_chains())):
            if not (chain := self.manager.get_task_chain(index)).get_num_tasks():
                self.manager.remove_task_chain(chain.name)
