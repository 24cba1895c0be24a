"""Agents that debate the next step, and the scorer that hears both sides."""

import json
import re

from harness import PROBLEM, PrismTest, json_lines, subtree
from reflective_test import IDEAS, MarkedTest
from server import HOLD, Status, in_turn, reply_with

SHRUG = "I really cannot tell from what is given here."


def order_in(request):
    """The steps whose plans a ballot shows, from plan A on."""
    shown = [node for node in (1, 2, 3) if IDEAS[node - 1] in request.text]
    return sorted(shown, key=lambda node: request.text.index(IDEAS[node - 1]))


def vote_for(node):
    if node is None:
        return reply_with(SHRUG)
    return lambda request: f"Plan {'ABC'[order_in(request).index(node)]} is the soundest."


def votes_for(*nodes):
    return in_turn(*map(vote_for, nodes))


class DebateTest(MarkedTest):
    def due(self, ballot, visits=(1, 2, 3)):
        """Agents 1, 2 and 3 have had one rollout each. Step 2 earns most, and step 3 least."""
        ask = self.begin("agents=3 commit=3 temperature=1", ballot=ballot)
        return self.plant(ask, (0.6, 0.9, 0.3), visits)

    def outcome(self, ask):
        debate = ask("debate")["debates"][0]
        return [(vote["agent"], vote["step"]) for vote in debate["votes"]], debate["commit"]

    def next_is_under(self, ask):
        """The first step of the path that one more rollout takes; 0 if it makes a new one."""
        session = ask("next")["session"]
        nodes, leaf = ask("tree")["nodes"], self.events(session, "select")[-1]["node"]
        return next((top for top in (1, 2, 3) if leaf in subtree(nodes, top)), 0)


class Voting(DebateTest):
    def test_agents_take_turns_at_their_own_temperatures(self):
        self.due(None, visits=(1, 2, 3, 1, 1, 1))
        self.assertEqual([event["agent"] for event in self.events("s", "select")], [1, 2, 3] * 2)
        low, middle, high, *again = [request.body["temperature"] for request in self.asked("STEP")]
        self.assertTrue(low < middle == 1 < high)
        self.assertEqual(again, [low, middle, high])

    def test_an_agent_plans_by_its_own_rollouts(self):
        ask = self.due(vote_for(1), visits=(3, 2, 3, 1, 1, 3))
        ask("step")
        nodes, plans = ask("tree")["nodes"], ask("debate")["debates"][0]["plans"]
        found = [(plan["agent"], plan["step"], plan["reward"]) for plan in plans]
        self.assertEqual(found, [(1, 1, 0.6), (2, 2, 0.9), (3, 3, 0.3)])
        for plan in plans:
            self.assertEqual(nodes[plan["end"]]["parent"], plan["step"])
            self.assertIn(nodes[plan["end"]]["text"], self.asked("BALLOT")[0].text)

    def test_each_agent_reads_another_plan_first_and_its_letters_are_its_own(self):
        ask = self.due(reply_with("**Plan B**, since plan A is hasty."))
        ask("step")
        orders = [order_in(request) for request in self.asked("BALLOT")]
        self.assertEqual([sorted(order) for order in orders], [[1, 2, 3]] * 3)
        self.assertEqual(sorted(order[0] for order in orders), [1, 2, 3])
        for order, vote in zip(orders, ask("debate")["debates"][0]["votes"], strict=True):
            self.assertEqual(vote["step"], order[1])
            self.assertIn(f"#{order[0]} is hasty", vote["reason"])

    def test_most_votes_win_and_then_the_best_reward(self):
        for votes, winner in (
            ((3, 2, 3), 3),
            ((1, 2, 3), 2),
            ((3, None, 1), 1),
            ((None, None, 3), 3),
            ((None, None, None), 2),
        ):
            with self.subTest(votes):
                ask = self.due(votes_for(*votes))
                ask("step")
                self.assertEqual(self.outcome(ask), (list(enumerate(votes, 1)), winner))
                ask.end()

    def test_plans_that_begin_alike_need_no_call(self):
        ask = self.due(None, visits=(3, 3, 3))
        ask("step")
        self.assertEqual((self.outcome(ask), self.asked("BALLOT")), (([], 3), []))

    def test_the_transcript(self):
        ask = self.due(votes_for(3, None, 3))
        ask("step")
        ask.end()
        self.assertRegex(
            self.printed("debate"),
            rf"(?s)agent 1 proposes #1: {IDEAS[0]}.*0\.60.*agent 3 proposes #3: {IDEAS[2]}.*"
            rf"agent 1 votes for #3: Plan #3 is the soundest.*agent 2 abstains: {SHRUG}.*"
            r" #3: 2 of 3",
        )


class Interruptions(DebateTest):
    def check_once_each(self, ask):
        self.scripts["ballot"] = vote_for(3)
        ask("step")
        self.assertEqual(self.outcome(ask), ([(1, 1), (2, 3), (3, 3)], 3))
        self.assertEqual((len(self.events("s", "plan")), len(self.asked("BALLOT"))), (3, 4))

    def test_a_fault_of_the_server_is_no_abstention(self):
        ask = self.due(in_turn(vote_for(1), reply_with(Status(500, "Out of order"))))
        self.assertIn("Out of order", str(ask.attempt("step")))
        self.assertEqual(self.outcome(ask), ([(1, 1)], None))
        self.check_once_each(ask)

    def held(self):
        ask = self.due(in_turn(vote_for(1), lambda request: [HOLD, vote_for(1)(request)]))
        ask("start 1")
        self.server.holding()
        return ask

    def test_a_debate_goes_on_after_a_quit(self):
        ask = self.held()
        print("quit", file=ask.process.stdin)
        ask.end()
        self.check_once_each(self.resume())

    def test_a_step_that_is_pruned_in_mid_debate_cannot_win(self):
        ask = self.held()
        ask("pause")
        ask("prune 1")
        self.scripts["ballot"] = vote_for(3)
        self.server.release()
        ask("step")
        self.assertEqual(self.outcome(ask), ([(1, 1), (2, 1), (3, 3)], 3))


class Committing(DebateTest):
    def committed(self):
        """The search has taken step 3, which UCT alone would be the last to choose."""
        ask = self.due(vote_for(3))
        self.before = ask("tree")["nodes"]
        ask("step")
        return ask

    def test_rollouts_start_at_the_step_and_ids_stay(self):
        ask = self.committed()
        self.assertEqual(ask("tree")["nodes"], self.before)
        self.assertEqual([self.next_is_under(ask) for _ in range(2)], [3, 3])
        self.assertEqual([ask(f"show {node}")["visits"] for node in range(4)], [5, 1, 1, 3])

    def test_it_backs_out_of_an_exhausted_step(self):
        ask = self.committed()
        ask("set max-expansions 1")
        self.assertEqual(self.next_is_under(ask), 0)
        self.assertEqual([event["node"] for event in self.events("s", "commit")], [3, 0])

    def test_pruning_the_step_leaves_it_and_undo_comes_back(self):
        ask = self.committed()
        ask("prune 3")
        self.assertNotEqual(self.next_is_under(ask), 3)
        ask("undo")
        self.assertEqual(self.next_is_under(ask), 3)

    def test_only_overrules_it_and_visit_does_not(self):
        ask = self.committed()
        ask("visit 1")
        self.assertEqual((ask("show 1")["visits"], self.next_is_under(ask)), (2, 3))
        ask("set commit 9")
        ask("only 1")
        self.assertEqual(self.next_is_under(ask), 1)
        ask("undo")
        self.assertEqual(self.next_is_under(ask), 3)

    def test_only_0_does_what_it_says(self):
        ask = self.committed()
        claim = "from the root again" in str(ask("only 0"))
        self.assertEqual(self.next_is_under(ask) != 3, claim)

    def test_a_fork_from_before_it_can_decide_otherwise(self):
        ask = self.committed()
        ask("next")
        ask("goto 3")
        self.assertEqual(ask("debate")["debates"], [])
        self.scripts["ballot"] = vote_for(1)
        ask("fork")
        self.assertEqual((self.next_is_under(ask), self.outcome(ask)[1]), (1, 1))
        self.assertEqual([event["node"] for event in self.events("s", "commit")], [3])

    def test_a_fork_from_after_it_keeps_it(self):
        ask = self.committed()
        for command in ("next", "back 2", "fork"):
            ask(command)
        self.assertEqual((self.next_is_under(ask), len(self.asked("BALLOT"))), (3, 3))


class Scorer(MarkedTest):
    SIDES = ("It counts every pear.", "It skips a row.")

    def rated(self, *rulings, sides=SIDES):
        argue, ruling = (in_turn(*map(reply_with, replies)) for replies in (sides, rulings))
        ask = self.begin("prm=debate", argue=argue, ruling=ruling)
        ask(f"add 0 {IDEAS[0]}")
        ask("score 1")
        node = ask("show 1")
        ask.end()
        return node

    def test_the_judge_hears_both_orders_and_the_lesser_grade_stands(self):
        for rulings in (("Perfect.", "Poor."), ("Poor.", "Perfect.")):
            node = self.rated(*rulings)
            self.assertEqual((node["prm"], len(self.server.requests)), (0.3, 4))
            sides = [re.search(r"ARGUE (\w+)", request.text)[1] for request in self.asked("ARGUE")]
            self.assertEqual(sides, ["right", "wrong"])
            orders = [sorted(self.SIDES, key=asked.text.index) for asked in self.asked("RULING")]
            self.assertEqual(orders, [list(self.SIDES), list(self.SIDES[::-1])])
        self.assertRegex(self.printed("show 1"), "(?s)" + ".*".join(self.SIDES))
        self.assertLessEqual(set(self.SIDES), {score["reason"] for score in node["scores"]})

    def test_a_part_that_fails_is_an_error_and_never_a_score(self):
        for calls, sides, rulings in (
            (1, [""], ["Good."]),
            (2, [self.SIDES[0], ""], ["Good."]),
            (3, self.SIDES, [SHRUG]),
            (4, self.SIDES, ["Good.", SHRUG]),
        ):
            with self.subTest(calls=calls):
                node = self.rated(*rulings, sides=sides)
                self.assertEqual(len(self.server.requests), calls)
                self.assertIn("broke off", str(node["errors"]))
                self.assertIsNone(node["prm"])


class Tools(PrismTest):
    def scripted(self, *replies):
        script = in_turn(*map(reply_with, replies))
        return self.serve(policy=script, judge=script, manager=script)

    def audit(self, *rulings):
        server = self.scripted(*(part for pair in rulings for part in (*Scorer.SIDES, *pair)))
        self.write("one.jsonl", json.dumps({"problem": PROBLEM, "steps": IDEAS[: len(rulings)]}))
        flags = ("--prm=debate", "--parallel=1", "--set=tau-neg=0.2", "--url", server.url)
        (found, *_) = json_lines(self.prism("audit", "--json", "one.jsonl", *flags).stdout)
        self.assertEqual(len(server.requests), 4 * len(rulings))
        return found["scores"], found["first_error"]

    def test_an_audit_finds_the_step_that_either_ruling_condemns(self):
        self.assertEqual(self.audit(("Perfect.", "Good."), ("Good.", "Bad.")), ([0.7, 0.1], 1))

    def test_an_audit_has_no_score_for_a_debate_that_broke_off(self):
        self.assertEqual(self.audit(("Good.", SHRUG)), ([None], None))

    def test_doctor_tries_the_model_that_is_to_rule(self):
        for reply, status, verdict in (("Good. It holds.", 0, "ok"), (SHRUG, 3, "FAIL")):
            flags = ("--prm=debate", "--url", self.scripted(reply).url)
            done = self.prism("doctor", *flags, status=status)
            self.assertRegex(done.stdout, rf"(?m)^{verdict} +score")
