"""Whatever happens to the process or its disk, nothing that it acknowledged is lost."""

import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from evaluating import EvalTest, adder, sums
from harness import ENDLESS, PROBLEM, PUZZLE, SANITIZED, PrismTest
from waiting import processes_naming, until

KILLS = 10 if SANITIZED else 100  # for each of two kinds of search
KILLS_A_SESSION = 10


def advice_in(ask):
    return [entry["text"] for entry in ask("memory")["memory"] if entry["origin"] == "user"]


class Kills(PrismTest):
    def kill_often(self, flags, again):
        """Some kills come between a command and its answer; that command may go either way."""
        moments = random.Random(1)
        for turn in range(KILLS):
            if turn % KILLS_A_SESSION == 0:
                name, kept = f"{turn}.jsonl", []
                ask = self.talk(*flags, "--session", name)
            ask("speed 1000")
            ask("start")
            time.sleep(moments.uniform(0, 0.01))
            ask(f"inject advice {turn}")
            print(f"inject doubtful {turn}", file=ask.process.stdin, flush=True)
            time.sleep(moments.choice((0, moments.uniform(0, 0.01))))
            ask.kill()
            kept.append(f"advice {turn}")
            ask = self.talk("open", name, *again)
            self.assertEqual([text for text in advice_in(ask) if "advice" in text], kept)
            self.assertEqual(ask("status")["session"], name)
        before = ask("status")["rollouts"]
        self.assertEqual(ask("run 2")["rollouts"], before + 2)

    def test_during_a_puzzle(self):
        self.kill_often(ENDLESS, ())

    def test_during_calls_to_a_model(self):
        url = ("--url", self.serve(policy=lambda request: f"Ponder {request.word}.").url)
        self.kill_often((*url, "--rollouts=100000", "--parallel=2", PROBLEM), url)

    def use_a_server_that_never_loads(self):
        server = self.write("llama-server", '#!/bin/sh\nsh -c "sleep 999; :" "$*" & wait\n')
        server.chmod(0o700)
        self.env["PRISM_LLAMA_SERVER"] = str(server)
        return "--model", str(self.write("model.gguf", "GGUF" + "\3" + "\0" * 19)), PROBLEM

    def assert_no_child_is_left(self):
        until(lambda: not processes_naming(self.home / "tmp"), "a child is left")

    def test_while_a_server_starts_no_child_is_left(self):
        arguments, moments = self.use_a_server_that_never_loads(), random.Random(1)
        for turn in range(KILLS // 5):
            process = self.spawn(*arguments)
            if turn % 2:
                until(lambda: len(processes_naming(self.home / "tmp")) > 2, "it has no children")
            time.sleep(moments.uniform(0, 0.02))
            process.kill()
            self.assert_no_child_is_left()

    def test_nor_when_the_terminal_closes_on_a_suspended_prism(self):
        screen = self.explore(*self.use_a_server_that_never_loads(), ready="loading")
        screen.press("C-z")
        screen.expect("in the background")
        screen.close()
        self.assert_no_child_is_left()

    def test_of_several_that_open_one_session_at_once_none_loses_a_word(self):
        self.solve(*PUZZLE, "--session=s.jsonl")
        openers = [self.talk("open", "s.jsonl") for _ in range(4)]
        for ask in openers:
            ask("status")  # it has read the file, so it cannot inherit another's advice
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda n: openers[n](f"inject advice {n}"), range(4)))
        paths = [ask("status")["session"] for ask in openers]
        for ask in openers:
            ask.kill()
        self.assertEqual((len(set(paths)), paths.count("s.jsonl")), (4, 1))
        for n, path in enumerate(paths):
            self.assertEqual(advice_in(self.talk("open", path)), [f"advice {n}"])


class Disks(EvalTest):
    """Each test has a small disk of its own, in a mount namespace that prism is run in."""

    def setUp(self):
        super().setUp()
        (self.home / "disk").mkdir()
        script = "mount -t tmpfs -o size=1m none disk && echo mounted && exec cat"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        holder = subprocess.Popen(["unshare", "-rm", "sh", "-c", script], cwd=self.home, **pipes)
        self.addCleanup(holder.communicate)
        if not holder.stdout.readline():
            self.skipTest("this system does not let a user mount a disk of their own")
        self.wrapper = ("nsenter", f"-t{holder.pid}", "-U", "-m", "-w", "--preserve-credentials")

    def shell(self, script):
        subprocess.run([*self.wrapper, "sh", "-c", script], check=True, stderr=subprocess.DEVNULL)

    def fill(self):
        self.shell("cat /dev/zero >disk/filler || true")

    def test_a_full_one_fails_commands_until_there_is_room(self):
        ask = self.talk(*ENDLESS, "--session=disk/s.jsonl")
        ask("inject before")
        self.fill()
        self.assertIn("No space left", ask.attempt("run 50")["error"])
        self.assertIn("No space left", ask.attempt("inject during")["error"])
        self.shell("rm disk/filler")
        ask("inject after")
        tree = ask("tree")["nodes"]
        ask.kill()
        ask = self.talk("open", "disk/s.jsonl")
        self.assertEqual((advice_in(ask)[::2], ask("tree")["nodes"]), (["before", "after"], tree))

    def test_a_session_that_ended_on_a_full_one_opens(self):
        ask = self.talk(*ENDLESS, "--session=disk/s.jsonl")
        ask("inject before")
        self.fill()
        ask.attempt("run 50")
        self.assertEqual(ask.end(), 3)
        self.assertEqual(advice_in(self.talk("open", "disk/s.jsonl")), ["before"])

    def test_a_full_one_leaves_the_bank_whole(self):
        add = ("memory", "add", "--bank=disk/bank.db", "--kind=fallacy")
        self.prism(*add, "Before")
        self.fill()
        self.prism(*add, "During", status=3)
        self.shell("rm disk/filler")
        listed = self.prism("memory", "list", "--bank=disk/bank.db").stdout
        self.assertEqual(("Before" in listed, "During" in listed), (True, False))

    def test_a_full_one_leaves_no_piece_of_a_copy(self):
        ask = self.talk(*PUZZLE)
        self.fill()
        for command in ("save disk/copy", "export html disk/copy", "screenshot disk/copy"):
            self.assertIn("No space left", ask.attempt(command)["error"])
            self.shell("test ! -s disk/copy")

    def test_an_evaluation_goes_on_once_there_is_room(self):
        arguments = (self.rows(sums(6)), "--url", self.serve(policy=adder()).url, "--out=disk/run")
        self.evaluate(*arguments, "--limit=2")
        self.fill()
        self.assertIn("No space left", self.prism("eval", *arguments, status=3).stderr)
        self.shell("rm disk/filler")
        results, _ = self.evaluate(*arguments)
        self.assertEqual([result["correct"] for result in results], [True] * 6)

    def test_a_read_only_one(self):
        self.solve(*PUZZLE, "--session=disk/s.jsonl")
        self.prism("memory", "add", "--bank=disk/bank.db", "--kind=fallacy", "Before")
        self.shell("mount -o remount,ro,bind disk")
        self.refuses("solve", *PUZZLE, "--session=disk/t.jsonl", saying="Read-only", status=3)
        ask = self.talk("open", "disk/s.jsonl", "--bank=disk/bank.db")
        ask("inject kept")
        copy = ask("status")["session"]
        ask.kill()
        self.assertEqual(advice_in(self.talk("open", copy)), ["kept"])
        self.assertIn("Before", self.prism("memory", "list", "--bank=disk/bank.db").stdout)
        self.env["XDG_STATE_HOME"] = str(self.home / "disk")
        self.refuses("solve", *PUZZLE, saying="--no-session", status=3)
