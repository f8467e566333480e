"""Starts the arena. Where swordplay is not installed, the first run sets it up in `.venv`."""

import sys
from importlib.util import find_spec

if __name__ == "__main__":
    if find_spec("swordplay"):
        from swordplay.cli import main

        sys.exit(main(["arena", *sys.argv[1:]]))
    from tools import dev

    sys.exit(dev.main(["swordplay", "arena", *sys.argv[1:]]))
