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
from swordplay.cli.balance.frame_data import FrameData, measure, measure_abilities
from swordplay.combat.tuning.abilities import Ability, Effect
from swordplay.combat.tuning.table import WeaponTable
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.core import checks, names
from swordplay.core.errors import SwordplayError

MAX_DUELS = 10_000_000

# The heading and the decimal places of each column of numbers.
_FIGURES = {
    "wind_up": ("wind-up\ns", 2),
    "time_to_hit": ("to hit\ns", 2),
    "tap_to_hit": ("tap\ns", 2),
    "recovery": ("recovery\ns", 2),
    "reach": ("reach\nm", 2),
    "damage": ("damage", 1),
    "damage_a_second": ("damage\n/s", 1),
    "time_to_kill": ("to kill\ns", 1),
    "heal": ("heal", 1),
    "cooldown": ("cooldown\ns", 1),
    "duration": ("duration\ns", 1),
    "stacks": ("stacks", 0),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a TOML file that overlays the built-in weapons")
    add("--model", default="soldier", metavar="FILE", help="the character that wields them (default soldier)")
    add("--only", nargs="+", metavar="NAME", help="leave the other weapons and abilities out")
    add("--duels", type=int, metavar="N", help="play N duels between each pair, and print the win rates")
    add("--seed", type=int, default=0, metavar="N", help="one seed gives one set of duels (default 0)")
    add("--plot", metavar="FILE", help="draw the frame data and the win rates as a PNG, JPEG or PDF")
    add("--json", action="store_true", help="print JSON in place of tables")


def run(arguments: argparse.Namespace) -> None:
    table = load_weapons(arguments.file)
    weapons, abilities = _chosen(arguments.only, table)
    duellists = [name for name in weapons if table[name].type != "tool"]
    duellists += [name for name in abilities if name not in table]
    _check(arguments, [*weapons, *abilities], duellists)
    character = load_character(arguments.model)
    rows, casts = (
        list(measure(character, table, weapons)),
        list(measure_abilities(character, table, abilities)),
    )
    uses = [table[name] for name in weapons] + [table.abilities[name] for name in abilities]
    caused = (effect for each in uses for effect in table.effects_named(each.effects))
    effects = {
        each.name: _effect_record(each) for each in (caused if arguments.only else table.effects.values())
    }
    report: dict[str, Any] = {
        "frame_data": [_record(row) for row in rows],
        "abilities": [_ability_record(row, table.abilities[row.weapon]) for row in casts],
        "effects": list(effects.values()),
    }
    title = f"Frame data for {character.name} ({character.health:g} health), at full strength"
    for heading, records in zip((title, "Abilities", "Effects"), report.values(), strict=True):
        if records and not arguments.json:
            _print(_table_of(heading, records))
    rates = {} if arguments.duels is None else _duel(arguments, table, duellists)
    if arguments.json:
        print(json.dumps(report | {"win_rates": rates}, indent=2))
    elif rates:
        _print(_win_table(rates, arguments.duels))
    if arguments.plot:
        plot.save_plot(arguments.plot, title, rows + casts, rates)


def _chosen(only: list[str] | None, table: WeaponTable) -> tuple[list[str], list[str]]:
    """The names of the weapons and of the abilities to report."""
    if only is None:
        return list(table), list(table.abilities)
    for name in only:
        if names.find(name, known := [*table, *table.abilities]) is None:
            raise SwordplayError(names.unknown("weapon or ability", name, known))
    weapons = (names.find(name, table) for name in only)
    abilities = (names.find(name, table.abilities) for name in only)
    return list(dict.fromkeys(filter(None, weapons))), list(dict.fromkeys(filter(None, abilities)))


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


def _ability_record(row: FrameData, ability: Ability) -> dict[str, Any]:
    figures = dict(list(_record(row).items())[2:])
    more = {"heal": ability.heal[1], "cooldown": ability.cooldown, "cost": ability.cost}
    return (
        {"ability": ability.name, "delivery": ability.delivery}
        | figures
        | more
        | {"effects": ability.effects}
    )


def _effect_record(effect: Effect) -> dict[str, Any]:
    return {
        "effect": effect.name,
        "duration": effect.duration,
        "stacks": effect.stacks,
        "damage": effect.damage_per_second * effect.duration,
        "heal": effect.heal_per_second * effect.duration,
        "multiply": effect.multiply.model_dump(exclude_defaults=True),
        "locks": effect.locks,
        "effects": effect.effects,
    }


def _table_of(title: str, records: Sequence[dict[str, Any]]) -> Table:
    table = _table(title, [])
    for key in records[0]:
        table.add_column(
            _FIGURES[key][0] if key in _FIGURES else key, justify="right" if key in _FIGURES else "left"
        )
    for record in records:
        table.add_row(*(_cell(key, value) for key, value in record.items()))
    return table


def _cell(key: str, value: Any) -> str:
    if key in _FIGURES:
        return "-" if value is None else f"{value:.{_FIGURES[key][1]}f}"
    if isinstance(value, dict):
        return ", ".join(f"{name} {figure:g}" for name, figure in value.items())
    return value if isinstance(value, str) else ", ".join(value)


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
