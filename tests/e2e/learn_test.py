"""`prism audit --learn`: first wrong steps become candidates in the bank."""

import signal

from learning import GUESS, SLIP, LearningTest, explained, trace
from server import HOLD
from waiting import PATIENCE


def strict(request):
    return "Bad. No guessing." if "guess" in request.text.rpartition("\nStep ")[2] else "Good."


class Learning(LearningTest):
    def test_false_arithmetic_is_a_candidate_for_anywhere_in_its_problem(self):
        self.traces([trace(0, SLIP), trace(1, GUESS)])
        self.assertEqual(self.learn(), {"new": 1, "known": 0, "refused": 0, "from_labels": 0})
        card = self.card(1)
        self.assert_has(card, kind="fallacy", status="candidate", origin="audit", scope="problem")
        self.assert_has(card, matcher="anywhere", match=SLIP[1], effect="prune", cue=True)
        self.assert_has(card["evidence"][0], problem="How many in crate 0?", step=SLIP[1])
        self.assertEqual(card["evidence"][0]["reason"], f"arith: {card['text']}")

    def test_the_files_label_and_reason_come_before_any_scorers(self):
        self.traces([explained("How many?", SLIP, 1, "The rows were misread.")])
        self.assertEqual(self.learn()["from_labels"], 1)
        card = self.card(1)
        self.assert_has(card, text="The rows were misread.", matcher="step", match=SLIP[0])
        self.assertEqual(card["evidence"][0]["reason"], "the file's label: The rows were misread.")

    def test_a_step_with_no_reason_or_with_an_answer_is_no_cue(self):
        self.traces(
            [trace(0, GUESS, label=1), trace(1, ["So 2 + 2 = 5. The answer is 5."], label=0)]
        )
        self.learn()
        self.assert_has(self.card(1), text=GUESS[1], cue=False)
        self.assert_has(self.card(2), matcher="anywhere", cue=False)

    def test_a_reason_that_holds_the_gold_is_no_cue(self):
        reasons = ("It should come to 40.", "There are 6 rows.")
        self.traces(explained(f"Crate {why}?", SLIP, 1, why) | {"gold": "40"} for why in reasons)
        self.learn()
        self.assertEqual([card["cue"] for card in self.memory("list")], [False, True])

    def test_an_objection_is_learnt_unless_the_file_labels_the_step_right(self):
        rated = [{"completions": [{"text": step, "rating": 1}]} for step in GUESS[:2]]
        self.traces([{"question": {"problem": "Rated?"}, "label": {"steps": rated}}])
        judge = ("--url", self.serve(judge=strict).url)
        self.assertEqual(self.learn(*judge)["new"], 0)
        self.traces([trace(0, GUESS, label=-1), trace(1, GUESS, label=2)])
        self.assertEqual(self.learn(*judge)["new"], 1)
        self.assertEqual(self.card(1)["match"], GUESS[2])
        self.traces([trace(2, GUESS)])
        self.learn(*judge)
        self.assert_has(self.card(2), text="No guessing.", match=GUESS[1], cue=True)

    def test_only_a_general_lesson_takes_the_tag(self):
        reasons = ("The rows were misread.", "Quilla has the pears.", "There are 8 rows.")
        self.traces(explained(f"Has Quilla {n}?", GUESS, 1, why) for n, why in enumerate(reasons))
        self.learn("--tag", "fruit")
        scopes = [card["scope"] for card in self.memory("list")]
        self.assertEqual(scopes, ["tag:fruit", "problem", "problem"])
        self.refuses("audit", "traces.jsonl", "--tag", "fruit", saying="only with --learn")

    def test_a_second_run_adds_nothing_and_a_dry_run_foretells_it(self):
        self.traces([trace(0, SLIP), trace(0, SLIP), trace(1, SLIP)])
        foretold = self.learn("--dry-run")
        self.assertFalse((self.home / "data").exists())
        self.assertEqual(self.learn(), foretold)
        self.assert_has(foretold, new=2, known=1)
        self.memory("reject", "2")
        before = self.memory("list")
        for flags in (["--dry-run"], []):
            self.assert_has(self.learn(*flags), new=0, known=2, refused=1)
        self.assertEqual(self.memory("list"), before)

    def test_one_undo_takes_back_a_run(self):
        self.traces([trace(0, SLIP), trace(1, SLIP)])
        done = self.prism("audit", "traces.jsonl", "--learn")
        self.assertIn("Learnt   2 new candidates, 0 known, 0 refused before", done.stdout)
        self.memory("undo")
        self.assertEqual(self.memory("list"), [])

    def test_a_damaged_bank_is_refused_before_any_call_and_only_with_learn(self):
        self.traces([trace(0, SLIP)])
        self.write("bank.db", "not a bank\n" * 100)
        server = self.serve()
        audit = ("audit", "traces.jsonl", "--bank", "bank.db", "--url", server.url)
        self.refuses(*audit, "--learn", saying="bank.db")
        self.assertEqual(server.keys, set())
        self.prism(*audit)
        self.assertEqual(self.read("bank.db"), "not a bank\n" * 100)

    def test_an_interrupted_run_keeps_what_it_finished(self):
        self.traces([trace(0, GUESS[1:]), trace(1, SLIP)])
        server = self.serve(judge=lambda r: "Bad. No guessing." if "guess" in r.text else [HOLD])
        process = self.spawn(
            "audit", "traces.jsonl", "--learn", "--parallel=1", "--url", server.url
        )
        server.holding()
        process.send_signal(signal.SIGINT)
        self.assertIn("1 new candidate,", process.communicate(timeout=PATIENCE)[0])
        self.assertEqual([card["text"] for card in self.memory("list")], ["No guessing."])
