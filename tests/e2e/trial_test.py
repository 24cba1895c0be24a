"""`prism memory test`: what each entry would have done in sessions and labelled traces."""

from harness import PROBLEM, PUZZLE, subtree
from learning import GUESS, SLIP, LearningTest, trace
from server import COMPLETION_TOKENS, PROMPT_TOKENS

SOUND = ["No need to guess.", "6 * 7 = 42.", "The answer is 42."]
WILD = ["Count.", "I guess 5.", "I guess 6.", "The answer is 42."]


class Trial(LearningTest):
    def forbid(self, regex, *flags, text="Beware."):
        self.memory("add", "--kind=fallacy", text, "--regex", regex, "--effect=prune", *flags)

    def trial(self, *arguments, **rest):
        *entries, last = self.memory("test", *arguments, **rest)
        return entries, last["summary"]


class Traces(Trial):
    def setUp(self):
        super().setUp()
        labelled = enumerate(((SOUND, -1), (WILD, 1), (SLIP, 1)))
        self.traces(trace(i, steps, label=label, gold="42") for i, (steps, label) in labelled)

    def test_hits_are_judged_by_the_labels_and_nested_ones_save_nothing_twice(self):
        self.forbid("guess")
        self.forbid("zebra")
        self.forbid("I guess")
        self.memory("add", "--kind=heuristic", "Be careful.")
        (wide, narrow), summary = self.trial("traces.jsonl", "./traces.jsonl")
        self.assert_has(wide, id=1, hits=3, wrong=1, right=1, unknown=1, leading=0, lost=2)
        self.assertEqual((wide["saved"]["steps"], narrow["saved"]["steps"]), (4, 2))
        self.assert_has(summary, files=1, problems=3, steps=10, no_hit=1, no_matcher=1, lost=2)
        self.assertEqual(summary["saved"], {"steps": 4, "calls": 0, "tokens": 0})
        self.assertEqual(summary["labelled_wrong"], {"steps": 2, "hit": 1, "own": 0})
        self.assertEqual(summary["right"], {"steps": 5, "hit": 1, "own": 0})

    def test_a_person_reads_a_table(self):
        self.forbid("guess", text="Never guess. " * 20)
        text = self.prism("memory", "test", "traces.jsonl").stdout
        self.assertRegex(text, r"\nB1 +3 +1 +1 +0 +1 +0 +4 +- +- +2\n  fallacy, prunes: Never")
        self.assertIn("hit 1 of 2 labelled wrong", text)
        self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_the_step_that_taught_a_candidate_is_no_hit(self):
        self.learn("--item=t2")
        (entry,), summary = self.trial("traces.jsonl")
        self.assert_has(entry, status="candidate", hits=0, wrong=0, own=1)
        self.assertEqual(summary["labelled_wrong"], {"steps": 2, "hit": 0, "own": 1})

    def test_hits_are_stored_once_and_go_when_the_rule_no_longer_has_them(self):
        self.forbid("guess")
        for flags, hits in ((["--dry-run"], 0), ([], 3), ([], 3)):
            self.trial("traces.jsonl", *flags)
            self.assertEqual(self.card(1)["hits"], hits)
        self.memory("edit", "1", "--regex", "zebra")
        self.trial("traces.jsonl")
        self.assert_has(self.card(1), hits=0, right=0)

    def test_a_fallacy_that_keeps_matching_right_steps_comes_into_doubt(self):
        self.traces(trace(i, SOUND, label=-1) for i in range(6))
        self.forbid("guess")
        self.assertIn("In doubt B1", self.prism("memory", "test", "traces.jsonl").stdout)
        self.assertEqual(self.card(1)["doubt"], "misfires")

    def test_tags_limits_and_pipes(self):
        self.forbid("guess", "--tag", "fruit")
        self.assertEqual(self.trial("traces.jsonl")[0], [])
        (entry,), summary = self.trial(
            "-", "--tag=fruit", "--limit=1", stdin=self.read("traces.jsonl")
        )
        self.assertEqual((entry["hits"], summary["problems"], summary["stored"]), (1, 1, False))

    def test_solutions_to_one_problem_share_their_first_steps(self):
        rows = [{"q": "How many?", "chain": [*GUESS[:2], f"The answer is {n}."]} for n in (8, 9)]
        self.traces(rows)
        self.forbid("guess")
        (entry,), summary = self.trial("traces.jsonl", "--fields", "problem=q,steps=chain")
        self.assertEqual((entry["hits"], entry["saved"]["steps"], summary["problems"]), (1, 2, 1))

    def test_a_bad_file_is_named_and_changes_nothing(self):
        self.forbid("guess")
        self.write("bad.jsonl", '{"problem": \n')
        self.write("worse.prism", '{"format":"prism-session","version":1}\n{"event":"what"}\n')
        for name in ("bad.jsonl", "worse.prism", "missing"):
            self.refuses("memory", "test", "traces.jsonl", name, saying=name)
        self.assertEqual(self.card(1)["hits"], 0)

    def test_a_rule_that_gives_up_is_named(self):
        self.traces([trace(0, ["a" * 5000 + "!"])])
        self.forbid("^(a+)+$")
        (entry,), summary = self.trial("traces.jsonl")
        self.assertEqual((entry["gave_up"], entry["hits"], summary["gave_up"]), (True, 0, 1))

    def test_with_embed_likeness_goes_by_the_models_vectors(self):
        self.memory("add", "--kind=fallacy", "Beware.", "--like", "Hazard a figure.")
        self.assertEqual(self.trial("traces.jsonl")[0], [])
        vague = ("I guess", "Hazard")
        server = self.serve(
            embed=lambda request: [
                [1, 0] if any(word in text for word in vague) else [0, 1]
                for text in request.body["input"]
            ]
        )
        (entry,), _ = self.trial("traces.jsonl", "--embed", f"scripted@{server.url}")
        self.assert_has(entry, hits=2, wrong=1)


class Sessions(Trial):
    def test_the_calls_and_tokens_below_a_hit_are_those_of_the_session(self):
        self.solve(PROBLEM, "--url", self.serve().url, "--session=s", "--rollouts=3")
        nodes = self.export("s")["nodes"]
        below = subtree(nodes, 1)
        calls = sum(call["node"] in below for call in self.events("s", "call"))
        self.assertGreater(len(below), 1)
        self.forbid(nodes[1]["text"].split(":")[0] + ":")
        (entry,), _ = self.trial("s")
        self.assert_has(entry, hits=1, leading=1, right=0, lost=0)
        tokens = calls * (PROMPT_TOKENS + COMPLETION_TOKENS)
        self.assertEqual(
            entry["saved"], {"steps": len(below) - 1, "calls": calls, "tokens": tokens}
        )

        self.traces([{"problem": PROBLEM, "answer": "40"}], "gold.jsonl")
        (entry,), _ = self.trial("s", "--gold=gold.jsonl")
        self.assert_has(entry, leading=0, right=1, lost=len(below) - 1)
        self.traces([{"problem": "Another?", "answer": "40"}], "gold.jsonl")
        self.refuses("memory", "test", "s", "--gold=gold.jsonl", saying="none of these problems")

    def test_a_prune_on_the_way_to_a_puzzles_solution_loses_it(self):
        self.solve(*PUZZLE, "--session=s", "--rollouts=5000", status=0)
        self.forbid(".")
        (entry,), summary = self.trial("s")
        self.assertEqual((entry["hits"], entry["right"], entry["lost"]), (summary["steps"], 3, 1))
