"""Carries out a job of `prism train`: train.py FOLDER text|json. Run again, it goes on."""

import json
import os
import signal
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any

from job import Job, Json, Refusal, draft_of, read_json, remove
from launch import INTERRUPTED, SYSTEM_FAILURE, say
from report import commands, report_lines

BAD_INPUT = 2


def choose_device() -> tuple[str, Any]:
    """Half precision is fifty times slower than full on most CPUs."""
    import torch

    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return "cuda", torch.bfloat16 if native else torch.float32
    return "mps" if torch.backends.mps.is_available() else "cpu", torch.float32


def load_base(job: Job) -> tuple[Any, Any]:
    import datasets
    import transformers

    for library in (transformers, datasets):
        library.logging.set_verbosity_error()
        library.logging.disable_progress_bar()
    device, precision = choose_device()
    say(f"loading {job.base}, to train on {device}")
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(job.base, trust_remote_code=False)
        model = transformers.AutoModelForCausalLM.from_pretrained(
            job.base, dtype=precision, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise Refusal(
            f"cannot load {job.base}: {cause}; --base takes a causal model on the hub or its "
            "folder, and a gated one needs HF_TOKEN"
        ) from error
    if not tokenizer.chat_template:
        tokenizer.chat_template = plain_chat_template(tokenizer.eos_token)
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    return model.to(device), tokenizer


def plain_chat_template(end: str) -> str:
    """For a model that has never chatted. It is saved with the model, so a server uses it too."""
    return (
        "{% for message in messages %}{{ message.role + ':\\n' + message.content }}"
        f"{{{{ {end!r} if message.role == 'assistant' else '\\n' }}}}{{% endfor %}}"
        "{% if add_generation_prompt %}{{ 'assistant:\\n' }}{% endif %}"
    )


def merge_exactly(job: Job) -> Any:
    """In half precision, the small changes of a short run would round back to the base."""
    import torch
    from peft import PeftModel
    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(job.base, dtype=torch.float32)
    for stage in job.stages:
        adapter = job.folder / "adapters" / stage
        model = PeftModel.from_pretrained(model, adapter, torch_device="cpu").merge_and_unload()
    return model


def train_stages(job: Job) -> None:
    """Each stage starts from its saved predecessor, so a job that was resumed is the same job."""
    import torch
    from peft import PeftModel
    from stage import train_stage

    model, tokenizer = load_base(job)
    for stage in job.stages:
        adapter = job.folder / "adapters" / stage
        if not adapter.exists():
            model = train_stage(job, stage, model, tokenizer)
        model = PeftModel.from_pretrained(model, adapter).merge_and_unload()
    if model.dtype != torch.float32:
        model = merge_exactly(job)
    say("saving the model")
    with draft_of(job.folder / "model") as draft:
        model.save_pretrained(draft)
        tokenizer.save_pretrained(draft)


def convert(job: Job) -> None:
    import to_gguf

    try:
        to_gguf.convert(job.folder / "model", job.folder / "model.gguf")
    except (ValueError, KeyError, FileNotFoundError) as error:
        say(f"no GGUF file was made: {error}; llama.cpp's convert_hf_to_gguf.py may make one")


def finish(job: Job) -> Json:
    path = job.folder / "report.json"
    if path.exists():
        say(f"{job.folder} is trained already")
        return read_json(path)
    say(f"training in {job.folder}")
    if not (job.folder / "model").exists():
        train_stages(job)
    convert(job)
    figures = {it: read_json(job.folder / "adapters" / it / "figures.json") for it in job.stages}
    report = {"goal": job.goal, "base": job.base, "device": choose_device()[0], "stages": figures}
    with draft_of(path) as draft:
        draft.write_text(json.dumps(report))
    return report


def withdraw(job: Job) -> None:
    """A job that was refused before it learnt anything leaves its folder free for another."""
    if not any(job.folder.glob("adapters/*")) and not any(job.folder.glob("checkpoints/*/*")):
        for name in ("job.json", "data", "checkpoints"):
            remove(job.folder / name)


def main(folder: Path, as_json: bool) -> int:
    job = Job.read(folder)
    try:
        report = finish(job) | {"model": str(folder / "model"), "commands": commands(job)}
    except KeyboardInterrupt:
        say(f"stopped; the same command with --out {folder} goes on from here")
        return INTERRUPTED
    except Refusal as refusal:
        withdraw(job)
        say(str(refusal))
        return BAD_INPUT
    except Exception as error:
        say(f"training failed: {type(error).__name__}: {error}".partition("\n")[0])
        if os.environ.get("PRISM_TRACEBACK"):
            traceback.print_exc()
        say(f"the same command with --out {folder} goes on; PRISM_TRACEBACK=1 says more")
        return SYSTEM_FAILURE
    print(json.dumps(report) if as_json else "\n".join(report_lines(report)))
    return 0


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main(Path(sys.argv[1]), sys.argv[2] == "json"))
