"""The engine's nodes a second, beside llm-reasoners' and TreeQuest's on the same puzzle.

Each search is a process of its own. They take turns, with a new seed each round, and each figure is
the median of its rounds.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from targets import PUZZLE, at_least

Search = Callable[[int], list[str]]  # the command for a seed


def rate(command: list[str]) -> float:
    nodes, seconds = subprocess.check_output(command, text=True).split()
    return int(nodes) / float(seconds)


def race(searches: dict[str, Search], rounds: int) -> list[float]:
    rates = [[rate(search(seed)) for search in searches.values()] for seed in range(1, rounds + 1)]
    for name, own in zip(searches, zip(*rates, strict=True), strict=True):
        print(f"  {name:<34}{median(own):>11,.0f}   ({min(own):,.0f} to {max(own):,.0f})")
    return [median(own) for own in zip(*rates, strict=True)]


def measure(engine: str, python: str, session: Path) -> None:
    def ours(method: str, nodes: int, recording: bool = False) -> Search:
        def command(seed: int) -> list[str]:
            session.unlink(missing_ok=True)
            return [engine, PUZZLE, method, str(nodes), str(seed), *[str(session)] * recording]

        return command

    def peer(package: str) -> Search:
        script = str(Path(__file__).with_name("peers.py"))
        return lambda seed: [python, script, package, PUZZLE, "10000", str(seed)]

    print(f"Nodes a second on {PUZZLE}, to 10,000 nodes")
    small = {
        "llm-reasoners": peer("llm-reasoners"),
        "llm-reasoners, writing no steps": peer("bare"),
        "--method uct": ours("uct", 10_000),
        "--method uct, recording": ours("uct", 10_000, recording=True),
        "--method prism": ours("prism", 10_000),
        "--method prism, recording": ours("prism", 10_000, recording=True),
    }
    reasoners, bare, plain, recording, *_ = race(small, 15)
    faster = max(reasoners, *race({"TreeQuest": peer("treequest")}, 1))
    print("In larger trees")
    large = {
        f"--method {method}, {nodes:,} nodes": ours(method, nodes)
        for method in ("uct", "prism")
        for nodes in (100_000, 1_000_000)
    }
    rates = race(large, 3)
    print()
    at_least("uct over the faster peer", plain / faster, 20)
    at_least("the same, recording", recording / faster, 5)
    at_least("uct over llm-reasoners writing no steps", plain / bare, 20)
    at_least("the same, recording", recording / bare, 5)
    at_least("uct at 1,000,000 nodes over uct at 100,000", rates[1] / rates[0], 0.5)
    at_least("the same for prism", rates[3] / rates[2], 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="the program built from engine.c")
    parser.add_argument("python", help="an interpreter that has the two packages")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=Path(arguments.engine).parent) as folder:
        measure(arguments.engine, arguments.python, Path(folder, "session.jsonl"))


if __name__ == "__main__":
    main()
