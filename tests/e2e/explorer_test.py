"""The screen, driven by real key presses at both of its layouts."""

import re

from harness import ENDLESS, PROBLEM, PUZZLE, PrismTest, subtree
from server import HOLD, in_turn, reply_with, two_steps
from waiting import until


class SmallScreen(PrismTest):
    size = (80, 24)

    def start(self, *arguments):
        return self.explore("--session", "s.jsonl", *arguments, size=self.size)

    def test_first_screen_shows_the_columns_memories_and_keys(self):
        screen = self.start()
        for part in (r"ID +N .*Q +UCT +PRM", "Heuristics", "Fallacies", "Space run", r"\? help"):
            screen.expect(part)

    def test_run_and_pause(self):
        screen = self.start(*ENDLESS)
        screen.press("Space")
        screen.expect(r"RUNNING +rollout ([2-9]|\d\d+)/")
        screen.press("Space")
        rollouts = int(screen.expect(r"PAUSED +rollout (\d+)/")[1])
        screen.press("q")
        self.assertEqual(screen.status(), 0)
        self.assertEqual(len(self.events("s.jsonl", "select")), rollouts)
        screen.assert_restored()

    def test_step_goes_through_the_phases(self):
        screen = self.start(*PUZZLE)
        for phase in ("SELECT", "EXPAND", "EVALUATE"):
            screen.press("s")
            screen.expect(rf"PAUSED +rollout 1/.*\[{phase}\]")
        screen.press(".")
        screen.expect(r"rollout 1/.*\[BACKUP\]")

    def test_prune_inject_and_undo(self):
        screen = self.start(*PUZZLE)
        screen.press(".", ".")
        screen.expect(r"PAUSED +rollout 2/.*\[BACKUP\]")
        screen.press("g", "j", "x")
        screen.expect(r"^> +1 .* off .* x ")
        self.assertIn("user", self.export("s.jsonl")["nodes"][1]["pruned_by"])
        screen.enter("imake 6")
        screen.expect(r"H\d+ .*you.*6")
        screen.press("u")
        screen.expect("undid `inject")
        screen.press("u")
        screen.expect("undid `prune")
        saved = self.export("s.jsonl")
        self.assertNotIn("user", saved["nodes"][1]["pruned_by"])
        self.assertNotIn("user", [entry["origin"] for entry in saved["memory"]])

    def test_resize_redraws_at_the_new_size(self):
        screen = self.start(*PUZZLE)
        for width, height in ((140, 40), (70, 20), self.size):
            screen.resize(width, height)
            screen.expect(rf"\A(.*\n){{{height - 2}}}.{{{width - 12},}}\? help")

    def test_solves_a_puzzle_and_goes_to_the_answer(self):
        screen = self.start(*PUZZLE)
        screen.enter(":speed max")
        screen.press("Space")
        screen.expect("SOLVED")
        screen.press("b")
        screen.expect(r"^> *\d+ .* = 24")

    def test_injected_heuristic_is_in_the_next_prompt(self):
        server = self.serve()
        screen = self.start("--url", server.url, PROBLEM)
        screen.press(".")
        screen.expect(r"PAUSED +rollout 1/.*\[BACKUP\]")
        before = len(server.asked("policy"))
        screen.enter("iDraw a picture first")
        screen.press("Space")
        until(lambda: len(server.asked("policy")) > before, "no further step was asked for")
        self.assertIn("Draw a picture first", server.asked("policy")[before].text)

    def test_prune_cancels_the_calls_below_and_ends_the_visits(self):
        first = reply_with("Idea slow: 6 * 7 = 42.")

        def rest(request):
            return [HOLD] if "slow" in request.text else two_steps(request)

        server = self.serve(policy=in_turn(first, rest))
        screen = self.start("--url", server.url, "--set", "branch=1", "--parallel", "1", PROBLEM)
        screen.press("Space")
        (held,) = server.holding()
        screen.expect("Idea slow")
        screen.press("g", "j", "x")
        until(lambda: held.cancelled, "the call below the pruned step goes on")
        screen.expect("SETTLED|STOPPED")
        nodes = self.export("s.jsonl")["nodes"]
        self.assertEqual(subtree(nodes, 1), {1})
        self.assertEqual(nodes[1]["visits"], 0)
        self.assertGreater(nodes[0]["visits"], 0)

    def test_keys_and_quit_work_while_the_server_holds_its_reply(self):
        server = self.serve(policy=reply_with(["Half a thought", HOLD]))
        screen = self.start("--url", server.url, PROBLEM)
        screen.press("Space")
        held = server.holding()
        screen.expect("Half a thought")
        screen.press("?")
        screen.expect("run or pause")
        screen.press("q", "Space")
        screen.expect("PAUSED")
        self.assertFalse(any(request.cancelled for request in held))
        screen.press("q")
        self.assertEqual(screen.status(), 0)
        screen.assert_restored()

    def test_server_failure_pauses_and_run_resumes(self):
        server = self.serve(policy=lambda r: [HOLD] if r.depth else two_steps(r))
        screen = self.start("--url", server.url, "--set", "retries=0", PROBLEM)
        screen.press("Space")
        server.holding()
        server.stop()
        screen.expect("PAUSED")
        screen.expect(re.escape(f"127.0.0.1:{server.server_port}"))
        before = [node["text"] for node in self.export("s.jsonl")["nodes"]]
        self.assertGreater(len(before), 1)
        self.serve(port=server.server_port)
        screen.enter(":run")
        screen.expect("SETTLED")
        after = [node["text"] for node in self.export("s.jsonl")["nodes"]]
        self.assertEqual(after[: len(before)], before)


class LargeScreen(SmallScreen):
    size = (120, 34)
