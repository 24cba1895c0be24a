"""A search's own entries: rules, changes to them, and what those do to the tree."""

from harness import PROBLEM, PUZZLE, PrismTest
from server import reply_with

WRONG, RIGHT = "Half of the pears is 48/2 = 26 pears.", "Half of the pears is 48/2 = 24 pears."


def pruned(ask):
    return {node["id"] for node in ask("tree")["nodes"] if "rule" in node["pruned_by"]}


def having(ask, text):
    return {node["id"] for node in ask("tree")["nodes"][1:] if text in node["text"]}


class Rules(PrismTest):
    def puzzle(self):
        ask = self.talk(*PUZZLE, "--session", "s.jsonl", "--method", "rest", "--set=settle=0")
        ask("run 6")
        return ask

    def test_a_rule_prunes_the_tree_that_is_there_and_undo_lifts_all_that_it_did(self):
        ask = self.puzzle()
        before = having(ask, " * ")
        self.assertIn(f"prunes {len(before)} steps", ask(r"forbid \*")["message"])
        self.assertEqual(pruned(ask), before)
        ask("run 6")
        self.assertGreater(pruned(ask), before)
        later = pruned(ask)
        ask("undo")
        self.assertEqual((pruned(ask), ask("memory")["memory"]), (set(), []))
        ask("redo")
        self.assertEqual(pruned(ask), having(ask, " * "))
        self.assertGreaterEqual(pruned(ask), later)

        tree = ask("tree")
        ask.end()
        self.assertEqual(self.export("s.jsonl")["nodes"], tree["nodes"])
        self.assertEqual(self.export("s.jsonl")["memory"], tree["memory"])

    def test_a_rule_still_acts_after_the_session_is_opened_again(self):
        ask = self.puzzle()
        ask(r"forbid \+")
        before = pruned(ask)
        ask.end()
        ask = self.talk("open", "s.jsonl")
        ask("run 6")
        self.assertGreater(pruned(ask), before)

    def test_a_step_stays_pruned_while_any_rule_holds(self):
        ask = self.puzzle()
        ask(r"forbid \*")
        ask(r"forbid [*+]")
        ask("mute F2")
        self.assertEqual(pruned(ask), having(ask, " * "))
        ask("forget F1")
        self.assertEqual(pruned(ask), set())
        ask("confirm 2")
        self.assertEqual(pruned(ask), having(ask, " * ") | having(ask, " + "))

    def test_a_changed_rule_moves_its_prunes(self):
        ask = self.puzzle()
        ask(r"forbid \*")
        ask(r"revise 1 match \+")
        self.assertEqual(pruned(ask), having(ask, " + "))
        self.assertEqual(ask("memory")["memory"][0]["hits"], len(having(ask, " + ")))
        ask("flip 1")
        (entry,) = ask("memory")["memory"]
        self.assertEqual(
            (entry["kind"], entry["effect"], pruned(ask)), ("heuristic", "bias", set())
        )
        ask("undo")
        ask("undo")
        self.assertEqual(pruned(ask), having(ask, " * "))

    def test_a_rule_holds_for_a_puzzles_last_move_and_loses_no_other_way_to_a_state(self):
        for seed in range(4):
            result = self.solve("--puzzle", "2 2 3 4", f"--seed={seed}", "-e", r"forbid ^2 \* 2|/")
            self.assertIsNotNone(result["answer"])
        self.assertIsNone(self.solve("--puzzle", "4 6", "-e", r"forbid \*")["answer"])

    def test_a_preview_changes_nothing_and_warns_of_correct_paths(self):
        ask = self.talk("--puzzle", "4 6 1")
        ask("run")
        steps = ask("status")["steps"]
        before = ask("tree")
        (preview,) = ask("preview regex .")["previews"]
        self.assertEqual(len(preview["matches"]), len(before["nodes"]) - 1)
        self.assertGreaterEqual(preview["on_correct_paths"], len(steps))
        self.assertEqual(ask("tree"), before)
        self.assertIn("on a correct path", ask("forbid .")["message"])

    def test_a_bad_or_costly_expression_is_refused(self):
        ask = self.talk("--url", self.serve().url, PROBLEM)
        ask("add 0 " + "a" * 40 + "!")
        self.assertIn("bad regular expression", ask.attempt("forbid (")["error"])
        self.assertIn("too long", ask.attempt("forbid (a|aa)+$")["error"])
        self.assertEqual(ask("memory")["memory"], [])

    def test_one_that_turns_costly_is_reported_and_never_prunes(self):
        server = self.serve(policy=reply_with("a" * 60 + "! The answer is 4."))
        done = self.prism("solve", "--url", server.url, "-e", "forbid (a|aa)+$", PROBLEM)
        self.assertIn("F1 took too long", done.stderr)
        self.assertIn("Answer: 4", done.stdout)


class Entries(PrismTest):
    def start(self, *steps):
        self.server = self.serve()
        ask = self.talk("--url", self.server.url, "--prm", "arith", "--set=settle=0", PROBLEM)
        for step in steps:
            ask(f"add 0 {step}")
        return ask

    def test_a_step_that_differs_only_in_being_right_is_never_pruned(self):
        ask = self.start(WRONG, RIGHT, "Half of the pears is 48/2 = 260 pears.")
        ask("fallacy 1 Halve with care")
        for change in ("matcher anywhere", f"like {WRONG}", "phrase 48/2=26"):
            ask(f"revise 1 {change}")
            self.assertFalse(ask("show 2")["pruned"] or ask("show 3")["pruned"], change)
        ask(f"revise 1 like {WRONG}")
        self.assertEqual(ask("show 2")["matches"], [1])
        self.assertIn("only an exact match", ask.attempt("revise 1 effect prune")["error"])

    def test_a_rule_that_is_undone_leaves_no_zero_behind(self):
        ask = self.start()
        for command in ("forbid Idea", "run 2", "undo"):
            ask(command)
        self.assertEqual({node["q"] for node in ask("tree")["nodes"]}, {None})
        self.assertEqual(ask("run 2")["answer"], "40")

    def test_a_draft_has_the_scorers_reason_and_what_each_matcher_would_take(self):
        ask = self.start(WRONG, RIGHT)
        ask(f"add 2 {WRONG}")
        ask("score 1")
        draft = ask("draft 1")
        self.assertIn("48/2 is 24, not 26", draft["text"])
        found = {preview["matcher"]: preview["matches"] for preview in draft["previews"]}
        self.assertEqual(found, {"step": [], "anywhere": [3], "likeness": [2, 3]})

    def test_a_muted_entry_leaves_the_prompts_and_an_edited_one_changes_there(self):
        ask = self.start()
        for command in ("inject Mind the units", "inject Count twice", "mute H1"):
            ask(command)
        ask("revise H2 text Count thrice")
        ask("next")
        prompt = self.server.requests[0].text
        self.assertEqual([word in prompt for word in ("units", "twice", "thrice")], [0, 0, 1])

    def test_a_merge_joins_the_evidence_and_is_undone_whole(self):
        ask = self.start("Add the rows.", "Sum the rows.")
        ask("fallacy 1 Rows multiply")
        ask("fallacy 2 Do not sum rows")
        ask("inject Count twice")
        before = ask("memory")
        self.assertIn("cannot merge", ask.attempt("merge 1 3")["error"])
        ask("merge F1 F2")
        self.assertEqual([entry["id"] for entry in ask("memory")["memory"]], [1, 3])
        self.assertEqual(
            [quote["step"] for quote in ask("entry 1")["evidence"]],
            ["Add the rows.", "Sum the rows."],
        )
        ask("undo")
        self.assertCountEqual(ask("memory")["memory"], before["memory"])
        self.assertEqual(len(ask("entry 1")["evidence"]), 1)

    def test_from_an_entry_to_its_steps_and_back(self):
        ask = self.start(WRONG, "Count the rows.", RIGHT)
        ask("inject Count twice")
        ask("fallacy 1 Halve with care")
        ask("revise F2 phrase half of")
        self.assertEqual([ask("evidence 2")["step"] for _ in range(3)], [WRONG, RIGHT, WRONG])
        self.assertEqual([entry["id"] for entry in ask("entries 3")["memory"]], [2])
        self.assertEqual(ask("entries 2")["memory"], [])
        self.assertEqual([entry["id"] for entry in ask("memory cou kind:heuristic")["memory"]], [1])

    def test_mistakes_in_naming_an_entry(self):
        ask = self.start()
        ask("inject Count twice")
        for command, saying in (
            ("mute 7", "no entry 7"),
            ("forget F1", "that number is H1"),
            ("mute zebra", "not an entry"),
            ("mute B1", "the bank has no entry 1"),
            ("mute .", "no entry at the cursor"),
            ("merge 1 1", "two entries"),
            ("revise 1 colour red", "no field"),
            ("keep 1 a,b", "cannot be a tag"),
            ("accept 1", "review queue"),
        ):
            self.assertIn(saying, ask.attempt(command)["error"], command)
