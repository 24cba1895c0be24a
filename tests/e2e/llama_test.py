"""A real model behind a real llama-server, which prism starts. It need not be right."""

import os
from contextlib import suppress
from pathlib import Path

from harness import PROBLEM, SANITIZED, PrismTest, json_lines
from waiting import PATIENCE, until

BRIEF = ("--parallel=2", "--set=reply-tokens=48", "--set=reason-tokens=0", "--set=depth=2")


class RealModel(PrismTest):
    def setUp(self):
        super().setUp()
        self.flags = ("--model", str(self.given("PRISM_TEST_MODEL", "a GGUF model")), *BRIEF)
        self.env["PRISM_LLAMA_SERVER"] = str(self.given("PRISM_LLAMA_SERVER", "a llama-server"))

    def helpers(self):
        """The processes whose arguments name this test's folder for sockets."""
        found = []
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                found += [path.parent.name] * (self.env["TMPDIR"].encode() in path.read_bytes())
        return found

    def assert_nothing_is_left(self):
        until(lambda: not self.helpers(), "a process is left")
        until(lambda: not any((self.home / "tmp").iterdir()), "the socket's folder is left")

    def test_a_search_on_the_screen(self):
        if SANITIZED:
            self.skipTest("the other tests drive the real server under a sanitizer")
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
