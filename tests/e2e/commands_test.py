"""The commands, in line mode."""

import json

from harness import ENDLESS, PROBLEM, PUZZLE, PrismTest, json_lines, subtree
from server import HOLD, in_turn, reply_with, two_steps
from waiting import until


class Running(PrismTest):
    def test_step_next_and_run_count_what_they_say(self):
        ask = self.talk(*ENDLESS, "--rollouts", "20")
        self.assertEqual(ask("step")["nodes"], 1)
        self.assertGreater(ask("step 2")["nodes"], 1)
        self.assertEqual(ask("next 3")["rollouts"], 3)
        self.assertEqual(ask("run 4")["rollouts"], 7)
        self.assertEqual(ask("run")["rollouts"], 20)
        self.assertEqual(ask("run 5")["rollouts"], 25)

    def test_start_pause_toggle_and_speed(self):
        ask = self.talk(*ENDLESS)
        ask("speed 1")
        for command in ("start", "pause", "toggle", "toggle"):
            before = ask("status")["state"]
            ask(command)
            self.assertEqual({before, ask("status")["state"]}, {"running", "paused"})

    def test_pause_keeps_replies_already_asked_for_and_asks_no_more(self):
        server = self.serve(policy=lambda request: [HOLD, two_steps(request)])
        ask = self.talk("--url", server.url, "--parallel", "2", PROBLEM)
        ask("start")
        server.holding(2)
        ask("pause")
        server.release()
        until(lambda: ask("status")["nodes"] == 3, "the replies were lost")
        self.assertEqual(ask("status")["calls"], 2)

    def test_a_run_past_the_budget_says_how_far(self):
        done = self.prism(*ENDLESS, "--rollouts=2", stdin="run\nrun 3\n")
        self.assertRegex(done.stdout, r"(?s)budget of 2 rollouts.*went 3 rollouts past the budget")

    def test_quit_ends_a_script(self):
        done = self.prism(*PUZZLE, "--json", stdin="quit\nrun\n")
        self.assertEqual(json_lines(done.stdout), [{"ok": True}])


class Steering(PrismTest):
    def test_a_pruned_subtree_gets_no_visits_until_restored(self):
        ask = self.talk(*ENDLESS)
        ask("run 30")
        before = ask("tree")["nodes"]
        top = max((node for node in before if node["parent"] == 0), key=lambda n: n["visits"])
        below = subtree(before, top["id"])
        ask(f"prune {top['id']}")
        self.assertEqual(ask("show 0")["visits"], 30 - top["visits"])
        ask("run 100")
        after = ask("tree")["nodes"]
        self.assertEqual(subtree(after, top["id"]), below)
        for id in below:
            self.assertEqual(
                (after[id]["visits"], after[id]["pruned"]), (before[id]["visits"], True)
            )
        ask(f"restore {top['id']}")
        self.assertEqual(ask("show 0")["visits"], 130)

    def test_pruned_answers_leave_the_vote(self):
        wrong = reply_with("Guessing. The answer is 99.")
        server = self.serve(policy=in_turn(wrong, two_steps))
        ask = self.talk("--url", server.url, PROBLEM)
        ask("run")
        votes = {answer["answer"]: answer for answer in ask("answers")["answers"]}
        self.assertEqual(set(votes), {"40", "99"})
        ask(f"prune {votes['99']['node']}")
        self.assertEqual([answer["answer"] for answer in ask("answers")["answers"]], ["40"])
        ask("undo")
        self.assertEqual(ask("answers")["answers"], list(votes.values()))

    def test_undo_takes_back_each_change_in_turn(self):
        ask = self.talk(*ENDLESS)
        ask("run 10")
        self.write("new.txt", "Be brief.")

        def state():
            return ask("tree"), ask("set"), ask("template system")

        changes = ("prune 1", "restore 1", "fallacy 2 too big", "inject make 6", "set method uct")
        states = []
        for change in (*changes, "template system new.txt"):
            states.append(state())
            ask(change)
            self.assertNotEqual(state(), states[-1], change)
        while states:
            ask("undo")
            self.assertEqual(state(), states.pop())
        self.assertIn("nothing to undo", ask.attempt("undo")["error"])


class Looking(PrismTest):
    def test_tree_and_memory_fields(self):
        ask = self.talk(*PUZZLE)
        ask("run")
        tree = ask("tree")
        for node in tree["nodes"]:
            fields = {"id", "parent", "text", "visits", "q", "prm", "pruned", "answer"}
            self.assertLessEqual(fields, set(node))
            self.assertEqual(node["q"] is None, node["visits"] == 0)
            self.assertEqual(node["parent"] is None, node["id"] == 0)
        self.assertIn(ask("status")["answer"], [node["answer"] for node in tree["nodes"]])
        self.assertEqual(ask("memory")["memory"], tree["memory"])
        self.assertLessEqual(
            {"id", "kind", "text", "status", "scope", "hits"}, set(tree["memory"][0])
        )

    def test_why_adds_up_and_remembers(self):
        ask = self.talk("--puzzle", "2 3 7 11 13 = 997")
        ask("run 10")
        while (then := ask("why 1"))["expands"]:
            ask("next")
        rollout = ask("status")["rollouts"] + 1
        for child in then["children"]:
            if not child["closed"]:
                parts = sum(child[part] for part in ("value", "explore", "memory", "pending"))
                self.assertAlmostEqual(child["priority"], parts, places=4)
        ask("run 10")
        self.assertNotEqual(ask("why 1"), then)
        self.assertEqual(ask(f"why 1 {rollout}"), {**then, "taken": then["next"]})

    def test_prompt_gives_the_exact_requests_and_replies(self):
        server = self.serve()
        ask = self.talk("--url", server.url, "--no-session", PROBLEM)
        ask("next")
        calls = ask("prompt 1")["calls"]
        self.assertEqual({call["role"] for call in calls}, {"policy", "scorer"})
        for call in calls:
            self.assertIn(json.loads(call["request"]), [r.body for r in server.requests])
        self.assertIn(ask("show 1")["text"], [call["reply"] for call in calls])

    def test_cursor_and_find_set_the_dot(self):
        ask = self.talk(*PUZZLE)
        ask("next 2")
        ask("cursor 2")
        self.assertEqual(ask("show .")["id"], 2)
        self.assertIn(3, ask(f"find {ask('show 3')['text']}")["matches"])
        self.assertEqual(ask("show .")["id"], 3)


class Scripts(PrismTest):
    def test_a_failing_command_is_reported_and_the_script_goes_on(self):
        mistakes = ("prune 0", "prune 999", "prune", "run -1", "speed 0", "set c x", "restore 0")
        mistakes += ("inject", "dance", "source absent", "export pdf a", "bind Hyper quit", "type")
        script = "\n".join([*mistakes, "# a comment", "", "next"])
        *failures, last = json_lines(self.prism(*PUZZLE, "--json", stdin=script, status=2).stdout)
        self.assertEqual([(r["ok"], bool(r["error"])) for r in failures], [(False, True)] * 13)
        self.assertEqual(last["rollouts"], 1)

    def test_openings_and_source_run_in_order(self):
        self.write("inner", "next 2\n")
        self.write("outer", "source inner\nnext 4\n")
        done = self.prism(*ENDLESS, "--json", "-e", "next", "-x", "outer", stdin="next 8")
        counts = [line["rollouts"] for line in json_lines(done.stdout) if "rollouts" in line]
        self.assertEqual(counts, [1, 3, 7, 15])

    def test_an_error_names_its_file_and_line(self):
        self.write("script", "next\nprune 999\n")
        self.assertIn("script:2", self.prism(*PUZZLE, "-x", "script", status=2).stderr)

    def test_a_script_that_sources_itself_is_stopped(self):
        self.write("loop", "source loop\nsource loop\n")
        self.assertIn("deep", self.prism(*PUZZLE, "-x", "loop", status=2).stderr)

    def test_save_export_and_screenshot_write_files(self):
        ask = self.talk(*PUZZLE, "--no-session")
        answer = ask("run")["answer"]
        for command in ("save a", "export json b", "export text c", "screenshot d"):
            ask(command)
        self.assertEqual(self.export("a")["nodes"], ask("tree")["nodes"])
        self.assertEqual(json.loads(self.read("b"))["nodes"], ask("tree")["nodes"])
        self.assertIn(answer, self.read("c"))
        self.assertIn("SOLVED", self.read("d"))

    def test_a_replaced_template_words_the_requests(self):
        server = self.serve()
        self.write("mine", "Ahoy! {problem}\n{notes}")
        self.write("bad", "No blanks.")
        ask = self.talk("--url", server.url, PROBLEM)
        self.assertIn("{problem}", ask.attempt("template first-step bad")["error"])
        ask("template first-step mine")
        ask("next")
        self.assertIn(f"Ahoy! {PROBLEM}", server.requests[0].text)
