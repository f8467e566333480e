"""A freezer follows Python's imports, and cannot see those inside compiled kernels."""

import ast
import re
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "plugin"


def imports_of(path):
    found = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            found |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return found


def source_of(module):
    stem = SOURCE.joinpath(*module.split("."))
    return next((path for path in (stem / "__init__.py", stem.with_suffix(".py")) if path.is_file()), None)


def test_a_freezer_finds_every_kernel_and_all_that_they_import():
    seen, waiting = set(), ["swordplay"]
    while waiting:
        module = waiting.pop()
        if module not in seen:
            seen.add(module)
            waiting.append(module.rpartition(".")[0] or module)  # importing a module imports its package
            if (path := source_of(module)) and not module.endswith("_kernel"):
                waiting += imports_of(path)

    needed = {"swordplay.core._cython"}
    for kernel in SOURCE.rglob("*_kernel.py"):
        needed.add(".".join(kernel.relative_to(SOURCE).with_suffix("").parts))
        needed |= set(re.findall(r"^from (swordplay\S+) import", kernel.read_text(encoding="utf-8"), re.M))
    assert not needed - seen, f"import {sorted(needed - seen)} in swordplay/freezing.py"
