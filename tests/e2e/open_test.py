"""Other people's reasoning: traces, trees and searches that are still going on."""

import json
import os
import time
from pathlib import Path

from harness import PROBLEM, PrismTest, as_lines, json_lines
from waiting import until

GOLD = "73519"
FIRST = "Idea one: 6 * 7 = 42."
TRACES = [
    {"id": "slip", "problem": PROBLEM, "steps": [FIRST, "42 - 2 = 41.", "The answer is 41."]}
    | {"first_error": 1, "gold": GOLD},
    {"id": "sound", "problem": PROBLEM, "steps": [FIRST, "42 - 2 = 40.", "The answer is 40."]}
    | {"first_error": -1, "gold": GOLD},
    {"id": "other", "problem": "How many legs have 3 spiders?", "steps": ["3 * 8 = 24."]},
]


def column(ask, name):
    return [node[name] for node in ask("tree")["nodes"]]


class Traces(PrismTest):
    def setUp(self):
        super().setUp()
        self.write("traces", as_lines(*TRACES))

    def test_solutions_to_one_problem_merge_with_their_labels(self):
        ask = self.talk("open", "traces", "--item", "slip")
        self.assertEqual(column(ask, "parent"), [None, 0, 1, 2, 1, 4])
        self.assertEqual(column(ask, "label"), [None, "right", "wrong", None, "right", "right"])
        self.assertEqual(column(ask, "answer"), [None, None, None, "41", None, "40"])
        self.assertEqual(ask("status")["gold"], GOLD)
        self.assertEqual(ask("suspect")["matches"], [2])

    def test_what_the_file_does_not_say_is_null(self):
        ask = self.talk("open", "traces", "--item", "2")
        step = ask("show 1")
        self.assertEqual([step[name] for name in ("visits", "q", "prm", "label")], [None] * 4)
        self.assertIsNone(ask("status")["gold"])

    def test_only_what_cannot_be_read_again_is_kept_untouched(self):
        self.prism("open", "traces", "--item", "2")
        self.assertEqual(self.prism("sessions").stdout, "")
        self.prism("open", "-", stdin=as_lines(TRACES[2]))
        self.assertIn("spiders", self.prism("sessions").stdout)

    def test_scoring_says_what_it_found(self):
        ask = self.talk("open", "traces", "--item", "slip")
        self.assertRegex(ask("score 3")["reason"], "#2 .*pruned: 42 - 2 is 40, not 41")

    def test_a_question_heads_plain_text(self):
        self.write("p.txt", "What is 15 * 6?\n\nFirst 15 * 6 = 80.\n\nThe answer is 80.\n")
        self.assertEqual(column(self.talk("open", "p.txt"), "text")[0], "What is 15 * 6?")

    def test_without_a_screen_the_items_are_listed(self):
        done = self.prism("open", "--json", "traces", status=2)
        self.assertEqual([row["id"] for row in json_lines(done.stdout)], ["slip", "sound", "other"])
        self.assertIn("--item", done.stderr)
        self.refuses("open", "traces", "--item", "absent", saying="absent")

    def test_the_list_is_searched_and_come_back_to(self):
        terminal = self.explore("open", "traces", ready="3 of 3")
        terminal.type("spiders")
        terminal.expect("1 of 3")
        terminal.press("Enter")
        terminal.expect(r"3 . 8 = 24")
        terminal.press("q")
        terminal.expect("search: spiders")
        terminal.enter("zzz")
        terminal.expect("0 of 3")
        terminal.press("C-u")
        terminal.expect("3 of 3")
        terminal.press("Escape")
        self.assertEqual(terminal.status(), 0)
        terminal.assert_restored()

    def test_piped_text_is_cut_into_steps(self):
        text = "What is 2 + 3?\n<think>Take 2.\n\nAdd 3.\n\nSo the answer is 5.</think>"
        [tree] = json_lines(self.prism("open", "-", "--json", "-e", "tree", stdin=text).stdout)
        texts = [node["text"] for node in tree["nodes"]]
        self.assertEqual(texts, ["What is 2 + 3?", "Take 2.", "Add 3.", "So the answer is 5."])

    def test_arithmetic_is_scored_with_no_model(self):
        ask = self.talk("open", "traces", "--item", "slip")
        ask("score 3")
        self.assertLess(ask("show 2")["prm"], 0.3)
        self.assertIn("needs a model", ask.attempt("visit 1")["error"])

    def test_a_wrong_step_is_edited_and_searched_on_from_without_the_gold(self):
        server = self.serve()
        ask = self.talk("open", "traces", "--item", "slip", "--url", server.url, "--session", "s")
        ask("score 3")
        id = ask("edit 2 Two are eaten.")["node"]
        ask(f"visit {id}")
        tree = ask("tree")["nodes"]
        self.assertIn("40", [node["answer"] for node in tree if node["parent"] == id])
        ask("run 3")
        self.assertTrue(server.asked("judge"))
        self.assertFalse([r.text for r in server.requests if GOLD in json.dumps(r.body)])
        tree = ask("tree")["nodes"]
        ask.end()
        self.assertEqual(self.talk("open", "s")("tree")["nodes"], tree)
        self.assertEqual(self.read("traces"), as_lines(*TRACES))

    def test_a_damaged_file_is_named_by_line(self):
        self.write("torn", as_lines(*TRACES[:2]) + '{"problem": oops}\n')
        self.assertIn("expected", self.refuses("open", "torn", saying="torn:3"))

    def test_every_published_file_opens(self):
        data = self.given("PRISM_TEST_DATA", "the folder of data sets")
        paths = [*(data / "traces").iterdir(), *(data / "trees").iterdir()]
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                commands = ("-e", "tree", "-e", "suspect", "-e", f"screenshot {path.name}")
                done = self.prism("open", "--json", str(path), "--item", "0", *commands)
                self.assertGreater(len(json_lines(done.stdout)[0]["nodes"]), 1)


class Following(PrismTest):
    def setUp(self):
        super().setUp()
        self.log = self.write("log", as_lines({"id": "top", "parent": None, "text": PROBLEM}))

    def append(self, *rows):
        with self.log.open("a") as log:
            log.write(as_lines(*rows))

    def expect(self, ask, name, values):
        until(lambda: column(ask, name) == values, lambda: f"{name}: {column(ask, name)}")

    def test_a_repeated_id_updates_its_node(self):
        ask = self.talk("open", "--follow", "log")
        self.append({"id": 7, "parent": "top", "text": "Draft."})
        self.expect(ask, "text", [PROBLEM, "Draft."])
        self.append({"id": 7, "text": "Final.", "score": 0.5}, {"id": 7, "visits": 3})
        until(lambda: ask("show 1")["visits"] == 3, "the update never came")
        self.assertEqual([ask("show 1")[name] for name in ("text", "prm")], ["Final.", 0.5])

    def test_an_answer_may_change_and_have_children(self):
        ask = self.talk("open", "--follow", "log", "--session", "s")
        self.append({"id": 1, "parent": "top", "text": "Guess.", "answer": "41"})
        self.expect(ask, "answer", [None, "41"])
        self.append({"id": 2, "parent": 1, "text": "Check."}, {"id": 1, "answer": "40"})
        self.expect(ask, "answer", [None, "40", None])
        self.assertEqual(self.export("s")["nodes"], ask("tree")["nodes"])

    def test_it_goes_on_behind_the_past_and_after_a_refused_fork(self):
        ask = self.talk("open", "--follow", "log")
        self.append({"id": 3, "parent": 5, "text": "Two."}, {"id": 5, "parent": "top", "text": "A"})
        self.expect(ask, "parent", [None, 0, 1])
        for command in ("prune 2", "back"):
            ask(command)
        self.assertFalse(ask.attempt("prune 0")["ok"])
        self.append({"id": 4, "parent": 3, "text": "Three."}, {"id": 5, "text": "One."})
        ask("live")
        self.expect(ask, "text", [PROBLEM, "One.", "Two.", "Three."])

    def test_a_followed_pipe_is_not_taken_for_commands(self):
        steps = ({"id": n, "parent": "top", "text": "word " * 200} for n in range(1500))
        done = self.prism("open", "--follow", "-", stdin=self.read("log") + as_lines(*steps))
        self.assertEqual(done.stderr.replace("prism: waiting for the first line\n", ""), "")

    def test_the_screen_shows_lines_as_they_come_and_sleeps_between(self):
        if os.environ.get("PRISM_TEST_SANITIZER") == "thread":
            self.skipTest("ThreadSanitizer has a thread of its own that wakes")
        terminal = self.explore("open", "--follow", "log", ready="crate")
        self.append({"id": 1, "parent": "top", "text": "Draft"}, {"no": "id"})
        terminal.expect("Draft")
        terminal.expect("log:3")
        self.append({"id": 1, "text": "Final"})
        terminal.expect("Final")
        terminal.expect("WATCHING")

        def activity():
            tasks = Path(f"/proc/{terminal.pid()}/task").iterdir()
            return [(task / "schedstat").read_text() for task in tasks]

        def is_asleep():
            before = activity()
            time.sleep(0.5)
            return activity() == before

        until(is_asleep, "it never slept")
