"""The command line and the config file."""

import json

from harness import ENDLESS, PROBLEM, PUZZLE, PrismTest, json_lines
from server import reply_with


class Usage(PrismTest):
    def test_help_and_version(self):
        self.assertIn("prism solve", self.prism("--help").stdout)
        self.assertRegex(self.prism("--version").stdout, r"^prism \d+\.\d+\.\d+\n$")

    def test_each_mistake_gets_one_message(self):
        for arguments, saying in (
            (["--rolouts", "3"], "--rollouts"),
            (["--rollouts"], "--rollouts"),
            (["--rollouts", "many"], "many"),
            (["--parallel", "0"], "parallel"),
            (["--method", "magic"], "uct"),
            (["--prm", "oracle"], "arith"),
            (["--prm", "judge"], "--model"),
            (["--set", "c"], "KEY=VALUE"),
            (["--set", "tau-poss=1"], "tau-pos"),
            (["--set", "c=nan"], "nan"),
            (["--puzzle", "1 two 3"], "two"),
            (["--session", "a", "--no-session"], "--no-session"),
            (["--file", "absent"], "absent"),
            (["--item", "3"], "--file"),
            (["-x", "absent"], "absent"),
            (["--model", "absent.gguf", PROBLEM], "absent.gguf"),
            (["sovle"], "solve"),
            (["solve"], "problem"),
            (["solve", "What", "is", "2?"], "quotes"),
            (["sessions", "--seed", "1"], "--seed"),
            (["open"], "no saved session"),
            (["open", "absent"], "absent"),
            (["export", "pdf", "a"], "json"),
        ):
            with self.subTest(arguments=arguments):
                self.refuses(*arguments, saying=saying)

    def test_a_word_problem_with_no_model_shows_the_three_ways(self):
        self.assertRegex(self.prism("solve", PROBLEM, status=2).stderr, r"(?s)--url.*\.gguf.*hf:")

    def test_problems_from_files(self):
        url = self.serve(policy=reply_with("The answer is 1.")).url
        rows = [{"id": "a", "puzzle": "4 6"}, {"id": "b", "question": PROBLEM}]
        self.write("set.jsonl", "\n".join(map(json.dumps, rows)))
        self.write("problem.txt", PROBLEM + "\n")
        for flags in (["-"], ["problem.txt"], ["set.jsonl", "--item=b"], ["set.jsonl", "--item=1"]):
            result = self.solve("--url", url, "--file", *flags, stdin=PROBLEM)
            self.assertEqual(result["problem"], PROBLEM)
        self.assertEqual(self.solve("--file", "set.jsonl", "--item", "a")["answer"], "4 * 6")
        self.refuses("solve", "--file", "set.jsonl", saying="--item")

    def test_a_problem_past_the_limit_is_refused(self):
        self.write("long.txt", "word " * 300_000)
        self.refuses("solve", "--file", "long.txt", saying="1 MiB")

    def test_two_notices_are_kept_apart(self):
        self.write("notes.txt", "Six fours are 24.")
        done = self.prism(*PUZZLE, "--url", self.serve().url, "--corpus=notes.txt")
        self.assertIn("--url is unused; --corpus is unused", done.stderr)

    def test_doctor_takes_one_step_and_one_score(self):
        server = self.serve()
        lines = json_lines(self.prism("doctor", "--json", "--url", server.url).stdout)
        passed = {line["check"] for line in lines if line["ok"]}
        self.assertLessEqual({"config", "terminal", "model", "step", "score"}, passed)
        self.assertEqual([request.role for request in server.requests], ["policy", "judge"])

    def test_doctor_fails_a_judge_that_gives_no_grade(self):
        url = self.serve(judge=reply_with("Who can say?")).url
        self.assertRegex(self.prism("doctor", "--url", url, status=3).stdout, "FAIL +score")


class Config(PrismTest):
    def test_flags_override_the_file(self):
        self.write("config/prism/config", "# mine\nset method rest\nset c 1.5\n")
        options = self.talk(*ENDLESS, "--set", "c=2")("set")["options"]
        self.assertEqual((options["method"], options["c"]), ("rest", "2"))

    def test_its_ascii_holds_where_no_search_is_open(self):
        self.solve(*PUZZLE, "--session=s.jsonl")
        self.write("set.jsonl", '{"puzzle": "4 6"}\n')
        for wanted in (False, True):
            self.write("config/prism/config", "set ascii on\n" * wanted)
            for run in (("export", "text", "s.jsonl"), ("eval", "set.jsonl", "--method=uct,rest")):
                self.assertEqual(self.prism(*run).stdout.isascii(), wanted, run)
        lessons = self.explore("teach", ready="Enter opens")
        self.assertTrue(lessons.screen().isascii())
        lessons.press("Escape")
        self.assertEqual(lessons.status(), 0)

    def test_a_mistake_names_its_line(self):
        self.write("config/prism/config", "set c 1\nset colour-scheme red\n")
        self.refuses("solve", *PUZZLE, saying="config:2")
        self.assertIn("config:2", self.prism("doctor", status=2).stdout)

    def test_the_server_comes_from_flag_then_file_then_environment(self):
        by_variable, by_file, by_flag = servers = [self.serve() for _ in range(3)]
        self.env["OPENAI_BASE_URL"] = by_variable.url
        calls = [self.solve(PROBLEM)["calls"]]
        self.write("config/prism/config", f"set url {by_file.url}\n")
        calls += [self.solve(PROBLEM)["calls"], self.solve("--url", by_flag.url, PROBLEM)["calls"]]
        for server, most in zip(servers, calls, strict=True):
            self.assertIn(len(server.requests), range(1, most + 1))
