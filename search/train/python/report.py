"""What a finished job has to say, from its report.json."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from job import Job, Json

GRADES = ("Bad", "Poor", "Fair", "Good", "Perfect")

ACCURACY_OF = {
    "sdpo": "of held-out pairs moved the right way",
    "classes": "of held-out steps graded right",
    "sft": "of held-out solutions' tokens predicted",
    "contrasts": "of held-out pairs moved the right way",
}


def commands(job: Job) -> list[str]:
    """Those that put the model to use. Without its second stage, a scorer knows no classes."""
    served, name, lines = job.folder / "model.gguf", f"prism-{job.goal}", []
    if served.exists():
        model = shlex.quote(str(served))
    else:
        folder, url = shlex.quote(str(job.folder / "model")), "http://127.0.0.1:8000/v1"
        lines.append(f"vllm serve {folder} --served-model-name {name}")
        model = f"{name} --url {url}" if job.goal == "policy" else f"{name}@{url}"
    if job.goal == "policy":
        return [*lines, f"prism --model {model} PROBLEM"]
    scorer = "classes" if "classes" in job.stages else "judge"
    return [*lines, f"prism --model MODEL --prm arith,{scorer}={model} PROBLEM"]


def confusion_lines(confusion: list[list[int]]) -> Iterator[str]:
    yield f"{'':11}{'label':9}{'graded as':>9}"
    yield f"{'':20}" + "".join(f"{name:>9}" for name in GRADES)
    for name, row in zip(GRADES, confusion, strict=True):
        yield f"{'':11}{name:9}" + "".join(f"{count:9}" for count in row)


def stage_lines(stage: str, figures: Json) -> Iterator[str]:
    yield (
        f"{stage:11}{figures['train']} examples in {figures['steps']} steps; "
        f"{figures['validation']} held out"
    )
    if figures["accuracy"] is not None:
        yield f"{'':11}{figures['accuracy']:.1%} {ACCURACY_OF[stage]}"
    if "confusion" in figures:
        yield f"{'':11}{figures['majority']:.1%} by always giving the commonest grade"
        if figures["accuracy"] <= figures["majority"]:
            yield f"{'':11}That is no gain: try more examples, more --epochs or a larger --base."
        yield from confusion_lines(figures["confusion"])


def report_lines(report: Json) -> Iterator[str]:
    yield f"{'Base':11}{report['base']}, trained on {report['device']}"
    for stage, figures in report["stages"].items():
        yield from stage_lines(stage, figures)
    yield f"{'Model':11}{Path(report['model'])}"
    for index, command in enumerate(report["commands"]):
        yield f"{'' if index else 'To use it':11}{command}"
