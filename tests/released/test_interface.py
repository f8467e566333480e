"""Programs keep working: each release's documented names, arguments and flags are all still here.

An `interface-*.json` lists what one release had. It is never regenerated.
"""

import argparse
import importlib
import inspect
import json
from functools import reduce
from pathlib import Path

import pytest

RELEASES = [json.loads(path.read_text()) for path in sorted(Path(__file__).parent.glob("interface-*.json"))]
NAMES = [(name, form) for release in RELEASES for name, form in release["names"].items()]
COMMANDS = [(name, flags) for release in RELEASES for name, flags in release["commands"].items()]


# A parameter that has a new name in its old place, and still takes the old one as a keyword.
RENAMED = {"file_or_name": "source"}


def faults_of(name, form):
    module, _, path = name.partition(":")
    module = importlib.import_module(module)
    if path.partition(".")[0] not in module.__all__:
        yield "is not exported"
    try:
        found = reduce(getattr, path.split("."), module)
    except AttributeError:
        yield "is gone"
        return
    if form == "settable" and found.fset is None:
        yield "cannot be set"
    elif hasattr(found, "model_fields"):  # a table, whose signature is made only on first use
        yield from (f"has lost {key}" for key, _, _ in form if key not in found.model_fields)
    elif isinstance(form, list):
        now = {key: each for key, each in inspect.signature(found).parameters.items() if key != "self"}
        yield from changed_parameters(form, now)


def changed_parameters(released, now):
    positional = [name for name, each in now.items() if "POSITIONAL" in each.kind.name]
    for place, (name, kind, default) in enumerate(released):
        if kind.startswith("var_"):
            continue
        if name not in now:
            yield f"has lost {name}"
        elif kind != "keyword_only" and positional[place : place + 1] not in ([name], [RENAMED.get(name)]):
            yield f"has moved {name}"
        elif default is not None and (
            now[name].default is now[name].empty or default not in ("...", repr(now[name].default))
        ):
            yield f"has another default for {name}"
    for name, each in now.items():
        if (
            each.default is each.empty
            and "VAR" not in each.kind.name
            and name not in [old[0] for old in released]
        ):
            yield f"now requires {name}"


def test_every_released_name_takes_the_arguments_that_it_did():
    assert len(NAMES) > 200
    assert [f"{name} {fault}" for name, form in NAMES for fault in faults_of(name, form)] == []


@pytest.mark.parametrize(("command", "flags"), COMMANDS, ids=[name for name, _ in COMMANDS])
def test_every_released_command_has_its_flags(command, flags):
    parser = argparse.ArgumentParser()
    importlib.import_module(f"swordplay.cli.{command}_command").add_arguments(parser)
    assert set(flags) <= {flag for action in parser._actions for flag in action.option_strings}
