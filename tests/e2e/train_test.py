"""`prism train`: what it refuses, which needs no packages; and real training, which does."""

import json
import os
import signal
import subprocess
from pathlib import Path

from evaluating import adder, sums
from harness import PRISM, SANITIZED
from training import TrainingTest

TRAINING_SECONDS = 900


class Refusals(TrainingTest):
    def refuses_to_train(self, *arguments, **rest):
        self.refuses("train", *arguments, "--out=model", **rest)
        self.assertFalse((self.home / "model").exists())

    def use_python(self, script):
        python = self.write("python", f"#!/bin/sh\n{script}\n")
        python.chmod(0o700)
        self.env["PRISM_PYTHON"] = str(python)

    def test_too_little_data(self):
        self.refuses_to_train("prm", saying="no search or trace")
        self.refuses_to_train("prm", self.traces(1), saying="of one problem")
        self.refuses_to_train("prm", self.traces(2), saying="--stage classes trains without")
        self.refuses_to_train("policy", self.traces(3), saying="too little data")

    def test_no_correct_leaf(self):
        self.refuses_to_train("prm", self.traces(9, gold=5), saying="no correct leaf in 9 trees")

    def test_no_python(self):
        self.env["PATH"] = str(self.home)
        self.refuses_to_train("prm", self.traces(9), saying="needs Python 3.11", status=3)

    def test_bad_flags(self):
        for flag in ("--stage=sft", "--rate=fast", "--base=x.gguf", "--pairing=any", "--rank=9999"):
            self.refuses_to_train("prm", self.traces(9), flag, saying=flag.partition("=")[0][2:])
        self.refuses_to_train("judge", saying="a `prm` or a `policy`")

    def test_packages_that_cannot_be_installed(self):
        self.write("bin/uv", "#!/bin/sh\necho the index is down; exit 1\n").chmod(0o700)
        self.env["PATH"] = f"{self.home}/bin:{self.env['PATH']}"
        done = self.prism("train", "prm", self.traces(9), "--out=model", status=3)
        self.assertRegex(done.stderr, "the index is down|need 7 GB|python3-venv|Python 3.11")
        self.assertEqual(sorted(os.listdir(self.home / "model")), ["data", "job.json"])
        self.assertFalse(list(self.home.glob("cache/prism/train/*/ready")))

    def test_a_dry_run_counts_the_saved_searches_that_used_a_model(self):
        server = self.serve(policy=adder())
        self.solve("--puzzle", "3 3 8 8")
        for row in sums(6):
            self.solve(row["problem"], "--url", server.url)
        arguments = ("--stage=classes", "--examples=4", "--gold", self.rows(sums(6)))
        plan = json.loads(self.prism("train", "prm", "--dry-run", "--json", *arguments).stdout)
        self.assertEqual((plan["trees"], plan["stages"]["classes"]["train"]), (6, 4))
        self.assertFalse(Path(plan["folder"]).exists())

    def test_a_folder_is_held_to_its_job(self):
        self.use_python('echo "$OPENAI_API_KEY" >>started')
        self.env["OPENAI_API_KEY"] = "secret"
        command = ("train", "prm", self.traces(9), "--out=model")
        self.prism(*command)
        data = self.read("model/data/sdpo.jsonl")
        self.assertEqual(data, self.prism("export", "sdpo", "traces.jsonl").stdout)
        self.refuses(*command, "--epochs=2", saying="differs in its epochs")
        self.traces(12)
        self.assertIn("going on with those", self.prism(*command).stderr)
        self.write("model/report.json", "{}")
        self.refuses(*command, saying="differs in its examples")
        self.write("mine/data/notes", "precious")
        self.refuses(*command, "--out=mine", saying="has other files")
        self.assertEqual((self.read("model/data/sdpo.jsonl"), self.read("started")), (data, "\n\n"))

    def test_one_trainer_to_a_folder(self):
        self.use_python("echo working; exec cat")
        command = ("train", "prm", self.traces(9), "--out=model")
        self.assertEqual(self.spawn(*command).stdout.readline(), "working\n")
        self.refuses(*command, saying="another prism is training")


# Qwen3's architecture with random weights: it trains in moments, and has no chat template.
MAKE_TINY = """
import sys, transformers
tokenizer = transformers.AutoTokenizer.from_pretrained(sys.argv[1])
tokenizer.chat_template = None
tokenizer.save_pretrained("tiny")
config = transformers.Qwen3Config(
    vocab_size=len(tokenizer) + 8, hidden_size=32, intermediate_size=64, num_hidden_layers=1,
    num_attention_heads=2, num_key_value_heads=1, head_dim=32)
transformers.Qwen3ForCausalLM(config).save_pretrained("tiny")
"""


class RealTraining(TrainingTest):
    """It uses the caller's cache and network settings, so that the packages are installed once."""

    def setUp(self):
        super().setUp()
        self.base = os.environ.get("PRISM_TEST_BASE")
        if not self.base:
            self.skipTest("$PRISM_TEST_BASE does not name a Hugging Face model to train")
        if SANITIZED:
            self.skipTest("the trainer is Python, which a sanitizer does not see")
        self.model = str(self.given("PRISM_TEST_MODEL", "a GGUF model"))
        self.env["PRISM_LLAMA_SERVER"] = str(self.given("PRISM_LLAMA_SERVER", "a llama-server"))
        self.cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
        self.env = os.environ | self.env | {"XDG_CACHE_HOME": str(self.cache)}
        self.env |= {"OMP_NUM_THREADS": "1", "HOME": str(Path.home())}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start compiles PyTorch anew

    def complete(self, *command):
        how = {"cwd": self.home, "env": self.env, "timeout": TRAINING_SECONDS}
        return subprocess.run(command, capture_output=True, text=True, **how)

    def train(self, *arguments):
        done = self.complete(PRISM, "train", *arguments, "--out=out", "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.notices = done.stderr
        return json.loads(done.stdout)

    def test_search_train_serve_and_search_with_it(self):
        brief = ("--model", self.model, "--parallel=1", "--rollouts=1", "--set=finish-tokens=32")
        brief += ("--set=depth=2", "--set=reply-tokens=24")
        for row in sums(3):
            fixes = [f"edit 1 {way} The answer is {row['answer']}." for way in ("Add.", "Count.")]
            script = "\n".join(["run", *fixes])
            self.prism(row["problem"], *brief, "--prm=none", stdin=script)
        golds = ("--gold", self.rows(sums(3)))
        report = self.train(
            "prm", "--base", self.base, "--examples=4", "--rate=2e-3", "--epochs=2", *golds
        )
        self.assertEqual(list(report["stages"]), ["sdpo", "classes"])
        classes = report["stages"]["classes"]
        self.assertEqual(sum(map(sum, classes["confusion"])), classes["validation"])
        self.assertIn("classes=out/model.gguf", report["commands"][0])

        self.solve(
            "What is 5 plus 10?", *brief, "--prm=classes=out/model.gguf", "--session=s.jsonl"
        )
        scores = [
            event for event in self.events("s.jsonl", "score") if event["scorer"] == "classes"
        ]
        self.assertTrue(scores, self.events("s.jsonl", "error"))

    def test_a_policy_resumes_after_an_interruption(self):
        command = ("policy", self.traces(12), "--base=./tiny", "--epochs=3")
        refused = self.complete(PRISM, "train", *command, "--out=out")
        self.assertEqual(
            (refused.returncode, os.listdir(self.home / "out")), (2, []), refused.stderr
        )
        self.assertIn("cannot load ./tiny", refused.stderr)
        mark = max(self.cache.glob("prism/train/*/ready"), key=os.path.getmtime)
        made = self.complete(mark.parent / "bin/python", "-c", MAKE_TINY, self.base)
        self.assertEqual(made.returncode, 0, made.stderr)

        process = self.spawn("train", *command, "--out=out")
        self.assertTrue(any("(contrasts): step 1 of" in line for line in process.stderr))
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(TRAINING_SECONDS), 130)
        self.assertFalse(list(self.home.glob("out/model*")))

        report = self.train(*command)
        self.assertIn("(contrasts): going on from step", self.notices)
        self.assertNotIn("(sft)", self.notices)
        self.assertEqual(list(report["stages"]), ["sft", "contrasts"])
        self.assertGreater(report["stages"]["contrasts"]["accuracy"], 0.5)
        noise = (
            "--model=out/model.gguf",
            "--method=cot",
            "--set=finish-tokens=4",
            "--set=retries=0",
        )
        self.assertGreater(self.solve("What is 5 plus 10?", *noise)["tokens"]["completion"], 0)
