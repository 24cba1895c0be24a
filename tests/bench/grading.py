"""Compares prism's grading with Math-Verify's, in verdicts and in speed.

The file has a problem a line, as Qwen2.5-Math's evaluation writes it: `question`, the gold `gt`, a
list `response`, and in `score` that evaluation's own verdicts. Needs `pip install math-verify`.
"""

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Case:
    name: str
    problem: str
    response: str
    gold: str
    verdict: bool


Grader = Callable[[list[Case]], list[bool]]


def read_cases(path: Path) -> list[Case]:
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    return [
        Case(f"row {number} sample {sample}", row["question"], response, row["gt"], verdict)
        for number, row in enumerate(rows)
        for sample, (response, verdict) in enumerate(
            zip(row["response"], row["score"], strict=True)
        )
    ]


def prism_grader(prism: str) -> Grader:
    """Its time includes writing the file, starting the program and reading its JSON."""

    def grade(cases: list[Case]) -> list[bool]:
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
            for case in cases:
                row = {"problem": case.problem, "response": case.response, "gold": case.gold}
                print(json.dumps(row), file=file, flush=True)
            output = subprocess.check_output([prism, "audit", "--json", "--prm=none", file.name])
        return [json.loads(line)["correct"] for line in output.splitlines()[:-1]]

    return grade


def math_verify_grader() -> Grader:
    """Its time leaves out the import, and the first call, which loads a grammar."""
    try:
        library = importlib.import_module("math_verify")
    except ImportError:
        sys.exit("this needs Math-Verify: pip install math-verify")

    def grade(cases: list[Case]) -> list[bool]:
        return [
            bool(library.verify(library.parse(f"${case.gold}$"), library.parse(case.response)))
            for case in cases
        ]

    grade([Case("", "", "\\boxed{\\frac{1}{2}}", "\\sqrt{2}", False)])
    return grade


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prism")
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    cases = read_cases(arguments.file)

    graders = {"prism": prism_grader(arguments.prism), "Math-Verify": math_verify_grader()}
    verdicts = {}
    for name, grade in graders.items():
        began = time.perf_counter()
        verdicts[name] = grade(cases)
        seconds = time.perf_counter() - began
        agreed = sum(v == case.verdict for v, case in zip(verdicts[name], cases, strict=True))
        print(f"{name}: {sum(verdicts[name])} right, {agreed} as in the file, {seconds:.3f} s")

    rows = list(zip(cases, *verdicts.values(), strict=True))
    print(f"They agree on {sum(ours == theirs for _, ours, theirs in rows)} of {len(cases)}.")
    for case, ours, theirs in rows:
        if not ours == theirs == case.verdict:
            print(f"{case.name}: prism {ours}, Math-Verify {theirs}, the file {case.verdict}")
            print(f"  gold {case.gold!r}, response ...{case.response[-60:]!r}")


if __name__ == "__main__":
    main()
