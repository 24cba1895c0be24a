"""A search over a model's steps: scores, votes, budgets, thinking and context."""

from harness import PROBLEM, PrismTest
from server import COMPLETION_TOKENS, HOLD, PROMPT_TOKENS, in_turn, reply_with, two_steps
from waiting import until


class ReasoningTest(PrismTest):
    def search(self, server, *flags, **options):
        for name, value in options.items():
            flags += ("--set", f"{name.replace('_', '-')}={value}")
        result = self.solve("--url", server.url, *flags, PROBLEM)
        return result, self.export(result["session"])["nodes"]


class Reasoning(ReasoningTest):
    def test_solve_warns_when_the_judge_gives_no_grades(self):
        url = self.serve(judge=reply_with("Correct. The step is right.")).url
        done = self.prism("solve", "--url", url, PROBLEM)
        self.assertRegex(done.stderr, r"\d+ of \d+ calls for the judge were of no use")

    def test_solve_prints_the_steps_and_the_answer(self):
        done = self.prism("solve", "--url", self.serve().url, PROBLEM)
        self.assertRegex(done.stdout, r"(?s)6 \* 7 = 42.*42 - 2 = 40.*Answer: 40")
        self.assertEqual(done.stderr, "")

    def test_json_accounts_for_the_whole_search(self):
        server = self.serve()
        result, nodes = self.search(server, parallel=1, settle=0, rollouts=3)
        calls = len(server.requests)
        self.assertEqual((result["answer"], len(result["steps"])), ("40", 2))
        self.assertEqual((result["rollouts"], result["calls"]), (3, calls))
        self.assertEqual(result["nodes"], len(nodes))
        self.assertEqual(result["trajectories"], sum(bool(node["answer"]) for node in nodes))
        self.assertEqual(result["tokens"]["prompt"], calls * PROMPT_TOKENS)
        self.assertEqual(result["tokens"]["completion"], calls * COMPLETION_TOKENS)
        self.assertGreaterEqual(result["seconds"], 0)

    def test_false_arithmetic_is_pruned_without_asking_the_judge(self):
        server = self.serve(policy=in_turn(reply_with("So 6 * 7 = 43 pears."), two_steps))
        result, nodes = self.search(server)
        (wrong,) = (node for node in nodes if "43" in node["text"])
        self.assertEqual((wrong["prm"], wrong["pruned"], result["answer"]), (0, True, "40"))
        self.assertFalse(any("= 43" in request.text for request in server.asked("judge")))

    def test_grades_become_scores_and_no_grade_is_unknown(self):
        for grade, score in (("Perfect", 0.9), ("**Fair**: hm", 0.5), ("Bad.", 0.1), ("Eh?", None)):
            _, nodes = self.search(self.serve(judge=reply_with(grade)), rollouts=1)
            self.assertEqual(nodes[1]["prm"], score)

    def test_prm_chooses_the_scorers(self):
        for scorers in ("none", "arith"):
            server = self.serve()
            self.assertEqual(self.search(server, "--prm", scorers)[0]["answer"], "40")
            self.assertEqual(server.asked("judge"), [])

    def test_sampling_options_reach_the_server_and_siblings_get_their_own_seeds(self):
        server = self.serve()
        self.search(server, rollouts=1, temperature=0.25, reply_tokens=99)
        bodies = [request.body for request in server.asked("policy")]
        self.assertEqual({(b["temperature"], b["max_tokens"]) for b in bodies}, {(0.25, 99)})
        self.assertEqual(len({body["seed"] for body in bodies}), len(bodies))

    def test_prefill_is_used_only_where_the_server_allows_it(self):
        for owner, role in (("vllm", "assistant"), ("somebody", "user")):
            server = self.serve(models=[{"id": "scripted", "owned_by": owner}])
            self.search(server, rollouts=1, prefill="on")
            self.assertEqual(server.asked("policy")[-1].body["messages"][-1]["role"], role)

    def test_equal_answers_vote_together(self):
        forms = ("7", "1/2", "0.5", r"\frac{1}{2}")
        server = self.serve(policy=in_turn(*(reply_with(f"The answer is {f}.") for f in forms)))
        result, _ = self.search(server, branch=4, rollouts=1)
        self.assertIn(result["answer"], forms[1:])
        self.assertEqual([a["votes"] for a in self.export(result["session"])["answers"]], [3, 1])

    def test_the_reply_is_cut_after_one_step(self):
        server = self.serve(policy=reply_with(["Step 1: 6 * 7 = 42.\nStep 2: Then", HOLD]))
        ask = self.talk("--url", server.url, PROBLEM)
        ask("step 2")
        self.assertEqual(ask("show 1")["text"], "6 * 7 = 42.")
        until(lambda: server.requests[0].cancelled, "prism still pays for the rest")

    def test_parallel_bounds_the_requests_in_flight(self):
        server = self.serve(policy=reply_with([HOLD]))
        ask = self.talk("--url", server.url, "--parallel", "3", "--set", "branch=8", PROBLEM)
        ask("start")
        server.holding(3)
        self.assertEqual(ask("status")["calls"], 3)

    def test_rollouts_in_flight_spread_over_the_tree(self):
        server = self.serve(policy=lambda r: [HOLD] if r.depth else two_steps(r))
        self.talk("--url", server.url, "--parallel", "8", PROBLEM)("start")
        self.assertGreater(len({request.text for request in server.holding(4)}), 1)


class Budgets(ReasoningTest):
    def test_a_settled_answer_stops_early(self):
        result, _ = self.search(self.serve(), rollouts=50, parallel=1)
        self.assertEqual(result["state"], "settled")
        self.assertLess(result["rollouts"], 20)

    def test_calls(self):
        server = self.serve()
        result, _ = self.search(server, max_calls=5)
        self.assertEqual((result["calls"], len(server.requests), result["state"]), (5, 5, "budget"))

    def test_tokens(self):
        result, _ = self.search(self.serve(), max_tokens=35)
        self.assertEqual((result["tokens"]["completion"], result["state"]), (35, "budget"))

    def test_seconds_end_even_a_pending_call(self):
        result, _ = self.search(self.serve(policy=reply_with([HOLD])), max_seconds=1)
        self.assertIn("max-seconds", result["reason"])

    def test_depth(self):
        server = self.serve(policy=lambda request: f"Ponder {request.word}.")
        self.assertEqual(self.search(server, depth=3)[0]["depth"], 3)

    def test_nodes_and_session_size(self):
        for name, limit in (("limit-nodes", 4), ("limit-session", 5000)):
            self.assertIn(name, self.search(self.serve(), **{name: limit})[0]["reason"])


class Thinking(ReasoningTest):
    def test_thoughts_are_kept_out_of_steps(self):
        for thought in ([{"reasoning_content": "Maybe 9."}], ["<thi", "nk>Maybe 9.</think>\n"]):
            server = self.serve(policy=reply_with([*thought, "The answer is 40."]))
            result, _ = self.search(server, think="on")
            self.assertEqual(result["steps"], ["The answer is 40."])
            self.assertGreater(server.requests[0].body["max_tokens"], 4096)

    def test_a_model_that_only_thinks_is_explained(self):
        result, _ = self.search(self.serve(policy=reply_with([{"reasoning_content": "Hmm."}])))
        self.assertIn("set think on", result["reason"])

    def test_the_thinking_itself_can_be_searched(self):
        thought = {"reasoning_content": "Count the rows.\n\nThen subtract.\n\n"}
        server = self.serve(policy=reply_with([thought, "The answer is 40."]))
        result, _ = self.search(server, think="steps")
        self.assertEqual(
            result["steps"], ["Count the rows.", "Then subtract.", "The answer is 40."]
        )


class Context(ReasoningTest):
    def test_a_prompt_that_cannot_fit_is_never_sent(self):
        server = self.serve(models=[{"id": "short", "max_model_len": 20}])
        self.assertIn("context of 20", self.search(server)[0]["reason"])
        self.assertEqual(server.requests, [])

    def test_the_reply_is_limited_to_the_room_left(self):
        server = self.serve()
        self.assertEqual(self.search(server, context=250)[0]["answer"], "40")
        self.assertLess(max(request.body["max_tokens"] for request in server.requests), 250)
