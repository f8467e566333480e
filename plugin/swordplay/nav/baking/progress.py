"""A progress bar for a bake that turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from swordplay.nav.baking.baker import Progress

DELAY = 1.0  # seconds before the bar appears


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It is drawn only on a terminal, and leaves nothing behind."""
    due, shown = time.monotonic() + DELAY, list[Progress]()
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            if not shown and time.monotonic() >= due and sys.stderr and sys.stderr.isatty():
                shown.append(stack.enter_context(_bar()))
            for update in shown:
                update(done, total)

        yield report


@contextmanager
def _bar() -> Iterator[Progress]:
    import rich.console  # slow to import, and most bakes never need it
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Baking the navmesh")
        yield lambda done, total: bar.update(task, completed=done, total=total)
