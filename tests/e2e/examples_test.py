"""`prism export sdpo|classes|sft|contrasts`, and the scorer that is trained on them."""

import json

from evaluating import adder, sums
from harness import PUZZLE
from server import in_turn, reply_with
from training import TrainingTest, said, solutions


def last_step(row):
    return row["prompt"][0]["content"].rpartition(": ")[2]


class Examples(TrainingTest):
    def grades(self, *arguments):
        return {last_step(row): said(row) for row in self.examples("classes", *arguments)}

    def pairs(self, *arguments, form="sdpo"):
        rows = self.examples(form, *arguments)
        return [(said(row, "chosen"), said(row, "rejected")) for row in rows]

    def steered(self, *commands):
        """The session of one problem's traces, after these commands on its steps, by their text."""
        prism = self.talk("open", self.traces(), "--session", "s.jsonl")
        ids = {node["text"]: node["id"] for node in prism("tree")["nodes"]}
        for verb, step, rest in commands:
            prism(f"{verb} {ids.get(step, '')} {rest}")
        prism.end()
        return "s.jsonl"

    def test_classes_are_the_values_in_bins(self):
        rows = self.examples("classes", self.traces())
        self.assertEqual(
            sorted((round(row["value"], 3), said(row)) for row in rows),
            [(0, "Bad"), (0.111, "Bad"), (0.333, "Poor"), (0.5, "Fair"), (0.667, "Good")]
            + [(1, "Perfect")],
        )

    def test_a_pair_shares_its_prefix(self):
        rows = self.examples("sdpo", self.traces())
        chain = solutions(0)[0]["steps"]
        self.assertEqual([said(row, "chosen") for row in rows], chain)
        for depth, row in enumerate(rows):
            prompt = row["prompt"][-1]["content"]
            self.assertEqual([step for step in chain if step in prompt], chain[:depth])
            self.assertEqual(said(row, "rejected"), f"The answer is {901 + depth}.")

    def test_the_papers_pairing_says_why_it_finds_none(self):
        self.refuses("export", "sdpo", self.traces(), "--pairing=paper", saying="--pairing sides")

    def test_a_score_overrides_the_derived_label(self):
        session = self.steered(("score", "The answer is 902.", "0.95"))
        self.assertEqual(self.grades(session)["The answer is 902."], "Perfect")
        self.assertNotIn("The answer is 902.", [rejected for _, rejected in self.pairs(session)])

    def test_a_high_score_is_no_claim_that_the_problem_is_solved(self):
        session = self.steered(("score", "Start from 0.", "1"))
        self.assertEqual(self.grades(session), self.grades("traces.jsonl"))

    def test_a_low_score_caps_the_value(self):
        self.assertEqual(
            self.grades(self.steered(("score", "The answer is 903.", "0.1")))["The answer is 903."],
            "Bad",
        )

    def test_a_wrong_answer_is_wrong_whoever_added_it(self):
        session = self.steered(("add", "Start from 0.", "The answer is 55."))
        self.assertEqual(self.grades(session)["The answer is 55."], "Bad")

    def test_the_user_overrules_the_same_pair_from_another_tree(self):
        marks = [("score", "The answer is 902.", "1"), ("fallacy", "Then add ten.", "")]
        session = self.steered(*marks)
        for sources in (("traces.jsonl", session), (session, "traces.jsonl")):
            pairs = self.pairs(*sources)
            self.assertIn(("The answer is 902.", "Then add ten."), pairs)
            self.assertNotIn(("Then add ten.", "The answer is 902."), pairs)

    def test_a_fallacy_is_bad_though_it_leads_to_the_gold(self):
        session = self.steered(("fallacy", "Then add ten.", ""))
        self.assertEqual(self.grades(session), {"Then add ten.": "Bad"})

    def test_an_edit_is_preferred_to_its_original(self):
        session = self.steered(("edit", "Then add ten.", "0 + 10 = 10"))
        self.assertEqual(self.pairs(session), [("0 + 10 = 10", "Then add ten.")])

    def test_what_is_undone_leaves_no_mark(self):
        marks = [("edit", "Then add ten.", "Or not."), ("fallacy", "Start from 0.", "")]
        session = self.steered(*marks, ("undo", "", ""), ("undo", "", ""))
        self.assertEqual(self.grades(session), self.grades("traces.jsonl"))

    def test_the_command_exports_the_open_search(self):
        self.steered(("export", "", "sdpo pairs.jsonl"))
        self.assertEqual(len(self.read("pairs.jsonl").splitlines()), 3)

    def test_problems_are_split_whole_and_alike_in_every_form(self):
        sides = {}
        for form in ("sdpo", "classes", "sft", "contrasts"):
            for row in self.examples(form, self.traces(60)):
                self.assertEqual(sides.setdefault(row["problem_id"], row["split"]), row["split"])
        held = {problem for problem, side in sides.items() if side == "validation"}
        self.assertEqual(len(sides), 60)
        self.assertIn(len(held), range(6, 19))
        only = self.examples("sft", self.traces(90), "--split", "validation")
        self.assertEqual({row["problem_id"] for row in only} & sides.keys(), held)

    def test_two_problems_take_a_side_each(self):
        rows = self.examples("sft", self.traces(2))
        self.assertEqual(sorted(row["split"] for row in rows), ["train", "validation"])

    def test_the_policy_never_sees_the_gold(self):
        for form in ("sft", "contrasts"):
            honest = self.examples(form, self.traces(3))
            self.assertEqual(self.examples(form, self.traces(3, gold=902)), honest)
        (row,) = self.examples("sft", self.traces())
        self.assertEqual(
            said(row), "Step 1: Start from 0.\nStep 2: Then add ten.\nStep 3: The answer is 10."
        )
        self.refuses("export", "sft", "traces.jsonl", "--gold=x", saying="without gold")

    def test_a_tied_vote_teaches_the_policy_nothing(self):
        self.refuses("export", "sft", self.rows(solutions(0)[1:]), saying="has earned trust")

    def test_golds_can_be_given_and_problems_left_out(self):
        rows = [row | {"gold": None} for n in range(3) for row in solutions(n)]
        self.refuses("export", "classes", self.rows(rows, "t.jsonl"), saying="--gold SET")
        golds = ("--gold", self.rows(sums(3)))
        self.assertEqual(len(self.examples("classes", "t.jsonl", *golds)), 18)
        leaving = ("--exclude", self.rows(sums(2), "test.jsonl"))
        self.assertEqual(len(self.examples("classes", "t.jsonl", *golds, *leaving)), 6)

    def test_no_correct_leaf(self):
        self.refuses("export", "classes", self.traces(gold=5), saying="no correct leaf in 1 tree")

    def test_an_evaluation_brings_its_golds(self):
        server = self.serve(policy=adder(wrong=[1]))
        self.evaluate(self.rows(sums()), "--url", server.url, "--method=cot", "--out=run")
        rows = self.examples("classes", "run", "run")
        self.assertEqual([said(row) for row in rows], ["Perfect"] * 3)
        self.assertNotIn("What is 1 plus", json.dumps(rows))

    def test_an_option_may_be_named_by_its_text(self):
        problem = "Which is a fruit?\n(A) leek\n(B) pear"
        rows = [
            {"problem": problem, "steps": [f"The answer is {it}."], "gold": "B"}
            for it in ("pear", "leek")
        ]
        self.assertEqual(
            self.pairs(self.rows(rows)), [("The answer is pear.", "The answer is leek.")]
        )

    def test_a_puzzle_needs_no_gold(self):
        (self.home / "runs").mkdir()
        self.solve(*PUZZLE, "--session", "runs/p.jsonl")
        self.assertIn("Perfect", [said(row) for row in self.examples("classes", "runs")])
        self.assertEqual(len(self.examples("sft", "runs")), 3)


class Classes(TrainingTest):
    def audit(self, *grades):
        self.server = self.serve(judge=in_turn(*map(reply_with, grades)))
        arguments = ("--prm", f"classes=@{self.server.url}", "--all-steps", "--limit=1", "--json")
        done = self.prism("audit", self.traces(), *arguments, status=(0, 3))
        return json.loads(done.stdout.splitlines()[0])

    def test_a_step_earns_the_change_from_its_parent(self):
        finding = self.audit("Poor", "Poor", "Bad")
        self.assertEqual((finding["scores"], finding["first_error"]), ([0.9, 0.5, 0.1], 2))

    def test_it_is_asked_once_a_step_with_the_prompt_of_its_training(self):
        self.audit("Fair")
        trained = [row["prompt"] for row in self.examples("classes", "traces.jsonl")][:3]
        self.assertEqual([request.body["messages"] for request in self.server.requests], trained)

    def test_an_unreadable_grade_is_no_score(self):
        finding = self.audit("Poor", "Well...", "Good")
        self.assertEqual(finding["scores"], [0.9, None, None])
        self.assertIn("prism train prm", json.dumps(finding["errors"]))

    def test_a_search_uses_it(self):
        server = self.serve(judge=reply_with("Good"))
        arguments = ("--url", server.url, "--prm=classes", "--session=s.jsonl", "--rollouts=1")
        self.assertEqual(self.solve("What is left?", *arguments)["answer"], "40")
        nodes = self.export("s.jsonl")["nodes"][1:]
        self.assertEqual({(node["parent"] == 0, node["prm"]) for node in nodes}, {(1, 1), (0, 0.5)})
        self.assertEqual(len(server.asked("judge")), len(nodes))
        self.assertIn("classes", self.prism("doctor", *arguments[:3]).stdout)
