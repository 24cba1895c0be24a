"""Many calls at once: their order, what a server can reuse, and that none is made twice."""

import os
import re
from collections import Counter
from itertools import pairwise

from harness import PROBLEM, PrismTest
from server import HOLD, in_turn, reply_with
from waiting import until

STEPS = ["So 6 * 7 = 42.", "Then 42 - 2 = 40.", "The answer is 40."]


def line(name):
    return "".join(f"{name} {n}: {step}\n" for n, step in enumerate(STEPS, 1))


def judged(request):
    return re.findall(r"(\w+ \d): ", request.text)[-1]


def few_lines(request):
    """Solutions that often share a start, or are the same throughout."""
    names = (f"Way{request.body['seed'] >> bit & 1}" for bit in range(len(STEPS)))
    return "".join(f"{name}, {step}\n" for name, step in zip(names, STEPS, strict=True))


class ParallelTest(PrismTest):
    def flags(self, server, parallel, *more):
        options = ("--set=actions=stream", "--set=settle=0", f"--parallel={parallel}")
        return ("--url", server.url, *options, *more, PROBLEM)


class Order(ParallelTest):
    def test_no_more_are_sent_than_the_server_has_slots(self):
        server = self.serve(policy=reply_with([HOLD]))
        server.slots = 2
        ask = self.talk(*self.flags(server, 8))
        ask("start")
        server.holding(2)
        self.assertEqual(ask("status")["calls"], 2)

    def test_visits_that_are_sent_in_haste_all_come_back(self):
        for keys, rollouts in ((("v", "v", "v"), 3), (("v", "k", "v"), 2)):
            server = self.serve(policy=reply_with([HOLD, line("Way")]))
            name = f"{rollouts}.jsonl"
            screen = self.explore(*self.flags(server, 4, "--session", name))
            screen.enter(":add 0 Think of the crates.")
            screen.expect("added")
            screen.press(keys[0])
            server.holding()
            screen.press(*keys[1:], "?")
            screen.expect("Run keys")
            server.release()
            until(lambda name=name: '"stop"' in self.read(name), "it never stopped")
            self.assertEqual(
                len(re.findall('"event":"(backup|abandon)"', self.read(name))), rollouts
            )

    def test_a_judges_prompt_goes_on_from_that_of_the_step_before(self):
        server = self.serve(policy=reply_with(line("Way")))
        self.solve(*self.flags(server, 1, "--rollouts=1"))
        prompts = [request.text for request in server.asked("judge")]
        self.assertEqual(len(prompts), len(STEPS))
        for step, pair in zip(STEPS, pairwise(prompts), strict=False):
            self.assertTrue(os.path.commonprefix(pair).endswith(f"{step}\n"), pair)

    def test_a_slot_that_comes_free_goes_on_down_the_same_line(self):
        policy = in_turn(reply_with(line("One")), reply_with(line("Two")))
        server = self.serve(policy=policy)
        server.slots = 1
        self.solve(*self.flags(server, 4, "--rollouts=2"))
        order = [judged(request) for request in server.asked("judge")]
        self.assertEqual(order, [f"{name} {n}" for name in ("One", "Two") for n in (1, 2, 3)])

    def test_a_step_is_judged_early_only_in_a_slot_that_nothing_else_needs(self):
        policy = in_turn(reply_with(line("One")), reply_with(line("Two")))
        for rollouts, expected in ((1, {"One 1", "One 2"}), (2, {"One 1", "Two 1"})):
            server = self.serve(policy=policy if rollouts == 2 else reply_with(line("One")))
            judge = self.serve(judge=reply_with([HOLD, "Good."]))
            server.slots, judge.slots = 1, 2
            more = (f"--rollouts={rollouts}", f"--judge=scripted@{judge.url}")
            ask = self.talk(*self.flags(server, 2, *more))
            ask("start")
            self.assertEqual({judged(request) for request in judge.holding(2)}, expected)
            judge.release()
            until(lambda ask=ask: ask("status")["state"] == "budget", "it never ended")


class Once(ParallelTest):
    def search(self, scorer, *more, parallel=8):
        """It is stopped midway and opened again. Gives the nodes and the scorer's prompts."""
        server = self.serve(policy=few_lines)
        rater = self.serve(policy=reply_with("The answer is 40."))
        name = f"{scorer}-{parallel}.jsonl"
        seat = f"--judge=@{rater.url}" if scorer == "judge" else f"--prm={scorer}=@{rater.url}"
        more = (*more, seat, "--set=distil=0")
        self.solve(*self.flags(server, parallel, "--rollouts=4", f"--session={name}", *more))
        ask = self.talk("open", name, "--url", server.url, *more)
        ask("run 8")
        nodes = ask("tree")["nodes"][1:]
        ask(f"score {nodes[-1]['id']}")
        self.assertTrue(self.events(name, "repeat"))
        self.assertNotIn(None, [node["prm"] for node in nodes])
        return nodes, Counter(request.text for request in rater.requests)

    def test_no_step_is_scored_twice(self):
        for scorer, parallel in (("judge", 8), ("classes", 8), ("classes", 1)):
            with self.subTest(scorer=scorer, parallel=parallel):
                nodes, prompts = self.search(scorer, parallel=parallel)
                self.assertEqual(list(prompts.values()), [1] * len(nodes))

    def test_the_vote_takes_just_its_samples_of_each_step_and_of_the_problem(self):
        nodes, prompts = self.search("vote", "--set=vote-samples=2")
        self.assertEqual(list(prompts.values()), [2] * (len(nodes) + 1))
