"""Moving about, pages, bindings, and the `:` prompt."""

from harness import ENDLESS, PROBLEM, PUZZLE, PrismTest
from server import reply_with


class Keys(PrismTest):
    def test_cursor_stays_on_its_node_and_row_while_the_tree_grows(self):
        screen = self.explore(*ENDLESS, "-e", "next 2", "-e", "cursor 2")

        def row():
            found = screen.expect(r"^> +2 ")
            return found.string.count("\n", 0, found.start())

        before = row()
        screen.enter(":next 30")
        screen.expect(r"PAUSED +rollout 32/")
        self.assertEqual(row(), before)

    def test_arrows_siblings_and_find(self):
        screen = self.explore(*PUZZLE, "-e", "next")
        screen.expect(r"\[BACKUP\]")
        for key, node in (("Down", 1), ("J", 2), ("K", 1), ("Up", 0)):
            screen.press(key)
            screen.expect(rf"^> +{node} ")
        screen.enter("/left:")
        screen.expect(r"^> +1 ")

    def test_pages_open_and_close(self):
        screen = self.explore(*PUZZLE, "-e", "next", "-e", "cursor 1")
        screen.expect(r"^> +1 ")
        for key, text in (("Enter", "depth 1"), ("w", "U of #|UCT = "), ("a", "Answers")):
            screen.press(key)
            screen.expect("back to the tree")
            screen.expect(text)
            screen.press("Escape")
            screen.expect("Space run")

    def test_tab_changes_the_pane_and_follow_moves_the_cursor(self):
        screen = self.explore(*PUZZLE)
        screen.press("Tab")
        screen.expect(r"\[Why\]")
        screen.press("F", ".")
        screen.expect(r"^> *[1-9]\d* ")

    def test_latex_is_plain_until_asked_for_raw(self):
        url = self.serve(policy=reply_with(r"Take \frac{a}{b} of them.")).url
        screen = self.explore("--url", url, PROBLEM, "-e", "step 2", "-e", "cursor 1")
        screen.expect("Take a/b")
        screen.press("R")
        screen.expect(r"frac\{a\}")

    def test_bind_and_screenshot(self):
        self.write("config/prism/config", "bind F2 next 3\n")
        screen = self.explore(*PUZZLE)
        screen.press("F2")
        screen.expect(r"PAUSED +rollout 3/.*BACKUP")
        screen.enter(":bind z screenshot shot.txt")
        screen.press("z")
        shown = screen.expect("wrote shot.txt").string.splitlines()
        saved = [line.rstrip() for line in self.read("shot.txt").splitlines()]
        self.assertEqual(saved[:-1], shown[:-1])


class Prompt(PrismTest):
    def test_history_outlasts_the_program(self):
        screen = self.explore(*PUZZLE)
        screen.enter(":set c 0.123")
        screen.press("q")
        screen.status()
        screen = self.explore(*PUZZLE)
        screen.press(":", "C-r")
        screen.type("0.12")
        screen.expect(r"set c 0\.123")
        screen.press("C-c")
        screen.expect("Space run")
        screen.press(":", "Up", "Up")
        screen.expect(r"^:set c 0\.123")

    def test_completion(self):
        screen = self.explore(*PUZZLE)
        screen.type(":se\tmeth\tuc\t")
        screen.expect("^:set method uct")
        screen.press("C-u")
        screen.type("set tau-\t\t")
        screen.expect("tau-neg.*tau-pos")

    def test_editing_keys_and_wide_text(self):
        screen = self.explore(*PUZZLE, "--session", "s.jsonl")
        screen.type(":Xinject 数える caféé")
        screen.press("BSpace", "Home", "DC", "Enter")
        screen.expect("H1")
        self.assertEqual(self.export("s.jsonl")["memory"][0]["text"], "数える café")

    def test_escape_cancels(self):
        screen = self.explore(*PUZZLE)
        screen.type(":quit")
        screen.expect("^:quit")
        screen.press("Escape")
        screen.expect("Space run")

    def test_pasted_lines_are_text_and_not_commands(self):
        screen = self.explore(*PUZZLE, "--session", "s.jsonl")
        screen.press("i")
        screen.paste("first line\nquit\nlast line")
        screen.expect("last line")
        screen.press("Enter")
        screen.expect("H1")
        (entry,) = self.export("s.jsonl")["memory"]
        self.assertEqual(entry["text"].split(), ["first", "line", "quit", "last", "line"])

    def test_paste_outside_the_prompt_presses_no_keys(self):
        screen = self.explore(*PUZZLE)
        screen.paste("...q")
        screen.expect("paste")
        screen.expect("rollout 0/")

    def test_a_mistake_is_explained_and_does_not_change_the_exit_status(self):
        screen = self.explore(*PUZZLE)
        screen.enter(":prnue 1")
        screen.expect("did you mean `prune`")
        screen.press("q")
        self.assertEqual(screen.status(), 0)
