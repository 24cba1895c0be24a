"""The ways in which curses and readline are known to go wrong, apart and together."""

import os
import re
import signal
import time
from pathlib import Path

from harness import ENDLESS, PROBLEM, PUZZLE, PrismTest
from server import HOLD, reply_with
from waiting import is_alive, process_state, until


def styles(output):
    """The numbers in each sequence that sets a style."""
    return {int(n or 0) for it in re.findall(rb"\x1b\[([\d;]*)m", output) for n in it.split(b";")}


class Input(PrismTest):
    def caret(self, screen):
        return int(screen.tmux("display", "-p", "#{cursor_x}"))

    def test_lines_and_columns_do_not_freeze_the_size(self):
        screen = self.explore(*PUZZLE, env={"LINES": "24", "COLUMNS": "80"})
        screen.type(":help")
        screen.press("Escape")
        screen.resize(120, 34)
        screen.expect("SHARE")

    def test_a_key_that_comes_with_escape_is_not_stranded(self):
        screen = self.explore(*PUZZLE)
        screen.type(":qui\x1b.")
        screen.expect("rollout 1/")

    def test_a_lone_escape_cancels_even_for_a_user_of_vi_mode(self):
        inputrc = self.write("inputrc", "set editing-mode vi\n")
        screen = self.explore(*PUZZLE, env={"INPUTRC": inputrc})
        screen.type(":quit")
        screen.expect("^:quit")
        screen.press("Escape")
        screen.expect("Space run")

    def test_an_unknown_sequence_presses_no_keys(self):
        screen = self.explore(*PUZZLE)
        screen.type("\x1b[99;5q.")
        screen.expect("rollout 1/")

    def test_listing_and_clearing_write_nothing_past_curses(self):
        screen = self.explore(*PUZZLE)
        before = screen.screen().splitlines()[:18]
        screen.type(":set tau-\t\t")
        screen.expect("tau-neg.*tau-pos")
        screen.press("C-l", "n")
        self.assertEqual(screen.expect("^:set tau-n").string.splitlines()[:18], before)

    def test_a_search_of_the_history_shows_its_own_prompt(self):
        screen = self.explore(*PUZZLE)
        screen.press(":", "C-r")
        screen.expect("reverse-i-search")

    def test_the_caret_counts_cells_and_a_long_line_scrolls(self):
        screen = self.explore(*PUZZLE)
        screen.type(":数え")
        until(lambda: self.caret(screen) == 5, "the caret is not after two wide characters")
        screen.type("x" * 100 + "end")
        screen.expect("xend$")
        self.assertLess(self.caret(screen), 80)

    def test_utf8_is_text_in_the_c_locale(self):
        screen = self.explore(*PUZZLE, "--session=s.jsonl", env={"LANG": "C"})
        screen.enter(":inject un café très fort")
        screen.expect("H1")
        self.assertEqual(self.export("s.jsonl")["memory"][0]["text"], "un café très fort")

    def test_a_cancel_in_the_middle_of_a_sequence_leaves_nothing_pending(self):
        screen = self.explore(*PUZZLE)
        screen.type(":qu\x18")
        screen.expect("^:qu")
        screen.press("C-c")
        screen.expect("Space run")
        screen.enter(":next")
        screen.expect("rollout 1/")


class Output(PrismTest):
    def test_it_keeps_the_background_and_asks_the_terminal_nothing(self):
        screen = self.explore(*PUZZLE, "-e", "next 5", size=(120, 34))
        screen.expect("rollout 5/")
        screen.enter(":quit")
        screen.status()
        output = screen.output()
        hard_to_read = {30, 33, 34, 38, 48, *range(41, 48), *range(90, 108)}
        self.assertIn(32, styles(output))
        self.assertEqual(styles(output) & hard_to_read, set())
        self.assertNotRegex(output, rb"\x1b\]\d|\x1b\[\?100[0-6]h|\x1b\[6n")

    def test_eight_colours_or_none(self):
        for term, coloured in (("linux", True), ("vt100", False)):
            screen = self.explore(*PUZZLE, "-e", "next", env={"TERM": term}, ready="rollout 1/")
            until(lambda screen=screen: b"rollout" in screen.output(), "nothing was drawn")
            self.assertEqual(bool(styles(screen.output()) & set(range(31, 39))), coloured)

    def test_an_empty_no_color_is_unset_and_the_config_overrules_a_full_one(self):
        self.assertIn(36, styles(self.explore(*PUZZLE, env={"NO_COLOR": ""}).screen("-e").encode()))
        self.configure("set color on")
        screen = self.explore("--url", self.serve().url, PROBLEM, env={"NO_COLOR": "1"})
        self.assertIn(36, styles(screen.screen("-e").encode()))

    def test_text_of_uncertain_width_moves_no_column(self):
        text = "Warn \u26a0\ufe0f \U0001f468\u200d\U0001f469 \U0001fae9 e\u0301\r\x08 done."
        url = self.serve(policy=reply_with(text)).url
        screen = self.explore("--url", url, PROBLEM, "-e", "step 2", size=(120, 34))
        row = screen.expect(r"^ +1 .*Warn.*$")[0]
        self.assertIn("e\u0301", row)
        self.assertNotRegex(row, "[\ufe0f\u200d]")


class JobControl(PrismTest):
    def test_a_terminal_that_closes_with_no_signal_ends_the_program(self):
        self.wrapper = ("env", "--ignore-signal=HUP")
        screen = self.explore(*PUZZLE, "--session=s.jsonl")
        screen.enter(":inject make 6")
        screen.expect("H1")
        pid = screen.pid()
        screen.close()
        until(lambda: not is_alive(pid), "prism outlived its terminal")
        self.assertEqual(len(self.export("s.jsonl")["memory"]), 1)

    def test_only_the_main_thread_takes_signals(self):
        if os.environ.get("PRISM_TEST_SANITIZER") == "thread":
            self.skipTest("ThreadSanitizer has a thread of its own")
        pid = self.explore(*ENDLESS).pid()
        wanted = sum(1 << it - 1 for it in (signal.SIGINT, signal.SIGTSTP, signal.SIGWINCH))
        for task in Path(f"/proc/{pid}/task").iterdir():
            blocked = int(re.search(r"SigBlk:\s*(\w+)", (task / "status").read_text())[1], 16)
            self.assertEqual(blocked & wanted, 0 if task.name == str(pid) else wanted)

    def test_time_spent_suspended_comes_out_of_no_budget(self):
        """However slow the machine, what is counted cannot exceed the time that it ran."""
        for flags, ready in (((), "PAUSED"), (("--plain",), r"\(prism\)")):
            server, name = (
                self.serve(policy=reply_with([HOLD, "The answer is 4."])),
                f"{len(flags)}",
            )
            arguments = ("--url", server.url, "--rollouts=1", "--session", name, PROBLEM, *flags)
            screen = self.explore(*arguments, ready=ready)
            began = time.monotonic()
            screen.enter("run" if flags else ":run")
            server.holding()
            screen.press("C-z")
            until(lambda screen=screen: process_state(screen.pid()) == "T", "it did not stop")
            screen.expect("in the background")
            time.sleep(0.5)
            server.release()
            screen.press("Enter")
            (stop,) = until(lambda name=name: self.events(name, "stop"), "it did not go on")
            self.assertLess(stop["ms"] / 1000, time.monotonic() - began - 0.5)
