"""A real model behind a real llama-server, which prism starts. It need not be right."""

import json
import os
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from unittest import skipIf

from harness import PROBLEM, SANITIZED, PrismTest, json_lines
from waiting import PATIENCE, processes_naming, until

BRIEF = ("--parallel=2", "--set=reply-tokens=48", "--set=reason-tokens=0", "--set=depth=2")
UNSANITIZED = skipIf(SANITIZED, "the other tests drive the real server under a sanitizer")


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


class RealModel(PrismTest):
    def setUp(self):
        super().setUp()
        self.flags = ("--model", str(self.given("PRISM_TEST_MODEL", "a GGUF model")), *BRIEF)
        self.env["PRISM_LLAMA_SERVER"] = str(self.given("PRISM_LLAMA_SERVER", "a llama-server"))

    def helpers(self):
        return processes_naming(self.home / "tmp")

    def assert_nothing_is_left(self):
        until(lambda: not self.helpers(), "a process is left")
        until(lambda: not any((self.home / "tmp").iterdir()), "the socket's folder is left")

    def tuned(self):
        """The same weights, where training would leave its own."""
        path = self.home / "tuned/model.gguf"
        path.parent.mkdir()
        shutil.copy(self.flags[1], path)
        return path

    @UNSANITIZED
    def test_a_switch_stops_the_old_server_and_keeps_the_tree(self):
        self.tuned()
        self.write("bad.gguf", "no model")
        say = self.talk(*self.flags, "--prm=none", "--set=actions=step", PROBLEM)
        say("expand 0")
        old, before = set(self.helpers()), say("tree")["nodes"]
        self.assertIn("cannot load bad.gguf", say.attempt("set model bad.gguf")["error"])
        self.assertEqual(set(self.helpers()), old)
        say("set model tuned/model.gguf")
        until(lambda: not old & set(self.helpers()), "the old server is left")
        new = set(self.helpers())
        say("set classes tuned/model.gguf")
        self.assertEqual(set(self.helpers()), new)
        step = say("add 0 There are 6 * 7 = 42 pears.")["node"]
        say(f"expand {step}")
        nodes = say("tree")["nodes"]
        self.assertEqual(nodes[1]["text"], before[1]["text"])
        self.assertEqual(nodes[-1]["model"], "tuned/model.gguf")
        self.assertEqual(say.end(), 3)
        self.assert_nothing_is_left()

    @UNSANITIZED
    def test_an_evaluation_takes_a_new_file_but_not_a_changed_one(self):
        path, name = self.tuned(), "cot:model=tuned/model.gguf"
        self.write("set.jsonl", json.dumps({"problem": PROBLEM, "answer": 40}))
        flags = ("eval", "set.jsonl", "--out=out", *self.flags, "--set=max-tokens=16")
        self.prism(*flags, "--method=cot")
        refusal = self.prism(*flags, "--method=cot", "--model=tuned/model.gguf", status=2)
        self.assertIn(f"give --method {name}\n", refusal.stderr)
        self.assertIn(f"{name} against cot", self.prism(*flags, f"--method={name}").stdout)
        with open(path, "ab") as file:
            file.write(bytes(32))
        refusal = self.prism(*flags, f"--method={name}", status=2)
        self.assertIn("another model of that name", refusal.stderr)
        self.assert_nothing_is_left()

    @UNSANITIZED
    def test_a_search_on_the_screen(self):
        problem = [PROBLEM]
        if data := os.environ.get("PRISM_TEST_DATA"):
            problem = [
                "--file",
                Path(data, "problems/gsm8k_train_1000.jsonl").absolute(),
                "--item=0",
            ]
        screen = self.explore(*self.flags, "--session", "s.jsonl", *problem, size=(120, 34))
        screen.press(".")
        screen.expect(r"PAUSED.*\[BACKUP\]", PATIENCE * 6)
        screen.expect(r"^ +1 +\d+ ")
        screen.press("q")
        self.assertEqual(screen.status(), 0)
        self.assertTrue(self.events("s.jsonl", "score"))
        replies = self.events("s.jsonl", "reply")
        self.assertEqual({reply["outcome"] for reply in replies}, {"done"})
        self.assertTrue(all(reply["completion_tokens"] for reply in replies))
        self.assert_nothing_is_left()

    def test_a_kept_fallacy_prunes_the_next_search(self):
        """At temperature 0 the same prompt gives the same step, so the fallacy is no cue."""
        flags = (*self.flags, "--prm=none", "--set=temperature=0", "--set=branch=1", PROBLEM)
        ask = self.talk(*flags)
        for command in ("inject Be brief", "expand 0", "fallacy 1", "revise 2 cue no", "keep mine"):
            ask(command)
        ask.end()
        ask = self.talk(*flags)
        ask("expand 0")
        self.assertIn("Be brief", ask("prompt 1")["calls"][0]["request"])
        self.assertEqual(ask("show 1")["pruned_by"], ["rule"])

    def test_an_evaluation_shares_the_server(self):
        self.write("set.csv", "question,answer\nWhat is 2 + 3?,5\nWhat is 4 + 4?,8\n")
        flags = (*self.flags, "--method=cot", "--set=finish-tokens=24")
        *results, last = json_lines(self.prism("eval", "--json", "set.csv", *flags).stdout)
        self.assertEqual([result["tokens"]["completion"] > 0 for result in results], [True, True])
        self.assertTrue(last["summary"]["complete"])
        self.assert_nothing_is_left()

    @UNSANITIZED
    def test_doctor(self):
        # So small a model may fail to give a grade.
        done = self.prism("doctor", "--json", *self.flags, status=(0, 3))
        checks = {line["check"]: line for line in json_lines(done.stdout)}
        self.assertIn("llama-server", checks["model"]["detail"])
        self.assertIn("streams", checks["server"]["detail"])
        self.assertTrue(checks["step"]["ok"], checks)
        self.assertIn("score", checks)
        self.assert_nothing_is_left()

    def test_nothing_is_left_after_a_kill(self):
        ask = self.talk(*self.flags, PROBLEM)
        ask("start")
        until(lambda: ask("status")["calls"], "the model was never called")
        self.assertTrue(self.helpers())
        (folder,) = (self.home / "tmp").iterdir()
        self.assertEqual(folder.stat().st_mode & 0o777, 0o700)
        ask.kill()
        self.assert_nothing_is_left()

    def test_a_model_from_a_hub_is_downloaded_once(self):
        model, name = Path(self.flags[1]), "tiny-Q8_0.gguf"
        listing = [{"type": "file", "path": name, "size": model.stat().st_size}]
        self.write("hub/api/models/owner/tiny/tree/main", json.dumps(listing))
        link = self.home / "hub/owner/tiny/resolve/main" / name
        link.parent.mkdir(parents=True)
        link.symlink_to(model)
        hub = HTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=self.home / "hub"))
        threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(hub.server_close)
        self.addCleanup(hub.shutdown)
        self.env["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.server_port}"

        first, second = (self.prism("--model", "hf:owner/tiny", *BRIEF, PROBLEM) for _ in range(2))
        self.assertRegex(first.stderr, r"(?s)downloading.*\bloading")
        self.assertNotIn("downloading", second.stderr)
        self.assert_nothing_is_left()
