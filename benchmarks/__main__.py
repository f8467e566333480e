"""Runs each topic in a process of its own, and prints one Markdown table."""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import swordplay
from benchmarks.harness import measure

TOPICS = [
    "battle",
    "senses",
    "effects",
    "saving",
    "poses",
    "drawing",
    "loading",
    "baking",
    "queries",
    "crowd",
]


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def line(row):
    target = "" if row.target is None else f"{row.target:.3g}×" + ("" if row.holds else " **missed**")
    ours, peer = f"{figure(row.ours)} {row.unit}", f"{figure(row.peer)} {row.unit}"
    return f"| {row.work} | {ours} | {row.peer_name} | {peer} | {figure(row.ratio)}× | {target} |"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    topics = parser.parse_args().topics or TOPICS
    if unknown := set(topics) - set(TOPICS):
        parser.error(f"no topic {min(unknown)!r}; choose from {', '.join(TOPICS)}")
    if swordplay.KERNELS != "compiled":
        parser.error("the kernels are not compiled")
    print("| Work | swordplay | Peer | Peer's figure | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
    missed = False
    for topic in topics:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            for row in process.submit(measure, topic).result():
                print(line(row), flush=True)
                missed |= not row.holds
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
