"""Running a native reader in a child process, so that its crash cannot end the game.

`multiprocessing` will not do: it runs a game's main script again unless the game guards it.
"""

import gc
import importlib.util
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast

from swordplay.core.errors import SwordplayError

SECONDS, SECONDS_PER_BYTE = 30, 10 / 1e6  # that a reader may take, since a damaged file can make one hang

_Result = TypeVar("_Result")

_FOLDER_VARIABLE = "SWORDPLAY_READER_FOLDER"
_REQUEST, _REPLY = "request", "reply"  # files, since a windowed game has no standard streams
_DISTRIBUTIONS = {"opengl_basisu": "opengl-basisu"}  # where they differ from the module's name
# The child gets an empty `swordplay` package, which saves it importing all that a reader does not need.
_START = """
import sys, types
sys.modules["swordplay"] = types.ModuleType("swordplay")
sys.modules["swordplay"].__path__ = [sys.argv[1]]
from swordplay.formats.isolation import serve_if_child
serve_if_child()
"""


def call(path: Path, library: str, function: Callable[..., _Result], *arguments: Any) -> _Result:
    """The result of `function`, which reads `path` with the module `library` and imports that itself."""
    if importlib.util.find_spec(library) is None:
        raise SwordplayError(f"{path}: {_advice_to_install(library)}")
    with tempfile.TemporaryDirectory(prefix="swordplay-") as folder:
        size = Path(folder, _REQUEST).write_bytes(pickle.dumps((library, function, arguments)))
        with suppress(OSError, ValueError):  # it may be in a multifile, or only name an image
            size = max(size, path.stat().st_size)
        seconds = SECONDS + SECONDS_PER_BYTE * size
        try:
            _run_child(folder, seconds)
            refusal, result = pickle.loads(Path(folder, _REPLY).read_bytes())
        except subprocess.TimeoutExpired:
            refusal = f"{library} had not read it after {seconds:.0f} s; it may be damaged"
        except (FileNotFoundError, EOFError, pickle.UnpicklingError):
            refusal = (
                f"{library} crashed while reading it; the file is damaged, so export or download it again"
            )
    if refusal:
        raise SwordplayError(refusal if refusal.startswith(str(path)) else f"{path}: {refusal}")
    return cast(_Result, result)


def serve_if_child() -> None:
    """In a child, answer the request and exit. A frozen game's child is that game, up to this call."""
    if folder := os.environ.pop(_FOLDER_VARIABLE, None):
        _serve(Path(folder))


def _run_child(folder: str, seconds: float) -> None:
    environment = os.environ | {_FOLDER_VARIABLE: folder, "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable]
    if not getattr(sys, "frozen", False):
        environment["PYTHONPATH"] = os.pathsep.join(map(str, sys.path))
        command += ["-P", "-c", _START, str(Path(__file__).parents[1])]
    subprocess.run(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=seconds,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _serve(folder: Path) -> NoReturn:
    gc.disable()  # ufbx crashes when its objects are collected, which is also why this ends with _exit
    library, function, arguments = pickle.loads((folder / _REQUEST).read_bytes())
    reply: tuple[str, Any]
    try:
        reply = "", function(*arguments)
    except ImportError:
        reply = _advice_to_install(library), None
    except SwordplayError as error:
        reply = str(error), None
    except Exception as error:  # a library may raise anything for a damaged file
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        reply = f"{library} cannot read it ({cause:.200}); export or download it again", None
    (folder / _REPLY).write_bytes(pickle.dumps(reply))
    os._exit(0)


def _advice_to_install(library: str) -> str:
    return f"reading it needs {library}; run `python -m pip install {_DISTRIBUTIONS.get(library, library)}`"
