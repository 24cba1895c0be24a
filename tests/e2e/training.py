"""What the tests of training share: traces that merge into a known tree for each problem."""

from evaluating import EvalTest
from harness import json_lines


def solutions(n, gold=None):
    """A right chain of three steps, found twice, with a wrong ending at each depth."""
    first, second = f"Start from {n}.", "Then add ten."
    right = [first, second, f"The answer is {n + 10}."]
    chains = [right, right, ["The answer is 901."], [first, "The answer is 902."]]
    chains.append([first, second, "The answer is 903."])
    problem = f"What is {n} plus 10?"
    return [{"problem": problem, "steps": steps, "gold": gold or n + 10} for steps in chains]


def said(row, name="completion"):
    (message,) = row[name]
    assert message["role"] == "assistant"
    return message["content"]


class TrainingTest(EvalTest):
    def traces(self, count=1, name="traces.jsonl", **rest):
        return self.rows([row for n in range(count) for row in solutions(n, **rest)], name)

    def examples(self, *arguments):
        return json_lines(self.prism("export", *arguments).stdout)
