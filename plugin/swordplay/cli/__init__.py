"""The `swordplay` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import errno
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

from swordplay.core.errors import SwordplayError

COMMANDS = {
    "arena": "play a scene in a window",
    "sim": "run a scene without a window",
    "inspect": "list a character's joints, clips and markers",
    "import": "write a character file for a model",
    "view": "look at a character's clips and move its markers",
    "graph": "draw an animation graph as a Mermaid or DOT diagram",
    "weapons": "measure weapons' frame data and balance",
    "bake": "bake a level into a navmesh",
    "path": "find a path over a navmesh",
    "check": "find every mismatch in a file and those that it names",
    "replay": "watch or verify a recorded fight",
}
BAD_INPUT, INTERRUPTED = 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows gives a pipe a code page that lacks most letters
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="swordplay", description="Combat for Panda3D.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if words[:1] == [name]:  # importing only the chosen command keeps start-up quick
            module = importlib.import_module(f"swordplay.cli.{name}_command")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = int(arguments.run(arguments) or 0)
        sys.stdout.flush()  # so that a closed pipe is met here, and not as Python exits
        return status
    except SwordplayError as error:
        print(f"swordplay: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # The reader, such as `head`, has seen enough. Windows calls that an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL) or error.filename is not None:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _show_warning(message: Warning | str, *_where: object, **_more: object) -> None:
    print(f"swordplay: warning: {message}", file=sys.stderr)
