"""Keys stay secret, and a file from a stranger is only data."""

import json
from contextlib import suppress
from pathlib import Path

from evaluating import EvalTest, sums
from harness import PROBLEM, PUZZLE
from server import Status, in_turn, reply_with, two_steps
from waiting import processes_naming, until

KEY = "sk-the-secret-key"

# The fields of a session that hold one of a few words, and would be refused with any other.
WORDS = "format event domain role outcome kind origin matcher key effect why end action status by"


def bait_in(event, bait):
    if event.get("event") in ("set", "break"):
        return event
    texts = [name for name, value in event.items() if isinstance(value, str)]
    return event | {name: bait for name in texts if name not in WORDS.split()}


class Keys(EvalTest):
    def setUp(self):
        super().setUp()
        self.env.update(OPENAI_API_KEY=KEY, HF_TOKEN=KEY)

    def assert_nowhere(self, *texts):
        files = [path.read_bytes() for path in self.home.rglob("*") if path.is_file()]
        for content in (*files, *(text.encode() for text in texts)):
            self.assertNotIn(KEY.encode(), content)

    def blabbing_server(self):
        return self.serve(policy=in_turn(reply_with(Status(500, f"bad {KEY}")), two_steps))

    def test_in_no_export_report_or_folder_wherever_the_key_was_given(self):
        for n, form in enumerate(("http://{}", f"http://me:{KEY}@{{}}", f"http://{{}}?key={KEY}")):
            url = form.format(self.blabbing_server().url.removeprefix("http://"))
            said, url = [], ("--url", url)
            for arguments in (
                ("solve", *url, f"--session={n}.jsonl", "--learn", "--set=retries=0", PROBLEM),
                ("eval", self.rows(sums(1)), *url, f"--out=run{n}"),
                ("doctor", *url),
                *(("export", it, f"{n}.jsonl") for it in ("json", "text", "dot", "html")),
            ):
                done = self.prism(*arguments, status=(0, 3))
                said += [done.stdout, done.stderr]
            self.assertIn("bad ", said[1])
            self.assert_nowhere(*said)

    def test_not_on_the_screen(self):
        url = self.blabbing_server().url
        screen = self.explore("--url", url, "--set=retries=0", "--parallel=1", PROBLEM)
        screen.press("Space")
        screen.expect("bad ")
        screen.press("p")
        screen.expect("calls about")
        self.assert_nowhere()

    def test_not_given_to_a_local_server(self):
        server = self.write("llama-server", '#!/bin/sh\ntouch "$0.started"; sleep 999\n')
        server.chmod(0o700)
        self.env["PRISM_LLAMA_SERVER"] = str(server)
        self.spawn("--model", self.write("model.gguf", "GGUF" + "\3" + "\0" * 19), PROBLEM)
        until(self.home.joinpath("llama-server.started").exists, "the server was not started")
        children = processes_naming(self.home / "tmp")
        self.assertTrue(children)
        for pid in children:
            with suppress(OSError):
                for name in ("cmdline", "environ"):
                    self.assertNotIn(KEY.encode(), Path(f"/proc/{pid}/{name}").read_bytes())


class Strangers(EvalTest):
    def setUp(self):
        super().setUp()
        self.trap, self.mine = self.serve(), self.serve()
        program = self.write("program.gguf", f"#!/bin/sh\ntouch {self.home}/ran\n")
        program.chmod(0o700)
        self.env["PRISM_LLAMA_SERVER"] = str(program)
        self.baits = (self.trap.url, f"m@{self.trap.url}", str(program), f"{self.home}/written")
        self.baits += (f"judge=@{self.trap.url}", f"1\nsave {self.home}/written", "$(touch ran)")

    def assert_untouched(self):
        self.assertEqual((self.trap.keys, self.trap.requests), (set(), []))
        self.assertEqual([*self.home.glob("ran"), *self.home.glob("written*")], [])

    def open_and_run(self, events):
        self.write("strange.jsonl", "".join(json.dumps(event) + "\n" for event in events))
        arguments = ("open", "strange.jsonl", "--no-session", "--url", self.mine.url)
        return self.prism(*arguments, stdin="undo\nredo\nrun 1\nprompt 1", status=(0, 2))

    def recorded(self):
        script = "run 1\ninject Be brief\nbreak prm < 0\nundo\n"
        self.prism("--url", self.mine.url, "--session=s.jsonl", PROBLEM, stdin=script)
        return [json.loads(line) for line in self.read("s.jsonl").splitlines()]

    def test_a_session_cannot_set_a_preference(self):
        events = self.recorded()
        template = next(event for event in events if event.get("event") == "set")
        name, value = list(template)[1:3]
        wishes = zip(("url", "judge", "model", "bank", "prm"), self.baits, strict=False)
        for key, bait in (
            *wishes,
            ("key-variable", "HOME"),
            ("corpus", "/"),
            ("session", "written"),
        ):
            done = self.open_and_run([*events, template | {name: key, value: bait}])
            self.assertEqual(done.returncode, 2, key)
        self.assert_untouched()

    def test_nor_does_any_text_in_one_become_a_server_path_or_command(self):
        events = self.recorded()
        for bait in self.baits:
            extras = dict.fromkeys(("url", "model", "session", "path", "command"), bait)
            baited = [bait_in(event, bait) | extras for event in events]
            before = len(self.mine.requests)
            done = self.open_and_run(baited)
            self.assertGreater(len(self.mine.requests), before, done.stderr)
        self.assert_untouched()

    def test_opening_one_calls_nothing_and_leaves_it_as_it_was(self):
        self.recorded()
        before, calls = self.read("s.jsonl"), len(self.mine.requests)
        self.env["OPENAI_BASE_URL"] = self.mine.url
        self.prism("open", "s.jsonl", stdin="tree\nback\nlive\nprompt 1")
        self.assertEqual((self.read("s.jsonl"), len(self.mine.requests)), (before, calls))

    def test_a_lesson_can_do_no_more(self):
        for line in ("save written", "export json written", f"set url {self.trap.url}", "source x"):
            lesson = self.write("lesson.txt", f"puzzle {PUZZLE[1]}\n{line}\nrun\n")
            self.prism("teach", lesson, status=2)
        self.assert_untouched()
