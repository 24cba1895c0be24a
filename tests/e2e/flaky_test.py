"""A server on which three requests in ten fail, in every way that a search is meant to outlast."""

import itertools
import json

from harness import PROBLEM, PrismTest
from server import DROP, HOLD, Status, reply_with

SOON = {"retry-after-ms": "1"}
DONE = b"data: [DONE]\n\n"
FAILING = (0, 1, 5)  # of each ten requests


def event(document):
    return f"data: {json.dumps(document)}\n\n".encode()


def finish(reason):
    return event({"choices": [{"delta": {}, "finish_reason": reason}]})


def faults(said):
    """Those that begin well say something that would do harm if it were believed."""
    crowded = {"error": {"code": 500, "message": "Context size has been exceeded."}}
    return [
        Status(429, "slow down", SOON),
        Status(400, "the prompt is too long"),
        [said, DROP],
        [],
        Status(500, "oops", SOON),
        [said, finish("content_filter"), DONE, DROP],
        [said, event({"error": "boom"}), DONE, DROP],
        [{"reasoning": said}, finish("length"), DONE, DROP],
        Status(503, "busy", SOON),
        [said, finish("abort"), DONE, DROP],
        Status(500, "Failed to parse input at pos 0"),
        [said, HOLD],
        DROP,
        [finish("length"), DONE, DROP],
        [said, event(crowded), DROP],
        [said, b'data: {"choi\n\n'],
        [said, DONE, DROP],
    ]


class Unreliable:
    """A script that fails by turns, and otherwise does as `sound` does."""

    def __init__(self, sound, said):
        self.sound, self.faults = sound, itertools.cycle(faults(said))
        self.requests = self.failed = 0

    def __call__(self, request):
        fails = self.requests % 10 in FAILING
        self.requests += 1
        self.failed += fails
        return next(self.faults) if fails else self.sound(request)


def solution(request):
    return f"By {request.word}, 42 - 2 = 40.\nSo says {request.word}: the answer is 40."


class Flaky(PrismTest):
    def test_a_search_finishes_and_no_failure_becomes_a_score(self):
        policy = Unreliable(solution, "The answer is 4")
        judge = Unreliable(reply_with("Good."), "Bad. It is wrong.")
        server = self.serve(policy=policy, judge=judge)
        options = ("actions=stream", "settle=0", "timeout=2", "parallel=8", "rollouts=56")
        flags = [f"--set={option}" for option in options]
        result = self.solve("--url", server.url, "--session=s.jsonl", *flags, PROBLEM, status=0)
        self.assertEqual((result["state"], result["answer"]), ("budget", "40"))
        for script in (policy, judge):
            self.assertGreaterEqual(script.failed, max(0.3 * script.requests, len(faults(""))))

        scores = [it for it in self.events("s.jsonl", "score") if it["scorer"] == "judge"]
        self.assertEqual({score["score"] for score in scores}, {700_000})
        # A line that has no score at all earns its answer's share of the vote.
        rewards = {backup["reward"] for backup in self.events("s.jsonl", "backup")}
        self.assertEqual(rewards - {1_000_000}, {700_000})
        self.assertEqual(self.events("s.jsonl", "prune") + self.events("s.jsonl", "entry"), [])

        nodes = self.export("s.jsonl")["nodes"][1:]
        self.assertEqual({node["answer"] for node in nodes}, {None, "40"})
        unscored = {node["id"] for node in nodes if node["prm"] is None}
        errors = [it for it in self.events("s.jsonl", "error") if it["source"] == "judge"]
        self.assertEqual(unscored, {error["node"] for error in errors})
        self.assertTrue(unscored and all(error["reason"] for error in errors))
