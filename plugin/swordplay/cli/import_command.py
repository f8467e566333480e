"""`swordplay import`: write a character file for a model, and say what was guessed."""

import argparse
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from swordplay.character.description import describe
from swordplay.character.import_file import Additions, ImportResult, import_character
from swordplay.core import names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a glTF, VRM, FBX, egg or bam file, or its character file"
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="by default NAME.character.toml, beside the model"
    )
    parser.add_argument(
        "--clips", metavar="FILE", nargs="+", action="extend", default=[],
        help="add the clips of other files, of a folder of them, or of a built-in",
    )  # fmt: skip
    parser.add_argument(
        "--text-keys", metavar="FILE", type=Path, help="mark and cut clips by a text-key file"
    )
    parser.add_argument(
        "--role", metavar="ROLE=CLIP", type=_role, action="append", default=[],
        help="give a clip a job, as in --role one-handed-chop=Swing",
    )  # fmt: skip


def run(arguments: argparse.Namespace) -> None:
    additions = Additions(arguments.clips, arguments.text_keys, dict(arguments.role))
    result = import_character(arguments.model, arguments.output, additions)
    path, facts = result.choices.path, describe(result.character, own_clips_only=True)
    if result.is_new:
        print(f"Wrote {path}")
    else:
        print(f"{'Added to' if result.changed else 'Kept'} {path}; your edits stand")
    _print_section("Guessed", dict(_guesses(result, facts)))
    _print_section("Borrowed", dict(_borrowed(facts)))
    _print_section("Missing", facts["missing"])
    if facts["borrowed_roles"] or facts["missing"].keys() - {"weapon socket"}:
        print(
            "  Add clips from another file with --clips FILE, or name one of its own with --role ROLE=CLIP."
        )
    for notice in facts["notices"]:
        print(f"Note: {notice}.")
    print(f'\nLook:  swordplay view "{path}"\nFight: swordplay arena --model "{path}"')


def _role(text: str) -> tuple[str, str]:
    role, equals, clip = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write ROLE=CLIP, as in idle=Stand, not {text!r}")
    return role.strip(), clip.strip()


def _guesses(result: ImportResult, facts: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    table = result.choices.table
    for key in ("body", "facing", "weapon"):
        if getattr(table, key) is None and facts[key] is not None:
            yield key, str(facts[key])
    if table.height is None:
        yield "height", f"{facts['height']:.2f} m, at {facts['scale']:g} m to the file's unit"
    for key in ("sockets", "attachments", "roles"):
        guessed = [
            f"{name}={value}"
            for name, value in facts[key].items()
            if not names.find(name, getattr(table, key)) and name not in result.character.filled_roles
        ]
        if guessed:
            yield key, ", ".join(guessed)
    if clips := sum(any(marker["guessed"] for marker in clip["markers"]) for clip in facts["clips"]):
        yield "markers", f"in {clips} of {len(facts['clips'])} clips, from their motion"


def _borrowed(facts: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The roles that a built-in's clips fill, by the built-in."""
    by_lender: dict[str, list[str]] = {}
    for role, lender in facts["borrowed_roles"].items():
        by_lender.setdefault(lender, []).append(role)
    yield from ((lender, ", ".join(roles)) for lender, roles in by_lender.items())


def _print_section(title: str, entries: Mapping[str, str]) -> None:
    if entries:
        print(f"\n{title}")
    for what, text in entries.items():
        lines = textwrap.wrap(text, 84, break_long_words=False, break_on_hyphens=False)
        print(f"  {what:<14}" + f"\n{'':16}".join(lines))
