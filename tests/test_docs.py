"""Every Python snippet in the docs runs, and prints what the page says.

The blocks of a page run in order, in one process and one namespace. A `text` block straight after a
`python` block is what it prints. A block whose first line is `# file: NAME` is saved under that name,
and a Python one is then run as a program, or by pytest if it is named `test_*.py`.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.needs import missing

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\s*^```text\n(.*?)^```\n)?", re.S | re.M)
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")))
    if "```python" in page.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_snippet_runs_and_prints_what_the_page_says(page, samples, tmp_path):
    text = page.read_text(encoding="utf-8")
    if "ShowBase" in text and sys.platform == "linux" and not os.environ.get("DISPLAY"):
        missing("there is no display; try xvfb-run")
    for name in ("Knight.glb", "Fox.glb"):
        shutil.copy(samples / "characters" / name, tmp_path)
    shutil.copy(ROOT / "models/arena.glb", tmp_path / "castle.glb")
    for model in (ROOT / "examples/dungeon").glob("*.glb"):
        shutil.copy(model, tmp_path)
    blocks = [
        {
            "line": text.count("\n", 0, found.start(2)),
            "language": found[1],
            "code": found[2],
            "prints": found[3],
        }
        for found in BLOCK.finditer(text)
    ]
    run = subprocess.run(
        [sys.executable, ROOT / "tests/support/run_snippets.py", page],
        input=json.dumps(blocks),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr[-3000:]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not ", ".join(broken)
