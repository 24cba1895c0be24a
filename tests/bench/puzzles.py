"""Compares the methods on Countdown, by mean rollouts to the first solution.

Each method gets the `c` that suits it best on the first half of the puzzles, and is reported on
the second half. An unsolved puzzle counts as the whole budget.
"""

import argparse
import json
import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

BUDGET = 2000
REFLECTIVE = ["--method", "reflective"]
WITHOUT_UCT = {name: ["--method", name] for name in ("cot", "tot", "sc", "best-of-n")}
METHODS = WITHOUT_UCT | {
    "uct": ["--method", "uct"],
    "rest": ["--method", "rest"],
    "rest + transpositions": ["--method", "rest", "--set", "transpositions=on"],
    "prism, heuristics only": ["--set", "fallacies=off"],
    "prism, fallacies only": ["--set", "heuristics=off"],
    "prism": [],
    "prism + prior": ["--set", "near-miss=on", "--set", "prior=1"],
    "rest + near-miss": ["--method", "rest", "--set", "near-miss=on"],
    "reflective": REFLECTIVE,
    "reflective, no loss": [*REFLECTIVE, "--set", "reflection=0"],
    "reflective, no debate": [*REFLECTIVE, "--set", "commit=0"],
    "reflective, no prior": [*REFLECTIVE, "--set", "prior=0"],
}
EXPLORATIONS = ["0.03", "0.1", "0.3", "1", "3"]


@dataclass
class Outcome:
    rollouts: float
    nodes: float
    solved: float


def make_puzzles(count: int) -> list[str]:
    """Five numbers, and a target of three digits that a random chain of moves reaches."""
    draw = random.Random(1)
    puzzles: list[str] = []
    while len(puzzles) < count:
        numbers = draw.sample([*range(1, 11), *range(1, 11), 25, 50, 75, 100], 5)
        left = list(numbers)
        while len(left) > 1:
            draw.shuffle(left)
            a, b = left.pop(), left.pop()
            left.append(draw.choice([a + b, abs(a - b), a * b]))
        if 100 <= left[0] <= 999:
            puzzles.append(f"{' '.join(map(str, numbers))} = {left[0]}")
    return puzzles


def measure(prism: str, puzzles: list[str], flags: list[str], seeds: int) -> Outcome:
    def solve(job: tuple[str, int]) -> tuple[int, int, bool]:
        command = [
            prism,
            "solve",
            "--json",
            "--no-session",
            "--no-bank",
            "--puzzle",
            job[0],
            *flags,
        ]
        done = subprocess.run(
            [*command, "--seed", str(job[1])],
            capture_output=True,
            env={"XDG_CONFIG_HOME": os.devnull},
        )
        result = json.loads(done.stdout)
        solved = result["answer"] is not None
        return result["rollouts"] if solved else BUDGET, result["nodes"], solved

    jobs = [(puzzle, seed + 1) for puzzle in puzzles for seed in range(seeds)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return Outcome(*(mean(column) for column in zip(*pool.map(solve, jobs), strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prism")
    parser.add_argument("puzzles", nargs="?", type=Path, help='JSON Lines of {"puzzle": ...}')
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.puzzles:
        lines = arguments.puzzles.read_text().splitlines()
        puzzles = [json.loads(line)["puzzle"] for line in lines if line.strip()]
    else:
        puzzles = make_puzzles(200)
    tuning, held_out = puzzles[: len(puzzles) // 2], puzzles[len(puzzles) // 2 :]

    outcomes: dict[str, Outcome] = {}
    print(f"{'method':24} {'c':>5} {'rollouts':>9} {'nodes':>7} {'solved':>7}")
    for name, method in METHODS.items():
        flags = {c: [*method, "--set", f"c={c}"] for c in EXPLORATIONS} | {"-": method}
        c = "-"
        if name not in WITHOUT_UCT:
            tried = {c: measure(arguments.prism, tuning, flags[c], 1) for c in EXPLORATIONS}
            c = min(tried, key=lambda c: tried[c].rollouts)
        outcomes[name] = got = measure(arguments.prism, held_out, flags[c], arguments.seeds)
        print(
            f"{name:24} {c:>5} {got.rollouts:9.1f} {got.nodes:7.0f} {got.solved:7.1%}", flush=True
        )
    for name in ("uct", "rest", "rest + transpositions"):
        ratio = outcomes["prism"].rollouts / outcomes[name].rollouts
        print(f"prism needs {ratio:.2f} of the rollouts of {name}")


if __name__ == "__main__":
    main()
