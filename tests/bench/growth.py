"""How the cost of each reader, of grading and of each export grows with its input.

Each case runs at one size and at ten times that. Its cost is the program's CPU time, the least of
a few runs, less that of the same case at the least size.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import NamedTuple

import growth_inputs as make

RUNS = 3
LEAST_SIZE = 3
LEAST_SECONDS = 0.005  # a smaller difference is lost in the noise of starting a process
MOST_SECONDS = 60
# Caches and sorting account for some excess over ten. A quadratic cost comes near a hundred.
MOST_RATIO = 20


class Case(NamedTuple):
    name: str
    size: int
    command: str  # FILE stands for the input, and URL for a server that replies with it
    write: Callable[[int], Iterable[str]]
    by_output: bool = False  # its output grows faster than its input, so the cost is for each byte


OPEN, LIST, AUDIT = "open FILE --no-bank", "eval --list FILE", "audit FILE --prm arith"
SOLVE = "solve --no-bank --url URL --prm none --set openings=1 --rollouts 1 Why?"
IMPORT = "memory import FILE --dry-run --format"
CORPUS = "--no-bank --puzzle 1,2 --corpus FILE"

CASES = [
    Case("reply: thinking, in tokens", 10000, SOLVE, make.thinking),
    Case("reply: one step, in tokens", 5000, SOLVE, make.long_step),
    Case("reply: one step, in lines", 3000, SOLVE, make.tall_step),
    Case("reply: a step at a time", 5000, SOLVE + " --set actions=step", make.long_step),
    Case("reply: tokens with their odds", 5000, SOLVE, make.odds),
    Case("session: nodes", 10000, OPEN, make.session),
    Case("session: answers", 10000, OPEN, make.answered_session),
    Case("traces: rows", 3000, OPEN + " --item 0", make.traces),
    Case("traces: solutions of one problem", 2000, OPEN, make.solutions),
    Case("traces: different answers", 1000, "export sdpo FILE", make.disputes),
    Case("traces: different answers, opened", 1000, OPEN, make.disputes),
    Case("traces: lines of prose", 5000, OPEN, make.prose),
    Case("search log: nodes, children first", 3000, OPEN, make.search_log),
    Case("set: rows of JSON", 5000, LIST, make.set_rows),
    Case("set: rows of CSV", 5000, LIST, make.table_rows),
    Case("set: columns of CSV", 3000, LIST, make.table_columns),
    Case("bank: rows of JSON", 2000, IMPORT + " jsonl", make.cards),
    Case("bank: rows of CSV", 2000, IMPORT + " csv", make.card_table),
    Case("corpus: paragraphs", 2000, CORPUS, make.corpus),
    Case("script: commands", 5000, "--no-bank -x FILE", make.script),
    Case("grading: words before the answer", 10000, AUDIT, make.rambling),
    Case("grading: open brackets", 10000, AUDIT, make.brackets),
    Case("grading: equations in a step", 3000, AUDIT, make.equations),
    Case("audit: traces", 500, AUDIT, make.traces),
    Case("audit: steps in a trace", 100, AUDIT + " --all-steps", make.many_deep_traces),
    Case("eval: puzzles", 50, "eval FILE --no-bank", make.puzzles),
    *(
        Case(f"export {form}: nodes", 3000, f"export {form} FILE", make.session)
        for form in ("json", "text", "dot", "html")
    ),
    *(
        Case(f"export {form}: solutions", 2000, f"export {form} FILE", make.solutions)
        for form in ("sdpo", "classes", "sft")
    ),
    Case("export classes: depth", 100, "export classes FILE", make.deep_traces, by_output=True),
]


class Replier(BaseHTTPRequestHandler):
    reply = b""

    def log_message(self, *arguments: object) -> None:
        pass

    def send(self, body: bytes) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        self.send(json.dumps({"data": [{"id": "model"}]}).encode())

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send(self.reply)


class Cost(NamedTuple):
    seconds: float
    read: int
    written: int


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def limit_cpu() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def measure(prism: Path, url: str, case: Case, size: int, runs: int) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        source, output = Path(home, "input"), Path(home, "output")
        Replier.reply = "".join(case.write(size)).encode()
        names = {"FILE": str(source), "URL": url}
        command = [str(prism), *(names.get(word, word) for word in case.command.split())]
        times = []
        for _ in range(runs):
            source.write_bytes(Replier.reply)
            before = cpu_of_children()
            with output.open("w") as out:
                done = subprocess.run(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=subprocess.PIPE,
                    env={"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"},
                    preexec_fn=limit_cpu,
                )
            if done.returncode:
                raise RuntimeError(f"exit status {done.returncode}: {done.stderr.decode()}")
            times.append(cpu_of_children() - before)
        return Cost(min(times), len(Replier.reply), output.stat().st_size)


def report(prism: Path, url: str, case: Case, runs: int) -> bool:
    try:
        sizes = (LEAST_SIZE, case.size, 10 * case.size)
        least, small, large = (measure(prism, url, case, size, runs) for size in sizes)
    except RuntimeError as error:
        print(f"{case.name:36} FAILED: {error}", flush=True)
        return False
    ratio = (large.seconds - least.seconds) / max(small.seconds - least.seconds, LEAST_SECONDS)
    growth = large.written / small.written if case.by_output else 10
    good = ratio / growth <= MOST_RATIO / 10
    print(
        f"{case.name:36}{10 * case.size:8}{large.read / 1e6:7.1f}{large.seconds:9.2f}{ratio:7.1f}",
        f"for {growth:.0f} times the output" * case.by_output,
        "TOO STEEP" * (not good),
        flush=True,
    )
    return good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prism", type=Path)
    parser.add_argument("words", nargs="*", help="run only the cases with one of these in name")
    parser.add_argument("--runs", type=int, default=RUNS)
    arguments = parser.parse_args()
    server = HTTPServer(("127.0.0.1", 0), Replier)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    print(f"{'':36}{'size':>8}{'MB':>7}{'seconds':>9}{'ratio':>7}")
    results = [
        report(arguments.prism.resolve(), url, case, arguments.runs)
        for case in CASES
        if any(word in case.name for word in arguments.words or [""])
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
