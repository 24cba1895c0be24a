"""Prompts that say what they are, so that a script need not know how the built-in ones read."""

import re

from harness import PROBLEM, PrismTest

TEMPLATES = "first-step step last-step solution continuation ask answer reanswer rephrase retrieve"
BLANKS = "problem steps notes question passages step"


def part(request, name):
    return re.search(f"<{name}>(.*?)</{name}>", request.text, re.DOTALL)[1]


def kind(request):
    return part(request, "kind")


def steps(request):
    """The steps that a prompt shows, without their numbers."""
    return re.findall(r"^\D*\d+[:.] (.+)$", part(request, "steps"), re.MULTILINE)


def by_kind(**scripts):
    """A policy that gives a fresh reply of the right shape, but where it is given a script."""

    def policy(request):
        name, word = kind(request).replace("-", "_"), request.word
        if name in scripts:
            return scripts[name](request)
        if name in ("solution", "continuation"):
            return f"By {word}, 42 - 2 = 40.\nThe answer is 40."
        if name == "last_step":
            return f"By {word}, the answer is 40."
        return f"What is {word}?" if name == "ask" else f"A {name} called {word}."

    return policy


def children(nodes, id):
    return [node for node in nodes if node["parent"] == id]


def path_to(nodes, id):
    """The steps from the root's child down to this one."""
    return [*path_to(nodes, nodes[id]["parent"]), nodes[id]] if id else []


def texts(nodes):
    return [node["text"] for node in nodes]


class MarkedTest(PrismTest):
    def marks(self):
        blanks = "".join(f"<{name}>{{{name}}}</{name}>\n" for name in BLANKS.split())
        for name in (*TEMPLATES.split(), "judge"):
            grades = "Perfect to Bad" * (name == "judge")
            self.write(name, f"<kind>{name}</kind>\n{blanks}{grades}")
            yield f"template {name} {name}"

    def flags(self, server, method, **options):
        flags = ["--url", server.url, "--method", method, "--session", "search.jsonl"]
        (self.home / "search.jsonl").unlink(missing_ok=True)
        for name, value in ({"parallel": 1} | options).items():
            flags += ["--set", f"{name.replace('_', '-')}={value}"]
        return flags

    def begin(self, server, method, *more, problem=(PROBLEM,), **options):
        """A dialogue with a new search, which is recorded in search.jsonl."""
        ask = self.talk(*self.flags(server, method, **options), *more, *problem)
        for command in self.marks():
            ask(command)
        return ask

    def solve_marked(self, server, method, *more, status=0, **options):
        marks = [word for command in self.marks() for word in ("-e", command)]
        flags = self.flags(server, method, **options)
        return self.prism("solve", *flags, *marks, *more, PROBLEM, status=status)

    def recorded(self, event):
        return self.events("search.jsonl", event)
