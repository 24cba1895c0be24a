"""Trains a scorer by each stage and by both, and measures them on labelled traces.

The traces' problems are kept out of the training. Run it again to go on where it stopped.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

Finding = dict[str, Any]
Ranked = tuple[list[float], list[float]]

SIZE = ["--pairs", "100", "--examples", "250"]
SAMPLE = ["--sample", "100", "--all-steps", "--parallel", "1", "--set", "reason-tokens=0"]
RESAMPLES = 500


def run(*command: object) -> str:
    environment = os.environ | {"XDG_CONFIG_HOME": os.devnull}
    words = [str(word) for word in command]
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, env=environment).stdout


def cut_after_errors(traces: Path, out: Path) -> Path:
    """Steps after the first wrong one have no label, and no figure here depends on their scores."""
    rows = json.loads(traces.read_text())
    for row in rows:
        if row["label"] >= 0:
            del row["steps"][row["label"] + 1 :]
    out.mkdir(parents=True, exist_ok=True)
    (out / "traces.json").write_text(json.dumps(rows))
    return out / "traces.json"


def right_and_wrong(finding: Finding) -> Ranked:
    """A step with no score counts as neither way."""
    scores = [0.5 if score is None else score for score in finding["scores"]]
    label = finding["label"]
    return (scores, []) if label < 0 else (scores[:label], [scores[label]])


def ranking(findings: list[Finding]) -> float:
    """The chance that a right step outscores a wrong one, ties counting half: the AUC."""
    sides = [right_and_wrong(finding) for finding in findings]
    rights = [score for right, _ in sides for score in right]
    wrongs = [score for _, wrong in sides for score in wrong]
    wins = sum((right > wrong) + (right == wrong) / 2 for right in rights for wrong in wrongs)
    return wins / (len(rights) * len(wrongs))


def show(name: str, findings: list[Finding]) -> None:
    random = Random(1)
    spread = sorted(ranking(random.choices(findings, k=len(findings))) for _ in range(RESAMPLES))
    low, high = spread[RESAMPLES // 40], spread[-1 - RESAMPLES // 40]
    faulty = [it["first_error"] == it["label"] for it in findings if it["label"] >= 0]
    clean = [it["first_error"] == it["label"] for it in findings if it["label"] < 0]
    located, cleared = sum(faulty) / len(faulty), sum(clean) / len(clean)
    f1 = 200 * located * cleared / (located + cleared or 1)
    unscored = sum(it["scores"].count(None) for it in findings)
    print(
        f"| {name} | {ranking(findings):.2f} ({low:.2f} to {high:.2f}) "
        f"| {sum(faulty)} of {len(faulty)} | {sum(clean)} of {len(clean)} "
        f"| {f1:.1f} | {unscored} |",
        flush=True,
    )


def by_place(findings: list[Finding], score: Callable[[int], float]) -> list[Finding]:
    """What a scorer would find that flags nothing, and looks only at a step's number."""
    return [
        it | {"scores": [score(step) for step in range(len(it["scores"]))], "first_error": -1}
        for it in findings
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prism")
    parser.add_argument(
        "searches", help="an evaluation's folder, or any other that prism trains on"
    )
    parser.add_argument("traces", type=Path, help="a file of ProcessBench's")
    parser.add_argument("base", help="the Hugging Face model to train")
    parser.add_argument("untrained", help="that model as a GGUF file")
    parser.add_argument("out", type=Path)
    given = parser.parse_args()
    traces = cut_after_errors(given.traces, given.out)

    def train(name: str, stage: str, base: object) -> Path:
        folder = given.out / name
        flags = ["--exclude", given.traces, "--stage", stage, "--base", base, "--out", folder]
        print(run(given.prism, "train", "prm", given.searches, *SIZE, *flags), file=sys.stderr)
        if not (folder / "report.json").exists():
            sys.exit(f"{folder} was not trained")
        return Path(folder, "model.gguf")

    def audit(name: str, scorer: str) -> list[Finding]:
        flags = ["--prm", scorer, "--out", given.out / f"audit-{name}", "--json"]
        lines = run(given.prism, "audit", traces, *SAMPLE, *flags).splitlines()
        if not lines or json.loads(lines[-1])["summary"]["left"]:
            sys.exit(f"the audit with {scorer} did not finish")
        return [json.loads(line) for line in lines[:-1]]

    one, two = train("one", "sdpo", given.base), train("two", "classes", given.base)
    both = train("both", "classes", one.parent / "model")
    untrained = audit("untrained", f"judge={given.untrained}")
    print("| Scorer | Ranking (95%) | First errors located | Clean traces passed | F1 | Unscored |")
    print("|---|---|---|---|---|---|")
    show("Majority class: every step is right", by_place(untrained, lambda step: 1))
    show("By position: the earlier the better", by_place(untrained, lambda step: -step))
    show("Untrained, as `judge`", untrained)
    show("Stage one alone, as `judge`", audit("one", f"judge={one}"))
    show("Stage two alone, as `classes`", audit("two", f"classes={two}"))
    show("Both, as `classes`", audit("both", f"classes={both}"))


if __name__ == "__main__":
    main()
