"""Going back, and forking."""

from pathlib import Path

from harness import ENDLESS, PROBLEM, PrismTest
from server import HOLD, two_steps


class TimeTest(PrismTest):
    def searched(self, rollouts, *arguments):
        ask = self.talk(*ENDLESS, "--prm", "none", *arguments)
        if rollouts:
            ask(f"run {rollouts}")
        return ask

    def forks(self):
        return [path for path in (self.home / "state").rglob("*.*") if path.is_file()]


class Travelling(TimeTest):
    def test_goto_equals_a_search_of_that_many_rollouts(self):
        ask = self.searched(20)
        for rollouts in (7, 0, 1, 19, 20):
            ask(f"goto {rollouts}")
            self.assertEqual(ask("tree"), self.searched(rollouts)("tree"))
        for word in ("21", "-1", "soon"):
            self.assertIn("from 0 to 20", ask.attempt(f"goto {word}")["error"])

    def test_back_and_forward_retrace_the_steps(self):
        ask = self.searched(0)
        trees = []
        for _ in range(12):
            trees.append(ask("tree"))
            ask("step")
        present = ask("tree")
        for tree in reversed(trees):
            self.assertFalse(ask("back")["live"])
            self.assertEqual(ask("tree"), tree)
        ask("back 1000")
        ask("forward 5")
        self.assertEqual(ask("tree"), trees[5])
        ask("step")
        self.assertEqual(ask("tree"), trees[6])
        self.assertTrue(ask("forward 1000")["live"])
        self.assertEqual(ask("tree"), present)

    def test_the_past_calls_no_model_and_changes_no_file(self):
        server = self.serve()
        ask = self.talk("--url", server.url, "--session", "s", "--parallel", "1", PROBLEM)
        ask("run 3")
        before = len(server.requests), self.read("s"), ask("tree")
        for command in ("goto 1", "prompt 1", "next", "back 3", "step", "why 1", "goto 0", "live"):
            ask(command)
        self.assertEqual((len(server.requests), self.read("s"), ask("tree")), before)

    def test_going_back_pauses(self):
        ask = self.searched(3)
        for command in ("speed 50", "start", "goto 1", "speed max", "live"):
            ask(command)
        self.assertEqual(ask("status")["state"], "paused")

    def test_the_cursor_and_the_screen_keep_to_steps_that_exist(self):
        ask = self.searched(30)
        last = ask("status")["nodes"] - 1
        for command in (f"cursor {last}", "screenshot a", "filter depth > 2", "goto 1"):
            ask(command)
        for command in ("screenshot b", "cursor down", "goto 0", "screenshot c", "cursor bottom"):
            ask(command)
        self.assertEqual(ask("show .")["id"], 0)
        self.assertFalse(ask.attempt(f"show {last}")["ok"])

    def test_an_export_from_the_past_holds_nothing_later(self):
        ask = self.searched(3)
        ask("inject tell no one")
        ask("export html now.html")
        ask("goto 2")
        ask("export html then.html")
        self.assertIn("tell no one", self.read("now.html"))
        self.assertFalse("tell no one" in self.read("then.html"))

    def test_the_events_view_moves_in_time(self):
        terminal = self.explore(*ENDLESS, "-e", "speed max", "-e", "run 3", "-e", "prune 1")
        terminal.expect("pruned #1")
        terminal.press("t")
        terminal.expect("x your prune")
        terminal.press("k")
        terminal.expect("●")
        terminal.press("g", "j", "Enter")
        terminal.expect_no("x your prune")
        terminal.enter(":export json then")
        terminal.expect("wrote then")
        self.assertEqual(self.read("then").count('"parent"'), 1)
        terminal.press("L")
        terminal.expect("this is the present")


class Forking(TimeTest):
    def test_steering_from_the_past_leaves_the_old_session_whole(self):
        for number, command in enumerate(("prune 1", "score 1 0.5", "visit 1", "set c 2", "fork")):
            with self.subTest(command):
                ask, fresh = self.searched(10, "--session", f"s{number}"), self.searched(4)
                old = self.read(f"s{number}")
                ask("goto 4")
                fork = ask(command)["session"]
                fresh(command)
                self.assertEqual(ask("run 5")["session"], fork)
                fresh("run 5")
                tree = ask("tree")
                self.assertEqual(tree, fresh("tree"))
                ask.end()
                self.assertEqual(self.read(f"s{number}"), old)
                self.assertEqual(self.export(fork)["nodes"], tree["nodes"])

    def test_a_run_that_forks_says_so(self):
        done = self.prism(*ENDLESS, "--prm", "none", stdin="run 3\ngoto 1\nvisit 1\n")
        self.assertIn("forked into", done.stderr)

    def test_a_refused_command_forks_nothing(self):
        ask = self.searched(10, "--session", "s")
        present, old = ask("tree"), self.read("s")
        ask("goto 4")
        past = ask("tree")
        for command in ("prune 0", "restore 1", "undo", "set c lots", "add 0 nonsense"):
            self.assertFalse(ask.attempt(command)["ok"])
            self.assertEqual((ask("tree"), ask("status")["session"]), (past, "s"))
            self.assertEqual((self.forks(), self.read("s")), ([], old))
        ask("live")
        self.assertEqual(ask("tree"), present)
        self.assertEqual(ask("run 2")["rollouts"], 12)

    def test_a_fork_that_cannot_be_written_changes_nothing(self):
        self.write("state", "a file, where a folder is needed")
        ask = self.searched(10, "--session", "s")
        ask("goto 4")
        self.assertFalse(ask.attempt("prune 1")["ok"])
        self.assertEqual(ask("status")["rollouts"], 4)
        self.assertEqual(ask("run 2")["rollouts"], 12)

    def test_a_fork_may_begin_at_any_phase(self):
        ask = self.searched(3, "--no-session")
        for phases in range(1, 8):
            for command in (f"back {phases}", "fork", "run 2"):
                ask(command)
        self.assertEqual(self.forks(), [])

    def test_a_running_search_can_be_forked(self):
        ask = self.searched(1)
        for _ in range(3):
            ask("start 100")
            fork = ask("fork")["session"]
            self.assertEqual(self.export(fork)["nodes"], ask("tree")["nodes"])

    def test_a_fork_while_a_model_is_thinking_searches_on(self):
        server = self.serve(policy=lambda request: [HOLD, two_steps(request)])
        ask = self.talk("--url", server.url, PROBLEM)
        ask("start")
        server.holding()
        reply = ask("fork")
        server.release()
        self.assertEqual(ask("run")["answer"], "40")
        self.assertTrue(Path(reply["forked_from"]).exists())
