"""A search with a bank: what it reads there, and what it writes."""

from banking import BankTest
from harness import PROBLEM, PUZZLE
from server import reply_with

OTHER = "Tom has 3 bags of 5 plums. How many plums has he?"
WRONG, RIGHT = "The rows hold 6 + 7 = 13 pears.", "The rows hold 6 * 7 = 42 pears."


def wrong_then_right(request):
    if "Steps so far" in request.text:
        return "The answer is 40."
    return RIGHT if request.number % 2 else WRONG


class Searching(BankTest):
    def search(self, *flags, problem=PROBLEM, **script):
        self.server = self.serve(**{"policy": wrong_then_right, **script})
        self.runs = getattr(self, "runs", 0) + 1
        settings = ("--set=settle=0", "--parallel=1", "--session", f"s{self.runs}.jsonl")
        return self.talk("--url", self.server.url, *self.ours.flags, *settings, *flags, problem)

    def prompts(self, *flags, **rest):
        ask = self.search(*flags, **rest)
        ask("next")
        ask.end()
        return "\n".join(request.text for request in self.server.asked("policy"))

    def node(self, ask, text):
        return next(node for node in ask("tree")["nodes"] if node["text"] == text)

    def test_a_kept_fallacy_is_in_the_next_searchs_prompt_and_prunes_without_a_judge(self):
        ask = self.search()
        ask("next")
        ask(f"fallacy {self.node(ask, WRONG)['id']} Rows multiply, and are not added")
        self.assertEqual(ask("keep last")["kept"], [1])
        ask.kill()

        ask = self.search()
        self.assertEqual(ask("next")["bank_entries"], 1)
        self.assertIn("Rows multiply", self.server.requests[0].text)
        self.assertEqual(self.node(ask, WRONG)["pruned_by"], ["rule"])
        self.assertFalse(self.node(ask, RIGHT)["pruned"])
        judged = "\n".join(request.text for request in self.server.asked("judge"))
        self.assertNotIn(WRONG, judged)
        self.assertNotIn("Rows multiply", judged)
        tree = ask("tree")
        ask.end()
        self.assertIn("loaded 1 entry from the bank", ask.process.stderr.read())

        (card,) = self.ours.ask("show", "1")
        self.assertEqual((card["hits"], card["evidence"][0]["step"]), (1, WRONG))
        self.assertEqual(card["touches"][0]["session"], str(self.home.resolve() / "s2.jsonl"))
        self.ours.path.unlink()
        self.assertEqual(self.export("s2.jsonl")["memory"], tree["memory"])

    def test_a_fact_about_one_problem_never_reaches_anothers_prompt(self):
        ask = self.search()
        ask(f"add 0 {RIGHT}")
        for fact in ("There are 7 in a row", "The total is 42", "There are six rows"):
            ask(f"inject {fact}")
            for scope in ("all", "pears"):
                self.assertIn("from one problem", ask.attempt(f"keep last {scope}")["error"])
        ask("fallacy 1")
        self.assertIn("from one problem", ask.attempt("keep last all")["error"])
        ask("keep mine")
        self.assertIn("from one problem", ask.attempt("tag B1 all")["error"])
        ask("inject Mind the units")
        ask("keep last all")
        ask.end()

        ask = self.search("--learn", problem=OTHER)
        ask("next")
        self.assertEqual(
            [entry["text"] for entry in ask("memory")["memory"] if entry["from_bank"]],
            ["Mind the units"],
        )
        self.assertFalse(self.node(ask, RIGHT)["pruned"])
        self.assertIn("The total is 42", self.prompts())

    def test_only_confirmed_entries_in_scope_act(self):
        self.ours.add("Everywhere")
        self.ours.add("Tagged", "--tag", "rates")
        self.ours.add("Silenced", "--status", "muted")
        self.ours.add("Unsure", "--status", "candidate")
        for flags, wanted in (
            ((), ["Everywhere"]),
            (("--tag", "Rates"), ["Everywhere", "Tagged"]),
            (("--learn",), ["Everywhere", "Unsure"]),
            (("--method", "rest"), []),
        ):
            prompts = self.prompts(*flags)
            self.assertEqual(
                [
                    word
                    for word in ("Everywhere", "Tagged", "Silenced", "Unsure")
                    if word in prompts
                ],
                wanted,
            )

    def test_the_most_relevant_few_go_in(self):
        self.ours.take_rows(
            {"kind": "heuristic", "text": "Subtract the pears that are eaten"},
            *({"kind": "heuristic", "text": f"Unrelated advice {letter}"} for letter in "bcdefgh"),
        )
        self.prompts("--set=bank-cues=2")
        first = self.server.requests[0].text
        self.assertEqual((first.count("\n- "), "Subtract the pears" in first), (2, True))
        self.assertNotIn("\n- ", self.prompts("--set=bank-tokens=0"))

    def test_a_change_to_the_bank_reaches_the_tree_and_is_undone_in_its_turn(self):
        self.ours.add("No sums", "--phrase", "6 + 7", "--status", "muted")
        ask = self.search()
        ask("next")
        ask("inject First")
        ask("confirm B1")
        ask("inject Second")
        self.assertTrue(self.node(ask, WRONG)["pruned"])
        order = ["inject Second", "confirm B1", "inject First"]
        for command in order:
            self.assertIn(command, ask("undo")["message"])
        self.assertFalse(self.node(ask, WRONG)["pruned"])
        self.assertEqual(self.ours.ask("list")[0]["status"], "muted")
        for command in reversed(order):
            self.assertIn(command, ask("redo")["message"])
        self.assertTrue(self.node(ask, WRONG)["pruned"])

    def test_muting_a_borrowed_entry_here_leaves_the_bank_alone(self):
        self.ours.add("No sums", "--phrase", "6 + 7")
        ask = self.search()
        ask("next")
        ask("mute F1")
        self.assertFalse(self.node(ask, WRONG)["pruned"])
        before = len(self.server.requests)
        ask("next 2")
        self.assertFalse(
            any("No sums" in request.text for request in self.server.requests[before:])
        )
        self.assertEqual(self.ours.ask("list")[0]["status"], "confirmed")

    def test_keeping_twice_updates_one_card_and_undoing_leaves_the_entry(self):
        ask = self.search()
        for command in ("inject Count twice", "keep 1", "revise 1 text Count thrice", "keep 1 all"):
            ask(command)
        self.assertEqual(
            [(c["text"], c["scope"]) for c in self.ours.ask("list")], [("Count thrice", "all")]
        )
        ask("next")
        self.assertEqual(self.server.requests[0].text.count("Count thrice"), 1)
        ask("inject Mind the units")
        ask("keep last")
        ask("undo")
        self.assertEqual(self.ours.texts(), ["Count thrice"])
        self.assertIn("Mind the units", [entry["text"] for entry in ask("memory")["memory"]])

    def resume(self):
        return self.talk("open", "s1.jsonl", "--url", self.server.url, *self.ours.flags)

    def test_a_resumed_search_keeps_its_tags_and_catches_up_with_the_bank(self):
        self.ours.add("No sums", "--phrase", "6 + 7", "--tag", "pears")
        self.prompts("--tag", "pears")
        ask = self.resume()
        self.assertEqual(ask("next")["bank_entries"], 1)
        self.assertTrue(self.node(ask, WRONG)["pruned"])
        ask.end()
        self.ours("rm", "1")
        ask = self.resume()
        ask("step")
        self.assertFalse(self.node(ask, WRONG)["pruned"])

    def test_keeping_again_does_not_undo_a_later_edit_of_the_bank(self):
        ask = self.search()
        ask("inject Be neat")
        ask("keep 1 all")
        ask.end()
        self.ours("edit", "1", "--text", "Be very neat")
        ask = self.resume()
        ask("keep 1")
        self.assertEqual(
            (self.ours.texts(), ask("entry 1")["text"]), (["Be very neat"], "Be very neat")
        )

    def test_only_learn_writes_what_is_learnt_and_a_rejected_candidate_stays_away(self):
        def bad_sum(request):
            return "Bad. Rows are not added." if WRONG in request.text else "Fair"

        self.prompts(judge=bad_sum)
        self.assertFalse(self.ours.path.exists())
        self.prompts("--learn", judge=bad_sum)
        (card,) = self.ours.ask("list", "review")
        self.assertEqual(
            (card["text"], card["status"], card["scope"]),
            ("Rows are not added.", "candidate", "problem"),
        )
        self.ours("reject", "1")
        self.prompts("--learn", judge=bad_sum)
        self.assertEqual(self.ours.ask("list"), [])

    def test_a_puzzle_reads_the_banks_rules(self):
        self.ours.add("Never divide", "--regex", "/")
        self.assertIsNone(self.solve(*PUZZLE, *self.ours.flags)["answer"])
        self.assertIsNotNone(self.solve(*PUZZLE, "--no-bank")["answer"])

    def test_a_costly_rule_in_the_bank_cannot_hang_the_search(self):
        self.ours.add("Costly", "--regex", "(a|aa)+$")
        server = self.serve(policy=reply_with("a" * 60 + "! The answer is 4."))
        done = self.prism("solve", "--url", server.url, *self.ours.flags, PROBLEM)
        self.assertIn("took too long", done.stderr)

    def test_a_damaged_bank_is_refused_with_a_way_round(self):
        self.ours.path.write_text("no bank at all, and long enough to have a header" * 9)
        self.refuses("solve", *PUZZLE, *self.ours.flags, saying="--no-bank")
        ask = self.talk(*PUZZLE, "--no-bank")
        ask("inject make 6")
        self.assertIn("--no-bank", ask.attempt("keep 1")["error"])

    def test_advice_against_a_pattern_is_still_against_it_in_the_bank(self):
        self.prism(*PUZZLE, *self.ours.flags, stdin="inject avoid fractions\nkeep 1 all\n")
        ask = self.talk(*PUZZLE, *self.ours.flags, "--prm=none", "--set=branch=30")
        ask("expand 0")
        self.assertEqual(min(child["memory"] for child in ask("why 0")["children"]), -0.3)

    def test_quit_keep_in_a_script(self):
        self.prism(*PUZZLE, *self.ours.flags, stdin="inject make 6\nquit\n")
        self.assertFalse(self.ours.path.exists())
        self.prism(*PUZZLE, *self.ours.flags, stdin="inject make 6\nquit keep\n")
        self.assertEqual(self.ours.texts(), ["make 6"])
