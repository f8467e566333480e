"""What tests need from outside the project."""

import os

import pytest


def missing(reason):
    """Skip for want of something outside the project, except in CI, which must provide it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
