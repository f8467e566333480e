"""Whether the kernels run compiled or as plain Python.

`SWORDPLAY_KERNELS=interpreted` picks the sources of a checkout over its extensions, which gives
the tests bounds checks. This module is imported before any kernel, so all of them agree.
"""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Literal

from swordplay.core.errors import warn


class _SourceFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None, /) -> ModuleSpec | None:
        if not (path and name.startswith("swordplay.") and name.endswith("_kernel")):
            return None
        source = Path(path[0], name.rpartition(".")[2] + ".py")
        return spec_from_file_location(name, source) if source.is_file() else None


def _choose() -> Literal["compiled", "interpreted"]:
    asked_for_sources = os.environ.get("SWORDPLAY_KERNELS") == "interpreted"
    if asked_for_sources:
        sys.meta_path.insert(0, _SourceFinder)
    from swordplay.core.grid_kernel import COMPILED

    if not (COMPILED or asked_for_sources):
        warn(
            "swordplay's kernels are not compiled, so it runs about 100 times slower. "
            "Install a C compiler, then install swordplay again."
        )
    return "compiled" if COMPILED else "interpreted"


KERNELS = _choose()
