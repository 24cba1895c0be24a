"""Traces for a bank to learn from, and ways to look into it."""

from harness import PrismTest, json_lines

SLIP = ["6 * 7 = 42 pears.", "42 - 2 = 41 are left.", "The answer is 41."]
GUESS = ["Count the rows.", "Let us guess.", "The answer is 9."]


def trace(number, steps, **more):
    return {"id": f"t{number}", "problem": f"How many in crate {number}?", "steps": steps, **more}


def explained(question, steps, wrong, reason):
    """A row as MR-GSM8K has them; `wrong` counts from 1."""
    return {
        "question": question,
        "model_output_steps": steps,
        "model_output_solution_first_error_step": wrong,
        "model_output_solution_first_error_reason": reason,
    }


class LearningTest(PrismTest):
    def traces(self, rows, name="traces.jsonl"):
        return self.rows(rows, name)

    def memory(self, *arguments, **rest):
        return json_lines(self.prism("memory", *arguments, "--json", **rest).stdout)

    def card(self, number):
        return self.memory("show", str(number))[0]

    def learn(self, *flags):
        done = self.prism("audit", "traces.jsonl", "--learn", "--json", *flags)
        return json_lines(done.stdout)[-1]["summary"]["learnt"]

    def assert_has(self, found, **wanted):
        self.assertEqual({name: found[name] for name in wanted}, wanted)
