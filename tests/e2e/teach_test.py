"""The Teach view: its numbers, its frames, its questions and its races."""

import math
import re
from collections import defaultdict

from harness import ROOT, PrismTest, json_lines

PUZZLE = ("--puzzle", "2 3 5 6 9 = 40", "--set=near-miss=on", "--set=settle=0")
UCT = (*PUZZLE, "--method=uct", "--set=c=0.7", "--set=branch=3", "--set=max-expansions=2")
ROW = re.compile(r"│ ([> ]) #(\d+) +(\d+) (\d\.\d\d)[ *]((?: ?[+-]\d\.\d\d)+) =(-?\d\.\d\d)")


class Reckoning:
    """N, W and UCT, worked out afresh from a session's nodes and rewards."""

    def __init__(self, events):
        self.parents = {e["node"]: e["parent"] for e in events if e.get("event") == "node"}
        self.n, self.w = defaultdict(int), defaultdict(float)
        for backup in (e for e in events if e.get("event") == "backup"):
            node = backup["node"]
            while node is not None:
                self.n[node] += 1
                self.w[node] += backup["reward"] / 1e6
                node = self.parents.get(node)

    def q(self, node):
        return self.w[node] / self.n[node]

    def u(self, node, c):
        return c * math.sqrt(math.log(self.n[self.parents[node]]) / self.n[node])

    def uct(self, node, c):
        return self.q(node) + self.u(node, c)


def panel(screen):
    return " ".join(line.split("│ ")[-1].strip() for line in screen.splitlines() if "│ " in line)


class Numbers(PrismTest):
    def check_choice(self, screen, c):
        """Returns how many rows it checked."""
        truth, rows = Reckoning(json_lines(self.read("s.jsonl"))), ROW.findall(screen)
        for _, node, n, q, u, uct in rows:
            node = int(node)
            self.assertEqual(int(n), truth.n[node])
            for shown, real in (
                (q, truth.q(node)),
                (u, truth.u(node, c)),
                (uct, truth.uct(node, c)),
            ):
                self.assertAlmostEqual(float(shown), real, delta=0.00501, msg=screen)
        ids = [int(row[1]) for row in rows]
        taken = [int(row[1]) for row in rows if row[0] == ">"]
        if taken:
            self.assertEqual(taken[0], max(ids, key=lambda node: truth.uct(node, c)), screen)
            above, own = truth.n[truth.parents[taken[0]]], truth.n[taken[0]]
            formula = f"U(#{taken[0]}) = {c} * sqrt(ln {above} / {own})"
            self.assertIn(formula, screen)
        if turn := re.search(r"With c (above|below) ([\d.]+), #(\d+) would win", panel(screen)):
            across = 0.006 if turn[1] == "above" else -0.006
            rival, at = int(turn[3]), float(turn[2])
            self.assertGreater(truth.uct(rival, at + across), truth.uct(taken[0], at + across))
            self.assertLess(truth.uct(rival, at - across), truth.uct(taken[0], at - across))
            self.turns += 1
        return len(rows)

    def frames(self, ask, count):
        for number in range(count):
            ask("advance")
            ask(f"screenshot frame{number}.txt")
            yield self.read(f"frame{number}.txt")

    def test_every_number_of_every_frame_agrees_with_uct_worked_out_afresh(self):
        ask = self.talk(*UCT, "--session=s.jsonl", "-e", "view teach")
        ask.lines.get()
        rows = backups = self.turns = 0
        for screen in self.frames(ask, 260):
            truth = Reckoning(json_lines(self.read("s.jsonl")))
            rows += self.check_choice(screen, 0.7)
            for node, n, before, q in re.findall(r"#(\d+) +\d+→(\d+) +(\S+)→([\d.]+)", screen):
                node, reward = int(node), self.events("s.jsonl", "backup")[-1]["reward"] / 1e6
                self.assertEqual((int(n), q), (truth.n[node], f"{truth.q(node):.2f}"))
                if before != "none":
                    earlier = (truth.w[node] - reward) / (truth.n[node] - 1)
                    self.assertAlmostEqual(float(before), earlier, delta=0.00501)
                self.assertIn(f"reward {reward:.2f}", panel(screen))
                backups += 1
        self.assertGreater(min(rows, backups, self.turns * 10), 50)

    def test_on_a_real_terminal_with_another_c(self):
        screen = self.explore(*UCT, "--session=s.jsonl", "-e", "next 20", ready="rollout 20/")
        self.turns = 0
        screen.press("T", "s")
        screen.expect(r"rollout 21 [^$]*\[1 select\]")
        self.assertEqual(self.check_choice(screen.screen(), 0.7), 4)
        before = self.read("s.jsonl")
        for keys, c in ((["-", "-"], 0.3), (["+"] * 5, 2)):
            screen.press(*keys)
            screen.expect(f"If c were {c}:")
            self.assertEqual(self.check_choice(screen.screen(), c), 4)
        self.assertEqual(self.read("s.jsonl"), before)

    def test_every_term_is_shown_and_they_add_up(self):
        ask = self.talk(*PUZZLE, "-e", "view teach")
        ask.lines.get()
        seen = set()
        for screen in self.frames(ask, 120):
            for _, _, _, q, terms, uct in ROW.findall(screen):
                terms = [float(term) for term in re.findall(r"[+-][\d.]+", terms)]
                self.assertAlmostEqual(float(q) + sum(terms), float(uct), delta=0.021)
                seen.add(len(terms))
        self.assertEqual(seen, {1, 2})

    def test_a_near_miss_earns_its_share_of_the_target(self):
        self.prism(*UCT, "--session=s.jsonl", stdin="next 9")
        texts = {node["node"]: node["text"] for node in self.events("s.jsonl", "node")}
        for backup in self.events("s.jsonl", "backup"):
            above, _, below = texts[backup["node"]].split("= ")[1].partition("/")
            result = int(above) / int(below or 1)
            self.assertAlmostEqual(backup["reward"] / 1e6, min(result, 40) / max(result, 40), 5)


class Frames(PrismTest):
    def test_backwards_shows_the_same_frames_as_forwards(self):
        example = str(ROOT / "examples/pencils.jsonl")
        for search, start in ((UCT, "view teach"), (("open", example, "--no-session"), "goto 0")):
            script = [start, "view teach", *["advance"] * 30, *["rewind"] * 29]
            done = self.prism(*search, "--json", stdin="\n".join(script))
            told = [re.sub(r"\s+", " ", line["message"]) for line in json_lines(done.stdout)[2:]]
            self.assertEqual(told[:29], told[30:][::-1])
            self.assertGreater(len(set(told)), 25)

    def test_a_playout_is_all_one_phase(self):
        done = self.prism(*UCT, stdin="view teach\n" + "advance\n" * 7)
        phases = re.findall(r"Rollout 1: (.*)", done.stdout)
        self.assertEqual(phases, ["select", "expand", *["evaluate"] * 4, "back up"])

    def test_play_goes_both_ways_and_stops_at_the_ends(self):
        screen = self.explore(*UCT, "--rollouts=2")
        screen.enter("T:speed 30")
        screen.press("Space")
        screen.expect(r"TEACH  rollout 2 [^$]*\[4 back up\]")
        screen.press("B")
        screen.expect(r"REPLAY[^$]*only its root")

    def test_a_guess_is_told_why(self):
        ask = self.talk(*UCT, "--session=s.jsonl")
        ask("next 12")
        why = ask("why 0")
        ask("guess")
        ask("advance")
        ask("screenshot asking.txt")
        self.assertRegex(self.read("asking.txt"), r"=   \?[^$]*What will selection do at #0")
        self.assertNotRegex(self.read("asking.txt"), "[┹┺╃╄]|> #")
        self.assertIn("not a step under #0", ask.attempt("guess 4")["error"])
        wrong = ask("guess expand")
        self.assertFalse(wrong["right"])
        self.assertRegex(wrong["message"], rf"not due for new steps\. .*#{why['next']}\b")
        ask("rewind")
        ask("advance")
        self.assertTrue(ask(f"guess {why['next']}")["right"])

    def test_expanding_here_can_be_the_right_guess(self):
        screen = self.explore(*UCT, "-e", "next 4", ready="rollout 4/")
        screen.press("T", "g", "s")
        screen.expect("none of them: expand #0")
        screen.press("e")
        screen.expect(r"1 of 1 right[^$]*Right\. A node earns more steps")

    def test_a_question_shows_all_its_letters_and_no_others_on_the_smallest_screen(self):
        for branch, letters, hint in ((1, "a", "a"), (3, "abc", "a-c"), (6, "abcd", "a-d")):
            self.write("ask.txt", f"set branch {branch}\nnext\nask\n")
            lesson = self.explore("teach", "ask.txt", size=(40, 10), ready="Guess a letter")
            flags = (*UCT, f"--set=branch={branch}", "-e", "next")
            alone = self.explore(*flags, size=(40, 10), ready="rollout 1/")
            alone.press("T", "g", "s")
            for screen in (lesson, alone):
                screen.expect(f"^ {hint} that step  e expand here")
                screen.expect(r"^ at #0 +N +Q[^$]*^ e none of them")
                self.assertEqual(re.findall(r"(?m)^ (\w) #\d", screen.screen()), list(letters))

    def test_an_arrow_in_ascii_is_no_comparison(self):
        script = "next 5\nview teach\nscreenshot backup.txt\ntry 2\nscreenshot trying.txt"
        self.prism(*UCT, "--ascii", stdin=script)
        self.assertRegex(self.read("backup.txt"), r"#0 +4->5 +0\.\d\d->0\.\d\d")
        self.assertNotRegex(self.read("backup.txt"), "[^-]>")
        self.assertIn("c 0.7 -> 2?", self.read("trying.txt"))

    def test_what_is_hidden_is_said(self):
        wide = ("--puzzle", " ".join(map(str, range(1, 15))) + " = 99991", "--set=branch=40")
        screen = self.explore(*wide, "-e", "next", "-e", "view teach", ready="back up\\]")
        screen.expect(r"\d+ levels above[^$]* \+3\d")
        screen.expect(r"and \d+ more below")
        screen.resize(44, 12)
        screen.expect(r"no room to draw[^$]*reward 0\.00")


class Races(PrismTest):
    def test_each_side_is_the_search_that_solve_would_run(self):
        puzzle = ("--puzzle", "4 7 9 11", "--seed=2")
        sides = self.talk(*puzzle)("race memory=on vs rest c=0.3")["sides"]
        for side, flags in zip(sides, ((), ("--method=rest", "--set=c=0.3")), strict=True):
            self.assertEqual(side["solved"], self.solve(*puzzle, *flags)["rollouts"])
            best = [lap["best"] for lap in side["laps"]]
            self.assertEqual((best, best[-1]), (sorted(best), 1))
            self.assertLess(best[-2], 1)

    def test_mistakes(self):
        ask = self.talk(*UCT)
        for sides, saying in (
            ("c=1", "two sides"),
            ("c=1 vs d=2", "no option"),
            ("x vs uct", "no method"),
        ):
            self.assertIn(saying, ask.attempt(f"race {sides}")["error"])
        ask = self.talk("open", str(ROOT / "examples/pencils.jsonl"), "--no-session")
        self.assertIn("only a puzzle", ask.attempt("race c=1 vs c=2")["error"])
