"""The two memories, their manager, and what of them reaches a prompt."""

from harness import PROBLEM, PrismTest
from server import in_turn, reply_with, two_steps

PERFECT = reply_with("Perfect.")


def musing(request):
    return f"Ponder {request.word} and {request.word}x."


class Memory(PrismTest):
    def start(self, server, *settings, flags=()):
        flags = [*flags, *(f"--set={pair}" for pair in ("settle=0", "parallel=1", *settings))]
        return self.talk("--url", server.url, "--session", "s.jsonl", *flags, PROBLEM)

    def test_your_entries_reach_every_step_and_never_the_judge(self):
        server = self.serve()
        ask = self.start(server)
        ask("next")
        ask("inject Mind the units")
        ask("fallacy 1 Forgets the crate")
        self.assertTrue(ask("show 1")["pruned"])
        before = len(server.requests)
        ask("next 3")
        later = server.requests[before:]
        self.assertEqual({request.role for request in later}, {"policy", "judge"})
        for request in later:
            for entry in ("Mind the units", "Forgets the crate"):
                self.assertEqual(entry in request.text, request.role == "policy")

    def test_an_undone_heuristic_leaves_the_prompts(self):
        server = self.serve()
        ask = self.start(server)
        for command in ("inject Mind the units", "undo", "next"):
            ask(command)
        self.assertNotIn("Mind the units", server.requests[0].text)

    def test_a_bad_step_becomes_a_fallacy_that_warns_later_steps(self):
        server = self.serve(judge=in_turn(reply_with("Bad. Rows are ignored."), reply_with("Good")))
        ask = self.start(server)
        ask("next")
        (entry,) = ask("memory")["memory"]
        self.assertEqual((entry["kind"], entry["text"]), ("fallacy", "Rows are ignored."))
        self.assertTrue(ask(f"show {entry['node']}")["pruned"])
        self.assertIn(entry["text"], server.asked("policy")[-1].text)
        self.assertFalse(any(entry["text"] in request.text for request in server.asked("judge")))

    def test_a_good_step_becomes_a_heuristic_but_an_answer_never_does(self):
        server = self.serve(judge=PERFECT)
        ask = self.start(server)
        ask("next 2")
        self.assertEqual({entry["kind"] for entry in ask("memory")["memory"]}, {"heuristic"})
        prompts = "".join(request.text for request in server.asked("policy"))
        self.assertIn("\n- Idea", prompts)
        self.assertNotIn("answer is 40", prompts)

    def test_each_memory_can_be_turned_off(self):
        server = self.serve(judge=in_turn(reply_with("Bad. No."), PERFECT))
        ask = self.start(server, "heuristics=off", "fallacies=off")
        ask("next 2")
        self.assertEqual(ask("memory")["memory"], [])

    def test_the_same_lesson_is_merged(self):
        def policy(request):
            return "Count the rows first." if request.depth else two_steps(request)

        ask = self.start(self.serve(policy=policy, judge=PERFECT), "cue-tokens=0", "distil=0")
        ask("next 10")
        (entry,) = (e for e in ask("memory")["memory"] if e["text"] == "Count the rows first.")
        self.assertGreater(entry["seen"], 1)

    def test_entries_are_distilled_by_the_manager(self):
        server, manager = self.serve(policy=musing, judge=PERFECT), self.serve()
        ask = self.start(
            server, "distil=2", "depth=4", flags=("--manager", f"scripted@{manager.url}")
        )
        ask("run 2")
        entries = ask("memory")["memory"]
        (lesson,) = (entry for entry in entries if entry["origin"] == "reflection")
        self.assertIn(lesson["id"], [entry["distilled_into"] for entry in entries])
        self.assertEqual({request.role for request in manager.requests}, {"manager"})
        self.assertTrue(any(lesson["text"] in request.text for request in server.asked("policy")))

    def test_a_full_memory_evicts_but_never_your_own(self):
        ask = self.start(self.serve(policy=musing, judge=PERFECT), "memory-size=2", "distil=0")
        ask("inject Mind the units")
        ask("next")
        origins = [entry["origin"] for entry in ask("memory")["memory"]]
        self.assertCountEqual(origins, ["user", "search", "search"])
        self.assertTrue(self.events("s.jsonl", "forget"))
