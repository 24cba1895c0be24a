"""A job's folder. prism writes job.json and data/; the trainer adds these, each all at once.

checkpoints/STAGE/   where a stage that was cut short goes on from; removed when it ends
adapters/STAGE/      its LoRA weights, on top of the base and the stages before it
model/               all of those merged, for Transformers or vLLM
model.gguf           the same for llama.cpp, where to_gguf.py knows the architecture
report.json          written last
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PAIRED_STAGES = ("sdpo", "contrasts")


class Refusal(Exception):
    """The job cannot be done as it was asked for. The message says what to change."""


@dataclass(frozen=True)
class Job:
    folder: Path
    goal: str
    base: str
    stages: list[str]
    epochs: int
    rank: int
    seed: int
    rate: float | None

    @staticmethod
    def read(folder: Path) -> "Job":
        fields: Json = read_json(folder / "job.json") | {"folder": folder}
        return Job(**{name: fields[name] for name in Job.__dataclass_fields__})

    def examples(self, stage: str, split: str) -> list[Json]:
        with (self.folder / "data" / f"{stage}.jsonl").open(encoding="utf-8") as lines:
            return [row for row in map(json.loads, lines) if row["split"] == split]


def read_json(path: Path) -> Json:
    document: Json = json.loads(path.read_text(encoding="utf-8"))
    return document


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Where to write a file or folder, which takes its name only if the block ends well."""
    draft = path.with_name(f".{path.name}.part")
    path.parent.mkdir(exist_ok=True)
    remove(draft)
    try:
        yield draft
        draft.rename(path)
    finally:
        remove(draft)
