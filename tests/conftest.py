import os
from pathlib import Path

import panda3d.core as p3d
import pytest
from hypothesis import HealthCheck, settings

from support.needs import missing

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Panda3D can crash as it exits, if it must write the index of its cache of models with no ShowBase.
p3d.load_prc_file_data("", "model-cache-dir")


@pytest.fixture(scope="session")
def samples():
    """The folder of other people's characters and levels, which the repository does not hold."""
    folder = os.environ.get("SWORDPLAY_SAMPLES")
    if not folder:
        missing("SWORDPLAY_SAMPLES does not name the folder of sample characters and levels")
    return Path(folder)
