"""Runs a job in the checkout's own environment, `.venv`, which it sets up and keeps current.

python tools/dev.py test [PYTEST OPTIONS]    the tests
python tools/dev.py lint                     ruff, mypy, and the import layers and circles
python tools/dev.py bench [TOPIC ...]        the benchmarks
python tools/dev.py swordplay COMMAND ...    the command line
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "installed-from"
BUILD_INPUTS = ["pyproject.toml", "setup.py", "plugin/**/*_kernel.py", "plugin/**/*.pxd"]


def fingerprint():
    sources = sorted(path for pattern in BUILD_INPUTS for path in ROOT.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def set_up():
    if STAMP.is_file() and STAMP.read_text() == fingerprint():
        return
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before pip can say so
        raise SystemExit("swordplay needs Python 3.11 or later.")
    print(f"Installing into {ENVIRONMENT} and compiling the kernels: a few minutes.", file=sys.stderr)
    if not STAMP.is_file():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".[dev]"]
    if subprocess.call([PYTHON, *install], cwd=ROOT, stdout=sys.stderr):
        raise SystemExit("The install failed; pip's messages above say why.")
    STAMP.write_text(fingerprint())


def python(*arguments, cwd=ROOT):
    try:
        return subprocess.call([PYTHON, *arguments], cwd=cwd)
    except KeyboardInterrupt:
        return 130


def lint():
    layers = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    checks = [("-m", "ruff", "check"), ("-m", "ruff", "format", "--check"), ("-m", "mypy"), ("-c", layers)]
    checks.append(("tools/check_structure.py",))
    return max(python(*check) for check in checks)


JOBS = {
    "test": lambda *options: python("-m", "pytest", "--numprocesses=auto", *options),
    "lint": lint,
    "bench": lambda *topics: python("-m", "benchmarks", *topics),
    "swordplay": lambda *words: python("-m", "swordplay", *words, cwd=None),
}


def main(words):
    if not words or words[0] not in JOBS:
        raise SystemExit(__doc__)
    set_up()
    return JOBS[words[0]](*words[1:])


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
