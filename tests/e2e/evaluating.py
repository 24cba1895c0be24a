"""What the tests of `prism eval` share: a set of sums, and a model that can miss some."""

import re

from harness import PrismTest, json_lines


def sums(count=4):
    return [
        {"id": f"p{n}", "problem": f"What is {n} plus 10?", "answer": n + 10} for n in range(count)
    ]


def number(request):
    return int(re.search(r"What is (\d+) plus", request.text)[1])


def adder(wrong=()):
    """Its words depend on the request alone, so two runs can be compared."""

    def policy(request):
        n = number(request)
        total = 99 if n in wrong else n + 10
        way = "".join("bcdfghjklm"[int(digit)] for digit in str(request.body["seed"]))
        return f"By way {way}, add them. The answer is {total}."

    return policy


class EvalTest(PrismTest):
    def evaluate(self, *arguments, status=0):
        """Returns the results and the summary."""
        done = self.prism("eval", "--json", *arguments, status=status)
        self.notices = done.stderr
        *results, last = json_lines(done.stdout)
        return results, last["summary"]

    def variants(self, summary, field):
        return {variant["variant"]: variant[field] for variant in summary["variants"]}
