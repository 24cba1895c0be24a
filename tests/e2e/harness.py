"""What every end-to-end test stands on: a private home, and ways to run prism in it."""

import json
import os
import queue
import re
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from server import Server
from terminal import Terminal
from waiting import PATIENCE

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PRISM_TEST_BUILD", ROOT / "build"))
PRISM = str(BUILD / "prism")
SANITIZED = bool(os.environ.get("PRISM_TEST_SANITIZER"))
# UBSan beside AddressSanitizer may ignore log_path, so a report also shows as this exit status.
SANITIZER_STATUS = 99

PROBLEM = "A crate holds 6 rows of 7 pears. 2 pears are eaten. How many are left?"
PUZZLE = ("--puzzle", "3 3 8 8")
# No search can solve or exhaust this one in the time of a test.
ENDLESS = ("--puzzle", "1 2 3 4 5 6 7 = 99991", "--rollouts", "1000000")


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def as_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def subtree(nodes, top):
    """The ids of `top` and of all below it. A parent always comes before its children."""
    ids = {top}
    for node in nodes:
        if node["parent"] in ids:
            ids.add(node["id"])
    return ids


class Dialogue:
    """A prism in line mode, which takes one command at a time and answers in JSON."""

    def __init__(self, process):
        self.process = process
        self.lines = queue.Queue()
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        for line in self.process.stdout:
            self.lines.put(line)
        self.lines.put(None)

    def attempt(self, command):
        print(command, file=self.process.stdin, flush=True)
        line = self.lines.get(timeout=PATIENCE)
        assert line, f"prism ended at `{command}`: {self.process.stderr.read()}"
        return json.loads(line)

    def __call__(self, command):
        reply = self.attempt(command)
        assert reply["ok"], f"`{command}` failed: {reply}"
        return reply

    def end(self):
        self.process.stdin.close()
        status = self.process.wait(PATIENCE)
        self.reader.join(PATIENCE)
        return status

    def kill(self):
        self.process.kill()
        self.end()


class PrismTest(unittest.TestCase):
    maxDiff = None
    wrapper = ()  # a command that runs prism

    def setUp(self):
        self.home = Path(tempfile.mkdtemp(prefix="prism-test-"))
        self.addCleanup(shutil.rmtree, self.home)
        self.addCleanup(self._check_sanitizer_logs)
        (self.home / "tmp").mkdir()
        options = f"log_path={self.home}/sanitizer:exitcode={SANITIZER_STATUS}"
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "XDG_CONFIG_HOME": str(self.home / "config"),
            "XDG_DATA_HOME": str(self.home / "data"),
            "XDG_STATE_HOME": str(self.home / "state"),
            "XDG_CACHE_HOME": str(self.home / "cache"),
            "ASAN_OPTIONS": options,
            "UBSAN_OPTIONS": f"{options}:print_stacktrace=1",
            "TSAN_OPTIONS": f"{options}:atexit_sleep_ms=0",
        }

    def configure(self, lines):
        """Most scripts give one step a call, so that is asked for unless a test says otherwise."""
        self.write("config/prism/config", f"{lines}\nset actions step\n")

    def _check_sanitizer_logs(self):
        reports = "".join(log.read_text() for log in self.home.glob("sanitizer.*"))
        # The leak check says this of a process that a test killed in the middle of it.
        reports = re.sub(r"==\d+==Unable to get registers from thread \d+\.", "", reports)
        self.assertFalse(reports.strip() != "", reports)

    def given(self, variable, what):
        """The path in an environment variable; without one, the test is skipped."""
        if not os.environ.get(variable):
            self.skipTest(f"${variable} does not name {what}")
        return Path(os.environ[variable]).absolute()

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def rows(self, rows, name="set.jsonl"):
        """Writes JSON Lines, and returns the file's name."""
        self.write(name, as_lines(*rows))
        return name

    def read(self, name):
        return (self.home / name).read_text()

    def events(self, name, kind):
        return [line for line in json_lines(self.read(name)) if line.get("event") == kind]

    def prism(self, *arguments, stdin="", status=0):
        """Runs it to its end. `status` is the exit status to expect, or several."""
        done = subprocess.run(
            [*self.wrapper, PRISM, *arguments],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.home,
            env=self.env,
            timeout=PATIENCE * 4,
        )
        expected = status if isinstance(status, tuple) else (status,)
        self.assertIn(done.returncode, expected, f"{arguments}\n{done.stdout[-2000:]}{done.stderr}")
        return done

    def solve(self, *arguments, status=(0, 1), **rest):
        return json.loads(self.prism("solve", "--json", *arguments, status=status, **rest).stdout)

    def export(self, name):
        return json.loads(self.prism("export", "json", name).stdout)

    def refuses(self, *arguments, saying, status=2):
        """It ends with one line on standard error, which holds `saying`, and with no result."""
        done = self.prism(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"\Aprism: [^\n]+\n\Z")
        self.assertIn(saying, done.stderr)
        return done.stderr

    def spawn(self, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [*self.wrapper, PRISM, *arguments],
            encoding="utf-8",
            cwd=self.home,
            env=self.env,
            **pipes,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def talk(self, *arguments):
        dialogue = Dialogue(self.spawn("--json", *arguments))
        self.addCleanup(self._end_dialogue, dialogue)
        return dialogue

    def _end_dialogue(self, dialogue):
        if dialogue.process.returncode is None:
            self.assertIn(dialogue.end(), (0, 2, 3), dialogue.process.stderr.read())

    def serve(self, **script):
        if not (self.home / "config/prism/config").exists():
            self.configure("")
        server = Server(**script)
        self.addCleanup(server.stop)
        return server

    def explore(self, *arguments, size=(80, 24), env=None, ready="PAUSED"):
        folder = Path(tempfile.mkdtemp(dir=self.home))
        variables = [f"{name}={value}" for name, value in (env or {}).items()]
        terminal = Terminal(
            folder, self.home, self.env, [*self.wrapper, "env", *variables, PRISM, *arguments], size
        )
        self.addCleanup(terminal.close)
        self.addCleanup(self._end_explorer, terminal)
        terminal.expect(ready)
        return terminal

    def _end_explorer(self, terminal):
        """A clean exit is what lets the sanitizers look for leaks."""
        if terminal.hung_up:
            return
        if not terminal.ended():
            terminal.press("C-u")
            terminal.enter(":quit now")
        self.assertIn(terminal.status(), (0, 1, 2, 3, 130, 143), terminal.screen())
