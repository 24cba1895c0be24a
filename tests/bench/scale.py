"""A search of 1,000,000 nodes: its memory, its frames, its keys, and opening and rewinding it.

scale.c records the search and measures what lies within the process. The rest is timed from
outside, by typing at the real program on a pseudo-terminal.
"""

import argparse
import itertools
import json
import os
import pty
import random
import select
import subprocess
import tempfile
import termios
import time
from pathlib import Path
from statistics import median

from targets import PUZZLE, at_least, at_most

SIZE = (48, 160)  # as in scale.c
FRAME = 1 / 60
PATIENCE = 300

# Each of these keys paints a letter that nothing else does, in the complaint of a failed `help`.
MARKERS = {"1": "Ж", "2": "Ю"}

# To move about and to change panes; and `3`, which waits for the engine's answer.
KEYS = ["j", "j", "j", "k", "l", "l", "h", "J", "K", "\x06", "\x02", "g", "G", "b", "F", "3"]


class Screen:
    def __init__(self, command: list[str], folder: Path) -> None:
        places = {f"XDG_{name}_HOME": str(folder) for name in ("CONFIG", "DATA", "STATE")}
        environment = os.environ | places | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        bindings = {key: f"help {letter}" for key, letter in MARKERS.items()} | {"3": "speed max"}
        (folder / "prism").mkdir()
        (folder / "prism/config").write_text(
            "".join(f"bind {key} {bound}\n" for key, bound in bindings.items()), encoding="utf-8"
        )
        self.markers = itertools.cycle(MARKERS.items())
        self.terminal, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, SIZE)
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, env=environment, start_new_session=True
        )
        os.close(theirs)

    def await_paint(self, text: str) -> None:
        painted = b""
        while text.encode() not in painted:
            if not select.select([self.terminal], [], [], PATIENCE)[0]:
                raise TimeoutError(f"the screen never showed {text}")
            painted = painted[-64:] + os.read(self.terminal, 1 << 16)

    def press(self, keys: str) -> float:
        """The seconds until these keys, and then a marker, have been obeyed and painted."""
        key, letter = next(self.markers)
        began = time.perf_counter()
        os.write(self.terminal, (keys + key).encode())
        self.await_paint(letter)
        return time.perf_counter() - began

    def require(self, text: str, shot: Path) -> None:
        shot.unlink(missing_ok=True)
        self.press(f":screenshot {shot}\r")
        if text not in shot.read_text(encoding="utf-8"):
            raise RuntimeError(f"expected {text} in\n{shot.read_text(encoding='utf-8')}")

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


def time_keys(screen: Screen, draw: random.Random) -> list[float]:
    waits = []
    for _ in range(1000):
        time.sleep(draw.uniform(0, 0.004))
        waits.append(screen.press(draw.choice(KEYS)))
    return sorted(waits)


def measure(scale: str, prism: str, nodes: int, folder: Path) -> None:
    session, shot, draw = folder / "session.jsonl", folder / "screen.txt", random.Random(1)
    inside = json.loads(subprocess.check_output([scale, PUZZLE, str(nodes), session]))
    rollouts = inside["rollouts"]
    print(f"{nodes:,} nodes of {PUZZLE}: {rollouts:,} rollouts, {inside['answers']:,} solutions,")
    print(f"{inside['events']:,} events, {session.stat().st_size / 1e6:.0f} MB")

    began = time.perf_counter()
    screen = Screen([prism, "open", "--no-bank", str(session)], folder)
    try:
        screen.await_paint("STOPPED")
        screen.press("")
        opening = time.perf_counter() - began
        backs = [screen.press(",") for _ in range(200)]
        screen.require("IN THE PAST", shot)
        stops = [0, rollouts - 1, 0, *(draw.randrange(rollouts) for _ in range(20)), 1]
        jumps = [screen.press(f":goto {rollout}\r") for rollout in stops]
        screen.require("rollout 1/", shot)
        jumps.append(screen.press("L") + screen.press(""))
        screen.press(":set limit-nodes 100000000\r:set limit-session 100000000000\r3 ")
        keys = time_keys(screen, draw)
        screen.require("RUNNING", shot)
    finally:
        screen.close()

    small, large = inside["small_frame"], inside["large_frame"]
    print(f"  the history: {inside['history_bytes']:.0f} bytes a node")
    print(f"  a frame: {small * 1e3:.2f} ms at 1,000 nodes, {large * 1e3:.2f} ms at {nodes:,}")
    print(f"  a key: {spread(keys)}, 99th percentile {keys[len(keys) * 99 // 100] * 1e3:.1f} ms")
    print(f"  opening: {opening:.2f} s; cJSON's parse: {inside['parsing']:.2f} s")
    print(f"  a step back: {spread(backs)}\n  a jump: {spread(jumps)}\n")
    at_most("bytes a node in a copy of the state", inside["state_bytes"], 200)
    at_most("a frame, over one at 1,000 nodes", large / small, 2)
    prompt = 100 * sum(wait <= FRAME for wait in keys) / len(keys)
    at_least("percent of keys painted within a 60 Hz frame", prompt, 99)
    at_most("opening, over cJSON's parse", opening / inside["parsing"], 3)
    at_most("the slowest step back, in 60 Hz frames", max(backs) / FRAME, 1)
    at_most("the slowest jump, over opening", max(jumps) / opening, 0.2)


def spread(seconds: list[float]) -> str:
    return f"median {median(seconds) * 1e3:.1f} ms, slowest {max(seconds) * 1e3:.1f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scale", help="the program built from scale.c")
    parser.add_argument("prism")
    parser.add_argument("--nodes", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=Path(arguments.scale).parent.resolve()) as folder:
        measure(arguments.scale, arguments.prism, arguments.nodes, Path(folder))


if __name__ == "__main__":
    main()
