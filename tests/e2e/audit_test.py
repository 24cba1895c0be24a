"""`prism audit`: verdicts, grades, the choice of traces, budgets and resuming."""

import json
import re
import signal

from harness import PrismTest, as_lines, json_lines
from server import COMPLETION_TOKENS, HOLD, PROMPT_TOKENS, Status, in_turn, reply_with
from waiting import PATIENCE, until

RIGHT = ["6 * 7 = 42 pears.", "42 - 2 = 40 are left.", "The answer is 40."]
SLIP = ["6 * 7 = 42 pears.", "42 - 2 = 41 are left.", "41 + 1 = 43. The answer is 43."]
BLUNDER = ["Let us guess.", "The answer is 9."]


def trace(number, steps, **more):
    return {"id": f"t{number}", "problem": f"How many in crate {number}?", "steps": steps, **more}


def strict(request):
    return "Bad. No guessing." if "guess" in request.text.rpartition("\nStep ")[2] else "Good."


class AuditTest(PrismTest):
    def traces(self, rows, name="traces.jsonl"):
        return self.write(name, as_lines(*rows))

    def crates(self, count):
        self.traces(trace(i, RIGHT, level=i % 3) for i in range(count))

    def audit(self, *flags, path="traces.jsonl", status=0):
        *found, last = json_lines(self.prism("audit", "--json", path, *flags, status=status).stdout)
        return found, last["summary"]

    def column(self, name, *flags, **rest):
        return [row[name] for row in self.audit(*flags, **rest)[0]]


class Verdicts(AuditTest):
    def setUp(self):
        super().setUp()
        labelled = enumerate(((RIGHT, -1), (SLIP, 1), (BLUNDER, 0)))
        self.traces(trace(i, steps, label=label, gold="40") for i, (steps, label) in labelled)

    def test_with_no_model_arith_stops_at_the_first_false_equation(self):
        found, summary = self.audit()
        wanted = {"id": "t1", "scores": [None, 0, None], "first_error": 1}
        wanted |= {"answer": "43", "gold": "40", "correct": False}
        self.assertEqual({name: found[1][name] for name in wanted}, wanted)
        self.assertEqual([row["first_error"] for row in found], [-1, 1, -1])
        self.assertEqual((summary["error_accuracy"], summary["clean_accuracy"]), (0.5, 1))
        self.assertAlmostEqual(summary["f1"], 2 / 3)
        self.assertEqual(self.column("scores", "--all-steps")[1], [None, 0, 0])

    def test_a_person_reads_what_is_wrong_and_why(self):
        done = self.prism("audit", "traces.jsonl")
        self.assertRegex(done.stdout, r"t1: step 2 of 3 is wrong.*43, not 40\n.*= 41.*\n.*not 41")
        self.assertRegex(done.stdout, r"(?s)F1 66\.7.*1 of 3 right")
        self.assertNotIn("t0", done.stdout)
        self.assertEqual(done.stderr, "")
        self.assertIn(RIGHT[1], self.prism("audit", "traces.jsonl", "--item=t0").stdout)

    def test_with_a_model_the_judge_has_the_steps_that_arith_passes(self):
        server = self.serve(judge=strict)
        found, summary = self.audit("--url", server.url)
        self.assertEqual([row["scores"] for row in found], [[0.7] * 3, [0.7, 0, None], [0.1, None]])
        self.assertEqual(
            found[2]["wrong"], [{"step": 0, "scorer": "judge", "reason": "No guessing."}]
        )
        self.assertEqual((summary["f1"], summary["calls"], len(server.requests)), (1, 5, 5))

    def test_with_no_scorer_it_only_grades(self):
        found, _ = self.audit("--prm=none")
        self.assertEqual(
            [(row["first_error"], row["correct"]) for row in found[:1]], [(None, True)]
        )

    def test_a_failed_call_is_never_a_score(self):
        for reply in ("Eh?", Status(400, "the prompt is too long")):
            found, summary = self.audit("--url", self.serve(judge=reply_with(reply)).url)
            self.assertEqual([row["first_error"] for row in found], [None, 1, None])
            self.assertEqual((found[0]["scores"], len(found[0]["errors"])), ([None] * 3, 3))
            self.assertEqual((summary["unknown"], summary["clean_accuracy"]), (2, 0))

    def test_the_gold_reaches_no_scorer(self):
        self.traces([trace(0, RIGHT, gold="987654")])
        server = self.serve(policy=reply_with("+"))
        self.audit("--url", server.url, "--prm=judge,plusminus,vote")
        self.assertFalse(any("987654" in json.dumps(request.body) for request in server.requests))

    def test_golds_are_joined_by_the_problem(self):
        self.traces(trace(i, RIGHT) for i in range(3))
        rows = [
            {"question": "How  many in crate 1? ", "answer": "6 * 7 - 2\n#### 40"},
            {"problem": "How many in crate 0?", "answer": 7},
        ]
        found, _ = self.audit("--gold", self.traces(rows, "set.jsonl"))
        graded = [(row["gold"], row["correct"]) for row in found]
        self.assertEqual(graded, [("7", False), ("40", True), (None, None)])

    def test_text_from_the_file_cannot_drive_the_terminal(self):
        self.traces([trace("\x1b[2J", ["1 + 1 = 3 \x1b]0;x\x07"], gold="\x1b[1m")])
        self.assertNotIn("\x1b", self.prism("audit", "traces.jsonl").stdout)

    def test_bad_usage(self):
        self.traces([{"problem": "Another?", "answer": "1"}], "set.jsonl")
        for flag, saying in (
            ("--limit=0", "whole number"),
            ("--where=level", "KEY=VALUE"),
            ("--where=level=1", "has the field `level`"),
            ("--where=label=9", "passes --where"),
            ("--prm=judge", "needs a model"),
            ("--prm=features", "only score puzzles"),
            ("--gold=set.jsonl", "none of these"),
            ("--rollouts=3", "does not go with"),
        ):
            self.refuses("audit", "traces.jsonl", flag, saying=saying)


class Batches(AuditTest):
    def test_choosing_traces(self):
        self.crates(30)
        self.assertEqual(self.column("id", "--where=level=1", "--limit=2"), ["t1", "t4"])
        self.assertEqual(self.column("id", "--item=7"), ["t7"])
        first, again, other = (self.column("id", "--sample=5", f"--seed={n}") for n in (1, 1, 2))
        self.assertEqual((len(first), sorted(first, key=lambda name: int(name[1:]))), (5, again))
        self.assertNotEqual(first, other)
        self.assertEqual(len(self.column("id", "--sample=99")), 30)

    def test_fields_name_the_columns(self):
        self.traces([{"q": "How many?", "chain": SLIP, "truth": "43"}])
        (found,), _ = self.audit("--fields=problem=q,steps=chain,gold=truth")
        self.assertEqual((found["first_error"], found["correct"]), (1, True))

    def test_calls_overlap_up_to_parallel_and_results_keep_their_order(self):
        self.crates(8)
        server = self.serve(judge=lambda r: [HOLD, "Good"] if "crate 0" in r.text else "Good")
        process = self.spawn("audit", "--json", "traces.jsonl", "--url", server.url)
        until(lambda: len(server.requests) == 22, "the others waited for the first trace")
        server.release()
        found = json_lines(process.communicate(timeout=PATIENCE)[0])[:-1]
        self.assertEqual([row["id"] for row in found], [f"t{i}" for i in range(8)])

        server = self.serve(judge=reply_with([HOLD, "Good"]))
        process = self.spawn("audit", "--json", "traces.jsonl", "--url", server.url, "--parallel=3")
        server.holding(3)
        process.send_signal(signal.SIGINT)
        (last,) = json_lines(process.communicate(timeout=PATIENCE)[0])
        self.assertEqual((len(server.requests), last["summary"]["stopped"]), (3, "interrupted"))
        self.assertEqual(process.returncode, -signal.SIGINT)

    def test_a_dry_run_calls_and_writes_nothing(self):
        self.crates(4)
        server = self.serve()
        costs = {
            "judge": 12,
            "pooling": 4,
            "vote": 64,
            "debate": 48,
            "classes": 12,
            "plusminus": 12,
        }
        for scorer, calls in costs.items():
            found, summary = self.audit(
                "--url", server.url, "--dry-run", "--out=o", "--prm", scorer
            )
            self.assertEqual((found, summary["calls"]), ([], calls))
        self.assertEqual((server.keys, (self.home / "o").exists()), (set(), False))

    def test_total_tokens_is_not_passed_and_a_folder_goes_on_from_there(self):
        self.crates(10)
        server = self.serve()
        flags = ("--url", server.url, "--out=runs/a")
        found, summary = self.audit(*flags, "--total-tokens=1000")
        self.assertLessEqual(len(server.requests) * (PROMPT_TOKENS + COMPLETION_TOKENS), 1000)
        self.assertEqual((summary["stopped"], summary["left"]), ("total-tokens", 10 - len(found)))
        self.assertTrue(0 < len(found) < 10)

        found, summary = self.audit(*flags, "--parallel=2")
        self.assertEqual((len(found), len(server.requests)), (10, 30))
        self.assertEqual(json_lines(self.read("runs/a/results.jsonl"))[:-1], found)
        self.assertEqual((self.audit(*flags)[0], len(server.requests)), (found, 30))

    def test_a_kill_loses_no_reply(self):
        self.crates(2)
        good = reply_with("Good")
        server = self.serve(judge=in_turn(good, good, reply_with([HOLD]), good))
        flags = ("--url", server.url, "--out=o", "--parallel=1")
        process = self.spawn("audit", "traces.jsonl", *flags)
        server.holding()
        self.refuses("audit", "traces.jsonl", *flags, saying="another audit is using")
        process.kill()
        process.communicate()
        self.write("o/replies.jsonl", self.read("o/replies.jsonl") + '{"key": "12')
        _, summary = self.audit(*flags)
        self.assertEqual((summary["recalled"], summary["calls"]), (2, 4))
        self.assertEqual(self.audit(*flags)[1]["calls"], 0)

    def test_a_server_that_fails_ends_the_run_with_what_is_done(self):
        self.crates(3)
        server = self.serve(judge=lambda r: Status(500, "Oh") if r.number == 4 else "Good")
        flags = ("--url", server.url, "--out=o", "--parallel=1", "--set=retries=0")
        found, summary = self.audit(*flags, status=3)
        self.assertEqual((len(found), summary["stopped"]), (1, "failed"))
        self.assertEqual((len(self.audit(*flags)[0]), len(server.requests)), (3, 10))

    def test_a_folder_refuses_other_settings(self):
        self.crates(2)
        command = ("audit", "traces.jsonl", "--out=o", "--url", self.serve().url)
        self.prism(*command)
        results = self.read("o/results.jsonl")
        self.refuses(*command, "--seed=2", saying="seed was 1, and is now 2")
        self.refuses(*command, "--prm=arith", saying="prm was")
        self.refuses(*command[:-1], self.serve(models=[{"id": "new"}]).url, saying="judge=new")
        self.crates(3)
        self.refuses(*command, saying="input was")
        self.assertEqual(self.read("o/results.jsonl"), results)


def rewrites(gold):
    """Other spellings of a MATH answer."""
    yield gold
    yield gold.replace("\\left", "").replace("\\right", "").replace("\\frac", "\\dfrac")
    if fraction := re.fullmatch(r"(-?)\\frac\{(\d+)\}\{(\d+)\}", gold):
        yield f"{fraction[1]}{int(fraction[2]) * 2}/{int(fraction[3]) * 2}"
    if re.fullmatch(r"-?\d+", gold):
        yield from (f"{gold}.0", f"\\frac{{{int(gold) * 3}}}{{3}}")


def alterations(gold):
    """The same with one number changed, unless that is a unit's power or a base."""
    for number in re.finditer(r"\d+", gold):
        if not re.search(r"(_|\}\^)\{?$", gold[: number.start()]):
            yield f"{gold[: number.start()]}{int(number[0]) + 1}{gold[number.end() :]}"


class PublicData(AuditTest):
    def data(self, name):
        return self.given("PRISM_TEST_DATA", "the public data") / name

    def test_arith_locates_the_mistakes_of_big_bench(self):
        _, summary = self.audit(path=self.data("traces/bbm_multistep_arithmetic.jsonl"))
        self.assertEqual(summary["labelled_wrong"], 115)
        self.assertGreaterEqual(summary["located"], 110)

    def test_arith_leaves_the_clean_traces_of_processbench_alone(self):
        paths = [self.data(f"traces/processbench_{name}.json") for name in ("gsm8k", "math")]
        summaries = [self.audit(path=path)[1] for path in paths]
        self.assertEqual(sum(summary["labelled_clean"] for summary in summaries), 599)
        self.assertGreaterEqual(sum(summary["cleared"] for summary in summaries), 597)

    def test_arith_leaves_the_reference_solutions_of_gsm8k_alone(self):
        path = self.data("problems/gsm8k_test.jsonl")
        _, summary = self.audit("--fields=response=answer", "--gold", path, path=path)
        self.assertEqual((summary["traces"], summary["correct"]), (1319, 1319))
        self.assertLessEqual(summary["flagged"], 6)

    def test_gsm8k_gives_processbench_its_golds(self):
        path = self.data("traces/processbench_gsm8k.json")
        _, summary = self.audit("--gold", self.data("problems/gsm8k_test.jsonl"), path=path)
        self.assertEqual(summary["graded"], 400)

    def test_grading_cases(self):
        path = self.given("PRISM_TEST_CASES", "the case files") / "grading.jsonl"
        wanted = {row["id"]: row["expected"] for row in json_lines(path.read_text())}
        self.assertEqual({row["id"]: row["correct"] for row in self.audit(path=path)[0]}, wanted)

    def test_every_verdict_on_the_model_solutions_of_gsm8k(self):
        path = self.data("traces/gsm8k_model_solutions.jsonl")
        solutions = (value for row in json_lines(path.read_text()) for value in row.values())
        wanted = [each["is_correct"] for each in solutions if isinstance(each, dict)]
        found = self.column("correct", "--prm=none", path=path)
        self.assertEqual((len(wanted), len(found)), (2640, 2640))
        self.assertEqual([i for i in range(2640) if found[i] != wanted[i]], [])

    def test_golds_of_math_match_their_rewrites_and_no_altered_value(self):
        golds = [
            row["answer"] for row in json_lines(self.data("problems/math500.jsonl").read_text())
        ]
        for vary, correct in ((rewrites, True), (alterations, False)):
            pairs = [(gold, other) for gold in golds for other in vary(gold)]
            self.traces(
                {"problem": "?", "response": f"\\boxed{{{b}}}", "gold": a} for a, b in pairs
            )
            found = zip(pairs, self.column("correct", "--prm=none"), strict=True)
            self.assertEqual([pair for pair, verdict in found if verdict != correct], [])
