"""The comparison methods, and changing from one method to another."""

import json
from collections import Counter
from itertools import permutations

from harness import PROBLEM
from marked import MarkedTest, by_kind, children, kind, part, steps
from server import in_turn, reply_with

FOR_WORDS = ("rstar", "mcts-rag", "rap")
FOR_BOTH = ("prism", "reflective", "rest", "uct", "tot", "best-of-n", "sc", "cot")
HARD = ("--puzzle", "1 2 3 4 5 = 9973")


def grade_by_last_word(request):
    grades = {"top": "Perfect", "high": "Good", "middling": "Fair", "low": "Poor"}
    return grades[part(request, "step").split()[-1]]


class Chains(MarkedTest):
    def search(self, method, **options):
        """Three chains answer 40, and one 41, whose worst step is the best of the worst."""
        chains = [("middling", "top", 40)] * 2 + [("high", "high", 41), ("top", "middling", 40)]
        replies = [
            f"Step 1: Way {way} is {one}\nStep 2: The answer is {answer}. That is {two}"
            for way, (one, two, answer) in enumerate(chains)
        ]
        server = self.serve(policy=in_turn(*map(reply_with, replies)), judge=grade_by_last_word)
        ask = self.begin(server, method, **options)
        return server, ask, ask("run")

    def test_cot_is_one_greedy_call(self):
        server, _, result = self.search("cot")
        (request,) = server.requests
        self.assertEqual((kind(request), request.body["temperature"]), ("solution", 0))
        self.assertEqual((result["answer"], result["rollouts"], len(result["steps"])), ("40", 1, 2))

    def test_sc_starts_every_chain_afresh_and_counts_them_all(self):
        server, ask, result = self.search("sc", rollouts=9)
        self.assertEqual([kind(request) for request in server.requests], ["solution"] * 9)
        self.assertEqual(len({request.text for request in server.requests}), 1)
        self.assertEqual(len({request.body["seed"] for request in server.requests}), 9)
        votes = [(answer["answer"], answer["votes"]) for answer in ask("answers")["answers"]]
        self.assertEqual((result["answer"], votes), ("40", [("40", 8), ("41", 1)]))

    def test_best_of_n_takes_the_best_scored_over_the_majority(self):
        server, ask, result = self.search("best-of-n", rollouts=4)
        answers = [(a["answer"], a["votes"], a["merit"]) for a in ask("answers")["answers"]]
        self.assertEqual((result["answer"], answers), ("41", [("41", 1, 0.7), ("40", 3, 0.5)]))
        self.assertEqual([kind(request) for request in server.asked("policy")], ["solution"] * 4)
        self.assertEqual(ask("memory")["memory"], [])
        ask("set choose votes")
        self.assertEqual(ask("status")["answer"], "40")

    def test_on_a_puzzle_each_chain_starts_at_the_root(self):
        for method, flags, count in (
            ("cot", (), 1),
            ("sc", ("--rollouts", "6"), 6),
            ("best-of-n", ("--rollouts", "6"), 6),
        ):
            session = self.solve(*HARD, "--method", method, *flags)["session"]
            self.assertEqual(
                [event["node"] for event in self.events(session, "select")], [0] * count
            )
            self.assertEqual([node["visits"] for node in self.export(session)["nodes"]][0], count)


class Beam(MarkedTest):
    def assert_is_a_beam(self, session, width, depths):
        """Depth by depth, it expanded the best-scored steps, each once, and no others."""
        nodes = self.export(session)["nodes"]
        expanded = [nodes[event["node"]] for event in self.events(session, "expand")]
        order = [node["depth"] for node in expanded]
        self.assertEqual((order, set(order)), (sorted(order), set(range(depths))))
        self.assertEqual(len({node["id"] for node in expanded}), len(expanded))
        for depth in range(1, depths):
            scores = sorted(node["prm"] for node in nodes if node["depth"] == depth)
            taken = sorted(node["prm"] for node in expanded if node["depth"] == depth)
            self.assertGreater(len(scores), width)
            self.assertEqual(taken, scores[-width:])
        return nodes

    def test_in_words(self):
        for parallel in (1, 4):
            made = Counter()

            def step(request, made=made):
                made[request.text] += 1
                grade = ("low", "top", "high")[made[request.text] - 1]
                return f"Try {request.word} as {grade}"

            def last_step(request):
                best = all("top" in step for step in steps(request))
                return f"The answer is {41 if best else 40}. That is top"

            policy = by_kind(first_step=step, step=step, last_step=last_step)
            server = self.serve(policy=policy, judge=grade_by_last_word)
            options = {"actions": "step", "beam": 2, "branch": 3, "depth": 3, "parallel": parallel}
            self.assertIn("Answer: 41", self.solve_marked(server, "tot", **options).stdout)
            nodes = self.assert_is_a_beam("search.jsonl", 2, 3)
            self.assertEqual(
                sum(node["pruned_by"] == ["beam"] for node in nodes), (3 - 2) + (6 - 2)
            )

    def test_on_a_puzzle(self):
        for parallel in ("1", "4"):
            result = self.solve(*HARD, "--method", "tot", "--set", "beam=3", "--parallel", parallel)
            self.assertEqual((result["answer"], result["state"]), (None, "exhausted"))
            self.assertIn("beam", result["reason"])
            self.assert_is_a_beam(result["session"], 3, 4)


class Rap(MarkedTest):
    def test_it_only_asks_and_finishes_and_has_no_judge_or_verifier(self):
        ask = self.begin(self.serve(policy=by_kind()), "rap", rollouts=2, depth=3)
        result = ask("run")
        nodes = ask("tree")["nodes"]
        self.assertEqual(Counter(n["action"] for n in children(nodes, 0)), {"ask": 3, "finish": 1})
        self.assertEqual({node["action"] for node in nodes[1:]}, {"ask", "finish"})
        self.assertEqual([check["by"] for check in self.recorded("check")], ["policy"] * 2 * 3)
        self.assertEqual((result["answer"], result["roles"]["scorer"]["calls"]), ("40", 0))


class Changing(MarkedTest):
    def assert_changes_cleanly(self, methods, *start):
        fresh = {}
        for method in methods:
            done = self.prism("--json", "--no-session", *start, "--method", method, stdin="set\n")
            fresh[method] = json.loads(done.stdout)["options"]
        ask = self.talk(*start)
        for old, new in permutations(methods, 2):
            ask(f"set method {old}")
            ask(f"set method {new}")
            self.assertEqual(ask("set")["options"], fresh[new], f"from {old} to {new}")
            ask("undo")
            self.assertEqual(ask("set")["options"], fresh[old], f"back from {new} to {old}")

    def test_in_words_no_option_is_left_behind_and_undo_puts_them_back(self):
        self.write("corpus.txt", "Pears.")
        start = ("--url", self.serve().url, "--corpus", "corpus.txt", PROBLEM)
        self.write("config/prism/config", "")
        self.assert_changes_cleanly(FOR_WORDS + FOR_BOTH, *start)

    def test_on_a_puzzle_no_option_is_left_behind_and_undo_puts_them_back(self):
        self.assert_changes_cleanly(FOR_BOTH, *HARD)

    def test_the_users_own_options_stay_and_undo_restores_one_that_a_method_took(self):
        ask = self.begin(self.serve(), "rstar", seed=7, c=0.25)
        before = ask("set")["options"]
        ask("set method rap")
        self.assertEqual([ask("set")["options"][name] for name in ("seed", "c")], ["7", "2"])
        ask("undo")
        self.assertEqual(ask("set")["options"], before)

    def test_reopening_with_another_method_leaves_no_option_behind(self):
        server = self.serve()
        ask = self.begin(server, "sc")
        fresh = ask("set")["options"]
        ask.end()
        self.begin(server, "rstar").end()
        ask = self.talk("open", "search.jsonl", "--url", server.url, "--method", "sc")
        self.assertEqual(ask("set")["options"], fresh)

    def test_the_methods_for_words_are_refused_on_a_puzzle(self):
        ask = self.talk(*HARD, "--no-session")
        before = ask("set")
        for method in FOR_WORDS:
            saying = f"{method} is not for puzzles"
            self.refuses("solve", *HARD, "--method", method, saying=saying)
            self.assertIn(saying, ask.attempt(f"set method {method}")["error"])
        self.assertEqual(ask("set"), before)
        self.assertEqual(list(self.home.glob("state/**/*.jsonl")), [])
