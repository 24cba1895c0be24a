"""`prism teach`: the built-in lessons, and a lecturer's own."""

import re
from collections import Counter

from harness import ROOT, PrismTest, json_lines
from waiting import until

NAMES = ["phases", "explore", "scores", "memory", "mistakes", "model", "rstar", "reflective"]
OWN = """# Mine
puzzle 4 7 9 11
chapter One
say First, *after* {rollouts} rollouts.
wait next
say Then {rollouts}.
cursor 1
wait prune .
chapter Two
say Pruned.
wait
"""


class BuiltIn(PrismTest):
    def play(self, name, *flags, env=None):
        screen = self.explore("teach", name, *flags, env=env, ready="1/")
        shown = [screen.screen()]
        while "The end." not in shown[-1]:
            screen.press("Enter")
            until(lambda: screen.screen() != shown[-1], lambda: f"stuck at:\n{shown[-1]}")
            screen.expect(r"(Enter goes on|Press .+|Type :.*|a letter|q quits) [─-]$")
            shown.append(screen.screen())
            self.assertLess(len(shown), 200)
        self.assertNotRegex("".join(shown), r"\.txt:|\w:\d+: |needs more rows|no room|[{}]|\*[a-z]")
        self.assertLessEqual({len(page.splitlines()) for page in shown}, {24})
        screen.press("q")
        self.assertEqual(screen.status(), 0)
        return "".join(shown)

    def test_phases(self):
        self.assertTrue(self.play("phases", "--ascii").isascii())

    def test_explore(self):
        self.play("explore", env={"NO_COLOR": "1"})

    def test_scores(self):
        self.assertIn("A node earns more steps", self.play("scores"))

    def test_memory(self):
        self.assertRegex(self.play("memory", "--ascii"), r"U +MEM +UCT")
        words = self.prism("teach", "memory").stdout
        self.assertRegex(words, r"\(MEM\) decide\.\n+A step that matches an entry")
        self.assertRegex(words, r"\(MEM\) decide\.\n+Finish the rollout")
        self.assertNotIn("solves the puzzle", words)

    def test_mistakes(self):
        self.assertRegex(self.play("mistakes"), r"has\s+no\s+answer[^$]*\(5 - 1 / 5\) \* 5")

    def test_model(self):
        self.assertRegex(self.play("model"), r"U +OPEN +UCT[^$]*agree on 185")

    def test_rstar(self):
        self.assertRegex(self.play("rstar"), r"ACTION[^$]*kept +#6 says 18[^$]*wins: 18")

    def test_reflective(self):
        shown = self.play("reflective", "--ascii")
        self.assertRegex(shown, r"(?s)LOSS.*REFL.*commits to #2.*agent 1 proposes")

    def test_they_are_listed_and_pass_the_check(self):
        for flags in ((), ("--check",)):
            done = self.prism("teach", "--json", *flags)
            self.assertEqual([line["lesson"] for line in json_lines(done.stdout)], NAMES)
            self.assertEqual(done.stderr, "")

    def test_no_number_is_written_into_their_words(self):
        for name in NAMES:
            text = (ROOT / f"examples/lessons/{name}.txt").read_text()
            self.assertNotRegex(text, r"(?m)^say .*\d", name)

    def test_they_play_the_same_whatever_the_config_and_the_bank_and_write_nothing(self):
        plain = [self.prism("teach", name).stdout for name in NAMES]
        self.assertEqual([path for path in self.home.rglob("*") if path.is_file()], [])
        self.write("config/prism/config", "set c 9\nset seed 5\nset url http://127.0.0.1:1/v1\n")
        self.prism("memory", "add", "--kind=fallacy", "--regex=.", "All is wrong")
        self.assertEqual([self.prism("teach", name).stdout for name in NAMES], plain)

    def races(self, name):
        lines = json_lines(self.prism("teach", name, "--json").stdout)
        return [line["sides"] for line in lines if "sides" in line]

    def test_the_races_show_what_their_words_say(self):
        def solved(name):
            return [[side["solved"] or 10**6 for side in race] for race in self.races(name)]

        (greedy, curious), (_, aimless) = self.races("explore")
        spread = [
            sorted(Counter(lap["first"] for lap in side["laps"]).values())
            for side in (greedy, aimless)
        ]
        self.assertEqual((greedy["solved"], aimless["solved"], spread[0][0]), (None, None, 1))
        self.assertLessEqual(spread[1][-1] - spread[1][0], 1)
        self.assertIsNotNone(curious["solved"])
        self.assertEqual([left < right for left, right in solved("scores")], [False, True])
        self.assertEqual(
            [left < right for left, right in solved("memory") + solved("mistakes")], [True, False]
        )
        self.assertRegex(
            self.prism("teach", "explore").stdout, r"its bonus wins.*\n+Here the best mean lost"
        )


class Own(PrismTest):
    def test_it_waits_for_the_student_and_a_chapter_always_opens_the_same(self):
        self.write("mine.txt", OWN)
        screen = self.explore("teach", "mine.txt", ready="First, after 0 rollouts")
        screen.expect("1/2 One .* Press s")
        screen.press(".")
        screen.expect(r"Press x .*\n Then 1\.")
        screen.press("Right", "Enter")
        screen.expect(r"2/2 Two.*\n Pruned\.")
        opening = screen.screen().splitlines()[:-1]
        screen.press(".", "[")
        screen.expect("First, after 0")
        screen.press("]")
        screen.expect("Pruned")
        self.assertEqual(screen.screen().splitlines()[:-1], opening)
        screen.press("Enter", "Enter")
        self.assertEqual(screen.status(), 0)

    def test_it_can_neither_write_files_nor_name_a_server(self):
        for line in (
            "save x",
            "export json x",
            "screenshot x",
            "wait save x",
            ":  screenshot x",
            "source other.txt",
            "bind x save y",
            "type save x",
            "template judge x",
            "keep 1",
            "fork",
            "edit 1",
            "set url http://127.0.0.1:1/v1",
            "set model=x.gguf",
            "set bank x",
            "set parallel 4",
            "wait wait save x",
        ):
            self.write("bad.txt", f"say Hello\n{line}\n")
            self.refuses("teach", "bad.txt", saying="bad.txt:2: ")
        self.assertEqual(
            [path.name for path in self.home.rglob("*") if path.is_file()], ["bad.txt"]
        )

    def test_a_recording_is_never_changed(self):
        (self.home / "lessons").mkdir()
        self.prism("--session=lessons/s.jsonl", stdin="next 3")
        before = self.read("lessons/s.jsonl")
        self.write(
            "lessons/mine.txt", "replay s.jsonl\nlive\nnext\nsay {rollouts}\nback 3\nprune 1\n"
        )
        self.assertIn("\n4\n", self.prism("teach", "lessons/mine.txt").stdout)
        self.assertEqual(self.read("lessons/s.jsonl"), before)
        self.assertFalse((self.home / "state").exists())

    def test_check_runs_it_and_names_each_mistake(self):
        self.write("mine.txt", OWN)
        self.assertIn("2 chapters", self.prism("teach", "--check", "mine.txt").stdout)
        self.write(
            "bad.txt", "puzzle 4 six\nnext\nwait prune 900\nreplay none.jsonl\nsay {nodez}\n"
        )
        done = self.prism("teach", "--check", "bad.txt", status=2)
        self.assertEqual(re.findall(r"bad\.txt:(\d)", done.stderr), ["1", "3", "4", "5"])
        self.write("bad.txt", "set metod uct\nwait nxt\n")
        self.assertEqual(self.prism("teach", "bad.txt", status=2).stderr.count("bad.txt:"), 2)
        self.refuses("teach", "phase", saying="no lesson `phase`")

    def test_check_warns_once_where_the_words_outgrow_their_four_lines(self):
        two_lines = "say" + " word" * 30
        self.write("mine.txt", "\n".join([*[two_lines] * 2, "wait", *[two_lines] * 4]))
        done = self.prism("teach", "--check", "mine.txt")
        self.assertRegex(done.stderr, r"\Aprism: mine\.txt:6: warning: .* 4 lines .*\n\Z")
        self.assertEqual(self.prism("teach", "mine.txt").stderr, "")

    def test_words_too_long_for_a_tiny_screen_get_a_page(self):
        self.write("mine.txt", "say " + "word " * 40 + "last\nwait\nsay Over.\n")
        screen = self.explore("teach", "mine.txt", size=(40, 12), ready="Lesson")
        screen.press("Space", "Space")
        screen.expect("last")
        screen.press("Enter", "Enter")
        screen.expect(r"Over\.")
