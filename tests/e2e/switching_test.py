"""Another model, in a live search and in an evaluation's folder."""

import json
import socket

from evaluating import EvalTest, adder, sums
from harness import PROBLEM, PUZZLE, PrismTest
from server import HOLD, Status, reply_with
from waiting import until

BOTH = [{"id": "old"}, {"id": "new:7b"}]


def models_asked(server, role, since=0):
    return {r.body["model"] for r in server.requests[since:] if r.role == role}


class Live(PrismTest):
    def begin(self, server, *flags):
        flags = ("--url", server.url, "--set=settle=0", "--session=s.jsonl", *flags)
        return self.talk(*flags, PROBLEM)

    def test_the_search_goes_on_and_each_step_names_its_model(self):
        server = self.serve(models=BOTH)
        say = self.begin(server, "--model=old")
        say("run 1")
        say("inject Count first.")
        say("prune 1")
        before, asked = say("tree"), len(server.requests)
        self.assertIn("also as judge and manager", say("set model new:7b")["message"])
        self.assertEqual(say("tree"), before)
        say("undo")
        say("expand 0")
        nodes = say("tree")["nodes"]
        self.assertFalse(nodes[1]["pruned"])
        self.assertEqual([nodes[n]["model"] for n in (0, 1, -1)], [None, "old", "new:7b"])
        self.assertEqual(models_asked(server, "judge", asked), {"new:7b"})
        self.assertEqual(say("set judge")["judge"], "new:7b")
        say.end()
        self.assertNotIn(server.url, self.read("s.jsonl"))
        self.assertIn("written by old", self.prism("open", "s.jsonl", stdin="show 1\n").stdout)

    def test_a_seat_with_a_model_of_its_own_keeps_it(self):
        server, other = self.serve(models=BOTH), self.serve()
        say = self.begin(server, "--model=old")
        say(f"set judge @{other.url}")
        say("set model new:7b")
        self.assertIn("`set prm classes`", say("set classes old")["message"])
        say("run 1")
        self.assertEqual({r.role for r in server.requests}, {"policy"})
        self.assertEqual(models_asked(other, "judge"), {"scripted"})

    def test_a_reply_in_flight_is_kept(self):
        old = self.serve(policy=reply_with(["Idea slow: ", HOLD, "6 * 7 = 42."]))
        new = self.serve(models=[{"id": "new"}])
        say = self.begin(old, "--parallel=1")
        say("start")
        old.holding()
        say(f"set model new@{new.url}")
        old.release()
        until(lambda: new.asked("policy"), "the new model was never asked")
        say("pause")
        first = say("tree")["nodes"][1]
        self.assertEqual((first["text"], first["model"]), ("Idea slow: 6 * 7 = 42.", "scripted"))
        self.assertEqual(len(old.requests), 1)

    def test_a_call_that_the_old_model_drops_goes_to_the_new(self):
        for retries in (0, 3):
            old, new = self.serve(policy=reply_with(["So", HOLD])), self.serve()
            say = self.talk("--url", old.url, "--parallel=1", f"--set=retries={retries}", PROBLEM)
            say("start")
            old.holding()
            say(f"set model @{new.url}")
            old.stop()
            until(lambda new=new: new.asked("judge"), "the search did not go on")

    def test_it_takes_up_a_search_that_the_old_model_stopped(self):
        old, new = self.serve(policy=reply_with(Status(401, "no"))), self.serve()
        say = self.begin(old)
        self.assertFalse(say.attempt("run 1")["ok"])
        say(f"set model @{new.url}")
        self.assertEqual(say("run 1")["answer"], "40")

    def test_a_model_that_cannot_be_opened_leaves_the_old(self):
        server, gone = self.serve(models=BOTH), self.serve()
        gone.stop()
        say = self.begin(server, "--model=old")
        for given, cause in (("nwe", "nwe"), ("no.gguf", "no.gguf"), (f"x@{gone.url}", gone.url)):
            error = say.attempt(f"set model {given}")["error"]
            self.assertIn(cause, error)
            self.assertIn("`model` stays as it was", error)
        say("run 1")
        self.assertEqual(models_asked(server, "policy"), {"old"})

    def test_a_key_goes_only_to_its_own_server(self):
        self.env.update(OPENAI_API_KEY="sk-main", JUDGE="sk-judge", LATER="sk-later")
        main, judge, stranger, later = (self.serve() for _ in range(4))
        self.configure(f"set judge @{judge.url}\nset judge-key-variable JUDGE")
        say = self.begin(main)
        say(f"set judge @{stranger.url}")
        say(f"set model @{stranger.url}")
        say("set key-variable LATER")
        say(f"set model @{later.url}")
        say(f"set model @{stranger.url}")
        say(f"set judge @{judge.url}")
        say("set model scripted")
        keys = [server.keys for server in (main, judge, stranger, later)]
        self.assertEqual(keys, [{"sk-main"}, {"sk-judge"}, {""}, {"sk-later"}])

    def test_a_saved_tree_goes_on_with_another_model(self):
        old = self.serve(policy=reply_with("Just count. The answer is 40."))
        new = self.serve(models=BOTH)
        count = self.solve("--url", old.url, "--rollouts=1", "--session=s.jsonl", PROBLEM)["nodes"]
        self.prism("open", "s.jsonl", f"--model=new:7b@{new.url}", stdin="expand 0\n")
        self.prism("open", "s.jsonl", stdin=f"set model old@{new.url}\nexpand 0\n")
        models = [node["model"] for node in self.export("s.jsonl")["nodes"]]
        self.assertEqual([models[n] for n in (1, count, -1)], ["scripted", "new:7b", "old"])

    def test_neither_a_session_nor_a_plain_puzzle_takes_one(self):
        server = self.serve()
        self.assertIn("no model plays", self.talk(*PUZZLE).attempt("set model x")["error"])
        self.solve("--url", server.url, "--rollouts=1", "--session=s.jsonl", PROBLEM)
        other = self.serve()
        line = {**self.events("s.jsonl", "set")[0], "name": "model", "text": f"@{other.url}"}
        self.write("s.jsonl", self.read("s.jsonl") + json.dumps(line) + "\n")
        self.prism("open", "s.jsonl", stdin="run 1\n", status=2)
        self.assertFalse(other.keys)

    def test_the_screen_shows_a_wait_and_can_give_it_up(self):
        server = self.serve(models=BOTH)
        screen = self.explore("--url", server.url, "--model=old", PROBLEM)
        screen.enter(":next")
        screen.expect("Idea")
        with socket.create_server(("127.0.0.1", 0)) as silent:
            screen.enter(f":set model x@http://127.0.0.1:{silent.getsockname()[1]}/v1")
            screen.expect(r"connecting to .*: \d s")
            screen.press("C-c")
            screen.expect("interrupted while")
        screen.enter(":set model new:7b")
        screen.expect("model is new:7b")
        screen.expect("Idea")


class Evaluations(EvalTest):
    def setUp(self):
        super().setUp()
        old = adder(wrong={1, 2})
        self.server = self.serve(
            models=BOTH, policy=lambda r: (old if r.body["model"] == "old" else adder())(r)
        )
        self.flags = (self.rows(sums()), "--url", self.server.url, "--out=out")
        self.evaluate(*self.flags, "--model=old", "--method=cot", "--prm=arith")
        self.flags += ("--prm=arith",)

    def assert_compared(self, summary, name):
        self.assertEqual(self.variants(summary, "correct"), {"cot": 2, name: 4})
        (pair,) = summary["comparisons"]
        self.assertEqual((pair["variant"], pair["baseline"], pair["wins"]), (name, "cot", 2))
        self.assertTrue(summary["complete"])

    def test_a_variant_names_its_model_and_only_that_is_paid_for(self):
        methods = "--method=cot,cot:model=new:7b"
        _, summary = self.evaluate(*self.flags, "--model=old", methods)
        self.assert_compared(summary, "cot:model=new:7b")
        self.assertEqual(models_asked(self.server, "policy", 4), {"new:7b"})
        self.assertEqual(len(self.server.requests), 8)

    def test_a_changed_model_is_refused_with_a_remedy_that_works(self):
        flags = (*self.flags, "--model=new:7b")
        error = self.refuses("eval", *flags, "--method=cot", saying="cot has model=old there")
        _, summary = self.evaluate(*flags, *error.split()[-2:])
        self.assert_compared(summary, "cot:model=new:7b")
        self.assert_compared(self.evaluate("--merge", "out")[1], "cot:model=new:7b")

    def test_the_old_server_may_be_gone_and_no_url_is_kept_or_taken(self):
        self.server.stop()
        self.env["OPENAI_API_KEY"] = "sk-main"
        for _ in range(2):
            new = self.serve(policy=adder(), models=[{"id": "a/b"}])
            _, summary = self.evaluate(*self.flags, f"--method=cot:model=a/b@{new.url}:seed=1")
            self.assert_compared(summary, "cot:model=a/b:seed=1")
            self.assertEqual(new.keys, {""})
        self.assertFalse(new.requests)
        for path in (self.home / "out").rglob("*.*"):
            self.assertNotIn("127.0.0.1", path.read_text())

    def test_a_judge_is_named_in_the_same_way_on_every_replica(self):
        second = self.serve(policy=adder(), models=BOTH)
        flags = (*self.flags[:-1], "--url", second.url, "--model=old", "--rollouts=1")
        self.evaluate(*flags, "--method=prism:judge=new:7b", "--parallel=2")
        for server in (self.server, second):
            self.assertEqual(models_asked(server, "judge"), {"new:7b"})
            self.assertEqual(models_asked(server, "policy"), {"old"})

    def test_names_that_look_alike_keep_their_own_sessions(self):
        server = self.serve(policy=adder(), models=[{"id": "a/b"}, {"id": "a_b"}])
        methods = "--method=cot:model=a/b,cot:model=a_b"
        results, _ = self.evaluate("set.jsonl", "--url", server.url, "--out=out", methods)
        self.assertEqual(len({result["session"] for result in results}), 8)

    def test_a_row_cannot_bear_the_name_of_a_model_that_had_no_part(self):
        lone = self.serve(models=[{"id": "base", "owned_by": "llamacpp"}])
        for method, saying in (
            ("cot:judge=old", "add :prm=judge"),
            (f"cot:model=tuned@{lone.url}", "serves base, and not tuned"),
            (f"cot:model=@{lone.url}", "needs the model's name"),
        ):
            self.refuses("eval", *self.flags, "--model=old", f"--method={method}", saying=saying)
