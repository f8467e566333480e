"""Loading the Knight in a fresh process, against panda3d-gltf. Each side's imports are left out."""

import subprocess
import sys

from benchmarks.harness import Row, sample

_PROGRAM = """
import sys, time
from {module} import {function} as load
start = time.process_time()
load(sys.argv[1])
print(time.process_time() - start)
"""


def cold_milliseconds(module, function, file):
    command = [sys.executable, "-c", _PROGRAM.format(module=module, function=function), str(file)]
    return 1000 * float(
        subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[-1]
    )


def rows():
    knight = sample("characters/Knight.glb")
    loaders = ("swordplay", "load_character"), ("gltf", "load_model")
    rounds = [[cold_milliseconds(*loader, knight) for loader in loaders] for _ in range(3)]
    ours, peer = map(min, zip(*rounds, strict=True))
    yield Row("Loading the Knight, cold, guesses included", ours, peer, "ms", "panda3d-gltf", target=8)
