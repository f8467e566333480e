import shutil
import subprocess

import pytest

from support.needs import missing


@pytest.fixture(scope="module")
def private_screen():
    """A small X server of its own, since tests that run beside it would steal the pointer and the keys."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        missing("playing the arena needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x360x24", "-nolisten", "tcp", "-noreset"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        try:
            patch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            yield
        finally:
            server.terminate()
