"""Signals, odd terminals, idleness, and text that must not reach a terminal."""

import os
import re
import signal
import time
from pathlib import Path

from harness import ENDLESS, PROBLEM, PUZZLE, PrismTest
from server import Status, reply_with
from waiting import is_alive, until

COLOUR = r"\x1b\[(\d+;)*[349][0-8][;m]"
HOSTILE = "Add \x1b]0;title\x07 \x1b[31;5;9m \x9b2J \u202e up\x08. The answer is 40."
TRACES = ("\x1b]0;", "\x1b[31;5;9m", "\x9b", "\u202e")


class Signals(PrismTest):
    def test_suspend_gives_the_terminal_back_and_fg_repaints(self):
        screen = self.explore(*PUZZLE)
        screen.press("C-z")
        screen.expect("in the background")
        screen.assert_restored()
        screen.resize(120, 34)
        screen.press("Enter")
        screen.expect("SHARE")
        screen.press(".")
        screen.expect("rollout 1/")

    def test_interrupt_pauses_and_then_quits(self):
        screen = self.explore(*ENDLESS)
        screen.press("Space")
        screen.expect("RUNNING")
        screen.press("C-c")
        screen.expect("PAUSED")
        screen.press("C-c")
        self.assertEqual(screen.status(), 128 + signal.SIGINT)
        screen.assert_restored()

    def test_termination_restores_the_terminal(self):
        screen = self.explore(*PUZZLE)
        os.kill(screen.pid(), signal.SIGTERM)
        self.assertEqual(screen.status(), 128 + signal.SIGTERM)
        screen.assert_restored()

    def test_hang_up_ends_the_program_and_keeps_the_session(self):
        screen = self.explore(*ENDLESS, "--session", "s.jsonl")
        screen.press("Space")
        screen.expect(r"rollout ([2-9]|\d\d+)/")
        pid = screen.pid()
        screen.close()
        until(lambda: not is_alive(pid), "prism outlived its terminal")
        self.assertGreater(len(self.export("s.jsonl")["nodes"]), 1)


class Idleness(PrismTest):
    def test_paused_it_never_wakes(self):
        if os.environ.get("PRISM_TEST_SANITIZER") == "thread":
            self.skipTest("ThreadSanitizer has a thread of its own that wakes")
        screen = self.explore("--url", self.serve().url, PROBLEM)
        screen.press(".")
        screen.expect(r"PAUSED.*\[BACKUP\]")

        def activity():
            process = Path(f"/proc/{screen.pid()}")
            threads = "".join(path.read_text() for path in process.glob("task/*/status"))
            ticks = (process / "stat").read_text().split()[13:15]
            return re.findall(r"ctxt_switches:\s*(\d+)", threads), ticks

        def is_still():
            before = activity()
            time.sleep(1.5)
            return activity() == before

        until(is_still, "a paused prism keeps waking")


class OddTerminals(PrismTest):
    def test_tiny_sizes(self):
        screen = self.explore(*PUZZLE, size=(30, 4), ready="Too small")
        for size in ((1, 1), (200, 2), (2, 60), (41, 11), (60, 14)):
            screen.resize(*size)
            screen.press(".", "j", "Tab")
        screen.resize(80, 24)
        screen.expect(r"rollout [1-5]/")

    def test_ascii_by_flag_or_by_locale(self):
        for flags, env in ((["--ascii"], {}), ([], {"LANG": "C"})):
            with self.subTest(flags=flags, env=env):
                screen = self.explore(*PUZZLE, *flags, "-e", "next 3", size=(120, 34), env=env)
                screen.expect(r"rollout 3/.*BACKUP")
                screen.press("?")
                screen.expect("run or pause")
                self.assertTrue(screen.output().isascii())

    def test_no_color(self):
        self.assertRegex(self.explore(*PUZZLE).screen("-e"), COLOUR)
        self.assertNotRegex(self.explore(*PUZZLE, env={"NO_COLOR": "1"}).screen("-e"), COLOUR)

    def test_line_mode_where_there_can_be_no_screen(self):
        for flags, term in (([], "dumb"), ([], "no-such-terminal"), (["--plain"], "screen")):
            with self.subTest(term=term):
                screen = self.explore(*PUZZLE, *flags, env={"TERM": term}, ready=r"\(prism\)")
                screen.enter("run")
                screen.expect(r"solved(.*\n)+\(prism\)")
                screen.press("C-d")
                self.assertEqual(screen.status(), 0)


class HostileText(PrismTest):
    def assert_harmless(self, output):
        for trace in TRACES:
            self.assertNotIn(trace, output)

    def hostile_server(self):
        return self.serve(policy=reply_with(HOSTILE), judge=reply_with(f"Good. {HOSTILE}"))

    def test_on_the_screen(self):
        screen = self.explore("--url", self.hostile_server().url, PROBLEM, size=(120, 34))
        screen.press(".")
        screen.expect(r"PAUSED.*\[BACKUP\]")
        screen.press("j", "p")
        screen.expect("calls about")
        screen.press("G", "q", "Enter")
        screen.expect("depth 1")
        screen.enter(":quit")
        until(lambda: b"back in the shell" in screen.output(), "it did not quit")
        self.assertIn(b"title", screen.output())
        self.assert_harmless(screen.output().decode())

    def test_in_every_printed_form(self):
        url = self.hostile_server().url
        commands = "run\ntree\nshow 1\nwhy 1\nprompt 1\nmemory\nanswers\nstatus\n"
        for arguments in (
            ("solve", "--url", url, "--session", "s.jsonl", PROBLEM),
            ("--url", url, HOSTILE),
            ("--url", url, "--json", PROBLEM),
            ("export", "text", "s.jsonl"),
            ("export", "json", "s.jsonl"),
            ("doctor", "--url", url),
            ("sessions",),
        ):
            with self.subTest(arguments=arguments):
                done = self.prism(*arguments, stdin=commands)
                self.assertIn("title", done.stdout)
                self.assert_harmless(done.stdout + done.stderr)

    def test_in_a_complaint_from_the_server(self):
        url = self.serve(policy=reply_with(Status(500, HOSTILE))).url
        done = self.prism("solve", "--url", url, "--set", "retries=0", PROBLEM, status=3)
        self.assert_harmless(done.stderr)
