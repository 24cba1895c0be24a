"""Past each limit comes a refusal that names it, within a cap on memory."""

import json
import os

from harness import ENDLESS, PROBLEM, PUZZLE, SANITIZED, PrismTest
from server import reply_with

MIB = 1 << 20
HEADER = '{"format":"prism-session","version":1}\n'
START = '{"event":"start","domain":"reasoning","problem":"How many?"}\n'
CARD = '{"kind":"fallacy","text":"%s"}\n'

# Each way in which a whole file is read.
READERS = (
    ("solve", "--file"),
    ("open", "--no-bank"),
    ("audit", "--prm=arith"),
    ("eval", "--list"),
    ("memory", "import"),
    ("solve", *PUZZLE, "--corpus"),
)


def chunk(content):
    return f"data: {json.dumps({'choices': [{'delta': {'content': content}}]})}\n\n".encode()


class LimitTest(PrismTest):
    def setUp(self):
        if SANITIZED:
            self.skipTest("a sanitizer cannot run under a cap on address space")
        super().setUp()
        self.cap(256)

    def cap(self, mebibytes):
        self.wrapper = ("prlimit", f"--as={mebibytes * MIB}")
        # The C library would set aside 64 MiB of addresses for each thread.
        self.env["MALLOC_ARENA_MAX"] = "1"

    def hollow(self, name, start, size):
        """A file that goes on in zeros, which take no room on the disk."""
        os.truncate(self.write(name, start), size)

    def fails(self, *arguments, saying, stdin="", status=2):
        done = self.prism(*arguments, stdin=stdin, status=status)
        self.assertIn(saying, (done.stderr + done.stdout)[-2000:])


class Texts(LimitTest):
    def test_a_problem(self):
        self.write("long.txt", "word " * (20 * MIB))
        self.refuses("solve", "--file", "long.txt", saying="limit of 1 MiB")
        self.write("set.jsonl", json.dumps({"problem": "a" * (MIB + 1), "response": "4"}))
        for reader in READERS[:4]:
            self.refuses(*reader, "set.jsonl", saying="limit of 1 MiB")

    def test_a_step_in_a_file(self):
        step = "a" * (MIB + 1)
        self.write("trace.jsonl", json.dumps({"problem": "P", "steps": [step]}))
        root = json.dumps({"id": 0, "text": "P"})
        self.write("log.jsonl", f"{root}\n{json.dumps({'id': 1, 'parent': 0, 'text': step})}\n")
        self.write("cards.jsonl", CARD % step)
        self.refuses("audit", "--prm=arith", "trace.jsonl", saying="limit of 1 MiB")
        self.refuses("open", "log.jsonl", saying="limit of 1 MiB")
        self.refuses("memory", "import", "cards.jsonl", saying="limit of 1 MiB")

    def test_a_step_from_a_model(self):
        url = self.serve(policy=reply_with([chunk("and so on\n" * 100) * 1100])).url
        for action in ("step", "stream"):
            flags = ("--url", url, f"--set=actions={action}", "--set=branch=1", "--rollouts=1")
            self.fails("solve", *flags, "--parallel=1", PROBLEM, saying="limit of 1 MiB", status=1)

    def test_a_command(self):
        self.fails(*PUZZLE, stdin=f"inject {'a' * (8 * MIB)}\n", saying="limit of 1 MiB")

    def test_a_paste(self):
        terminal = self.explore(*PUZZLE)
        terminal.press(":")
        pasted = self.write("pasted.txt", "word " * (MIB // 4))
        terminal.tmux("load-buffer", str(pasted), ";", "paste-buffer", "-p")
        terminal.expect("limit of 1 MiB")


class Replies(LimitTest):
    def solve_with(self, *parts, **expected):
        url = self.serve(policy=reply_with(list(parts))).url
        flags = ("--parallel=1", "--rollouts=1", "--set=branch=1", "--set=max-expansions=1")
        self.fails("solve", "--url", url, *flags, PROBLEM, status=(1, 3), **expected)

    def test_a_reply(self):
        thought = {"reasoning_content": "hmm " * (MIB // 4)}
        self.solve_with(*[thought] * 17, saying=f"over {16 * MIB} bytes")

    def test_an_event_that_never_ends(self):
        self.solve_with(b"data: " + b"a" * (33 * MIB), saying="over 32 MiB")


class Files(LimitTest):
    def test_a_line(self):
        self.hollow("session.jsonl", HEADER + START, 1 << 30)
        for reader in (("open",), ("export", "json")):
            self.refuses(*reader, "session.jsonl", saying=":3: the line is longer than the limit")

    def test_a_line_that_is_followed(self):
        self.hollow("log.jsonl", '{"id":0,"text":"P"}\n', 300 * MIB)
        with open(self.home / "log.jsonl", "a") as log:
            log.write("\n")
        self.fails("open", "--follow", "log.jsonl", saying="at most 64 MiB", status=(0, 2))

    def test_a_document(self):
        self.hollow("huge.json", "[", 256 * MIB + 1)
        for reader in (*READERS, (*PUZZLE, "-x")):
            self.refuses(*reader, "huge.json", saying="limit of 256 MiB")

    def test_a_document_with_no_end(self):
        self.cap(768)
        self.refuses("audit", "--prm=arith", "/dev/zero", saying="limit of 256 MiB")

    def test_nesting(self):
        nested = '{"a":' * 1001 + "0" + "}" * 1001 + "\n"
        self.write("deep.json", nested)
        self.write("session.jsonl", HEADER + START + nested)
        for arguments in (
            *((*reader, "deep.json") for reader in READERS),
            ("open", "session.jsonl"),
        ):
            self.assertRegex(self.refuses(*arguments, saying="nested"), "1,?000 deep")

    def test_values(self):
        many = "[" + "0," * 5_000_000 + "0]\n"
        self.write("many.json", many)
        self.write("session.jsonl", HEADER + START + many)
        for arguments in (
            *((*reader, "many.json") for reader in READERS),
            ("open", "session.jsonl"),
        ):
            self.assertRegex(self.refuses(*arguments, saying="values"), "5,?000,?000 values")

    def test_cells(self):
        self.write("many.csv", "kind,text,problem\n" + "a\n" * 5_000_000)
        self.write("wide.csv", "problem" + ",note" * 3000 + "\n" + "a\n" * 3000)
        self.refuses("memory", "import", "many.csv", saying="limit of 5000000 cells")
        for name in ("many.csv", "wide.csv"):
            self.refuses("eval", "--list", name, saying="limit of 5000000 cells")


class Trees(LimitTest):
    def test_nodes_in_a_search(self):
        result = self.solve(*ENDLESS, "--set=limit-nodes=3000")
        self.assertIn("limit-nodes=3000", result["reason"])
        self.assertLess(result["nodes"], 3100)

    def test_nodes_in_a_file(self):
        rows = [{"id": id, "parent": 0 if id else None, "text": "a"} for id in range(100)]
        self.write("log.jsonl", "\n".join(map(json.dumps, rows)))
        self.fails("open", "log.jsonl", "--set=limit-nodes=50", saying="limit-nodes")

    def test_depth(self):
        self.refuses("solve", *PUZZLE, "--set=depth=1001", saying="from 1 to 1000")
        self.write("trace.jsonl", json.dumps({"problem": "P", "steps": ["a"] * 1001}))
        self.refuses("open", "trace.jsonl", saying="limit of 1000")
        node = {"event": "node", "text": "a", "key": "1"}
        nodes = (json.dumps({**node, "node": id + 1, "parent": id}) + "\n" for id in range(1001))
        self.write("session.jsonl", HEADER + START + "".join(nodes))
        self.refuses("open", "session.jsonl", saying="limit of 1000")

    def test_a_session_pauses_at_its_size_and_can_go_on(self):
        ask = self.talk(*ENDLESS, "--session=s.jsonl", f"--set=limit-session={MIB}")
        ask("run")
        stopped = ask("status")
        self.assertIn(f"limit-session={MIB}", stopped["reason"])
        self.assertLess((self.home / "s.jsonl").stat().st_size, 1.1 * MIB)
        ask(f"set limit-session {2 * MIB}")
        ask("run 3")
        self.assertGreater(ask("status")["rollouts"], stopped["rollouts"])
