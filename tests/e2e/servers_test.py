"""Servers that fail, and where keys go."""

import socket

from harness import PROBLEM, PrismTest
from server import DROP, HOLD, Status, in_turn, reply_with, two_steps

KEY, JUDGE_KEY = "sk-made-up-main-0123456789", "sk-made-up-judge-0123456789"


class Faults(PrismTest):
    def fails(self, url, saying, *flags):
        arguments = ("solve", "--url", url, "--set", "retries=0", *flags, PROBLEM)
        self.assertIn("127.0.0.1", self.refuses(*arguments, saying=saying, status=3))

    def test_nothing_listens(self):
        with socket.socket() as reserved:
            reserved.bind(("127.0.0.1", 0))
            self.fails(f"http://127.0.0.1:{reserved.getsockname()[1]}/v1", "cannot connect")

    def test_a_search_goes_on_at_the_next_replica(self):
        down, sound, unused = self.serve(), self.serve(), self.serve()
        dying = self.serve(policy=in_turn(two_steps, reply_with(["So", DROP])))
        down.stop()
        urls = [f"--url={server.url}" for server in (down, dying, sound, unused)]
        self.assertEqual(self.solve(*urls, "--set=retries=0", PROBLEM)["answer"], "40")
        self.assertEqual([bool(s.requests) for s in (dying, sound, unused)], [True, True, False])
        self.fails(down.url, "no longer takes connections", urls[1])
        self.refuses("solve", urls[2], "--url=ftp://x", PROBLEM, saying="not an http or https URL")

    def test_wrong_path(self):
        self.fails(self.serve().url + "/nowhere", "URL")

    def test_missing_and_bad_key(self):
        url = self.serve(key="another").url
        self.fails(url, "OPENAI_API_KEY")
        self.env["OPENAI_API_KEY"] = KEY
        self.fails(url, "rejected the key")

    def test_a_refused_key_is_blamed_on_its_own_variable(self):
        url, locked = self.serve().url, self.serve(key="another").url
        self.fails(url, "the variable that `judge-key-variable` names", f"--judge=@{locked}")
        self.env["MINE"] = KEY
        self.configure("set key-variable MINE")
        self.fails(locked, "check $MINE")
        self.configure(f"set key-variable {KEY}")
        said = self.prism("solve", "--url", locked, PROBLEM, status=3).stderr
        self.assertEqual(("`key-variable`" in said, KEY in said), (True, False))

    def test_a_server_built_for_another_processor(self):
        server = self.write("llama-server", "#!/bin/sh\nulimit -c 0; kill -s ILL $$\n")
        server.chmod(0o700)
        self.env["PRISM_LLAMA_SERVER"] = str(server)
        model = self.write("model.gguf", "GGUF" + "\3" + "\0" * 19)
        done = self.prism("solve", "--model", model, PROBLEM, status=3)
        self.assertIn("another processor", done.stderr)

    def test_choosing_among_models(self):
        server = self.serve(models=[{"id": "small"}, {"id": "large"}])
        self.fails(server.url, "small, large")
        self.fails(server.url, "small, large", "--model", "medium")
        self.solve("--url", server.url, "--model", "small", "--judge", "large", PROBLEM)
        used = {(request.role, request.body["model"]) for request in server.requests}
        self.assertEqual(used, {("policy", "small"), ("judge", "large")})

    def test_dies_in_the_middle_of_a_reply(self):
        self.fails(self.serve(policy=reply_with(["So 6", DROP])).url, "unfinished")

    def test_malformed_reply(self):
        for garbage in (b'data: {"choices": [\n\n', b"<html>hello</html>"):
            self.fails(self.serve(policy=reply_with([garbage, DROP])).url, "malformed")

    def test_silence(self):
        self.fails(self.serve(policy=reply_with([HOLD])).url, "timed out", "--set", "timeout=1")

    def test_oversized_reply(self):
        url = self.serve(policy=reply_with("word " * 2000)).url
        done = self.prism("solve", "--url", url, "--set=limit-reply=999", PROBLEM, status=(1, 3))
        self.assertIn("999 bytes", done.stdout + done.stderr)

    def test_a_passing_fault_is_retried(self):
        for fault in (Status(429, "slow down"), Status(500, "oops"), ["So", DROP]):
            server = self.serve(policy=in_turn(reply_with(fault), two_steps))
            self.assertEqual(
                self.solve("--url", server.url, "--parallel=1", PROBLEM)["answer"], "40"
            )
            self.assertEqual(server.requests[0].body, server.requests[1].body)

    def test_a_refused_parameter_is_left_out(self):
        def policy(request):
            refused = "seed" in request.body
            return Status(400, "Unsupported parameter: 'seed'") if refused else two_steps(request)

        self.assertEqual(
            self.solve("--url", self.serve(policy=policy).url, PROBLEM)["answer"], "40"
        )

    def test_run_takes_up_the_failed_call(self):
        server = self.serve(judge=in_turn(reply_with(Status(500, "oops")), reply_with("Good")))
        ask = self.talk("--url", server.url, "--parallel=1", "--set=retries=0", PROBLEM)
        self.assertIn("oops", ask.attempt("run")["error"])
        self.assertEqual(ask("run")["answer"], "40")
        self.assertEqual(ask("show 1")["prm"], 0.7)
        self.assertEqual(ask.end(), 3)


class ApiKeys(PrismTest):
    def setUp(self):
        super().setUp()
        self.env.update(OPENAI_API_KEY=KEY, JUDGE_KEY=JUDGE_KEY)

    def test_each_key_goes_only_to_its_own_server(self):
        for config, expected in (("", ""), ("set judge-key-variable JUDGE_KEY", JUDGE_KEY)):
            self.configure(config)
            main, judge = self.serve(), self.serve()
            self.solve("--url", main.url, "--judge", f"scripted@{judge.url}", PROBLEM, status=0)
            self.assertEqual((main.keys, judge.keys), ({KEY}, {expected}))

    def test_no_file_or_message_holds_a_key_even_if_the_server_repeats_it(self):
        server = self.serve(policy=in_turn(reply_with(Status(500, f"bad {KEY}")), two_steps))
        script = "run\nrun\nprompt 0\nsave a\nexport json b\nscreenshot c\n"
        done = self.prism("--url", server.url, "--set=retries=0", PROBLEM, stdin=script, status=3)
        refused = self.prism("solve", "--url", self.serve(key="other").url, PROBLEM, status=3)
        files = [path.read_text() for path in self.home.rglob("*") if path.is_file()]
        self.assertGreaterEqual(len(files), 4)
        for text in (done.stdout, done.stderr, refused.stderr, *files):
            self.assertNotIn(KEY, text)
