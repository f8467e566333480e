"""The errors and warnings that bad input raises."""

import warnings


class SwordplayError(Exception):
    """Base of every error that bad input raises. The message names the place, the cause and the fix."""


class SwordplayWarning(UserWarning):
    """Something was wrong or missing, and swordplay carried on without it."""


def warn(message: str) -> None:
    warnings.warn(message, SwordplayWarning, stacklevel=3)
