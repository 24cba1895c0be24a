"""One stage of training: a new LoRA adapter, fitted by TRL and tested on held-out problems."""

import json
import math
import signal
import sys
import time
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from job import PAIRED_STAGES, Job, Json, Refusal, draft_of, remove
from launch import say
from peft import LoraConfig
from report import GRADES
from transformers import PrinterCallback, TrainerCallback, set_seed
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

BATCH = 4
LONGEST_EXAMPLE = 4096
SECONDS_BETWEEN_CHECKPOINTS = 60
PAIR_RATE, TEXT_RATE = 5e-5, 2e-4
REPLIES = ("completion", "chosen", "rejected")

# prism asks a thinking model not to think, so it is trained on the prompt that that gives.
NO_THINKING = {"enable_thinking": False}


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


class Watcher(TrainerCallback):
    """Shows progress, and has a checkpoint saved each minute and when a signal asks to stop."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.began = self.saved = time.monotonic()
        self.first_step = self.tenths = 0
        self.signal = 0

    def hear(self, number: int, frame: object) -> None:
        self.signal = number
        signal.signal(number, signal.SIG_DFL)
        print("\nprism: stopping after this step; ask again to stop now", file=sys.stderr)

    def on_train_begin(self, args: Any, state: Any, control: Any, **rest: Any) -> None:
        self.began, self.first_step = time.monotonic(), state.global_step
        if state.global_step:
            say(f"{self.title}: going on from step {state.global_step}")

    def on_step_end(self, args: Any, state: Any, control: Any, **rest: Any) -> None:
        now = time.monotonic()
        if self.signal or now - self.saved > SECONDS_BETWEEN_CHECKPOINTS:
            control.should_save, self.saved = True, now

    def on_save(self, args: Any, state: Any, control: Any, **rest: Any) -> None:
        if self.signal:
            raise KeyboardInterrupt

    def on_log(self, args: Any, state: Any, control: Any, logs: Json, **rest: Any) -> None:
        if "loss" not in logs:
            return
        if not math.isfinite(logs["loss"]):
            raise Refusal("training diverged; give a lower --rate, and --out a new folder")
        step, steps = state.global_step, state.max_steps
        left = (time.monotonic() - self.began) / (step - self.first_step) * (steps - step)
        line = f"{self.title}: step {step} of {steps}, loss {logs['loss']:.3f}"
        line += f", {duration(left)} left" if step < steps else ""
        if sys.stderr.isatty():
            print(f"\r\033[Kprism: {line}", end="\n" * (step == steps), file=sys.stderr, flush=True)
        elif step * 10 // steps > self.tenths or step == self.first_step + 1:
            self.tenths = step * 10 // steps
            say(line)


def tokens_of(tokenizer: Any, messages: list[Json], **how: bool) -> list[int]:
    ids: list[int] = tokenizer.apply_chat_template(messages, **NO_THINKING, **how)["input_ids"]
    return ids


def load_examples(job: Job, stage: str, split: str, model: Any, tokenizer: Any) -> list[Json]:
    """Cutting a long one short would cut off its reply, so it is left out."""
    limit = min(LONGEST_EXAMPLE, getattr(model.config, "max_position_embeddings", LONGEST_EXAMPLE))
    rows, kept = job.examples(stage, split), []
    for row in rows:
        replies = {name: row[name] for name in REPLIES if name in row}
        if all(len(tokens_of(tokenizer, row["prompt"] + it)) <= limit for it in replies.values()):
            kept.append({"prompt": row["prompt"], "chat_template_kwargs": NO_THINKING} | replies)
    if len(kept) < len(rows):
        say(f"left out {len(rows) - len(kept)} examples of more than {limit} tokens")
    if split == "train" and not kept:
        raise Refusal(f"every example for {stage} is too long for {job.base}")
    return kept


def make_trainer(job: Job, stage: str, model: Any, tokenizer: Any, rows: list[Json]) -> Any:
    """With an adapter, DPO's frozen reference is the model with that adapter switched off."""
    paired, on_cpu = stage in PAIRED_STAGES, model.device.type == "cpu"
    at_once = 1 if on_cpu else BATCH  # a CPU gains nothing from a batch, and pays for its padding
    settings = (DPOConfig if paired else SFTConfig)(
        output_dir=str(job.folder / "checkpoints" / stage),
        num_train_epochs=job.epochs,
        learning_rate=job.rate or (PAIR_RATE if paired else TEXT_RATE),
        per_device_train_batch_size=at_once,
        per_device_eval_batch_size=at_once,
        gradient_accumulation_steps=BATCH // at_once,
        gradient_checkpointing=not on_cpu,
        bf16=model.dtype == torch.bfloat16,
        use_cpu=on_cpu,
        max_length=None,
        seed=job.seed % 2**32,
        logging_steps=1,
        logging_nan_inf_filter=False,
        save_strategy="no",
        save_total_limit=2,
        disable_tqdm=True,
        dataloader_pin_memory=False,
        report_to="none",
    )
    set_seed(settings.seed)
    trainer = (DPOTrainer if paired else SFTTrainer)(
        model=model,
        args=settings,
        train_dataset=Dataset.from_list(rows),
        processing_class=tokenizer,
        peft_config=LoraConfig(
            r=job.rank, lora_alpha=2 * job.rank, target_modules="all-linear", task_type="CAUSAL_LM"
        ),
    )
    trainer.remove_callback(PrinterCallback)
    return trainer


def last_checkpoint(folder: Path) -> str | None:
    """The trainer's state is written last, so a checkpoint with a readable one is whole."""
    steps = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        try:
            steps[json.loads(state.read_text())["global_step"]] = str(state.parent)
        except ValueError:
            continue
    return steps[max(steps)] if steps else None


def fit(trainer: Any, title: str) -> None:
    watcher = Watcher(title)
    trainer.add_callback(watcher)
    before = {it: signal.signal(it, watcher.hear) for it in (signal.SIGINT, signal.SIGTERM)}
    try:
        trainer.train(resume_from_checkpoint=last_checkpoint(Path(trainer.args.output_dir)))
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def grade(model: Any, tokenizer: Any, rows: list[Json]) -> Json:
    """The likeliest of the five words, told apart by their first tokens as prism tells them."""
    asked = rows[0]["prompt"]
    place = len(tokens_of(tokenizer, asked, add_generation_prompt=True))
    firsts = [
        tokens_of(tokenizer, [*asked, {"role": "assistant", "content": word}])[place]
        for word in GRADES
    ]
    if len(set(firsts)) < len(GRADES):
        say("this model starts two grades with one token, so the report cannot tell them apart")
    confusion = [[0] * len(GRADES) for _ in GRADES]
    model.eval()
    for row in rows:
        prompt = tokens_of(tokenizer, row["prompt"], add_generation_prompt=True)
        with torch.no_grad():
            ids = torch.tensor([prompt], device=model.device)
            logits = model(ids, logits_to_keep=1).logits[0, -1, firsts]
        confusion[GRADES.index(row["completion"][0]["content"])][int(logits.argmax())] += 1
    return {
        "accuracy": sum(confusion[i][i] for i in range(len(GRADES))) / len(rows),
        "majority": max(map(sum, confusion)) / len(rows),
        "confusion": confusion,
    }


def measure(trainer: Any, stage: str, rows: list[Json]) -> Json:
    if not rows:
        return {"accuracy": None}
    if stage == "classes":
        return grade(trainer.model, trainer.processing_class, rows)
    figures = trainer.evaluate(Dataset.from_list(rows)) | trainer.state.log_history[-1]
    accuracy = "eval_rewards/accuracies" if stage in PAIRED_STAGES else "eval_mean_token_accuracy"
    return {"accuracy": figures[accuracy], "loss": figures["eval_loss"]}


def train_stage(job: Job, stage: str, model: Any, tokenizer: Any) -> Any:
    """Leaves the adapter and its figures in the job's folder. Returns the model as it was given."""
    title = f"stage {job.stages.index(stage) + 1} of {len(job.stages)} ({stage})"
    learnt, held = (
        load_examples(job, stage, split, model, tokenizer) for split in ("train", "validation")
    )
    say(f"{title}: {len(learnt)} examples, and {len(held)} held out")
    trainer = make_trainer(job, stage, model, tokenizer, learnt)
    fit(trainer, title)
    say(f"{title}: testing")
    figures = {"train": len(learnt), "validation": len(held), "steps": trainer.state.global_step}
    figures |= measure(trainer, stage, held)
    with draft_of(job.folder / "adapters" / stage) as draft:
        trainer.model.save_pretrained(draft)
        (draft / "figures.json").write_text(json.dumps(figures))
    remove(job.folder / "checkpoints")
    return trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False).unload()
