"""Every public name is in the reference, and has a docstring for `help()`."""

import importlib
import inspect
import re
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
MODULES = ("swordplay", "swordplay.anim", "swordplay.kit", "swordplay.nav", "swordplay.testing")


def words_in_code(*pages):
    text = " ".join(page.read_text(encoding="utf-8") for page in pages)
    return set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`\n]+`", text, re.S))))


def public_names():
    for module in map(importlib.import_module, MODULES):
        yield from ((name, getattr(module, name)) for name in module.__all__)


def test_every_public_name_is_described_in_the_reference():
    listed = words_in_code(DOCS / "reference.md")
    assert not ", ".join(name for name, _ in public_names() if name not in listed)


def test_every_public_name_and_documented_member_has_a_docstring():
    documented, bare = words_in_code(*DOCS.glob("*.md")), []
    for name, value in public_names():
        if callable(value) and (not value.__doc__ or value.__doc__.startswith(f"{name}(")):
            bare.append(name)
        for owner in inspect.getmro(value) if inspect.isclass(value) else ():
            for member, what in vars(owner).items() if owner.__module__.startswith("swordplay") else ():
                is_code = inspect.isfunction(what) or isinstance(what, property)
                if (
                    is_code
                    and member in documented
                    and member[0] != "_"
                    and not inspect.getdoc(getattr(value, member))
                ):
                    bare.append(f"{name}.{member}")
    assert not ", ".join(bare)
