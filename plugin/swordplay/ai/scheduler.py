"""Each fighter's reaction ticks (AI-01, AI-02), as delayed Panda3D tasks on a private manager."""

import weakref
from collections.abc import Callable
from itertools import count
from operator import attrgetter
from random import Random

from panda3d.core import AsyncTask, AsyncTaskManager, ClockObject, EventQueue, PythonTask, Thread

INTERVAL, JITTER = 0.25, 0.1  # seconds

_MANAGER_NAME = "swordplay-ai"
_AGAIN = PythonTask.DS_again


class Reactions:
    """Python's own `TaskManager`s all share one set of tasks, so each world has a C++ manager instead."""

    def __init__(self, rng: Random) -> None:
        self._random = rng.random
        self._now = 0.0
        self._clock = ClockObject(ClockObject.M_slave)
        self._clock.set_frame_time(0.0)
        self.manager = AsyncTaskManager(_MANAGER_NAME)
        self.manager.clock = self._clock
        self._error: BaseException | None = None  # the first that a reaction raised in this run
        self._numbers = count()
        self._ticks: dict[int, Callable[[AsyncTask], int]] = {}  # by task
        self._announced = False

    def start(self, react: Callable[[], object], now: float) -> PythonTask:
        """Call `react` on every reaction tick from `now`, until the task is stopped."""
        due = now + INTERVAL * self._random()

        def tick(task: AsyncTask) -> int:
            nonlocal due
            # Counting from when it was due keeps the mean interval; a task's own delay rounds up to a step.
            due = max(due + INTERVAL + JITTER * (2 * self._random() - 1), self._now + 1e-6)
            task.set_delay(due - self._now)
            try:
                react()
            except BaseException as error:  # Panda3D would print a traceback, even for one that is handled
                self._error = self._error or error
            return _AGAIN

        number = next(self._numbers)
        # The garbage collector cannot see through a C++ task, so a strong hold would keep the world for ever.
        task = PythonTask(weakref.proxy(tick), f"react-{number}")  # removal searches all of one name
        task.priority = -number  # tasks that wake together run in the order that they were started
        self._ticks[task.id] = tick
        task.set_delay(due - self._now)
        self.manager.add(task)
        self._announced = True
        return task

    def stop(self, task: PythonTask) -> None:
        self.manager.remove(task)
        del self._ticks[task.id]
        self._announced = True

    def run(self, now: float) -> None:
        self._now = now
        self._clock.set_frame_time(now)
        if Thread.get_current_thread().get_current_task() is None:
            self.manager.poll()  # a poll wakes the sleepers as it ends,
            self.manager.poll()  # so it takes a second one to run them on time
        else:
            self._run_inside_another_task()
        self.withdraw_announcements()
        if error := self._error:
            self._error = None
            raise error

    def _run_inside_another_task(self) -> None:
        """Panda3D will not run one task inside another. Its manager still wakes them, and we call them."""
        manager = self.manager
        manager.poll()
        for task in sorted(manager.active_tasks, key=attrgetter("priority"), reverse=True):
            if tick := self._ticks.get(task.id):
                tick(task)
            if task.id in self._ticks:
                manager.remove(task)
                manager.add(task)  # back to sleep, for its new delay
                self._announced = True

    def withdraw_announcements(self) -> None:
        """Panda3D announces each task's start and end on its global queue, which only a ShowBase empties.

        Left there, the announcements would pile up for as long as the process runs.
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
