"""rStar: its actions, its rewards, and the verifier's check."""

import socket
from collections import Counter

from marked import MarkedTest, by_kind, children, kind, path_to, steps, texts
from server import DROP, Status, in_turn, reply_with

FORTY = "The answer is 40."


class Actions(MarkedTest):
    def expand(self, ask, id):
        ask(f"expand {id}")
        return children(ask("tree")["nodes"], id)

    def take(self, ask, *actions):
        node = {"id": 0}
        for action in actions:
            node = next(new for new in self.expand(ask, node["id"]) if new["action"] == action)
        return node

    def counts(self, ask, id):
        return Counter(node["action"] for node in self.expand(ask, id))

    def test_each_action_is_followed_by_the_legal_ones_and_no_others(self):
        ask = self.begin(self.serve(policy=by_kind()), "rstar")
        always = {"step": 3, "finish": 1}
        for action, expected in {
            None: always | {"ask": 3, "rephrase": 1},
            "step": always,
            "rephrase": always | {"ask": 3},
            "ask": always | {"ask": 3, "reanswer": 1},
            "reanswer": always | {"ask": 3},
        }.items():
            first = next(node for node in ask("tree")["nodes"] if node["action"] == action)
            self.assertEqual(self.counts(ask, first["id"]), expected, f"after {action}")

    def test_a_finish_runs_to_its_answer_and_nothing_follows_it(self):
        ask = self.begin(self.serve(policy=by_kind()), "rstar", actions="step,finish", depth=2)
        ask("run 20")
        nodes = ask("tree")["nodes"]
        for node in (node for node in nodes if node["action"] == "finish"):
            below = [child["action"] for child in children(nodes, node["id"])]
            self.assertEqual(below, [] if node["answer"] else ["finish"])
            self.assertIn("no other step", ask.attempt(f"expand {node['id']}")["error"])
        self.assertEqual(sum(node["answer"] == "40" for node in nodes), 1 + 3)

    def test_only_a_finish_is_taken_at_the_depth_limit(self):
        ask = self.begin(self.serve(policy=by_kind()), "rstar", branch=1)
        node = self.take(ask, "ask", "ask", "ask", "ask")
        self.assertEqual(self.counts(ask, node["id"]), {"finish": 1})

    def test_a_finish_that_declares_no_answer_is_taken_at_its_last_value(self):
        server = self.serve(policy=reply_with("6 * 7 = 42.\n42 - 2 = 40."))
        result = self.begin(server, "rstar", actions="finish")("run")
        self.assertEqual((result["answer"], result["trajectories"]), ("40", 1))

    def test_it_is_so_taken_even_where_a_step_has_said_the_same(self):
        server = self.serve(policy=reply_with("6 * 7 - 2 = 40."))
        self.assertEqual(self.begin(server, "rstar", actions="step,finish")("run")["answer"], "40")

    def test_a_sub_question_is_asked_and_then_answered_and_ends_nothing(self):
        server = self.serve(
            policy=by_kind(
                ask=reply_with("Question 1: How many at first? It is 9."),
                answer=reply_with("The answer is 42."),
            )
        )
        node = self.take(self.begin(server, "rstar", actions="ask", branch=1), "ask")
        self.assertEqual(node["text"], "How many at first? The answer is 42.")
        self.assertIsNone(node["answer"])
        self.assertIn("<question>How many at first?</question>", server.requests[1].text)

    def test_a_second_answer_replaces_the_first(self):
        server = self.serve(
            policy=by_kind(
                ask=reply_with("How many at first?"),
                answer=reply_with("There were thirteen."),
                reanswer=reply_with("There were 42."),
                continuation=reply_with(FORTY),
            )
        )
        ask = self.begin(server, "rstar", actions="ask,reanswer", branch=1)
        node = self.take(ask, "ask", "reanswer")
        (again,) = (request for request in server.requests if kind(request) == "reanswer")
        self.assertNotIn("thirteen", again.text)
        self.assertIn("<question>How many at first?</question>", again.text)

        server.requests.clear()
        ask("set actions finish")
        ask(f"visit {node['id']}")
        second = "How many at first? There were 42."
        self.assertEqual([steps(request) for request in server.requests], [[second]] * (1 + 3 + 1))
        self.assertEqual(ask("status")["steps"], [second, FORTY])
        ask.end()
        commands = ("expand 0", "expand 1", "set actions finish", f"only {node['id']}")
        flags = [word for command in commands for word in ("-e", command)]
        options = {"actions": "ask,reanswer", "branch": 1, "rollouts": 3}
        printed = self.solve_marked(server, "rstar", *flags, **options).stdout
        self.assertIn(second, printed)
        self.assertNotIn("thirteen", printed)

    def test_with_arith_a_false_step_is_pruned_and_the_search_goes_on(self):
        policy = by_kind(first_step=in_turn(reply_with("6 * 7 = 43."), by_kind()))
        server = self.serve(policy=policy)
        options = {"fallacies": "on", "rollouts": 3}
        self.assertIn(
            "Answer: 40", self.solve_marked(server, "rstar", "--prm", "arith", **options).stdout
        )
        wrong = self.export("search.jsonl")["nodes"][1]
        self.assertEqual((wrong["text"], wrong["prm"], wrong["pruned"]), ("6 * 7 = 43.", 0, True))
        self.assertFalse(any("6 * 7 = 43." in steps(request) for request in server.requests))

    def test_with_arith_a_false_solution_earns_nothing_though_all_agree(self):
        server = self.serve(policy=reply_with(f"6 * 7 = 43.\n{FORTY}"))
        for scorer, reward in (("none", 1), ("arith", 0)):
            self.solve_marked(server, "rstar", "--prm", scorer, actions="finish", status=(0, 1))
            self.assertEqual(self.export("search.jsonl")["nodes"][0]["q"], reward)


class Checks(MarkedTest):
    def test_the_reward_is_the_share_of_the_samples_and_climbs_the_path(self):
        """The answer is one of its own samples, and a reply with no answer is none."""
        others = ("The answer is 40.0.", "The answer is 7.", "", "The answer is 8.", "So 9.")
        replies = map(reply_with, (f"42 - 2 = 40.\n{FORTY}", *others))
        server = self.serve(policy=in_turn(*replies))
        ask = self.begin(server, "rstar", actions="finish", choose="votes", reward_samples=5)
        ask("add 0 There were 42.")
        ask("visit 1")
        self.assertEqual([(n["visits"], n["q"]) for n in ask("tree")["nodes"]], [(1, 2 / 5)] * 4)
        self.assertEqual([steps(request) for request in server.requests], [["There were 42."]] * 6)
        self.assertEqual(len({request.body["seed"] for request in server.requests}), 6)
        self.assertEqual(
            [(a["answer"], a["votes"]) for a in ask("answers")["answers"]], [("40", 1)]
        )

    def test_the_verifier_alone_gets_the_steps_up_to_a_cut_from_20_to_80_percent(self):
        policy, verifier = self.serve(), self.serve(policy=reply_with(FORTY))
        ask = self.begin(
            policy, "rstar", "--verifier", f"scripted@{verifier.url}", reward_samples=0, depth=10
        )
        facts = [f"Fact {'x' * place}." for place in range(1, 10)]
        for parent, text in enumerate(facts):
            ask(f"add {parent} {text}")
        for length, tries, cuts in (
            (1, 1, [0]),
            (2, 3, [1]),
            (3, 8, [1, 2]),
            (10, 40, range(2, 9)),
        ):
            seen = set()
            for _ in range(tries):
                id = ask("status")["nodes"]
                ask(f"add {length - 1} By way {id}, the answer is 40.")
                ask(f"visit {id}")
                (check,) = ask(f"show {id}")["checks"]
                self.assertEqual(steps(verifier.requests[-1]), facts[: check["from"]])
                self.assertNotIn("By way", verifier.requests[-1].text)
                seen.add(check["from"])
            self.assertEqual(seen, set(cuts))
        self.assertEqual(policy.requests, [])


class Winner(MarkedTest):
    # A route's answer, and how many of its three other samples agree.
    ROUTES = (("40", 0), ("40", 3), ("40", 3), ("41", 2), ("41", 3), ("42", 3))

    def search(self, *kept):
        asked = Counter()

        def route(request):
            return int(steps(request)[0].removeprefix("Route ").rstrip("."))

        def said(request, agrees=True):
            return f"The answer is {self.ROUTES[route(request)][0] if agrees else 99}."

        def sample(request):
            asked[route(request)] += 1
            return said(request, asked[route(request)] <= self.ROUTES[route(request)][1])

        policy = self.serve(policy=by_kind(last_step=said, continuation=sample))
        verifier = self.serve(policy=lambda request: said(request, route(request) in kept))
        options = {"actions": "step", "branch": 1, "depth": 2}
        ask = self.begin(policy, "rstar", "--verifier", f"scripted@{verifier.url}", **options)
        for number in range(len(self.ROUTES)):
            ask(f"add 0 Route {number}.")
        for number in range(len(self.ROUTES)):
            ask(f"visit {number + 1}")
        return ask

    def report(self):
        return self.prism("open", "--plain", "search.jsonl", "-e", "answers").stdout

    def test_it_has_the_greatest_reward_times_confidence_of_those_kept(self):
        """Confidence alone would choose 40, as would the vote; reward alone would choose 42."""
        ask = self.search(0, 3, 5)
        self.assertEqual(ask("status")["steps"], ["Route 3.", "The answer is 41."])
        answers = ask("answers")["answers"]
        self.assertEqual(
            [(a["answer"], a["votes"]) for a in answers], [("41", 2), ("42", 1), ("40", 3)]
        )
        for answer, merit in zip(answers, (3 / 4 * 2 / 6, 1 * 1 / 6, 1 / 4 * 3 / 6), strict=True):
            self.assertAlmostEqual(answer["merit"], merit, places=3)
        check = {"by": "verifier", "from": 4, "text": "The answer is 41.", "answer": "41"}
        self.assertIn(check | {"agrees": True}, ask(f"show {answers[0]['node']}")["checks"])
        ask.end()
        self.assertEqual(self.export("search.jsonl")["answers"], answers)
        report = self.report()
        self.assertRegex(report, r"kept +#10 .*41.*0\.75.*0\.33.*0\.25\n.*#4\b.*41\n")
        self.assertRegex(report, r"dropped +#8 .*40\n.*#2\b.*99\n +The answer is 99\.")

    def test_a_pruned_solution_cannot_win_and_the_vote_can_be_had_instead(self):
        ask = self.search(0, 3, 5)
        ask("prune 4")
        self.assertEqual(ask("status")["answer"], "42")  # 1 * 1/5 against 1/4 * 3/5
        ask("set choose votes")
        self.assertEqual(ask("status")["answer"], "40")

    def test_with_none_kept_the_majority_wins(self):
        ask = self.search()
        votes = [(a["answer"], a["votes"], a["merit"]) for a in ask("answers")["answers"]]
        self.assertEqual(votes, [("40", 3, None), ("41", 2, None), ("42", 1, None)])
        ask.end()
        self.assertIn("the vote decides", self.report())


class Interrupted(MarkedTest):
    def fail_with(self, url, rollouts=1):
        self.policy = self.serve(policy=by_kind())
        options = {"retries": 0, "rollouts": rollouts, "actions": "step,finish", "depth": 2}
        done = self.solve_marked(
            self.policy, "rstar", "--verifier", f"scripted@{url}", status=3, **options
        )
        self.assertRegex(done.stderr, r"verifier.*set choose votes")
        return done.stderr

    def reopen(self, *flags):
        ask = self.talk("open", "search.jsonl", "--url", self.policy.url, *flags)
        self.assertEqual(
            texts(ask("tree")["nodes"][1:]), [e["text"] for e in self.recorded("node")]
        )
        return ask

    def closed_port(self):
        holder = self.enterContext(socket.socket())
        holder.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{holder.getsockname()[1]}"

    def assert_no_check_is_repeated(self):
        checks = Counter((check["node"], check["by"]) for check in self.recorded("check"))
        self.assertLessEqual(
            {(by, n) for (_, by), n in checks.items()}, {("policy", 3), ("verifier", 1)}
        )

    def test_a_search_whose_verifier_is_down_goes_on_with_a_live_one(self):
        place = self.closed_port()
        self.assertIn(place, self.fail_with(f"http://{place}/v1"))
        live = self.serve(policy=reply_with(FORTY))
        ask = self.reopen("--verifier", f"scripted@{live.url}")
        result = ask("run 20")
        self.assertEqual((result["answer"], result["state"]), ("40", "exhausted"))
        self.assertEqual(len(self.policy.requests), 3 + 4 * (1 + 3))  # steps; finishes, samples
        self.assertEqual(len(live.requests), 4)
        self.assert_no_check_is_repeated()

    def test_a_search_whose_verifier_dies_goes_on_without_it(self):
        for death in (["The answer", DROP], Status(500, "out of memory")):
            dying = self.serve(policy=in_turn(reply_with(FORTY), reply_with(death)))
            self.fail_with(dying.url, rollouts=4)
            ask = self.reopen()
            ask("set choose votes")
            self.assertEqual(ask("run 20")["answer"], "40")
            self.assertEqual((len(self.policy.requests), len(dying.requests)), (3 + 4 * (1 + 3), 2))
            self.assertEqual(ask("show 0")["visits"], 4)
            self.assert_no_check_is_repeated()
            ask.end()

    def test_in_one_sitting_the_waiting_rollout_is_finished_either_way(self):
        for remedy, verdicts in (("status", 1), ("set choose votes", 0)):
            policy = self.serve(policy=by_kind())
            flaky = self.serve(policy=in_turn(reply_with([DROP]), reply_with(FORTY)))
            options = {"actions": "finish", "retries": 0}
            ask = self.begin(policy, "rstar", "--verifier", f"scripted@{flaky.url}", **options)
            self.assertIn("verifier", str(ask.attempt("run")))
            ask(remedy)
            self.assertEqual((ask("run")["rollouts"], ask("show 0")["visits"]), (1, 1))
            self.assertEqual((len(policy.requests), len(flaky.requests)), (1 + 3, 1 + verdicts))
            ask.end()

    def test_the_past_forks_and_exports_hold_the_checks_of_their_time(self):
        ask = self.begin(self.serve(policy=by_kind()), "rstar", depth=2, branch=1)
        ask("run 1")
        first = ask("tree"), ask("answers")
        ask("run 2")
        nodes, answers = ask("tree")["nodes"], ask("answers")["answers"]
        self.assertEqual(sum(check["by"] == "verifier" for check in self.recorded("check")), 3)
        self.assertFalse(ask("back")["live"])
        ask("goto 1")
        self.assertEqual((ask("tree"), ask("answers")), first)
        fork = ask("fork")["session"]
        self.assertEqual(ask("run 1")["roles"]["verifier"]["calls"], 2)
        self.assertEqual(self.export(fork)["nodes"], ask("tree")["nodes"])
        saved = self.export("search.jsonl")
        self.assertEqual((saved["nodes"], saved["answers"]), (nodes, answers))
        best = path_to(nodes, answers[0]["node"])[-2]["text"]
        for format in ("text", "dot", "html"):
            self.assertIn(best, self.prism("export", format, "search.jsonl").stdout)
