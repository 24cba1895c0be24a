"""Steering a search by hand, and looking into what it did."""

from harness import ENDLESS, PROBLEM, PrismTest, json_lines, subtree

STEP = "Idea mine: 7 * 6 = 42 pears."


def children(nodes, parent):
    return [node for node in nodes if node["parent"] == parent]


def statistics(ask):
    return [
        (node["visits"], node["q"], node["prm"], node["pruned"]) for node in ask("tree")["nodes"]
    ]


class Aiming(PrismTest):
    def setUp(self):
        super().setUp()
        self.ask = self.talk(*ENDLESS, "--prm", "none")
        self.ask("run 20")
        self.before = self.ask("tree")["nodes"]
        self.open = [node for node in children(self.before, 0) if not node["closed"]]

    def test_only_sends_every_rollout_one_way(self):
        chosen = self.open[1]
        self.ask(f"only {chosen['id']}")
        self.ask("run 10")
        left = [node for node in children(self.ask("tree")["nodes"], 0) if not node["pruned"]]
        self.assertEqual([node["id"] for node in left], [chosen["id"]])
        self.assertEqual(left[0]["visits"], chosen["visits"] + 10)

    def test_visit_overrules_selection(self):
        chosen = self.open[-1]
        self.assertEqual(self.ask(f"visit {chosen['id']} 5")["rollouts"], 25)
        self.assertEqual(self.ask(f"show {chosen['id']}")["visits"], chosen["visits"] + 5)

    def test_expand_adds_children_and_no_visits(self):
        leaf = next(n["id"] for n in self.before if not n["visits"] and not n["closed"])
        self.ask(f"expand {leaf}")
        after = self.ask("tree")["nodes"]
        self.assertEqual({node["parent"] for node in after[len(self.before) :]}, {leaf})
        self.assertEqual(after[0]["visits"], 20)

    def test_a_pruned_step_cannot_be_aimed_at(self):
        id = self.open[0]["id"]
        self.ask(f"prune {id}")
        for verb in ("only", "visit", "expand"):
            self.assertIn("restore it first", self.ask.attempt(f"{verb} {id}")["error"])

    def test_undo_and_redo_go_through_the_same_states(self):
        first, second = (node["id"] for node in self.open[:2])
        states = [statistics(self.ask)]
        for command in (f"score {first} 0.25", f"prune {second}", f"only {first}"):
            self.ask(command)
            states.append(statistics(self.ask))
        for command, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
            for state in expected:
                self.ask(command)
                self.assertEqual(statistics(self.ask), state)
            self.assertIn(f"nothing to {command}", self.ask.attempt(command)["error"])

    def test_a_new_change_leaves_nothing_to_redo(self):
        for command in ("score 1 0.5", "undo", "score 2 0.5"):
            self.ask(command)
        self.assertFalse(self.ask.attempt("redo")["ok"])

    def test_why_recalls_a_choice_as_it_was(self):
        self.ask("run 180")
        now = self.ask("why 1")
        self.ask("run 30")
        then = self.ask("why 1 201")
        self.assertEqual(then["children"], now["children"])
        self.assertEqual(then["taken"], now["next"])
        for child in then["children"]:
            if child["priority"] is not None:
                terms = sum(child[term] for term in ("value", "explore", "memory", "pending"))
                self.assertAlmostEqual(terms, child["priority"])
        self.assertIn("no rollout 231", self.ask.attempt("why 1 231")["error"])
        self.assertFalse(self.ask.attempt(f"why 1 {2**32 + 21}")["ok"])

    def test_diff_parts_where_the_trajectories_do(self):
        left = next(node for node in self.before if node["depth"] == 3)
        right = next(n for n in children(self.before, left["parent"]) if n is not left)
        reply = self.ask(f"diff {left['id']} {right['id']}")
        self.assertEqual([node["depth"] for node in reply["common"]], [0, 1, 2])
        self.assertEqual((reply["left"], reply["right"]), ([left], [right]))

    def test_filter_picks_what_meets_a_condition(self):
        expected = [n["id"] for n in self.before if n["depth"] == 2 and n["visits"] > 0]
        self.assertEqual(self.ask("filter depth = 2 and not n < 1")["matches"], expected)
        top = self.before[expected[0]]["parent"]
        self.ask(f"prune {top}")
        self.assertLessEqual(subtree(self.before, top), set(self.ask("filter pruned")["matches"]))
        self.assertIn("expected", self.ask.attempt("filter depth")["error"])
        self.assertIn("every step", self.ask("filter")["message"])


class Writing(PrismTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve()
        self.search = ("--url", self.server.url, PROBLEM)

    def editor(self, script):
        return f"sh {self.write('editor', script)}"

    def test_the_search_goes_on_from_an_added_step(self):
        ask = self.talk(*self.search)
        id = ask(f"add 0 {STEP}")["node"]
        self.assertEqual(ask(f"show {id}")["author"], "user")
        self.assertIn("there already", ask.attempt(f"add 0 {STEP}")["error"])
        self.assertEqual(ask(f"visit {id}")["steps"][0], STEP)
        self.assertTrue(all(STEP in request.text for request in self.server.asked("policy")))

    def test_edit_makes_a_sibling_which_undo_prunes(self):
        ask = self.talk(*self.search)
        ask("run 1")
        original = ask("show 1")
        id = ask(f"edit 1 {STEP}")["node"]
        self.assertEqual((ask(f"show {id}")["parent"], ask("show 1")), (0, original))
        for command, pruned in (("undo", True), ("redo", False)):
            ask(command)
            self.assertEqual(ask(f"show {id}")["pruned"], pruned)
        self.assertIn("problem itself", ask.attempt("edit 0 Another.")["error"])

    def test_nothing_follows_an_answer(self):
        ask = self.talk(*self.search)
        id = ask("add 0 The answer is 40.")["node"]
        self.assertEqual(ask(f"show {id}")["answer"], "40")
        for command in (f"add {id} More.", f"expand {id}"):
            self.assertFalse(ask.attempt(command)["ok"])

    def test_the_editor_is_given_the_step(self):
        self.env["EDITOR"] = self.editor('sed -i s/mine/yours/ "$1"')
        ask = self.talk(*self.search)
        ask(f"add 0 {STEP}")
        self.assertEqual(
            ask(f"show {ask('edit 1')['node']}")["text"], STEP.replace("mine", "yours")
        )
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_an_editor_that_gives_nothing_adds_nothing(self):
        self.env["EDITOR"] = self.editor("")
        ask = self.talk(*self.search)
        ask(f"add 0 {STEP}")
        for script, saying in (("exit 1", "failed"), ("", "as it was"), (': >"$1"', "empty")):
            self.editor(script)
            self.assertIn(saying, ask.attempt("edit 1")["error"])
        self.assertEqual(ask("status")["nodes"], 2)

    def test_bytes_from_the_editor_that_are_not_text_spoil_no_session(self):
        self.env["EDITOR"] = self.editor(r"""printf 'Idea \377: one.' >"$1" """)
        self.prism(*self.search, "--session", "s", "-e", "add 0", status=(0, 2))
        self.export("s")

    def test_the_screen_lends_its_terminal_to_the_editor(self):
        editor = self.editor('echo "write it"; read -r line; echo "$line" >"$1"')
        terminal = self.explore(*self.search, env={"EDITOR": editor})
        terminal.press("A")
        terminal.expect("write it")
        terminal.enter(STEP)
        terminal.expect("added #1 under #0")
        terminal.press("q")
        self.assertEqual(terminal.status(), 0)
        terminal.assert_restored()

    def test_with_no_editor_the_screen_offers_its_prompt(self):
        terminal = self.explore(*self.search, "-e", "add 0 Count the rows")
        terminal.expect("added #1")
        terminal.press("e")
        terminal.expect("edit 1 Count the rows")
        terminal.enter(" twice")
        terminal.expect("added #2 under #0")

    def test_score_takes_a_value_or_asks_the_scorers(self):
        ask = self.talk(*self.search, "--prm", "judge")
        ask(f"add 0 {STEP}")
        ask("add 1 Take two away.")
        ask("score 2")
        self.assertEqual([request.role for request in self.server.requests], ["judge"] * 2)
        self.assertGreater(ask("show 1")["prm"], 0.5)
        self.assertEqual(ask("suspect")["matches"], [])
        ask("score 1 0.05")
        self.assertAlmostEqual(ask("show 1")["prm"], 0.05)
        self.assertEqual(ask("suspect")["matches"], [1])
        self.assertEqual(ask("show .")["id"], 1)
        for value in ("2", "-0.1", "nan", "high"):
            self.assertIn("from 0 to 1", ask.attempt(f"score 1 {value}")["error"])


class Comparing(PrismTest):
    def test_two_sessions_stand_side_by_side(self):
        for name, rollouts in (("a", "3"), ("b", "5")):
            self.solve(*ENDLESS, "--rollouts", rollouts, "--session", name)
        files = self.read("a"), self.read("b")
        for arguments in (("b",), ("-e", "compare b")):
            [reply] = json_lines(self.prism("open", "--json", "a", *arguments).stdout)
            self.assertEqual([search["rollouts"] for search in reply["searches"]], [3, 5])
        self.explore("open", "a", "b", ready="Two searches").press("q")
        self.assertEqual((self.read("a"), self.read("b")), files)
        self.assertIn("missing", self.prism("open", "a", "missing", status=2).stderr)
