"""Runs the code blocks of one page of the docs, which `test_docs.py` gives it as JSON."""

import builtins
import contextlib
import io
import json
import re
import sys
from pathlib import Path

import pytest
from direct.showbase.ShowBase import ShowBase
from panda3d.core import ClockObject, load_prc_file_data

FRAMES = 5


def run_briefly(base):
    base.clock.mode, base.clock.dt = ClockObject.M_non_real_time, 1 / 60
    for _ in range(FRAMES):
        base.task_mgr.step()


def close_the_window():
    """A process has one `ShowBase` at a time, and a page may hold several whole programs."""
    if hasattr(builtins, "base"):
        builtins.base.destroy()


def run_block(page, block, namespace):
    code = block["code"]
    if named := re.match(r"# file: (.+)", code):
        file = Path(named[1].strip())
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(code, encoding="utf-8")
        if file.match("test_*.py"):
            assert pytest.main(["-q", "-p", "no:cacheprovider", str(file)]) == 0, f"{file} fails"
            return
        namespace = {"__name__": "__main__", "__file__": str(file)}
    if block["language"] != "python":
        return
    if re.search(r"ShowBase\(", code):
        close_the_window()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile("\n" * block["line"] + code, page, "exec"), namespace)
    if block["prints"] is not None and printed.getvalue().strip() != block["prints"].strip():
        sys.exit(f"{page}:{block['line']} prints\n{printed.getvalue()}\nand the page says\n{block['prints']}")
    if block["prints"] is None and printed.getvalue() and not named:
        sys.exit(f"{page}:{block['line']} prints\n{printed.getvalue()}\nbut no text block follows it")


if __name__ == "__main__":
    load_prc_file_data("", "audio-library-name null\nwin-size 320 180\nmodel-path .")
    ShowBase.run = run_briefly
    shared = {"__name__": "__main__"}
    for each in json.load(sys.stdin):
        run_block(sys.argv[1], each, shared)
