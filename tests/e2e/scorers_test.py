"""The scorers `pooling`, `plusminus` and `vote`, in an audit and in a search."""

import itertools
import json
import math

from harness import PROBLEM, PUZZLE, PrismTest, json_lines
from server import Handler, Request, Server, Status, reply_with, two_steps

MARKER = "<extra_0>"
SHRUG = "I really cannot tell from what is given here."
STEPS = ["There are 6 rows.", "So there are 43 pears.", "The answer is 41."]


def fair_rows(steps):
    return [[0.7, 0.3] if "43" in step else [0.05, 0.95] for step in steps]


class PoolingHandler(Handler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.add(self.headers.get("Authorization", "").removeprefix("Bearer "))
        self.server.requests.append(Request(body, len(self.server.requests)))
        steps = body["messages"][-1]["content"].split(MARKER)[:-1]
        rows = self.server.rows(steps) if self.path == "/pooling" else Status(404, "Not found")
        if isinstance(rows, Status):
            self.send_json(rows.code, {"error": {"message": rows.message}})
        else:
            self.send_json(200, {"data": [{"data": rows}], "usage": {"prompt_tokens": 70}})


class PoolingServer(Server):
    """vLLM with a reward model. `rows` is a function of the steps."""

    def __init__(self, rows):
        super().__init__(models=[{"id": "prm", "owned_by": "vllm"}])
        self.RequestHandlerClass, self.rows = PoolingHandler, rows


def with_odds(said, odds):
    """A one-token reply that lists its alternatives."""
    top = [{"token": token, "logprob": math.log(odd)} for token, odd in odds.items()]
    logprobs = {"content": [{"token": said, "top_logprobs": top}]}
    chunk = {"choices": [{"index": 0, "delta": {"content": said}, "logprobs": logprobs}]}
    return [f"data: {json.dumps(chunk)}\n\n".encode()]


class ScorerTest(PrismTest):
    def pool(self, rows=fair_rows):
        server = PoolingServer(rows)
        self.addCleanup(server.stop)
        return server

    def audit(self, *flags, steps=STEPS, status=0):
        self.write("one.jsonl", json.dumps({"problem": PROBLEM, "steps": steps}) + "\n")
        done = self.prism("audit", "--json", "one.jsonl", *flags, status=status)
        return json_lines(done.stdout)[0]

    def search(self, *flags):
        result = self.solve("--rollouts=2", *flags, PROBLEM)
        return result, self.export(result["session"])["nodes"]


class Pooling(ScorerTest):
    def test_one_call_scores_a_whole_trace(self):
        server = self.pool()
        found = self.audit("--prm", f"pooling=prm@{server.url}", "--all-steps")
        self.assertEqual((found["scores"], found["first_error"]), ([0.95, 0.3, 0.95], 1))
        (request,) = server.requests
        system, user, assistant = request.body["messages"]
        self.assertIn("\\boxed{}", system["content"])
        self.assertEqual(user, {"role": "user", "content": PROBLEM})
        self.assertEqual(assistant["content"], "".join(step + MARKER for step in STEPS))
        self.assertEqual(set(request.body), {"model", "messages", "add_generation_prompt"})
        self.assertIs(request.body["add_generation_prompt"], False)

    def test_tau_prm_is_the_threshold(self):
        found = self.audit("--prm=pooling", "--url", self.pool().url, "--set=tau-prm=0.25")
        self.assertEqual(found["first_error"], -1)

    def test_logits_get_their_softmax(self):
        server = self.pool(lambda steps: [[-1, -1 + math.log(3)]] * len(steps))
        self.assertEqual(self.audit("--prm=pooling", "--url", server.url)["scores"], [0.75] * 3)

    def test_rows_that_do_not_fit_are_errors(self):
        for rows in ([[0.1, 0.9]], [[0.9]] * 3, [[None, 1]] * 3):
            server = self.pool(reply_with(rows))
            found = self.audit("--prm=pooling", "--url", server.url)
            self.assertEqual((found["scores"], found["first_error"]), ([None] * 3, None))
            self.assertEqual((len(found["errors"]), len(server.requests)), (3, 1))

    def test_a_marker_in_a_step_is_not_a_step(self):
        found = self.audit("--prm=pooling", "--url", self.pool().url, steps=[f"a {MARKER} b"])
        self.assertEqual(found["scores"], [0.95])

    def test_a_trace_that_is_too_long_is_scored_as_far_as_it_fits(self):
        too_long = Status(400, "This model's maximum context length is 9 tokens")
        server = self.pool(lambda steps: fair_rows(steps) if len(steps) < 3 else too_long)
        found = self.audit("--prm=pooling", "--url", server.url, "--all-steps")
        self.assertEqual((found["scores"], found["first_error"]), ([0.95, 0.3, None], 1))

    def test_a_server_without_pooling_is_told_apart(self):
        self.write("one.jsonl", json.dumps({"problem": PROBLEM, "steps": STEPS}))
        flags = ("--prm=pooling", "--url", self.serve().url)
        self.assertIn("no /pooling", self.prism("audit", "one.jsonl", *flags, status=3).stderr)

    def test_in_a_search_neither_the_key_nor_the_session_sees_its_server(self):
        main, other = self.serve(key="main-secret"), self.pool()
        self.env["OPENAI_API_KEY"] = "main-secret"
        result, nodes = self.search("--url", main.url, "--prm", f"pooling=prm@{other.url},arith")
        self.assertEqual({node["prm"] for node in nodes[1:]}, {0.95})
        self.assertEqual((result["answer"], other.keys), ("40", {""}))
        session = self.read(result["session"])
        self.assertIn('"pooling,arith"', session)
        self.assertNotIn(other.url, session)

    def test_the_config_names_its_model_and_its_key(self):
        server = self.pool()
        self.env["PRM_KEY"] = "its-own"
        lines = f"set prm arith,pooling=@{server.url}\nset pooling-key-variable PRM_KEY\n"
        self.configure(lines)
        self.assertEqual((self.audit()["first_error"], server.keys), (1, {"its-own"}))

    def test_doctor_tries_it(self):
        done = self.prism("doctor", "--prm", f"pooling=prm@{self.pool().url}")
        self.assertIn("0.95 for a right step, from pooling", done.stdout)

    def test_a_command_cannot_name_a_model(self):
        dialogue = self.talk("--url", self.serve().url, PROBLEM)
        reply = dialogue.attempt(f"set prm pooling=prm@{self.pool().url}")
        self.assertIn("command line", reply["error"])
        self.refuses("solve", "--prm=arith=x", PROBLEM, saying="takes no model")


class PlusMinus(ScorerTest):
    def test_each_step_is_a_turn_and_the_score_is_the_odds_of_plus(self):
        def judge(request):
            wrong = "43" in request.body["messages"][-1]["content"]
            return with_odds("+", {"+": 0.2 if wrong else 0.72, "-": 0.6 if wrong else 0.08})

        server = self.serve(policy=judge)
        found = self.audit("--prm=plusminus", "--url", server.url, "--all-steps")
        self.assertEqual((found["scores"], found["first_error"]), ([0.9, 0.25, 0.9], 1))
        body = server.requests[-1].body
        turns = [message["content"] for message in body["messages"]]
        self.assertEqual(turns, [f"{PROBLEM} {STEPS[0]}", "+", STEPS[1], "+", STEPS[2]])
        self.assertEqual((body["max_tokens"], body["top_logprobs"]), (1, 20))

    def test_replies_that_lack_a_sign(self):
        for reply, score in (
            ("+", 1),
            ("-", 0),
            (with_odds("+", {"+": 0.99, "The": 0.01}), 1),
            (with_odds("The", {"The": 0.9, "-": 0.01}), None),
            ("Yes", None),
        ):
            server = self.serve(policy=reply_with(reply))
            self.assertEqual(self.audit("--prm=plusminus", "--url", server.url)["scores"][0], score)

    def test_in_a_search(self):
        other = self.serve(policy=reply_with(with_odds("+", {"+": 0.6, "-": 0.4})))
        _, nodes = self.search("--url", self.serve().url, "--prm", f"plusminus=@{other.url}")
        self.assertEqual({node["prm"] for node in nodes[1:]}, {0.6})


def misled(request):
    return f"The answer is {41 if '43' in request.text else 40}."


class Vote(ScorerTest):
    def test_a_step_that_leads_away_from_the_leading_answer_is_wrong(self):
        server = self.serve(policy=misled)
        found = self.audit("--prm=vote", "--url", server.url)
        self.assertEqual((found["scores"], found["first_error"]), ([1, 0, None], 1))
        self.assertEqual(len({request.body["seed"] for request in server.requests}), 12)

    def test_so_is_a_first_step(self):
        found = self.audit("--prm=vote", "--url", self.serve(policy=misled).url, steps=STEPS[1:])
        self.assertEqual(found["first_error"], 0)

    def test_equal_answers_count_together_and_failures_not_at_all(self):
        refusal = Status(400, "the prompt is too long")
        replies = itertools.cycle(
            ["\\boxed{40}", "It is 80/2.", "The answer is 7.", SHRUG, refusal]
        )
        server = self.serve(policy=lambda request: next(replies))
        found = self.audit("--prm=vote", "--url", server.url, "--set=vote-samples=5")
        self.assertEqual(found["scores"], [0.666667] * 3)

    def test_no_answer_at_all_is_no_score(self):
        found = self.audit("--prm=vote", "--url", self.serve(policy=reply_with(SHRUG)).url)
        self.assertEqual((found["scores"], found["first_error"]), ([None] * 3, None))

    def test_in_a_search(self):
        def policy(request):
            return misled(request) if "Finish" in request.text else two_steps(request)

        server = self.serve(policy=policy)
        result, nodes = self.search("--url", server.url, "--prm=vote", "--set=vote-samples=2")
        self.assertEqual((result["answer"], nodes[0]["prm"]), ("40", None))
        self.assertEqual({node["prm"] for node in nodes[1:]}, {1})

    def test_it_does_not_suit_puzzles(self):
        flags = ("--url", self.serve().url, "--model=scripted", "--prm=vote")
        self.refuses("solve", *PUZZLE, *flags, saying="cannot score puzzles")
