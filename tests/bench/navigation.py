"""Measures how often navigation reaches the goal, with and without each part of Reflective-MCTS.

Every row has the same worlds, the same moves of the goal and the same rollouts for each step. The
defaults were chosen on worlds below 1,000, and these begin there.
"""

import argparse
import json
import math
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from statistics import mean

PARTS = {"reflection": "reflection=0", "debate": "agents=1", "learning": "prior=0"}


def walk(prism: str, world: int, settings: list[str]) -> int | None:
    """The steps that it took to reach the goal, if it did."""
    command = [prism, "solve", "--json", "--no-session", "--no-bank", "--domain", "navigation"]
    for setting in settings:
        command += ["--set", setting]
    done = subprocess.run(
        [*command, f"14x9 {world}"], capture_output=True, env={"XDG_CONFIG_HOME": os.devnull}
    )
    result = json.loads(done.stdout)
    return len(result["steps"]) if result["answer"] else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prism")
    parser.add_argument("--first", type=int, default=1000)
    parser.add_argument("--worlds", type=int, default=400)
    parser.add_argument("--set", action="append", default=[], dest="settings")
    arguments = parser.parse_args()
    worlds = range(arguments.first, arguments.first + arguments.worlds)

    print(*(f"{part:10}" for part in PARTS), f"{'reached':>8} {'95% within':>10} {'steps':>6}")
    for used in product((False, True), repeat=len(PARTS)):
        settings = arguments.settings + [
            off for off, on in zip(PARTS.values(), used, strict=True) if not on
        ]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            jobs = [pool.submit(walk, arguments.prism, world, settings) for world in worlds]
        steps = [taken for job in jobs if (taken := job.result())]
        share = len(steps) / len(worlds)
        margin = 1.96 * math.sqrt(share * (1 - share) / len(worlds))
        print(
            *(f"{'yes' if on else 'no':10}" for on in used),
            f"{share:8.1%} {margin:10.1%} {mean(steps or [math.nan]):6.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
