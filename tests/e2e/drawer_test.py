"""The Memory view and the form, by their keys."""

from banking import BankTest
from harness import PUZZLE, ROOT


class Keys(BankTest):
    def alone(self, **rest):
        return self.explore("memory", *self.ours.flags, ready="MEMORY", **rest)

    def pencils(self):
        example = str(ROOT / "examples/pencils.jsonl")
        return self.explore("open", example, "--session=s.jsonl", *self.ours.flags, ready="SETTLED")

    def test_f_previews_before_saving_and_warns(self):
        screen = self.pencils()
        screen.press("j", "j", "j", "f")
        screen.expect(r"New entry, from #5[^$]*Lesson +Calculate the total[^$]*no other step")
        screen.type("Sum with care")
        screen.press("Down", "Down", "Right", "Right")
        screen.expect(r"\[alike \+8\][^$]*discourage 8 other steps[^$]*Warning: 4 of them")
        self.assertEqual(self.events("s.jsonl", "entry")[-1]["entry"], 13)

        screen.press("Up", "Up", "Up", "Left", "Enter")
        screen.expect("kept F14 in the bank as B1, for all problems")
        (card,) = self.ours.ask("list")
        self.assertEqual((card["text"], card["matcher"]), ("Sum with care", "likeness"))

    def test_forbid_previews_as_it_is_typed_and_esc_changes_nothing(self):
        screen = self.pencils()
        screen.press("X")
        screen.type("(427")
        screen.expect("Not ready: bad regular expression")
        screen.press("Enter")
        screen.type(")")
        screen.expect(r"would prune \d+ steps[^$]*Warning")
        screen.press("Escape")
        screen.expect("Fallacies 1 ")

    def test_a_new_entry_for_the_bank_may_not_hold_this_problems_facts(self):
        screen = self.pencils()
        screen.press("m", "Tab", "n")
        screen.enter("Say 185")
        screen.expect("holds `185` from one problem")
        screen.press("Up", "Left", "Enter")
        screen.expect("saved B1")
        self.assertEqual(self.ours.ask("list")[0]["scope"], "problem")

    def test_a_change_from_elsewhere_loses_neither_side(self):
        self.ours.add("Mind the units")
        screen = self.alone()
        screen.press("e")
        screen.expect("Change B1")
        self.ours("edit", "1", "--text", "Theirs")
        screen.enter(" always")
        screen.expect("changed elsewhere, to the confirmed `Theirs`")
        screen.press("Enter")
        screen.expect("saved B1")
        self.ours.add("Count twice")
        screen.expect("Count twice")
        self.assertEqual(self.ours.texts(), ["Mind the units always", "Count twice"])

    def test_quitting_offers_to_keep(self):
        for key, kept in (("n", []), ("y", ["make 6"])):
            screen = self.explore(*PUZZLE, *self.ours.flags)
            screen.enter("imake 6")
            screen.press("q")
            screen.expect("1 entry of yours is not in the bank")
            screen.press("Escape")
            screen.expect("Space run")
            screen.press("q", key)
            self.assertEqual(screen.status(), 0)
            self.assertEqual(self.ours.texts(), kept)

    def test_curating_the_bank_alone(self):
        for text in ("Mind the units", "Watch the units", "Count twice"):
            self.ours.add(text)
        before = self.ours.texts()
        screen = self.alone()
        screen.press("m", "f")
        screen.expect(r"B1 +heur all +muted")
        screen.enter("tRates")
        screen.expect("#rates")
        screen.press("u", "u", "u")
        screen.expect(r"B1 +fall all +cue")
        screen.enter("/units")
        screen.expect("1 of 2")
        screen.press("Space", "Space", "M")
        screen.expect("merged 2 entries into B1")
        screen.press("e")
        screen.enter(" always")
        screen.expect("saved B1")
        screen.press("Escape")
        screen.expect("1 of 2")
        screen.press("j", "x", "n")
        screen.enter("Read it again")
        screen.expect("saved B4")
        self.assertEqual(self.ours.texts(), ["Mind the units always", "Read it again"])
        screen.press("u", "u", "u", "u")
        screen.expect("undid `merge")
        self.assertEqual(self.ours.texts(), before)
        screen.enter(":run")
        screen.expect("needs a search")

    def test_editing_in_the_editor(self):
        self.ours.add("Mind the units")
        screen = self.alone(env={"EDITOR": "sed -i s/Mind/Watch/"})
        screen.press("E")
        screen.expect("saved B1")
        self.assertEqual(self.ours.texts(), ["Watch the units"])

    def test_the_queue_has_the_most_frequent_group_first_and_a_key_for_each_verdict(self):
        texts = ("Read the question", "The sum is 3, not 4", "The sum is 5, not 6", "Units differ")
        for text in texts:
            self.ours.add(text, "--status", "candidate")
        screen = self.alone()
        screen.expect(r"\[To review 4\].*\n.*\n>.*The sum is.*\n.*The sum is")
        screen.press("R")
        screen.expect("rejected B2 and B3")
        screen.press("a", "e")
        screen.enter(" here")
        screen.expect("Nothing waits for review")
        self.assertEqual(self.ours.texts("status:confirmed"), [texts[0], "Units differ here"])

    def test_evidence_opens_the_search_where_it_was_and_comes_back(self):
        script = "next\nfallacy 2 A poor start\nkeep last\n"
        self.prism(*PUZZLE, *self.ours.flags, "--session=first.jsonl", stdin=script)
        screen = self.alone()
        screen.press("]")
        screen.expect(r"^> +2 [^$]*q goes back")
        screen.press("M")
        screen.expect(r"of #2[^$]*A poor start")
        screen.press("q", "q")
        screen.expect("MEMORY")
        (self.home / "first.jsonl").unlink()
        screen.press("]")
        screen.expect("as it was quoted")

    def test_small_screens(self):
        self.ours.add("Mind the units " * 30, "--like", "x " * 200)
        screen = self.alone(size=(40, 10))
        screen.expect("B1")
        screen.press("e", "Up")
        screen.expect(r">Keep for")
        screen.press("Escape")
        screen.expect("B1 +fall")
