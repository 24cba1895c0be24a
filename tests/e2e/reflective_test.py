"""What Reflective-MCTS learns: the reflection loss, lessons from contrasts, and the prior."""

import math
import re
from collections import Counter

from harness import PROBLEM, PrismTest, json_lines

MARKED = {
    "first-step": "STEP {problem} {notes}",
    "step": "STEP {problem} {steps} {notes}",
    "last-step": "STEP {problem} {steps} {notes}",
    "contrast": "CONTRAST better={better} worse={worse}",
    "ballot": "BALLOT {problem}\n{plans}",
    "argue": "ARGUE {side} step={step} problem={problem}",
    "ruling": "RULING step={step} problem={problem}\n{arguments}",
}
# Nothing is on but what a test turns on, and each rollout asks for one step.
PLAIN = (
    "prm=none actions=step branch=1 max-expansions=0 depth=10 settle=0 parallel=1 rollouts=99 "
    "heuristics=off fallacies=off transpositions=off reflection=0 contrast=0 commit=0 agents=1 "
    "prior=0 horizon=0 reward-samples=0 choose=votes retries=0 prefill=off"
)
IDEAS = ("Count the rows.", "Draw the crate.", "Guess the total.")
LESSON = "Count the whole before taking parts away."


def settings(*lists):
    return [f"--set={pair}" for pair in " ".join(("method=reflective", *lists)).split()]


def kind_of(request):
    return request.body["messages"][-1]["content"].split()[0]


def an_answer(request):
    return f"By {request.word}, 42 - 2 = 40. The answer is 40."


class MarkedTest(PrismTest):
    """A search in words whose prompts begin with their kind, and a script for each kind."""

    def begin(self, options="", **scripts):
        self.scripts = {"step": an_answer, **scripts}

        def reply(request):
            return self.scripts[kind_of(request).lower()](request)

        self.server = self.serve(policy=reply, judge=reply, manager=reply)
        (self.home / "s").unlink(missing_ok=True)
        flags = ("--url", self.server.url, "--session=s", "--no-bank")
        ask = self.talk(*flags, *settings(PLAIN, options), PROBLEM)
        for name, text in MARKED.items():
            ask(f"template {name} {self.write(name, text)}")
        return ask

    def plant(self, ask, scores, visits=(1, 2, 3)):
        """Makes the ideas steps 1, 2 and 3. Each rollout through one earns its score."""
        for node, score in enumerate(scores, 1):
            ask(f"add 0 {IDEAS[node - 1]}")
            ask(f"score {node} {score}")
        for node in visits:
            ask(f"visit {node}")
        return ask

    def asked(self, kind):
        return [request for request in self.server.requests if kind_of(request) == kind]

    def resume(self):
        return self.talk("open", "s", "--url", self.server.url)

    def printed(self, command):
        return self.prism("open", "s", "--plain", stdin=f"{command}\n").stdout


class Loss(MarkedTest):
    def losses(self, ask):
        nodes = [node for node in ask("tree")["nodes"] if node["parent"] == 0]
        return [node["loss"] and round(node["loss"], 6) for node in nodes]

    def test_it_is_the_mean_lead_of_the_visited_siblings(self):
        ask = self.plant(self.begin("reflection=0.5"), (0.9, 0.6, 0.3), visits=(1, 1, 2, 3))
        ask("add 0 Wait and see.")
        # (0 + 0) / 2, (0.3 + 0) / 2 and (0.6 + 0.3) / 2; a step with no visit takes no part.
        self.assertEqual(self.losses(ask), [0, 0.15, 0.45, None])
        ask("prune 1")
        self.assertEqual(self.losses(ask)[1:], [0, 0.3, None])

    def test_the_tree_and_why_show_it(self):
        ask = self.plant(self.begin("reflection=0.4 c=0"), (0.9, 0.6, 0.3))
        terms = {child["id"]: child for child in ask("why 3")["children"]}
        for node, q, loss in ((1, 0.9, 0), (2, 0.6, 0.15), (3, 0.3, 0.45)):
            self.assertAlmostEqual(terms[node]["reflection"], -0.4 * loss)
            self.assertAlmostEqual(terms[node]["priority"], q - 0.4 * loss)
        ask.end()
        for command, column, expected in (("tree", "LOSS", "0.45"), ("why 3", "REFL", "-0.18")):
            lines = self.printed(command).splitlines()
            end = next(line.index(column) for line in lines if column in line) + len(column)
            row = next(line for line in lines if line.endswith(IDEAS[2]))
            self.assertEqual(row[:end].split()[-1], expected)

    def test_it_changes_the_choice(self):
        # 0.8 + sqrt(ln 5 / 4) = 1.43 trails 0.4 + sqrt(ln 5 / 1) = 1.67 by less than the loss, 0.4.
        for reflection, chosen in ((0, 2), (1, 1)):
            ask = self.plant(
                self.begin(f"reflection={reflection} c=1"), (0.8, 0.4), (1, 1, 1, 1, 2)
            )
            for _ in range(2):  # the root has then had all the expansions that five visits allow
                ask("expand 0")
            self.assertEqual(ask("why 1")["next"], chosen)
            ask("next")
            self.assertEqual(ask(f"show {chosen}")["visits"], 5 if chosen == 1 else 2)
            ask.end()


class Contrast(MarkedTest):
    def contrasted(self, threshold):
        """After the third visit the losses are 0.1, 0.3 and 0; before it, 0 and 0.2."""
        ask = self.plant(self.begin(contrast=lambda request: LESSON), (0.7, 0.5, 0.9), (1, 2))
        ask(f"set contrast {threshold}")
        ask("visit 3")
        return ask

    def pairs(self):
        pattern = r"better=(.*) worse=(.*)"
        return [re.search(pattern, request.text).groups() for request in self.asked("CONTRAST")]

    def test_the_greatest_loss_meets_its_best_sibling_once(self):
        ask = self.contrasted(0.05)
        ask("visit 3 4")
        self.assertEqual(self.pairs(), [(IDEAS[2], IDEAS[1]), (IDEAS[2], IDEAS[0])])
        ask.end()
        self.resume()("visit 3 3")
        self.assertEqual(len(self.pairs()), 2)

    def test_a_loss_under_the_threshold_is_let_be(self):
        for threshold, calls in ((0, 0), (0.35, 0), (0.25, 1)):
            ask = self.contrasted(threshold)
            ask("visit 3 3")
            self.assertEqual(len(self.pairs()), calls)
            ask.end()

    def test_the_lesson_enters_later_prompts_though_heuristics_are_off(self):
        ask = self.contrasted(0.25)
        self.assertFalse([request for request in self.asked("STEP") if LESSON in request.text])
        ask("visit 3 2")
        self.assertIn(LESSON, self.asked("STEP")[-1].text)
        (entry,) = self.events("s", "entry")
        self.assertEqual((entry["origin"], entry["node"], entry["text"]), ("reflection", 2, LESSON))

    def test_a_lesson_with_a_number_or_a_name_is_refused(self):
        for lesson in ("Multiply by 7 first.", "Always ask Marisol first."):
            ask = self.begin("contrast=0.1", contrast=lambda request, said=lesson: said)
            ask("add 0 Ask what Marisol counted.")
            ask("add 0 Draw the crate.")
            for command in ("score 1 0.9", "score 2 0.5", "visit 1", "visit 2", "visit 1 3"):
                ask(command)
            self.assertEqual((len(self.pairs()), self.events("s", "entry")), (1, []))
            self.assertIn("not general", str(ask("show 2")["errors"]))
            self.assertNotIn(lesson, self.asked("STEP")[-1].text)
            ask.end()

    def test_a_lesson_that_is_due_as_a_run_ends_is_not_lost(self):
        ask = self.plant(self.begin(contrast=lambda request: LESSON), (0.9, 0.5), (1, 2))
        for command in ("set contrast 0.3", "run 1", "visit 1 3"):
            ask(command)
        self.assertIn(IDEAS[1], [worse for _, worse in self.pairs()])


class Prior(PrismTest):
    """In this corridor a first step goes left, into a pocket, or right, nearer to the goal."""

    CORRIDOR = ".A.......G"
    OPTIONS = "prm=none commit=99 agents=1 near-miss=on reflection=0 parallel=1 depth=40 settle=1"

    def search(self, options, world=CORRIDOR, session="s"):
        flags = settings(self.OPTIONS, options)
        return self.talk("--domain=navigation", f"--session={session}", *flags, world)

    def test_each_update_is_the_advantage_times_the_surprise(self):
        ask = self.search("prior=0.5 horizon=1")
        ask("run 6")
        features = {"left": "enters a pocket", "right": "nears the goal"}
        headings, weights, rewards = {}, dict.fromkeys(features.values(), 0), []
        stored = dict(weights)
        for event in json_lines(self.read("s")):
            if event.get("event") == "node":
                headings[event["node"]] = event["text"].split()[0]
            elif event.get("event") == "weight":
                stored[event["feature"]] = event["weight"]
            elif event.get("event") == "backup":
                taken = features[headings[event["node"]]]
                reward = 0.9 if taken == "nears the goal" else 0
                advantage = reward - sum(rewards) / len(rewards) if rewards else 0
                total = sum(map(math.exp, weights.values()))
                for feature, weight in weights.items():
                    surprise = (feature == taken) - math.exp(weight) / total
                    expected = weight + 0.5 * advantage * surprise
                    self.assertAlmostEqual(stored[feature], expected, delta=0.00501)
                weights = dict(stored)
                rewards.append(reward)
        # The second rollout alone gives 0.5 * 0.9 * (1 - 1/2), whichever way the first went.
        self.assertGreater(weights["nears the goal"], 0.22)
        self.assertEqual({row["feature"]: row["weight"] for row in ask("prior")["prior"]}, weights)
        ask.end()
        shown = self.prism("open", "s", "--plain", stdin="prior\n").stdout
        for feature, weight in weights.items():
            self.assertRegex(shown, rf"{re.escape(f'{weight:+.2f}')} \S+ {feature}")

    def share_to_the_right(self, name):
        """Of the choices between two new steps. Selection by UCT has no part in those."""
        nodes = {event["node"]: event for event in self.events(name, "node")}
        moves = Counter(
            nodes[event["node"]]["text"].split()[0]
            for event in self.events(name, "descend")
            if nodes[event["node"]]["rollout"] == event["rollout"]
        )
        return moves["right"] / moves.total()

    def test_it_steers_the_playouts_and_nothing_is_learnt_without_it(self):
        for rate in (0, 0.5):
            world = "." * 15 + "A" + "." * 20 + "G"
            ask = self.search(f"prior={rate} horizon=20 c=2", world, session=rate)
            ask("run 60")
            self.assertEqual(bool(ask("prior")["prior"]), bool(rate))
        self.assertEqual(self.events("0", "weight"), [])
        self.assertLess(self.share_to_the_right("0"), 0.6)
        self.assertGreater(self.share_to_the_right("0.5"), 0.65)
