"""Collecting every fault, instead of stopping at the first."""

import warnings
from collections.abc import Callable
from typing import TypeVar

from swordplay.core.errors import SwordplayError, SwordplayWarning

_Result = TypeVar("_Result")


class Findings:
    """Each message once, in the order found. An error stops a fight; a warning spoils one."""

    def __init__(self) -> None:
        self.errors: dict[str, None] = {}
        self.warnings: dict[str, None] = {}

    def error(self, message: str) -> None:
        self.errors[message] = None

    def warn(self, message: str) -> None:
        self.warnings[message] = None

    def attempt(self, work: Callable[[], _Result]) -> _Result | None:
        """What `work` returns, or None if it fails. Its errors and warnings are noted."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", SwordplayWarning)
            try:
                return work()
            except SwordplayError as error:
                for line in str(error).splitlines():
                    self.error(line)
                return None
            finally:
                for warning in caught:
                    self.warn(str(warning.message))
