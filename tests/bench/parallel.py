"""Measures what requests in parallel gain, against a scripted server that takes 100 ms for each.

First one search, with 16 in flight and with 1. Then an evaluation, and how busy it keeps the slots.
Times are those of the whole process, and the settings are the defaults but for those shown.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from scripted import ENDINGS, Server

SLOTS, LATENCY = 16, 0.1
SEARCH = ["--rollouts", "64", "--set", "settle=0"]
PROBLEM = "A shop has 10 crates, and gets {} more lots. How many crates has it then?"


class Run(NamedTuple):
    result: dict[str, Any]
    seconds: float
    calls: int
    busy: float


def run(command: list[str], endings: int = len(ENDINGS)) -> Run:
    with Server(SLOTS, LATENCY, endings) as server:
        began = time.monotonic()
        done = subprocess.run(
            [*command, "--json", "--no-bank", "--url", server.url],
            stdout=subprocess.PIPE,
            env={"XDG_CONFIG_HOME": os.devnull},
            check=True,
        )
        seconds = time.monotonic() - began
    busy = sum(end - start for start, end in server.spans) / (SLOTS * seconds)
    return Run(json.loads(done.stdout.splitlines()[-1]), seconds, len(server.spans), busy)


def search(prism: str, flags: list[str], endings: int, parallel: int, seed: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        own = [f"--parallel={parallel}", f"--seed={seed}", f"--session={folder}/s.jsonl"]
        return run([prism, "solve", *SEARCH, *own, *flags, PROBLEM.format(4)], endings)


def show_searches(name: str, serial: list[Run], wide: list[Run]) -> None:
    cells = []
    for figure in (lambda r: r.seconds, lambda r: r.calls, lambda r: r.result["nodes"]):
        cells.append((mean(map(figure, serial)), mean(map(figure, wide))))
    (slow, fast), *counts = cells
    print(
        f"{name:6}{slow:8.2f}{fast:8.2f}{slow / fast:8.1f}x",
        *(f"{one:9.0f}{many:8.0f}{many / one - 1:+8.1%}" for one, many in counts),
        flush=True,
    )


def compare(prism: str, flags: list[str], endings: int, seeds: range) -> None:
    """The serial searches do little but wait, so they wait side by side, each on its own server."""
    print(f"One search, {' '.join(SEARCH)}: --parallel 1, then {SLOTS}")
    print(f"{'seed':6}{'seconds':>16}{'':9} {'calls':>17}{'':8} {'nodes':>17}")
    with ThreadPoolExecutor(len(seeds)) as pool:
        serial = list(pool.map(partial(search, prism, flags, endings, 1), seeds))
    wide = [search(prism, flags, endings, SLOTS, seed) for seed in seeds]
    for seed, one, many in zip(seeds, serial, wide, strict=True):
        show_searches(str(seed), [one], [many])
    show_searches("mean", serial, wide)


def evaluate(prism: str, flags: list[str], problems: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [{"problem": PROBLEM.format(n), "answer": "22"} for n in range(problems)]
        path = Path(folder, "set.jsonl")
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        done = run([prism, "eval", str(path), f"--out={folder}/out", *flags])
    print(
        f"An evaluation of {problems} problems: {done.calls} calls in {done.seconds:.1f} s,",
        f"with {done.busy:.1%} of {SLOTS} slots busy",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to prism.")
    parser.add_argument("prism")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--problems", type=int, default=500)
    parser.add_argument("--endings", type=int, default=len(ENDINGS), help="ways to word an answer")
    arguments, flags = parser.parse_known_args()
    if arguments.seeds:
        compare(arguments.prism, flags, arguments.endings, range(1, arguments.seeds + 1))
    if arguments.problems:
        evaluate(arguments.prism, flags, arguments.problems)


if __name__ == "__main__":
    main()
