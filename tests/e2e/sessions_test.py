"""Recording, replaying and continuing."""

import random
import resource

from harness import ENDLESS, PROBLEM, PUZZLE, ROOT, PrismTest, json_lines
from server import HOLD, reply_with, two_steps

LOOKS = ("tree", "answers", "status", "set", "why 1", "show 1", "prompt 1")


class Sessions(PrismTest):
    def record(self):
        self.solve(*ENDLESS, "--rollouts", "5", "--session", "s.jsonl")
        return self.read("s.jsonl")

    def test_a_replay_equals_the_live_state(self):
        url = self.serve(judge=reply_with("Perfect")).url
        for name, flags in (("puzzle", ENDLESS), ("model", ("--url", url, PROBLEM))):
            with self.subTest(name):
                live = self.talk(*flags, "--session", name)
                for command in ("next 3", "prune 1", "inject make 6", "set c 1", "next 2", "undo"):
                    live(command)
                seen = [live(look) for look in LOOKS]
                live.end()
                replayed = self.talk("open", name)
                self.assertEqual([replayed(look) for look in LOOKS], seen)
                replayed("undo")
                self.assertNotIn("user", [e["origin"] for e in replayed("memory")["memory"]])

    def test_a_continued_search_equals_an_unbroken_one(self):
        self.record()
        continued, unbroken = self.talk("open", "s.jsonl"), self.talk(*ENDLESS)
        continued("run 20")
        unbroken("run 25")
        self.assertEqual(continued("tree"), unbroken("tree"))

    def test_killed_with_calls_pending_it_continues(self):
        server = self.serve(policy=lambda r: [HOLD] if r.depth else two_steps(r))
        ask = self.talk("--url", server.url, PROBLEM)
        ask("start")
        server.holding()
        ask.kill()
        viewer = self.talk("open")
        self.assertIn("--url", viewer.attempt("run")["error"])
        viewer.end()
        self.assertEqual(self.talk("open", "--url", self.serve().url)("run")["answer"], "40")

    def test_a_file_cut_anywhere_opens_and_continues(self):
        whole = self.record()
        for length in random.Random(1).sample(range(len(whole) // 3, len(whole)), 8):
            with self.subTest(length=length):
                self.write("cut.jsonl", whole[:length])
                self.prism("open", "cut.jsonl", stdin="run 2")
                self.assertEqual(self.prism("export", "json", "cut.jsonl").stderr, "")

    def test_a_torn_line_is_mentioned(self):
        self.write("s.jsonl", self.record() + '{"event":"sel')
        self.assertIn("middle of a line", self.prism("open", "s.jsonl").stderr)

    def test_what_cannot_be_replayed_is_refused_and_left_alone(self):
        lines = self.record().splitlines(keepends=True)
        stray = '{"event":"prune","node":99999,"by":"user"}\n'
        for text, saying in (
            ("".join(lines).replace('"version":1', '"version":99'), "newer"),
            ("".join([*lines[:50], "garbage\n", *lines[50:]]), "bad.jsonl:51"),
            ("".join([*lines[:50], stray, *lines[50:]]), "bad.jsonl:51"),
            ("hello\n", "bad.jsonl:1"),
        ):
            self.write("bad.jsonl", text)
            self.refuses("open", "bad.jsonl", saying=saying)
            self.assertEqual(self.read("bad.jsonl"), text)

    def test_a_run_that_cannot_be_stored_fails_and_is_kept_for_the_next_try(self):
        ask = self.talk(*ENDLESS, "--session", "s.jsonl")
        ask("next")
        unlimited = resource.RLIM_INFINITY
        size = len(self.read("s.jsonl"))
        resource.prlimit(ask.process.pid, resource.RLIMIT_FSIZE, (size + 100, unlimited))
        self.assertIn("cannot write s.jsonl", ask.attempt("next")["error"])
        resource.prlimit(ask.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        ask("next")
        self.assertEqual(self.export("s.jsonl")["nodes"], ask("tree")["nodes"])

    def test_no_session_is_overwritten(self):
        before = self.record()
        self.refuses("solve", *PUZZLE, "--session", "s.jsonl", saying="exists")
        self.assertIn("exists", self.talk(*PUZZLE).attempt("save s.jsonl")["error"])
        self.assertEqual(self.read("s.jsonl"), before)

    def test_export_and_screenshot_do_not_overwrite_a_session(self):
        before = self.record()
        ask = self.talk(*PUZZLE)
        for command in ("export json s.jsonl", "screenshot s.jsonl"):
            self.assertFalse(ask.attempt(command)["ok"], command)
        self.assertEqual(self.read("s.jsonl"), before)

    def test_sessions_are_private(self):
        path = self.solve(*PUZZLE, "-e", "save copy")["session"]
        self.assertTrue(path.startswith(self.env["XDG_STATE_HOME"]))
        for name in (path, "copy"):
            self.assertEqual((self.home / name).stat().st_mode & 0o777, 0o600)

    def test_a_second_opener_works_on_a_copy(self):
        first = self.talk(*ENDLESS, "--session", "s.jsonl")
        first("run 3")
        before = self.read("s.jsonl")
        status = self.talk("open", "s.jsonl")("run 2")
        self.assertEqual(status["rollouts"], 5)
        self.assertNotEqual(status["session"], "s.jsonl")
        self.assertEqual(self.read("s.jsonl"), before)

    def test_listing_and_opening_the_latest(self):
        self.assertIsNone(self.solve(*PUZZLE, "--no-session")["session"])
        self.assertEqual(self.prism("sessions").stdout, "")
        results = [self.solve("--puzzle", puzzle) for puzzle in ("1 1 1 1", "3 3 8 8")]
        listed = json_lines(self.prism("sessions", "--json").stdout)
        for field in ("session", "answer", "rollouts"):
            self.assertEqual([row[field] for row in listed], [r[field] for r in results[::-1]])
        self.assertEqual(self.talk("open")("status")["answer"], results[-1]["answer"])
        self.assertIn(results[0]["session"], self.prism("sessions").stdout)

    def test_the_examples_open_with_no_model(self):
        examples = [
            path for path in ROOT.glob("examples/*.jsonl") if "prism-session" in path.read_text()
        ]
        self.assertTrue(examples)
        for example in examples:
            ask = self.talk("open", "--no-session", str(example))
            self.assertTrue(ask("status")["answer"])
            self.assertTrue(ask("prompt 1")["calls"])
