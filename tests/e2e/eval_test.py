"""`prism eval`: what it runs, how it grades, and what it reports."""

import json
import re

from evaluating import EvalTest, adder, number, sums
from harness import as_lines, json_lines
from server import HOLD, reply_with

METHODS = "prism,rstar,reflective,mcts-rag,rap,rest,uct,tot,best-of-n,sc,cot"


class Grading(EvalTest):
    def test_each_problem_gets_a_line_in_order_and_then_the_summary(self):
        server = self.serve(policy=adder(wrong={2}))
        results, summary = self.evaluate(self.rows(sums()), "--url", server.url, "--method=cot")
        self.assertEqual(
            [(r["id"], r["gold"], r["answer"], r["correct"]) for r in results],
            [("p0", "10", "10", True), ("p1", "11", "11", True)]
            + [("p2", "12", "99", False), ("p3", "13", "13", True)],
        )
        self.assertLessEqual({"steps", "rollouts", "nodes", "seconds", "session"}, set(results[0]))
        self.assertEqual((summary["accuracy"], summary["macro_f1"]), (0.75, None))
        self.assertEqual([round(end, 4) for end in summary["interval"]], [0.3006, 0.9544])
        self.assertEqual(summary["mean"]["tokens"], {"prompt": 50, "completion": 10})

    def test_no_gold_reaches_a_search(self):
        def run(shift):
            server = self.serve(policy=adder(wrong={1}))
            rows = [
                r | {"answer": r["answer"] + shift, "evidence": ["Plus adds."]} for r in sums(2)
            ]
            self.write("config/prism/config", "")
            flags = ("--method", METHODS, "--rollouts=3", "--set=depth=3", f"--out=out{shift}")
            results, summary = self.evaluate(self.rows(rows), "--url", server.url, *flags)
            requests = sorted(json.dumps(request.body) for request in server.requests)
            chosen = [(r["variant"], r["answer"], r["steps"]) for r in results]
            return requests, chosen, set(self.variants(summary, "correct").values())

        true, shifted = run(0), run(88)
        self.assertEqual(true[:2], shifted[:2])
        self.assertEqual([answer for _, answer, _ in true[1]], ["10"] * 11 + ["99"] * 11)
        self.assertEqual((true[2], shifted[2]), ({1}, {1}))

    def test_labels_get_a_macro_f1(self):
        golds, said = ["yes", "yes", "yes", "no"], ["yes", "true", "no", "no"]
        rows = [row | {"answer": gold} for row, gold in zip(sums(), golds, strict=True)]
        server = self.serve(policy=lambda request: f"The answer is {said[number(request)]}.")
        _, summary = self.evaluate(self.rows(rows), "--url", server.url, "--method=cot")
        self.assertAlmostEqual(summary["macro_f1"], (4 / 5 + 2 / 3) / 2)

    def test_an_option_is_right_by_its_text(self):
        rows = [{"question": "Which is a metal?", "choices": ["wood", "7"], "answer": 1}]
        server = self.serve(policy=reply_with("The answer is 7."))
        (result,), _ = self.evaluate(self.rows(rows), "--url", server.url, "--method=cot")
        self.assertEqual((result["gold"], result["label"], result["correct"]), ("B", "B", True))

    def test_puzzles_need_no_model(self):
        rows = [{"puzzle": "4 9 10 13 = 24"}, {"puzzle": "1 1 1 1 = 24"}]
        results, summary = self.evaluate(self.rows(rows))
        self.assertEqual([result["correct"] for result in results], [True, False])
        self.assertEqual(summary["unanswered"], 1)


class Variants(EvalTest):
    def settings(self, *flags):
        server = self.serve(policy=adder())
        self.evaluate(self.rows(sums(1)), "--url", server.url, "--out=out", *flags)
        return {
            k: v["settings"] for k, v in json.loads(self.read("out/run.json"))["variants"].items()
        }

    def test_a_shared_option_leaves_the_controls_as_they_are(self):
        shared = ("--prm=arith", "--rollouts=3", "--set=settle=2")
        found = self.settings("--method=prism,sc,cot,sc:prm=arith+judge", *shared)
        self.assertEqual(
            {name: (s["prm"], s["rollouts"], s["settle"]) for name, s in found.items()},
            {
                "prism": ("arith", "3", "2"),
                "sc": ("none", "3", "0"),
                "cot": ("none", "1", "0"),
                "sc:prm=arith+judge": ("arith,judge", "3", "0"),
            },
        )

    def test_the_ablations_drop_each_memory_and_both(self):
        found = self.settings("--ablations")
        self.assertEqual(
            [(s["heuristics"], s["fallacies"]) for s in found.values()],
            [("on", "on"), ("on", "off"), ("off", "on"), ("off", "off")],
        )

    def test_the_first_is_compared_with_the_others_problem_by_problem(self):
        def policy(request):
            return adder(wrong={0} if request.body["temperature"] else {1, 2, 3})(request)

        flags = ("--url", self.serve(policy=policy).url, "--method=sc,cot", "--rollouts=3")
        _, summary = self.evaluate(self.rows(sums(8)), *flags)
        (found,) = summary["comparisons"]
        self.assertEqual(
            [found[name] for name in ("wins", "losses", "difference", "conclusive")],
            [3, 1, 0.25, False],
        )
        self.assertEqual([round(end, 3) for end in found["interval"]], [-0.264, 0.664])
        self.assertEqual(found["extra"]["tokens"], {"prompt": 100, "completion": 20})

        text = self.prism("eval", "set.jsonl", "--ascii", "--out=out", *flags).stdout
        self.assertRegex(text, r"a  sc +7/8 +88% \(53-98\)")
        self.assertIn("sc against cot: inconclusive, at +25 points (-26 to +66).", text)
        plot = [line[6:] for line in text.splitlines() if re.match(r" {5}\|| *\d+% \+", line)]
        marks = {
            m[0]: (10 - y, m.start())
            for y, row in enumerate(plot)
            for m in re.finditer("[ab]", row)
        }
        self.assertEqual(marks, {"a": (9, 53), "b": (6, 18)})
        self.assertEqual(self.read("out/report.html").count("<circle"), 2)

    def test_the_html_runs_nothing_from_the_set(self):
        rows = [{"id": "<i>", "problem": "What is 1 plus <script>x</script>?", "answer": 5}]
        self.evaluate(self.rows(rows), "--url", self.serve(policy=adder()).url, "--out=out")
        self.assertIn("&#60;script&#62;", self.read("out/report.html"))
        self.assertNotRegex(self.read("out/report.html"), "<script|<i>")

    def test_problems_run_at_once_up_to_the_limit(self):
        server = self.serve(policy=reply_with([HOLD, "The answer is 10."]))
        flags = ("--url", server.url, "--method=cot", "--parallel=3")
        process = self.spawn("eval", self.rows(sums(7)), *flags)
        self.assertEqual(sorted(map(number, server.holding(3))), [0, 1, 2])
        server.release()
        self.assertIn("1/7", process.communicate()[0])


class Input(EvalTest):
    def ids(self, *flags):
        return [
            row["id"] for row in json_lines(self.prism("eval", "--list", "--json", *flags).stdout)
        ]

    def test_problems_are_chosen_by_value_sample_and_limit(self):
        name = self.rows([r | {"Level": f"Level {n % 2 * 10 + 5}"} for n, r in enumerate(sums(30))])
        self.assertEqual(self.ids(name, "--where", "level=5", "--limit=3"), ["p0", "p2", "p4"])
        sample = self.ids(name, "--sample=5")
        self.assertEqual((len(sample), self.ids(name, "--sample=5", "--limit=2")), (5, sample[:2]))
        self.assertNotEqual(self.ids(name, "--sample=5", "--seed=2"), sample)
        self.assertEqual(self.ids(name, "--item=7"), ["p7"])

    def test_a_bad_row_is_named_before_any_call(self):
        server = self.serve(policy=adder())
        good = as_lines(*sums(2))
        for name, text, saying in [
            ("a.jsonl", good + '\n{"problem": "Why?"}\n', "a.jsonl:4: there is no right answer"),
            ("b.jsonl", good + '{"answer": 1}\n', "b.jsonl:3:"),
            ("c.jsonl", good + '{"problem": \n', "c.jsonl:"),
            ("d.jsonl", good + '{"puzzle": "1 2 3"}\n', "d.jsonl:3: puzzles and problems"),
            ("e.jsonl", '{"puzzle": "1 2 3 4"}\n{"puzzle": "1 x"}\n', "e.jsonl:2:"),
            ("f.csv", "Quiz\n\nQuestion;Answer\nOne?;1\n;2\n", "f.csv:5:"),
        ]:
            with self.subTest(name):
                self.write(name, text)
                self.refuses("eval", name, "--url", server.url, "--out=out", saying=saying)
        self.refuses(
            "eval", self.rows(sums()), "--method=mcts-rag", saying="set.jsonl:1: retrieval"
        )
        self.assertEqual((server.keys, (self.home / "out").exists()), (set(), False))

    def test_bad_flags_are_refused(self):
        for flags, saying in [
            (["--method=prism,nope"], "no method `nope`"),
            (["--method=sc,sc"], "sc is named twice"),
            (["--method=prism:fast"], "`fast` is no setting"),
            (["--method=sc", "--ablations"], "needs a method with memories"),
            (["--shard=3/2"], "--shard takes I/N"),
            (["--from=start"], "--from takes first-error"),
            (["--where=level=5"], "has the field `level`"),
            (["--compare-bank=none"], "add --bank"),
            (["--bank=absent.db"], "cannot read the bank absent.db"),
            (["other.jsonl"], "add --merge"),
        ]:
            with self.subTest(flags):
                self.refuses("eval", self.rows(sums()), *flags, saying=saying)

    def test_a_dry_run_asks_no_model(self):
        server = self.serve()
        flags = ("--url", server.url, "--method=sc,cot", "--dry-run")
        _, summary = self.evaluate(self.rows(sums()), *flags)
        self.assertEqual(
            (self.variants(summary, "calls"), server.keys), ({"sc": 32, "cot": 4}, set())
        )

    def test_every_public_set_is_ready_to_run(self):
        for path in sorted(
            (self.given("PRISM_TEST_DATA", "the public data") / "problems").iterdir()
        ):
            with self.subTest(path.name):
                self.assertGreaterEqual(self.evaluate(str(path), "--dry-run")[1]["problems"], 30)
