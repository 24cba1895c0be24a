"""Breakpoints."""

from harness import ENDLESS, PROBLEM, PrismTest
from server import in_turn, reply_with, two_steps


class Breakpoints(PrismTest):
    def reason(self, *arguments, **script):
        return self.talk("--url", self.serve(**script).url, "--parallel", "1", *arguments, PROBLEM)

    def strike(self, ask, condition):
        """The step at which a run stops for a new breakpoint."""
        ask(f"break {condition}")
        reason = ask("run")["reason"]
        node = ask("show .")
        self.assertEqual(reason, f"breakpoint 1 ({condition}) at #{node['id']}")
        return node

    def test_numbers_are_compared(self):
        for condition, holds in {
            "depth > 2 and id >= 100": lambda node: node["depth"] > 2 and node["id"] >= 100,
            "n = 2": lambda node: node["visits"] == 2,
            "not (depth <= 1 or depth != 4)": lambda node: node["depth"] == 4,
            "q < 2 and visits > 0": lambda node: node["visits"] > 0,
            "uct > -5": lambda node: not node["closed"],
        }.items():
            with self.subTest(condition):
                self.assertTrue(holds(self.strike(self.talk(*ENDLESS), condition)))

    def test_a_low_score(self):
        ask = self.reason("--prm", "arith", policy=reply_with("Idea one: 6 * 7 = 41."))
        self.assertLess(self.strike(ask, "prm < 0.3")["prm"], 0.3)

    def test_text(self):
        self.assertIn("42 - 2", self.strike(self.reason(), r"text ~ (42|43) - \d")["text"])

    def test_an_answer_and_a_leader(self):
        for condition in ("answer", "answer ~ ^40$", "leader"):
            with self.subTest(condition):
                self.assertEqual(self.strike(self.reason(), condition)["answer"], "40")

    def test_a_fallacy(self):
        ask = self.talk(*ENDLESS)
        id = self.strike(ask, "fallacy")["id"]
        entry = next(entry for entry in ask("memory")["memory"] if entry["node"] == id)
        self.assertEqual(entry["kind"], "fallacy")
        self.assertIn(id, ask(f"filter fallacy F{entry['id']}")["matches"])
        self.assertEqual(ask("filter fallacy 99999")["matches"], [])

    def test_an_error(self):
        ask = self.reason(policy=in_turn(reply_with(""), two_steps))
        self.assertTrue(self.strike(ask, "error")["errors"])

    def test_stopping_changes_nothing_in_the_search(self):
        plain, broken = (self.talk(*ENDLESS, "--rollouts", "10") for _ in range(2))
        plain("run")
        self.strike(broken, "id = 7")
        self.assertEqual(broken("run")["rollouts"], 10)
        self.assertEqual(broken("tree"), plain("tree"))

    def test_an_endless_regular_expression_is_given_up(self):
        ask = self.reason(policy=reply_with("a" * 60 + "! The answer is 40."))
        ask("break text ~ ^(a|aa)+$")
        self.assertIn("took too long", ask("run")["reason"])
        self.assertEqual(ask("run")["answer"], "40")
        self.assertIn("too long", ask.attempt("filter text ~ ^(a|aa)+$")["error"])

    def test_a_bad_condition_is_refused(self):
        ask = self.talk(*ENDLESS)
        for condition, saying in {
            "colour = 2": "expected prm",
            "prm": "expected <",
            "prm < low": "a number",
            "text": "expected ~",
            "text ~": "a regular expression",
            "text ~ [": "bad regular expression",
            "(answer": "expected )",
            "answer leader": "`and` or `or`",
            "answer and": "at the end",
            "(" * 1000: "too deeply",
            " or ".join(["text ~ a"] * 100): "at most 64",
        }.items():
            self.assertIn(saying, ask.attempt(f"break {condition}")["error"])
        self.assertEqual(ask("breaks")["breakpoints"], [])

    def test_breakpoints_are_listed_removed_and_saved(self):
        ask = self.talk(*ENDLESS, "--session", "s")
        for command in ("break depth = 1", "break depth = 3", "unbreak 1"):
            ask(command)
        self.assertIn("no breakpoint 1", ask.attempt("unbreak 1")["error"])
        ask.end()
        ask = self.talk("open", "s")
        self.assertEqual(ask("breaks")["breakpoints"], [{"id": 2, "condition": "depth = 3"}])
        self.assertIn("breakpoint 2", ask("run")["reason"])

    def test_the_screen_says_where_it_stopped(self):
        terminal = self.explore(*ENDLESS)
        terminal.press("B")
        terminal.enter("id = 3")
        terminal.expect("breakpoint 1")
        terminal.press("Space")
        terminal.expect(r"Stopped: breakpoint 1 \(id = 3\) at #3")
