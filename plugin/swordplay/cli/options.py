"""The options that `arena` and `sim` share."""

import argparse

from swordplay.world.scenes.loading import load_scene
from swordplay.world.world import World


def add_scene_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", nargs="?", default="arena", metavar="SCENE", help="arena, duel, battle or a scene file")
    add("--model", metavar="FILE", help="a model or a character file that replaces every character")
    add("--level", metavar="FILE", help="a level or navmesh that replaces the scene's")
    add("--weapons", metavar="FILE", help="a TOML file that overlays the built-in weapons")
    add("--fighters", type=int, metavar="N", help="how many fighters, shared out between the squads")
    add("--seed", type=int, default=0, metavar="N", help="one seed gives one fight (default 0)")


def scene_from(arguments: argparse.Namespace) -> World:
    return load_scene(
        arguments.scene,
        model=arguments.model,
        level=arguments.level,
        weapons=arguments.weapons,
        fighters=arguments.fighters,
        seed=arguments.seed,
    )
