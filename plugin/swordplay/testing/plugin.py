"""The pytest side: seeded worlds that, when a test fails, print their timeline and save a replay."""

import re
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.core.files import File
from swordplay.testing.events import Events
from swordplay.world.replay.file import SUFFIX
from swordplay.world.replay.recording import Recording
from swordplay.world.scenes.loading import load_scene
from swordplay.world.world import World


class _Fight(NamedTuple):
    world: World
    events: Events
    recording: Recording


_FIGHTS = pytest.StashKey[list[_Fight]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("swordplay")
    group.addoption("--swordplay-seed", type=int, default=0, metavar="N", help="the seed of every world")
    group.addoption(
        "--swordplay-replays",
        default="replays",
        metavar="FOLDER",
        help="where failed tests save their replays, under the root folder (default: replays)",
    )


@pytest.fixture
def make_world(request: pytest.FixtureRequest) -> Iterator[Callable[..., World]]:
    """Makes seeded worlds from the arguments of `World`, or with `scene=` from those of `load_scene`."""
    fights = request.node.stash.setdefault(_FIGHTS, [])

    def make(level: Any = None, *, scene: File | None = None, **options: Any) -> World:
        options.setdefault("seed", request.config.getoption("--swordplay-seed"))
        world = World(level, **options) if scene is None else load_scene(scene, level=level, **options)
        fights.append(_Fight(world, Events(), world.record()))
        world.on(Event, fights[-1].events.append)
        return world

    yield make
    while fights:
        fights.pop().world.destroy()


@pytest.fixture
def world(make_world: Callable[..., World]) -> World:
    """A seeded world on flat ground."""
    return make_world()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and report.when == "call":
        folder = item.config.rootpath / item.config.getoption("--swordplay-replays")
        for index, fight in enumerate(item.stash.get(_FIGHTS, [])):
            name = re.sub(r"[^\w.]+", "-", item.nodeid).strip("-")[-120:] + (f"-{index + 1}" if index else "")
            text = f"{fight.events.timeline()}\n{_save(fight.recording, folder / (name + SUFFIX))}"
            report.sections.append((f"swordplay timeline, seed {fight.world.seed}", text))
    return report


def _save(recording: Recording, path: Path) -> str:
    try:
        recording.save(path)
    except SwordplayError as error:
        return f"No replay was saved: {error}"
    return f'Watch it with: swordplay replay "{path}"'
