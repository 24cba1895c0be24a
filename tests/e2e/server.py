"""A scripted OpenAI-compatible server on the loopback interface.

A script is a function from a Request to its reply: a string, or a list of parts. A part is a
string of content, a dict that is a whole delta, bytes to send as they are, HOLD or DROP. A Status
in place of the list is an HTTP error, and DROP is no response at all. The script for embeddings
gives a list of vectors instead.
"""

import itertools
import json
import re
import select
import sys
import threading
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from waiting import until

HOLD = object()  # say no more until `release`, or until the client leaves
DROP = object()  # close the connection here
PROMPT_TOKENS, COMPLETION_TOKENS = 50, 10


@dataclass
class Status:
    code: int
    message: str
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    body: dict
    number: int
    held: bool = False
    cancelled: bool = False

    @property
    def text(self):
        if "input" in self.body:
            return "\n".join(self.body["input"])
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def role(self):
        if "input" in self.body:
            return "embed"
        if "Perfect" in self.text:
            return "judge"
        return "manager" if "different solutions" in self.text else "policy"

    @property
    def depth(self):
        """How many steps the prompt already holds, if they are those of `two_steps`."""
        return len(re.findall(r"Idea \w+:", self.text.split("Advice")[0]))

    @property
    def word(self):
        """A word that no other request has."""
        return "".join("bcdfghjklm"[int(digit)] + "a" for digit in str(self.number))


def two_steps(request):
    """A fresh first step, then a fresh answer of 40."""
    if request.depth == 0:
        return f"Idea {request.word}: count 6 * 7 = 42 pears."
    return f"By {request.word}, 42 - 2 = 40. The answer is 40."


def bag_of_words(text):
    """A vector that counts a text's words, whatever their order."""
    places = [zlib.crc32(word.encode()) % 256 for word in re.findall(r"\w+", text.lower())]
    return [places.count(place) for place in range(256)]


def embed_with(vector_of):
    return lambda request: [vector_of(text) for text in request.body["input"]]


def reply_with(reply):
    return lambda request: reply


def in_turn(*scripts):
    """Uses each script once, and the last for ever."""
    turns = itertools.chain(scripts, itertools.repeat(scripts[-1]))
    return lambda request: next(turns)(request)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def send_json(self, code, document, headers=None):
        self.send_response(code)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def admit(self):
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.server.keys.add(key)
        if self.server.key not in (None, key):
            self.send_json(401, {"error": {"message": f"Incorrect API key: {key}"}})
        elif self.path.partition("?")[0] not in (
            "/v1/models",
            "/v1/chat/completions",
            "/v1/embeddings",
        ):
            self.send_json(404, {"error": {"message": "Not found"}})
        else:
            return True
        return False

    def do_GET(self):
        if self.path == "/props" and self.server.slots:
            self.send_json(
                200, {"total_slots": self.server.slots, "default_generation_settings": {}}
            )
        elif self.admit():
            self.send_json(200, {"data": self.server.models})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.admit():
            return
        with self.server.lock:
            request = Request(body, len(self.server.requests))
            self.server.requests.append(request)
            reply = self.server.scripts[request.role](request)
        if isinstance(reply, Status):
            self.send_json(reply.code, {"error": {"message": reply.message}}, reply.headers)
            return
        if reply is DROP:
            return
        if request.role == "embed":
            self.send_json(200, {"data": [{"embedding": vector} for vector in reply]})
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.stream(request, [reply] if isinstance(reply, str) else reply)

    def stream(self, request, parts):
        for part in parts:
            if part is DROP or (part is HOLD and not self.hold(request)):
                return
            if isinstance(part, bytes):
                self.wfile.write(part)
            elif part is not HOLD:
                delta = part if isinstance(part, dict) else {"content": part}
                self.send_chunk({"choices": [{"index": 0, "delta": delta}]})
        spent = min(COMPLETION_TOKENS, request.body["max_tokens"])
        self.send_chunk(
            {
                "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": spent},
            }
        )
        self.wfile.write(b"data: [DONE]\n\n")

    def send_chunk(self, chunk):
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def hold(self, request):
        request.held = True
        while not (self.server.released or self.server.stopped or request.cancelled):
            request.cancelled = bool(select.select([self.connection], [], [], 0.02)[0])
        request.held = False
        return self.server.released and not request.cancelled


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    slots = 0  # with any, it says so as llama-server does

    def __init__(
        self, policy=two_steps, judge=None, manager=None, key=None, models=None, port=0, embed=None
    ):
        super().__init__(("127.0.0.1", port), Handler)
        self.scripts = {
            "policy": policy,
            "judge": judge or reply_with("Good. It follows."),
            "manager": manager or reply_with("Count the whole before taking parts away."),
            "embed": embed or embed_with(bag_of_words),
        }
        self.key, self.models = key, models or [{"id": "scripted"}]
        self.requests, self.keys, self.lock = [], set(), threading.Lock()
        self.released = self.stopped = False
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, connection, address):
        """A client may leave at any moment. Anything else is a fault in the script."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(connection, address)

    def asked(self, role):
        return [request for request in self.requests if request.role == role]

    def holding(self, count=1):
        """Waits until at least so many requests are held, and returns them."""
        until(lambda: sum(r.held for r in self.requests) >= count, f"{count} requests never came")
        return [request for request in self.requests if request.held]

    def release(self):
        self.released = True

    def stop(self):
        self.shutdown()
        self.server_close()
        self.stopped = True
