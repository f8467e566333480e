"""`swordplay weapons`: frame data and balance."""

import argparse
import json
import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from swordplay.character.loading import load_character
from swordplay.cli.balance import duels, plot
from swordplay.cli.balance.frame_data import FrameData, measure
from swordplay.combat.tuning.weapon_file import WeaponTable, load_weapons
from swordplay.core import checks
from swordplay.core.errors import SwordplayError

MAX_DUELS = 10_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a TOML file that overlays the built-in weapons")
    add("--model", default="soldier", metavar="FILE", help="the character that wields them (default soldier)")
    add("--only", nargs="+", metavar="WEAPON", help="leave the other weapons out")
    add("--duels", type=int, metavar="N", help="play N duels between each pair, and print the win rates")
    add("--seed", type=int, default=0, metavar="N", help="one seed gives one set of duels (default 0)")
    add("--plot", metavar="FILE", help="draw the frame data and the win rates as a PNG, JPEG or PDF")
    add("--json", action="store_true", help="print JSON in place of tables")


def run(arguments: argparse.Namespace) -> None:
    table = load_weapons(arguments.file)
    weapons = list(dict.fromkeys(table.find(name).name for name in arguments.only or table))
    duellists = [name for name in weapons if table[name].type != "tool"]
    _check(arguments, weapons, duellists)
    character = load_character(arguments.model)
    rows = list(measure(character, table, weapons))
    title = f"Frame data for {character.name} ({character.health:g} health), at full strength"
    if not arguments.json:
        _print(_frame_table(title, rows))
    rates = {} if arguments.duels is None else _duel(arguments, table, duellists)
    if arguments.json:
        print(json.dumps({"frame_data": [_record(row) for row in rows], "win_rates": rates}, indent=2))
    elif rates:
        _print(_win_table(rates, arguments.duels))
    if arguments.plot:
        plot.save_plot(arguments.plot, title, rows, rates)


def _check(arguments: argparse.Namespace, weapons: Sequence[str], duellists: Sequence[str]) -> None:
    """Refuse now what would otherwise fail after minutes of duels."""
    if arguments.plot:
        plot.picture_format(arguments.plot)
        if 3 * len(weapons) > plot.MOST_ROWS:
            raise SwordplayError(f"a plot holds {plot.MOST_ROWS // 3} weapons; choose some with --only")
    if arguments.duels is not None:
        count = duels.duel_count(duellists, checks.whole_number(arguments.duels, "--duels", 1))
        if count == 0:
            raise SwordplayError("duels need at least two weapons that are not tools")
        if count > MAX_DUELS:
            raise SwordplayError(
                f"that is {count:,} duels; the limit is {MAX_DUELS:,}. Lower --duels, or use --only"
            )


def _duel(arguments: argparse.Namespace, table: WeaponTable, weapons: Sequence[str]) -> duels.WinRates:
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task("Duels", total=duels.duel_count(weapons, arguments.duels))
        setup = arguments.model, table.as_mapping(), weapons, arguments.duels, arguments.seed
        return duels.win_rates(*setup, lambda done: bar.advance(task, done))


def _record(row: FrameData) -> dict[str, Any]:
    figures = {
        "wind_up": row.full.wind_up,
        "time_to_hit": row.full.hit,
        "tap_to_hit": row.tap.hit,
        "recovery": row.recovery,
        "reach": row.reach,
        "damage": row.full.damage,
        "damage_a_second": row.damage_rate,
        "time_to_kill": row.time_to_kill if math.isfinite(row.time_to_kill) else None,
    }
    rounded = {name: None if figure is None else round(figure, 4) for name, figure in figures.items()}
    return {"weapon": row.weapon, "attack": row.type} | rounded


def _frame_table(title: str, rows: Sequence[FrameData]) -> Table:
    table = _table(title, ["weapon", "attack"])
    headings = (
        "wind-up\ns",
        "to hit\ns",
        "tap\ns",
        "recovery\ns",
        "reach\nm",
        "damage",
        "damage\n/s",
        "to kill\ns",
    )
    for heading in headings:
        table.add_column(heading, justify="right")
    for row in rows:
        weapon, attack, *figures = _record(row).values()
        places = [2] * 5 + [1] * 3
        cells = [
            "-" if figure is None else f"{figure:.{n}f}" for figure, n in zip(figures, places, strict=True)
        ]
        table.add_row(weapon, attack, *cells)
    return table


def _win_table(rates: duels.WinRates, each: int) -> Table:
    table = _table(f"Win rate of the row against the column, in percent of {each} duels", ["weapon"])
    for heading in [*range(1, len(rates) + 1), "all"]:
        table.add_column(str(heading), justify="right")
    for number, (weapon, against) in enumerate(rates.items(), 1):
        figures = [*map(against.get, rates), fmean(against.values())]
        table.add_row(
            f"{number:2} {weapon}", *("-" if rate is None else f"{100 * rate:.0f}" for rate in figures)
        )
    return table


def _table(title: str, headings: list[str]) -> Table:
    return Table(
        *headings, title=title, title_justify="left", min_width=len(title), box=box.SIMPLE_HEAD,
        collapse_padding=True, pad_edge=False, show_edge=False,
    )  # fmt: skip


def _print(table: Table) -> None:
    """At whatever width it needs: a figure that was cut short would mislead."""
    console = Console(markup=False, emoji=False, highlight=False, width=10_000)
    console.print(table)
    console.print()
