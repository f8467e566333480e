import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support.needs import missing

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def samples():
    """The folder of other people's characters and levels, which the repository does not hold."""
    folder = os.environ.get("SWORDPLAY_SAMPLES")
    if not folder:
        missing("SWORDPLAY_SAMPLES does not name the folder of sample characters and levels")
    return Path(folder)
