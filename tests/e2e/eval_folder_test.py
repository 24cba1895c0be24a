"""An evaluation's folder, its faults, and its replicas and shards."""

import json
import signal

from evaluating import EvalTest, adder, number, sums
from harness import json_lines
from server import DROP, HOLD, Status, in_turn, reply_with
from waiting import until

ONCE = ("--set=retries=0",)


class Resuming(EvalTest):
    def test_a_killed_run_pays_only_for_the_call_that_was_cut(self):
        server = self.serve(policy=in_turn(*[adder()] * 4, reply_with([HOLD]), adder()))
        flags = ("--url", server.url, "--method=sc", "--rollouts=3", "--parallel=1", "--out=out")
        process = self.spawn("eval", self.rows(sums(3)), *flags)
        server.holding()
        process.kill()
        process.wait()
        with open(self.home / "out/results.jsonl", "a") as results:
            results.write('{"id":"p1","posi')
        results, summary = self.evaluate("set.jsonl", *flags)
        self.assertEqual([number(r) for r in server.requests], [0, 0, 0, 1, 1, 1, 1, 2, 2, 2])
        self.assertEqual([r["trajectories"] for r in results], [3, 3, 3])
        self.assertEqual(self.evaluate("set.jsonl", *flags), (results, summary))
        self.assertEqual(len(server.requests), 10)

    def test_a_rollout_whose_answer_survived_is_not_made_up_for(self):
        server = self.serve(policy=adder(), judge=in_turn(reply_with([HOLD]), reply_with("Good.")))
        flags = ("--url", server.url, "--method=best-of-n", "--rollouts=3", "--out=out")
        process = self.spawn("eval", self.rows(sums(1)), *flags)
        server.holding()
        process.terminate()
        process.wait()
        self.assertEqual(self.evaluate("set.jsonl", *flags)[0][0]["trajectories"], 3)

    def test_an_interrupt_reports_what_is_done(self):
        server = self.serve(policy=in_turn(adder(), reply_with([HOLD])))
        flags = ("--url", server.url, "--method=cot", "--parallel=1", "--out=out")
        process = self.spawn("eval", self.rows(sums(3)), *flags)
        server.holding()
        self.refuses("eval", "set.jsonl", *flags, saying="another run is using out")
        process.send_signal(signal.SIGTERM)
        report, notices = process.communicate()
        self.assertIn("Not finished: 2 searches.", report)
        self.assertIn("the same command goes on from here", notices)

    def test_the_limit_on_tokens_is_not_passed(self):
        server = self.serve(policy=adder())
        flags = ("--url", server.url, "--method=cot", "--out=out")
        results, summary = self.evaluate(self.rows(sums(30)), *flags, "--total-tokens=1500")
        self.assertTrue(0 < len(server.requests) * 60 <= 1500)
        self.assertEqual(summary["missing"], 30 - len(results))
        self.assertIn("stopped at --total-tokens", self.notices)
        self.assertEqual(self.evaluate("set.jsonl", *flags)[1]["correct"], 30)

    def test_a_folder_takes_more_problems_and_methods_but_no_other_settings(self):
        server = self.serve(policy=adder())
        flags = (self.rows(sums()), "--url", server.url, "--out=out")
        self.evaluate(*flags, "--method=cot", "--limit=2")
        self.evaluate(*flags, "--method=cot,sc:rollouts=1", "--set=timeout=9")
        self.assertEqual(len(server.requests), 8)
        self.refuses("eval", *flags, "--method=cot", "--seed=2", saying="cot has seed=1 there")
        self.rows(sums(5))
        self.refuses("eval", *flags, "--method=cot", saying="the set there is set.jsonl, of 4")

    def test_what_is_not_ours_or_is_newer_is_left_alone(self):
        self.write("out/results.jsonl", "mine\n")
        flags = (self.rows([{"puzzle": "1 2 3 4"}]), "--out=out")
        self.refuses("eval", *flags, saying="was not made by `prism eval`")
        plan = '{"format":"prism-eval","version":2}'
        self.write("out/run.json", plan)
        self.refuses("eval", *flags, saying="needs a newer prism")
        self.assertEqual(
            (self.read("out/results.jsonl"), self.read("out/run.json")), ("mine\n", plan)
        )


class Faults(EvalTest):
    def test_a_server_error_is_not_a_wrong_answer_and_is_tried_again(self):
        def policy(request):
            return Status(500, "out of memory") if number(request) == 1 else adder()(request)

        server = self.serve(policy=policy)
        flags = (self.rows(sums()), "--url", server.url, "--method=cot", "--out=out", *ONCE)
        results, summary = self.evaluate(*flags, status=3)
        self.assertEqual([r["correct"] for r in results], [True, None, True, True])
        self.assertIn("out of memory", results[1]["error"])
        self.assertEqual([summary[k] for k in ("accuracy", "errors", "complete")], [1, 1, False])
        server.scripts["policy"], asked = adder(), len(server.requests)
        self.assertEqual(self.evaluate(*flags)[1]["correct"], 4)
        self.assertEqual([number(request) for request in server.requests[asked:]], [1])

    def test_a_refusal_that_leaves_no_answer_is_an_error_until_it_is_mended(self):
        refusal = Status(400, "the request exceeds the available context size")
        server = self.serve(
            policy=lambda r: refusal if "Idea" in r.text else f"Idea {r.word}: add."
        )
        flags = (self.rows(sums(10)), "--url", server.url, "--method=uct", "--out=out")
        results, summary = self.evaluate(*flags, status=3)
        self.assertIn("context", results[0]["error"])
        self.assertEqual((summary["errors"], summary["unanswered"]), (10, 0))
        server.scripts["policy"] = adder()
        self.assertEqual(self.evaluate(*flags)[1]["correct"], 10)

    def test_a_server_that_fails_everything_ends_the_run_but_not_the_next(self):
        server = self.serve(policy=lambda r: Status(500, "no") if number(r) < 9 else adder()(r))
        flags = ("--url", server.url, "--method=cot", "--parallel=1", "--out=out", *ONCE)
        _, summary = self.evaluate(self.rows(sums(20)), *flags, status=3)
        self.assertEqual((summary["errors"], summary["missing"]), (8, 12))
        self.assertIn("8 searches failed in a row", self.notices)
        self.assertEqual(self.evaluate("set.jsonl", *flags, status=3)[1]["correct"], 11)

    def test_no_server_is_said_at_once(self):
        server = self.serve()
        server.stop()
        self.refuses(
            "eval", self.rows(sums()), "--url", server.url, *ONCE, saying=server.url, status=3
        )


class Replicas(EvalTest):
    def flags(self, *servers):
        return [f"--url={server.url}" for server in servers] + [
            "--method=sc",
            "--rollouts=3",
            *ONCE,
        ]

    def test_a_search_stays_on_one_replica(self):
        servers = [self.serve(policy=adder(), key="sk-both") for _ in range(2)]
        self.env["OPENAI_API_KEY"] = "sk-both"
        self.evaluate(self.rows(sums(6)), *self.flags(*servers))
        first, second = ({number(request) for request in server.requests} for server in servers)
        self.assertTrue(first and second)
        self.assertEqual(sorted([*first, *second]), list(range(6)))

    def test_it_goes_on_elsewhere_when_its_replica_dies(self):
        dying = self.serve(policy=in_turn(adder(), reply_with(["So", HOLD, DROP])))
        sound = self.serve(policy=adder())
        process = self.spawn("eval", "--json", self.rows(sums(1)), *self.flags(dying, sound))
        dying.holding()
        dying.stop()
        result, _ = json_lines(process.communicate()[0])
        self.assertEqual(
            (result["correct"], result["rollouts"], result["trajectories"]), (True, 3, 3)
        )
        self.assertEqual((len(sound.requests), process.returncode), (2, 0))

    def test_one_that_fails_every_call_costs_no_search(self):
        sick, sound = self.serve(policy=reply_with(Status(500, "no"))), self.serve(policy=adder())
        _, summary = self.evaluate(self.rows(sums(24)), *self.flags(sick, sound))
        self.assertEqual(summary["correct"], 24)

    def test_a_broken_reply_does_not_use_up_the_budget(self):
        broken = self.serve(policy=reply_with(["So " * 50, DROP]))
        flags = (*self.flags(broken, self.serve(policy=adder())), "--set=max-tokens=20")
        self.assertEqual(self.evaluate(self.rows(sums(2)), *flags)[1]["correct"], 2)

    def test_one_that_is_down_is_passed_over_and_another_model_is_refused(self):
        sound, down = self.serve(policy=adder()), self.serve()
        down.stop()
        _, summary = self.evaluate(self.rows(sums(2)), *self.flags(down, sound))
        self.assertEqual(summary["correct"], 2)
        self.assertIn("a replica is down", self.notices)
        other = self.serve(policy=adder(), models=[{"id": "another"}])
        self.refuses("eval", "set.jsonl", *self.flags(sound, other), saying="name one with --model")


class Shards(EvalTest):
    def shard(self, which, *flags):
        flags = ("--url", self.server.url, "--method=cot,sc:rollouts=2", *flags)
        return self.evaluate("set.jsonl", *flags, f"--shard={which}", f"--out=s{which[0]}")[0]

    def setUp(self):
        super().setUp()
        self.server = self.serve(policy=adder(wrong={3}))
        self.rows(sums(7))

    def test_they_merge_into_each_problem_once(self):
        sizes = [len(self.shard(f"{n}/3")) for n in range(4)]
        self.assertEqual(sizes, [4, 6, 4, 4])
        for _ in range(2):
            results, summary = self.evaluate("--merge", "s0", "s1", "s2", "s3", "--out=all")
        self.assertEqual([r["id"] for r in results], [f"p{n}" for n in range(7) for _ in range(2)])
        self.assertEqual((summary["complete"], summary["correct"]), (True, 6))
        self.assertEqual(len(self.read("all/results.jsonl").splitlines()), 14)
        self.assertEqual(results[-1]["session"], "all/sessions/sc_rollouts=2/6.jsonl")
        self.assertEqual(self.export(results[-1]["session"])["gold"], "16")

    def test_a_missing_or_foreign_shard_is_named(self):
        self.shard("1/3")
        self.shard("2/3", "--limit=5")
        self.assertIn("shards 2, 3 of 3", self.prism("eval", "--merge", "s1", status=2).stdout)
        self.refuses("eval", "--merge", "s1", "s2", saying="there divide 5 problems")
        self.shard("3/3", "--method=cot")
        self.refuses("eval", "--merge", "s1", "s3", saying="ran other methods")
        self.evaluate(
            "set.jsonl", "--url", self.server.url, "--method=cot", "--limit=1", "--out=one"
        )
        self.refuses("eval", "--merge", "one", "s1", saying="the run there is a shard")
        self.refuses("eval", "--merge", "s1", "set.jsonl", saying="it has no run.json")


class Opening(EvalTest):
    def setUp(self):
        super().setUp()
        server = self.serve(policy=adder(wrong={2}))
        self.evaluate(self.rows(sums()), "--url", server.url, "--method=cot", "--out=out")

    def test_failures_are_listed_first_and_enter_opens_the_tree(self):
        screen = self.explore("open", "out", ready="1 failure first")
        self.assertRegex(screen.screen(), r"> p2 +wrong: 99, not 12 +What is 2 plus 10\?\n +p0")
        screen.press("Enter")
        screen.expect("The answer is 99")
        screen.press("q")
        screen.expect("1 failure first")
        screen.press("Escape")
        until(screen.ended, "the list never closed")

    def test_a_script_gets_the_list_or_one_search(self):
        (self.home / "out").rename(self.home / "moved")
        listed = json_lines(self.prism("open", "moved", "--json").stdout)
        self.assertEqual([row["id"] for row in listed], ["p2", "p0", "p1", "p3"])
        status = json.loads(
            self.prism("open", "moved", "--item=p2", "--json", stdin="status\n").stdout
        )
        self.assertEqual((status["answer"], status["gold"]), ("99", "12"))
        self.refuses("open", "moved", "--item=p9", saying="there is no search `p9`")
