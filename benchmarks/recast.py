"""Recast, Detour and dtCrowd as a peer: building `recast_peer.cpp`, running it, and its levels."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.city import city, write_obj
from benchmarks.harness import sample
from benchmarks.modular import modular_file

SETTINGS = {"radius": 0.6, "height": 2.0, "climb": 0.9, "slope": 45, "cell": 0.3, "cell_height": 0.2}
"""The peer's defaults, as `nav.bake` takes them."""

_SOURCE = Path(__file__).with_name("recast_peer.cpp")
_LIBRARIES = ["-I/usr/include/recastnavigation", "-lRecast", "-lDetour", "-lDetourCrowd"]


class NoPeerError(RuntimeError):
    pass


@cache
def program():
    """`recast_peer` from the PATH, or else built into `build/`."""
    if found := shutil.which("recast_peer"):
        return Path(found)
    built = _SOURCE.parent.parent / "build" / "recast_peer"
    if not built.exists() or built.stat().st_mtime < _SOURCE.stat().st_mtime:
        built.parent.mkdir(exist_ok=True)
        draft = built.with_suffix(f".{os.getpid()}")  # tests may build it from several processes
        try:
            subprocess.run(["g++", "-O2", "-std=c++17", _SOURCE, *_LIBRARIES, "-o", draft], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise NoPeerError("the Recast peer needs g++ and Debian's librecast-dev") from error
        draft.replace(built)
    return built


def run(obj, **options):
    """The peer's report on a Y-up OBJ. Options are `pairs`, `seed`, `crowd`, `repeat` and the settings."""
    words = [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", str(value))]
    return json.loads(subprocess.run([program(), obj, *words], check=True, stdout=subprocess.PIPE).stdout)


def levels(folder):
    """Each level's OBJ by name. The generated ones are written into `folder`."""
    samples = {name: sample(f"levels/{name}.obj") for name in ("dungeon", "nav_test", "undulating")}
    cities = {f"city, {size} m": city_file(folder, size) for size in (100, 316)}
    return samples | {"modular": modular_file(folder)} | cities


def city_file(folder, size):
    return write_obj(Path(folder, f"city_{size}.obj"), *city(size))


def z_up(points):
    """The peer's points in Panda3D's axes."""
    return np.asarray(points, float)[..., [0, 2, 1]] * (1, -1, 1)
