"""Does search repair it, and does my bank help?"""

import json

from evaluating import EvalTest, adder, number, sums
from harness import ROOT
from server import reply_with

ADVICE = "Add the tens first."


def trace(n, said, label):
    steps = [f"Keep {n}.", f"Slip: {n} + 10 = 77.", f"The answer is {said}."]
    return sums(n + 1)[n] | {"gold": n + 10, "steps": steps, "label": label, "answer": said}


class Repair(EvalTest):
    def repair(self, traces, *flags, wrong=()):
        self.server = self.serve(policy=adder(wrong), judge=reply_with("Good."))
        self.write("config/prism/config", "")
        flags = ("--from=first-error", "--url", self.server.url, "--rollouts=2", *flags)
        return self.evaluate(self.rows(traces), *flags)

    def test_it_counts_what_became_of_each_answer(self):
        traces = [trace(0, 77, 1), trace(1, 77, 1), trace(2, 12, 1), trace(3, 13, 0)]
        results, summary = self.repair([*traces, trace(4, 14, -1)], wrong={1, 2})
        counts = [summary[name] for name in ("fixed", "still_wrong", "broken", "still_right")]
        self.assertEqual((counts, summary["left_out"]["no_bad_step"]), ([1, 1, 1, 1], 1))
        self.assertEqual([r["steps"][0] == "Keep 0." for r in results[:2]], [True, True])
        for request in self.server.requests:
            self.assertNotIn("Slip", request.text)
            self.assertEqual("Keep" in request.text, number(request) != 3)

    def test_resampling_gets_the_tokens_that_the_search_spent(self):
        (search, resampled), summary = self.repair([trace(0, 77, 1)])
        self.assertEqual(resampled["tokens"]["completion"], search["tokens"]["completion"])
        self.assertEqual(resampled["calls"], resampled["roles"]["policy"]["calls"])
        self.assertGreater(resampled["trajectories"], search["trajectories"])
        self.assertEqual(summary["comparisons"][0]["baseline"], "resample")

    def test_the_scorers_find_the_bad_step_where_no_label_does(self):
        traces = [{k: v for k, v in trace(n, 77, 0).items() if k != "label"} for n in (0, 67)]
        results, summary = self.repair(traces, "--out=out")
        self.assertEqual([(r["id"], r["first_error"]) for r in results], [("p0", 1)] * 2)
        self.assertEqual(summary["left_out"]["no_bad_step"], 1)
        self.repair(traces, "--out=out")
        self.assertEqual(self.server.requests, [])
        flags = ("--from=first-error", "--url", self.server.url)
        self.refuses("eval", "set.jsonl", *flags, "--out=out", "--seed=2", saying="seed was 1")
        done = self.prism("eval", "set.jsonl", *flags, "--item=1", "--prm=arith", status=2)
        self.assertIn("found no bad step", done.stderr)

    def test_golds_can_come_from_a_set(self):
        traces = [
            {k: v for k, v in trace(n, 77, 1).items() if k not in ("gold", "answer")}
            for n in (0, 5)
        ]
        _, summary = self.repair(traces, "--gold", self.rows(sums(), "golds.jsonl"))
        self.assertEqual((summary["fixed"], summary["left_out"]["no_gold"]), (1, 1))


class Banks(EvalTest):
    def setUp(self):
        super().setUp()

        def policy(request):
            return adder(wrong=() if ADVICE in request.text else range(1, 99))(request)

        self.server = self.serve(policy=policy)
        self.flags = ("--url", self.server.url, "--rollouts=1", "--prm=none")

    def add(self, *flags):
        self.prism("memory", "add", "--kind=heuristic", *flags)

    def test_no_bank_is_read_unless_it_is_named(self):
        self.add(ADVICE)
        self.configure(f"set bank {self.home}/data/prism/bank.db")
        self.assertEqual(self.evaluate(self.rows(sums()), *self.flags)[1]["correct"], 1)

    def test_the_same_seeds_run_with_and_without_it(self):
        self.add("--bank=mine.db", ADVICE)
        self.add("--bank=mine.db", "--problem", sums()[3]["problem"], "Mind the carry.")
        before = (self.home / "mine.db").read_bytes()
        flags = (self.rows(sums(12)), *self.flags, "--bank=mine.db", "--compare-bank=none")
        _, summary = self.evaluate(*flags)
        self.assertEqual(self.variants(summary, "correct"), {"prism+bank": 11, "prism": 1})
        (found,) = summary["comparisons"]
        self.assertEqual((found["wins"], found["conclusive"]), (10, True))
        self.assertEqual(summary["left_out"]["in_bank"], 1)
        self.assertNotIn(3, map(number, self.server.requests))
        seeds = {True: [], False: []}
        for request in self.server.requests:
            seeds[ADVICE in request.text].append((number(request), request.body["seed"]))
        self.assertEqual(sorted(seeds[True]), sorted(seeds[False]))
        self.assertEqual((self.home / "mine.db").read_bytes(), before)
        self.assertEqual(list((self.home / "tmp").iterdir()), [])
        self.assertIn("inconclusive", self.prism("eval", *flags, "--limit=2").stdout)

    def test_an_export_is_a_bank_and_two_banks_can_be_compared(self):
        self.add("--bank=mine.db", ADVICE)
        starter = f"--compare-bank={ROOT}/examples/starter-bank.jsonl"
        _, summary = self.evaluate(self.rows(sums()), *self.flags, "--bank=mine.db", starter)
        self.assertEqual(self.variants(summary, "correct"), {"prism+bank": 4, "prism+other": 1})
        self.assertTrue(
            all("Advice" in r.text or "Mistakes" in r.text for r in self.server.requests)
        )

    def test_a_run_is_finished_with_the_bank_that_it_began_with(self):
        self.add("--bank=mine.db", ADVICE)
        flags = (self.rows(sums()), *self.flags, "--out=out")
        self.evaluate(*flags, "--bank=mine.db", "--limit=1")
        self.add("--bank=mine.db", "Guess.")
        kept = json.loads(self.read("out/run.json"))["variants"]["prism+bank"]["settings"]["bank"]
        self.refuses("eval", *flags, "--bank=mine.db", saying=f"has bank={kept} there")
        self.assertEqual(self.evaluate(*flags, f"--bank=out/{kept}")[1]["correct"], 4)

    def test_a_run_is_finished_with_the_embedder_that_it_began_with(self):
        self.add("--bank=mine.db", ADVICE)
        flags = (self.rows(sums()), *self.flags, "--out=out", "--bank=mine.db")
        self.evaluate(*flags, "--embed=scripted", "--limit=1")
        self.refuses("eval", *flags, saying="has embed=scripted there")
        self.refuses("eval", *flags, "--embed=larger", saying="has embed=scripted there")
