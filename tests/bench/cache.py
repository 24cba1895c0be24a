"""Measures the share of prompt tokens that a real llama-server takes from its prefix cache.

Each problem gets a default search, on a server that has seen nothing before: one that prism starts,
and then one with llama-server's own defaults, given by --url. The counts are the server's.
"""

import argparse
import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PROBLEMS = [
    "A baker makes 7 trays of 12 rolls. She sells 59 rolls in the morning and 16 in the afternoon. "
    "How many rolls are left?",
    "Tom earns $14 an hour for the first 35 hours of a week, and $20 for each hour after that. "
    "Last week he worked 41 hours and spent $130 on food. How many dollars did he have left?",
    "A school orders 9 boxes of 24 pencils. Each of its 4 classes gets 30 pencils, and the rest "
    "are shared equally among 8 teachers. How many pencils does each teacher get?",
]
# A call is warm unless it found next to nothing, as the first of each kind in each slot does.
PARTS, COLD_TOKENS = ["all", "policy", "scorer", "warm"], 32


@contextmanager
def served_by_prism(program: str, model: str) -> Iterator[list[str]]:
    yield ["--model", model]


@contextmanager
def served_apart(program: str, model: str) -> Iterator[list[str]]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url, direct = f"http://127.0.0.1:{port}", urllib.request.ProxyHandler({})
    command = [program, "--model", model, "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), urllib.request.build_opener(direct).open(f"{url}/health"):
                    break
                time.sleep(0.2)
            yield ["--url", f"{url}/v1"]
        finally:
            server.terminate()


def count(session: Path) -> Counter[str]:
    """A step is scored twice if it is the subject of two calls to the judge that were answered."""
    counts, calls, judged = Counter[str](), {}, Counter[int]()
    for event in map(json.loads, session.read_text().splitlines()):
        if event.get("event") == "call":
            calls[event["call"]] = event
        elif event.get("event") == "reply" and event["outcome"] == "done":
            call = calls[event["call"]]
            judged[call["node"]] += call["role"] == "scorer"
            counts["calls"] += 1
            cached = event.get("cached_tokens", 0)
            for part in ("all", call["role"], "warm" if cached > COLD_TOKENS else "cold"):
                counts.update({part: event.get("prompt_tokens", 0), f"{part} cached": cached})
    return counts + Counter(twice=sum(times > 1 for times in judged.values()))


def search(command: list[str], program: str) -> Counter[str]:
    environment = os.environ | {"XDG_CONFIG_HOME": os.devnull, "PRISM_LLAMA_SERVER": program}
    environment.pop("OPENAI_BASE_URL", None)
    environment.pop("OPENAI_API_KEY", None)
    with tempfile.TemporaryDirectory() as folder:
        session = Path(folder, "s.jsonl")
        command = [*command, "--no-bank", "--session", str(session)]
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        if done.returncode > 1:
            raise SystemExit(done.stderr)
        return count(session)


def show(name: str, counts: Counter[str]) -> None:
    print(
        f"{name:18}{counts['calls']:6}{counts['all']:8}",
        *(f"{counts[f'{part} cached'] / max(counts[part], 1):7.1%}" for part in PARTS),
        f"{counts['twice']:13}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to prism.")
    parser.add_argument("prism")
    parser.add_argument("server", help="the program llama-server")
    parser.add_argument("gguf")
    arguments, flags = parser.parse_known_args()

    print(f"{'':18}{'calls':>6}{'prompt':>8}", *(f"{part:>7}" for part in PARTS), " scored twice")
    for way, serve in (("--model", served_by_prism), ("--url", served_apart)):
        total = Counter[str]()
        for number, problem in enumerate(PROBLEMS, 1):
            with serve(arguments.server, arguments.gguf) as model:
                command = [arguments.prism, "solve", *model, *flags, problem]
                counts = search(command, arguments.server)
            show(f"{way} problem {number}", counts)
            total += counts
        show(f"{way} in all", total)


if __name__ == "__main__":
    main()
