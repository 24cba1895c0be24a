"""Streamed expansion: one reply of many steps, scored as they arrive."""

import json
import re

from harness import PROBLEM
from marked import MarkedTest, kind, part, steps, texts
from server import DROP, HOLD, in_turn, reply_with
from waiting import until

FIRST, SECOND, LAST = SOLUTION = ["So 6 * 7 = 42.", "Then 42 - 2 = 40.", "The answer is 40."]
TRUNCATED = {"choices": [{"index": 0, "delta": {}, "finish_reason": "length"}]}


def written(*steps):
    return "".join(f"{step}\n" for step in steps)


def judged(server, pattern="(?s)<step>(.*?)</step>"):
    return [re.search(pattern, request.text)[1] for request in server.asked("judge")]


class StreamTest(MarkedTest):
    def stream(self, *replies, judge=None, method="prism", **options):
        self.server = self.serve(policy=in_turn(*map(reply_with, replies)), judge=judge)
        options = {"actions": "stream", "rollouts": 1, "settle": 0, "distil": 0} | options
        self.ask = self.begin(self.server, method, **options)
        return self.ask

    def nodes(self):
        return self.ask("tree")["nodes"][1:]

    def wait_for(self, field, values):
        def now():
            return [node[field] for node in self.nodes()]

        until(lambda: now() == values, lambda: f"{field} is {now()}, not {values}")

    def finish(self):
        until(lambda: self.ask("status")["state"] != "running", "the search never ended")

    def votes(self):
        return [(answer["answer"], answer["votes"]) for answer in self.ask("answers")["answers"]]


class Arriving(StreamTest):
    def test_whole_steps_are_scored_while_the_reply_is_open(self):
        ask = self.stream([written(FIRST), "Then 42 - 2 = 4", HOLD, f"0.\n{LAST}"], parallel=2)
        ask("start")
        self.server.holding()
        self.wait_for("prm", [0.7])
        self.server.release()
        self.finish()
        chain = [(node["parent"], node["text"], node["visits"]) for node in self.nodes()]
        self.assertEqual(chain, [(0, FIRST, 1), (1, SECOND, 1), (2, LAST, 1)])
        self.assertEqual(
            (len(self.server.asked("policy")), sorted(judged(self.server))), (1, sorted(SOLUTION))
        )

    def test_a_very_long_step_is_still_cut_while_the_reply_is_open(self):
        words = ["and so on "] * 1000
        self.stream([*words, f"{FIRST}\n", *words[:200], HOLD], parallel=2)("start")
        self.wait_for("text", ["".join(words) + FIRST])

    def test_the_reward_waits_for_an_earlier_step_that_is_judged_last(self):
        def judge(request):
            return [HOLD, "Poor."] if part(request, "step") == FIRST else "Good."

        self.stream(written(*SOLUTION), judge=judge, parallel=4)("start")
        self.wait_for("prm", [None, 0.7, 0.7])
        self.server.release()
        self.finish()
        self.assertEqual(self.nodes()[-1]["q"], 0.3)

    def test_it_is_the_default_and_the_memories_act_on_it(self):
        wrong = [written(FIRST, "Then 42 + 2 = 44."), HOLD]
        server = self.serve(policy=in_turn(reply_with(wrong), reply_with(written(SECOND, LAST))))
        self.write("config/prism/config", "")
        rules = ("-e", r"forbid 42 \+ 2", "-e", "inject Take the eaten ones away.")
        options = ("--rollouts=2", "--parallel=1", "--set=openings=1")
        result = self.solve("--url", server.url, *options, *rules, PROBLEM)
        self.assertEqual((result["answer"], result["steps"]), ("40", SOLUTION))
        self.assertEqual(judged(server, r": (.*)\n\nIs the last step"), SOLUTION)
        first, second = server.asked("policy")
        until(lambda: first.cancelled, "the reply was not cut off at the rule")
        self.assertIn("Take the eaten ones away.", second.text)

    def test_an_answer_has_no_more_than_half_a_vote_until_its_own_step_is_judged(self):
        def judge(request):
            return "Perfect." if part(request, "step") == FIRST else [HOLD, "Perfect."]

        self.stream(written(*SOLUTION), judge=judge, parallel=4)("start")
        self.wait_for("prm", [0.9, None, None])
        self.assertEqual(self.ask("answers")["answers"][0]["weight"], 0.5)
        self.server.release()
        self.finish()
        self.assertEqual(self.ask("answers")["answers"][0]["weight"], 0.9)

    def test_nothing_is_read_past_the_answer(self):
        self.stream([written(*SOLUTION, "Or 1 + 1 = 2."), HOLD])("run")
        self.assertEqual(texts(self.nodes()), SOLUTION)
        until(lambda: self.server.requests[0].cancelled, "prism still pays for the rest")

    def test_a_repeated_solution_is_one_more_vote_and_no_second_backup(self):
        self.stream(written(*SOLUTION), method="best-of-n", rollouts=4)("run")
        self.assertEqual((texts(self.nodes()), self.votes()), (SOLUTION, [("40", 4)]))
        self.assertEqual([node["visits"] for node in self.nodes()], [1, 1, 1])
        self.assertEqual(judged(self.server), SOLUTION)

    def test_a_reply_that_is_overtaken_by_its_twin_is_also_just_one_more_vote(self):
        judge = self.serve(judge=lambda r: [HOLD, "Good."] if LAST in r.text else "Good.")
        slow = [written(FIRST), HOLD, written(SECOND, LAST)]
        self.server = self.serve(policy=in_turn(reply_with(slow), reply_with(written(*SOLUTION))))
        flags = ("--judge", f"scripted@{judge.url}")
        ask = self.ask = self.begin(self.server, "best-of-n", *flags, parallel=4)
        ask("start 1")
        self.wait_for("prm", [0.7])
        ask("start 1")
        judge.holding()
        self.server.release()
        until(
            lambda: re.search('"(descend|abandon)"', self.read("search.jsonl")), "it never went on"
        )
        judge.release()
        self.finish()
        self.assertEqual([kind(request) for request in self.server.requests], ["solution"] * 2)
        self.assertEqual((self.votes(), ask("show 0")["visits"]), ([("40", 2)], 1))

    def test_a_solution_that_parts_from_an_old_one_shares_its_scored_start(self):
        other = ["Then 42 - 1 = 41.", "The answer is 41."]
        ask = self.stream(
            written(*SOLUTION), written(FIRST, *other), method="best-of-n", rollouts=2
        )
        ask("run")
        shape = [(node["parent"], node["visits"]) for node in self.nodes()]
        self.assertEqual(shape, [(0, 2), (1, 1), (2, 1), (1, 1), (4, 1)])
        self.assertEqual(judged(self.server), SOLUTION + other)

    def test_thinking_that_ends_with_no_opening_tag_leaves_the_solution_whole(self):
        """Some chat templates open the tag themselves, whatever the request says."""
        for think in ("on", "off"):
            with self.subTest(think=think):
                thought = "Maybe it is 3 * 3 = 9, or maybe not.\n"
                reply = [thought, "</think>\n", written(*SOLUTION)]
                result = self.stream(reply, method="cot", think=think)("run")
                self.ask.end()
                self.assertEqual(result["steps"], SOLUTION)


class CuttingOff(StreamTest):
    def test_at_the_first_false_equation(self):
        wrong = "Then 42 - 2 = 39."
        self.stream([written(FIRST, wrong, "So 39 + 1 = 40."), HOLD])("run")
        until(lambda: self.server.requests[0].cancelled, "prism still pays for the rest")
        self.assertEqual(
            [(n["text"], n["pruned"]) for n in self.nodes()], [(FIRST, False), (wrong, True)]
        )
        self.assertEqual((judged(self.server), self.votes()), ([FIRST], []))

    def test_at_the_judges_first_bad(self):
        reply = [written(FIRST), HOLD, written(SECOND, LAST)]
        self.stream(reply, judge=reply_with("Bad. No."), parallel=2)("start")
        self.wait_for("pruned", [True])
        self.server.release()
        self.finish()
        self.assertEqual((texts(self.nodes()), judged(self.server)), ([FIRST], [FIRST]))

    def test_steps_that_came_after_a_bad_one_are_not_judged_and_do_not_vote(self):
        judge = in_turn(reply_with("Good."), reply_with("Bad. No."))
        ask = self.stream(written(*SOLUTION), judge=judge)
        ask("run")
        self.assertEqual((judged(self.server), self.votes()), ([FIRST, SECOND], []))
        self.assertEqual((ask("show 0")["visits"], ask("show 0")["q"]), (1, 0))

    def test_at_the_users_prune(self):
        ask = self.stream([written(FIRST, SECOND), HOLD, LAST], written(LAST), method="sc")
        ask("start")
        self.wait_for("text", [FIRST, SECOND])
        ask("prune 1")
        self.server.release()
        self.finish()
        self.assertEqual([node["text"] for node in self.nodes() if node["parent"]], [SECOND])
        ask("run 1")
        self.assertEqual(ask("status")["steps"], [LAST])

    def test_a_step_short_of_the_depth_limit_where_the_answer_is_demanded(self):
        endless = [f"Then {n} + 1 = {n + 1}." for n in range(9)]
        ask = self.stream([written(*endless), HOLD], LAST, method="cot", depth=4)
        self.assertEqual(ask("run")["steps"], [*endless[:3], LAST])
        first, last = self.server.requests
        self.assertEqual(
            (kind(first), kind(last), steps(last)), ("solution", "last-step", endless[:3])
        )


class Breaking(StreamTest):
    def test_a_truncated_reply_loses_its_torn_step_and_is_continued(self):
        end = f"data: {json.dumps(TRUNCATED)}\n\ndata: [DONE]\n\n".encode()
        torn = [written(FIRST), "The answer is 4", end, DROP]
        ask = self.stream(torn, written(SECOND, LAST), method="cot", finish_tokens=77)
        self.assertEqual(ask("run")["steps"], SOLUTION)
        self.assertEqual((texts(self.nodes()), steps(self.server.requests[1])), (SOLUTION, [FIRST]))
        self.assertEqual(self.server.requests[0].body["max_tokens"], 77)

    def test_a_retry_midway_makes_one_vote(self):
        ask = self.stream(
            [written(FIRST, SECOND), "The answer is 4", DROP],
            written(*SOLUTION),
            method="cot",
            retries=1,
        )
        ask("run")
        self.assertEqual((texts(self.nodes()), self.votes()), (SOLUTION, [("40", 1)]))
        self.assertEqual([node["visits"] for node in self.nodes()], [1, 1, 1])

    def test_what_a_failed_attempt_left_is_not_continued(self):
        ask = self.stream(
            [written("So 6 + 7 = 13."), DROP], written(*SOLUTION), method="cot", retries=1
        )
        ask("run")
        self.assertEqual((len(self.server.requests), self.votes()), (2, [("40", 1)]))

    def test_a_search_that_failed_midway_makes_one_vote_when_it_goes_on(self):
        for reopened in (False, True):
            dropped = [written(FIRST, SECOND), DROP]
            ask = self.stream(dropped, written(*SOLUTION), method="cot", retries=0)
            self.assertFalse(ask.attempt("run")["ok"])
            self.assertEqual((texts(self.nodes()), self.votes()), ([FIRST, SECOND], []))
            if reopened:
                ask.end()
                ask = self.ask = self.talk("open", "search.jsonl", "--url", self.server.url)
            ask("run 1" if reopened else "run")
            self.assertEqual((texts(self.nodes()), self.votes()), (SOLUTION, [("40", 1)]))
            self.assertEqual([node["visits"] for node in self.nodes()], [1, 1, 1])
            ask.end()


class Openings(StreamTest):
    def search(self, *solutions, **options):
        replies = [written(*solution) for solution in solutions]
        self.stream(*replies, prm="none", parallel=1, **{"rollouts": len(replies)} | options)
        return self.ask("run")

    def starts(self):
        return [kind(request) for request in self.server.asked("policy")]

    def test_so_many_solutions_begin_afresh_before_any_is_branched(self):
        self.search(*([f"Way {n}: 1 + 1 = 2.", "The answer is 2."] for n in "abcd"), openings=3)
        self.assertEqual(self.starts(), ["solution"] * 3 + ["continuation"])

    def test_answers_that_begin_alike_share_one_vote(self):
        fresh = [[f"Way {n}: 1 + 1 = 2.", f"The answer is {a}."] for n, a in ("a7", "b4", "c4")]
        self.search(*fresh, openings=3)
        for word in ("Again", "Still"):
            self.ask(f"add 1 {word}, the answer is 7.")
        self.assertEqual(self.votes(), [("4", 2), ("7", 3)])
        self.ask("set openings 0")
        self.assertEqual(self.votes(), [("7", 3), ("4", 2)])

    def test_branches_of_one_opening_do_not_settle_the_answer(self):
        branches = [[f"Way {n}: 1 + 1 = 2.", "The answer is 2."] for n in "abcd"]
        self.search(*branches, openings=1, settle=2)
        self.assertEqual(self.ask("status")["state"], "budget")

    def test_a_solution_that_is_sampled_twice_counts_twice(self):
        self.search(SOLUTION, settle=2, rollouts=5)
        self.assertEqual(
            (self.ask("status")["state"], self.starts()), ("settled", ["solution"] * 2)
        )
