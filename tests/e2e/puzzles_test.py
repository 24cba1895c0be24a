"""Countdown: right answers, how many rollouts they take, and a model as the player."""

import ast
import csv
import operator
import re
from fractions import Fraction
from statistics import mean

from harness import PUZZLE, SANITIZED, PrismTest, json_lines
from server import reply_with

OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
# What tests/bench/puzzles.py finds best for each method on the first half of the set.
BEST_C = {"prism": "1", "rest": "0.3", "uct": "0.3"}


def value_of(node):
    if isinstance(node, ast.Constant):
        return Fraction(node.value)
    return OPERATIONS[type(node.op)](value_of(node.left), value_of(node.right))


class PuzzleTest(PrismTest):
    def play(self, puzzle, *flags):
        """Solves a puzzle, and checks any answer with no help from prism."""
        result = self.solve("--no-session", "--puzzle", puzzle, *flags)
        if answer := result["answer"]:
            numbers, _, target = puzzle.partition("=")
            self.assertCountEqual(re.findall(r"\d+", answer), numbers.split())
            self.assertEqual(value_of(ast.parse(answer, mode="eval").body), int(target or 24))
        return result


class Puzzles(PuzzleTest):
    def test_every_method_solves_those_that_need_fractions(self):
        for method in BEST_C:
            for puzzle in ("3 3 8 8", "1 5 5 5", "4 9 10 13 = 24", "2 3 7 = 13"):
                with self.subTest(method=method, puzzle=puzzle):
                    self.assertTrue(self.play(puzzle, "--method", method)["answer"])

    def test_no_solution(self):
        self.assertIn("no solution", self.prism("solve", "--puzzle", "1 1 1 1", status=1).stdout)
        self.assertIsNone(self.solve("--puzzle", "1 1 1 1", status=1)["answer"])

    def test_a_spent_budget_is_not_called_no_solution(self):
        done = self.prism("solve", *PUZZLE, "--rollouts", "2", status=1)
        self.assertNotIn("no solution", done.stdout)

    def test_the_seed_fixes_the_search(self):
        def tree(seed):
            return self.prism(*PUZZLE, "--seed", seed, stdin="next 20\ntree").stdout.split("\n", 1)[
                1
            ]

        self.assertEqual(tree("7"), tree("7"))
        self.assertNotEqual(tree("7"), tree("8"))

    def test_methods_differ_in_scores_and_memory(self):
        for method, scored, learns in (("prism", 1, 1), ("rest", 1, 0), ("uct", 0, 0)):
            with self.subTest(method=method):
                ask = self.talk(*PUZZLE, "--method", method)
                ask("run 20")
                tree = ask("tree")
                self.assertEqual(any(node["prm"] for node in tree["nodes"]), scored)
                self.assertEqual(bool(tree["memory"]), learns)

    def test_a_puzzle_calls_no_model_unless_one_is_on_the_command_line(self):
        server = self.serve()
        self.env["OPENAI_BASE_URL"] = server.url
        self.configure("set model scripted\n")
        self.assertEqual(self.play("3 3 8 8")["calls"], 0)
        self.assertEqual(server.keys, set())

    def test_a_model_plays(self):
        moves = {"2 3 7": "2 * 3 = 6", "6 7": "6 + 7 = 13"}
        server = self.serve(policy=lambda r: moves[re.findall("Numbers: (.*)", r.text)[-1]])
        result = self.play("2 3 7 = 13", "--url", server.url, "--model", "scripted")
        self.assertTrue(result["answer"])
        self.assertGreater(result["calls"], 0)

    def test_the_checker_rejects_a_model_that_cheats(self):
        for move in ("2 * 3 = 13", "6 + 7 = 13", "The answer is 13."):
            with self.subTest(move=move):
                url = self.serve(policy=reply_with(move)).url
                result = self.play("2 3 = 13", "--url", url, "--model", "scripted")
                self.assertIsNone(result["answer"])


class PublicSets(PuzzleTest):
    def setUp(self):
        if SANITIZED:
            self.skipTest("a sanitizer would only make it slower")
        super().setUp()

    def test_game_of_24_ranks_901_to_1000(self):
        path = self.given("PRISM_TEST_DATA", "the public data") / "problems/game24.csv"
        rows = csv.DictReader(path.read_text().splitlines())
        puzzles = [row["Puzzles"] for row in rows if 901 <= int(row["Rank"]) <= 1000]
        self.assertGreaterEqual(sum(bool(self.play(puzzle)["answer"]) for puzzle in puzzles), 99)

    def test_prism_needs_fewer_rollouts(self):
        path = self.given("PRISM_TEST_CASES", "the case files") / "countdown5.jsonl"
        puzzles = [row["puzzle"] for row in json_lines(path.read_text())[-100:]]
        needs = {
            method: mean(
                self.play(puzzle, "--method", method, "--set", f"c={c}")["rollouts"]
                for puzzle in puzzles
            )
            for method, c in BEST_C.items()
        }
        self.assertLessEqual(needs["prism"] / needs["rest"], 0.55, needs)
        self.assertLessEqual(needs["prism"] / needs["uct"], 0.30, needs)
