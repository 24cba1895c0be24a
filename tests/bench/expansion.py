"""Compares step-by-step expansion with streaming, on a real model and a sample of a problem set.

Both get the same problems, seeds and rollouts. The set is JSON Lines in GSM8K's form.
"""

import argparse
import json
import os
import random
import subprocess
from collections import Counter
from pathlib import Path

ACTIONS = ["step", "stream"]
COLUMNS = ["right", "answered", "calls", "prompt", "generated", "cached", "seconds"]


def solve(prism: str, row: dict[str, str], flags: list[str]) -> dict[str, int]:
    command = [prism, "solve", "--json", "--no-session", "--no-bank", *flags, row["question"]]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, env=os.environ | {"XDG_CONFIG_HOME": os.devnull}
    )
    result = json.loads(done.stdout)
    answer = (result["answer"] or "").replace(",", "").strip("$")
    gold = row["answer"].rpartition("####")[2].replace(",", "").strip()
    return {
        "right": answer.split(" ")[0].removesuffix(".00") == gold,
        "answered": bool(answer),
        "calls": result["calls"],
        "prompt": result["tokens"]["prompt"],
        "generated": result["tokens"]["completion"],
        "cached": result["tokens"]["cached"],
        "seconds": round(result["seconds"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to prism.")
    parser.add_argument("prism")
    parser.add_argument("problems", type=Path)
    parser.add_argument("--sample", type=int, default=16)
    arguments, flags = parser.parse_known_args()
    rows = [json.loads(line) for line in arguments.problems.read_text().splitlines()]

    totals = {action: Counter[str]() for action in ACTIONS}
    print(f"{'':16}", *(f"{column:>9}" for column in COLUMNS))
    for number, row in enumerate(random.Random(1).sample(rows, arguments.sample), 1):
        for action, total in totals.items():
            total.update(solve(arguments.prism, row, [*flags, "--set", f"actions={action}"]))
            print(f"{action:6} after {number:3}", *(f"{total[c]:9}" for c in COLUMNS), flush=True)


if __name__ == "__main__":
    main()
