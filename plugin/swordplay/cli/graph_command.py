"""`swordplay graph`: draw an animation graph."""

import argparse
from pathlib import Path

from swordplay.anim.graph import diagram
from swordplay.anim.graph.file import load_graph
from swordplay.core import files
from swordplay.core.errors import SwordplayError

_DRAW = {"mermaid": diagram.mermaid, "dot": diagram.dot}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", nargs="?", default="biped", help="a graph file, biped (default) or creature")
    parser.add_argument("--format", choices=_DRAW, help="mermaid, unless the output ends in .dot or .gv")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="write here instead of printing")


def run(arguments: argparse.Namespace) -> None:
    graph, output = load_graph(arguments.graph), arguments.output
    by_suffix = "dot" if output and output.suffix.lower() in (".dot", ".gv") else "mermaid"
    text = _DRAW[arguments.format or by_suffix](graph)
    if output is None:
        print(text, end="")
    elif output.exists() and any(output.samefile(file) for file in graph.files):
        raise SwordplayError(f"{output}: this is the graph itself; name another file for the diagram")
    else:
        files.write_atomically(output, text)
