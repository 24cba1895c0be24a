"""A model that costs no computing: a server on the loopback interface with slots and a latency.

It solves any problem in a few equations, now and then a false one, and grades steps. What it
writes depends on the request's seed and steps alone, and a grade on the steps alone.
"""

import json
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from typing import Any

STEPS = 4  # and then the answer
SLIPS = 0.05
GRADES = {"Perfect": 25, "Good": 60, "Fair": 10, "Bad": 5}
VERBS = ["Count", "Add", "Gather", "Include", "Bring in", "Take"]
THINGS = ["the rows", "the boxes", "what is left", "the second lot"]
# With six, one ending in six repeats the last, as with SmolLM2-1.7B on SVAMP (3 of 19).
ENDINGS = ["The", "So the", "Thus the", "Then the", "In all, the", "Therefore, the"]


def solution(prompt: str, seed: int, endings: int) -> str:
    values = re.findall(r"= (\d+)", prompt.partition("Steps so far:")[2].partition("\n\n")[0])
    random = Random(f"{seed} {values}")
    value, lines = int(values[-1]) if values else 10, []
    for number in range(len(values) + 1, STEPS + 1):
        more = random.randint(2, 4)
        total = value + more + (random.random() < SLIPS)
        words = f"{random.choice(VERBS)} {random.choice(THINGS)}"
        lines.append(f"Step {number}: {words}: {value} + {more} = {total}.\n")
        value = total
    return f"{''.join(lines)}{random.choice(ENDINGS[:endings])} answer is {value}."


def reply_to(body: dict[str, Any], endings: int) -> str:
    prompt = body["messages"][-1]["content"]
    if "Perfect" in prompt:
        return f"{Random(prompt).choices(list(GRADES), list(GRADES.values()))[0]}. So it seems."
    if "different solutions" in prompt:
        return "Count the whole before taking parts away."
    return solution(prompt, body["seed"], endings)


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def log_message(self, format: str, *arguments: Any) -> None:
        pass

    def send(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self) -> None:
        models = {"data": [{"id": "scripted"}]}
        slots = {"total_slots": self.server.slots, "default_generation_settings": {"n_ctx": 4096}}
        self.send("application/json", json.dumps(slots if self.path == "/props" else models))

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        choice = {
            "delta": {"content": reply_to(body, self.server.endings)},
            "finish_reason": "stop",
        }
        with self.server.free:
            began = time.monotonic()
            time.sleep(self.server.latency)
            self.server.spans.append((began, time.monotonic()))
        self.send("text/event-stream", f"data: {json.dumps({'choices': [choice]})}\n\n")


class Server(ThreadingHTTPServer):
    """Serves while it is in a `with`. Each of `spans` is a time for which a slot was busy."""

    request_queue_size = 256

    def __init__(self, slots: int, latency: float, endings: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.slots, self.latency, self.endings = slots, latency, endings
        self.free = threading.Semaphore(slots)
        self.spans: list[tuple[float, float]] = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *details: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, connection: Any, address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(connection, address)
