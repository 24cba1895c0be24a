"""Curating the bank from the command line, and what it promises to keep."""

import os
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from banking import BankTest
from harness import PRISM, ROOT
from waiting import PATIENCE


class Verbs(BankTest):
    def test_an_empty_bank_lists_nothing_and_makes_no_file(self):
        done = self.ours("list")
        self.assertEqual(done.stdout, "")
        self.assertIn("prism memory add", done.stderr)
        self.assertFalse(self.ours.path.exists())

    def test_add_list_and_show(self):
        ours = self.ours
        self.assertEqual(ours("add", "--kind", "heuristic", "Mind the units").stdout, "B1\n")
        card = ours.add("Weigh speeds by time", "--tag", "Rates", "--phrase", "mean speed")
        self.assertEqual(
            [card[name] for name in ("id", "status", "scope", "effect", "hits", "author")],
            [2, "confirmed", "tag:rates", "prune", 0, "ours"],
        )
        self.assertRegex(ours("list").stdout, r"LESSON\n +B1 .*Mind the units\n +B2 .*by time\n$")
        for query in (["weigh"], ["kind:fallacy"], ["--tag", "rates"], ["--effect", "prune"]):
            self.assertEqual(ours.texts(*query), [card["text"]])
        self.assertEqual(ours.texts("--sort", "text", "--limit", "1"), ["Mind the units"])
        for name in ("2", "b2", card["uid"]):
            self.assertEqual(ours.ask("show", name), [card | {"touches": []}])
        self.assertRegex(ours("show", "B2").stdout, r"(?s)prunes .*mean speed.*ours: added")

    def test_the_effect_holds_wherever_its_flag_stands(self):
        card = self.ours.add("Do not guess", "--effect", "bias", "--regex", "gues+")
        self.assertEqual(card["effect"], "bias")

    def test_adding_tells_of_a_conflict(self):
        self.ours.add("Never average speeds", "--phrase", "mean speed")
        done = self.ours("add", "--kind", "heuristic", "Average them", "--phrase", "mean speed")
        self.assertIn("B1 holds much the same to be a fallacy", done.stderr)

    def test_adding_again_makes_no_twin(self):
        ours = self.ours
        ours.add("Mind the units")
        self.assertIn("B1 says that", ours("add", "--kind", "fallacy", "mind the  units.").stderr)
        ours("rm", "1")
        ours.add("Mind the units")
        ours.add("Mind the units")
        self.assertEqual(ours.texts(), ["Mind the units"])

    def test_mistakes_are_named(self):
        self.ours.add("Mind the units")
        for command, saying in (
            ("add Words", "--kind"),
            ("add --kind fallacy", "TEXT"),
            ("add --kind slip Words", "heuristic or fallacy"),
            ("add --kind heuristic --phrase a --effect prune Words", "cannot prune"),
            ("add --kind fallacy --phrase a --regex b Words", "one matcher"),
            ("show units", "no entry `units`"),
            ("rm 1 7", "7"),
            ("merge 1 B1", "itself"),
            ("edit 1", "$EDITOR"),
        ):
            self.ours.refuses(*command.split(), saying=saying)
        self.assertEqual(self.ours.texts(), ["Mind the units"])

    def test_undo_takes_back_each_change_in_turn(self):
        ours = self.ours
        ours.add("One")
        ours.add("Two")
        ours("edit", "1", "--text", "First")
        ours("merge", "1", "2")
        ours("rm", "B1")
        self.assertEqual(ours.texts(), [])
        self.assertIn("rm B1", ours("undo").stdout)
        for texts in (["First", "Two"], ["One", "Two"], ["One"], []):
            ours("undo")
            self.assertEqual(ours.texts(), texts)
        ours.refuses("undo", saying="nothing to undo")

    def test_the_review_queue(self):
        ours = self.ours
        ours.add("Mind the units", "--status", "candidate")
        ours.add("Round only at the end", "--status", "candidate")
        self.assertEqual(len(ours.texts("review")), 2)
        self.assertEqual(ours("accept", "1").stdout, "B1 confirmed: Mind the units\n")
        self.assertEqual(ours.ask("reject", "2")[0]["status"], "rejected")
        self.assertEqual((ours.texts("review"), ours.texts()), ([], ["Mind the units"]))

    def test_the_starter_bank_imports_with_no_doubts(self):
        starter = ROOT / "examples/starter-bank.jsonl"
        self.assertGreaterEqual(self.ours.take(starter)["added"], 30)
        self.assertEqual(self.ours.texts("review"), [])
        self.assertEqual(self.ours.exported(), starter.read_text())
        for card in self.ours.ask("list"):
            self.assertEqual(
                (card["author"], card["status"], card["scope"]),
                ("model-written", "confirmed", "all"),
            )
            self.assertNotEqual(card["effect"], "prune")
            self.assertNotRegex(card["text"], r"\d")


class Editor(BankTest):
    def setUp(self):
        super().setUp()
        self.card = self.ours.add("Mind the units", "--problem", " Two\r\n# lines: here ")

    def edit_with(self, script):
        self.env["EDITOR"] = f"sh {self.write('editor', script)}"

    def draft(self, complaint):
        return Path(re.search(r"typed is in (.*)", complaint)[1]).read_text()

    def test_only_what_was_changed_changes(self):
        self.edit_with("true")
        self.assertIn("unchanged", self.ours("edit", "1").stdout)
        self.edit_with(
            "sed -i 's/^text: .*/Text: Mind\\n  the signs/; s/^matcher:.*/matcher: phrase/;"
            ' s/^match:.*/match: less/\' "$1"'
        )
        (card,) = self.ours.ask("edit", "1")
        self.assertEqual(
            [card[name] for name in ("text", "problem", "match", "effect")],
            ["Mind the signs", self.card["problem"], "less", "cue"],
        )

    def test_a_mistake_names_its_line_and_keeps_the_typing(self):
        self.edit_with("sed -i 's/units/signs/; s/^kind:.*/kind: slip/' \"$1\"")
        complaint = self.ours.refuses("edit", "1", saying="line 4: kind must be")
        self.assertIn("Mind the signs", self.draft(complaint))
        self.assertEqual(self.ours.texts(), ["Mind the units"])

    def test_at_a_terminal_a_form_with_a_mistake_comes_back(self):
        self.edit_with(
            "if grep -q '^# line 4: kind' \"$1\"; then sed -i 's/: slip/: heuristic/' \"$1\";"
            " else sed -i 's/units/signs/; s/^kind:.*/kind: slip/' \"$1\"; fi"
        )
        ends = os.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        command = [PRISM, "memory", *self.ours.flags, "edit", "1"]
        subprocess.check_output(command, stdin=ends[1], env=self.env, timeout=PATIENCE)
        self.assertEqual(self.ours.texts("kind:heuristic"), ["Mind the signs"])

    def test_the_bank_is_free_meanwhile_and_a_change_there_stands(self):
        self.edit_with(
            f"'{PRISM}' memory --bank ours.db edit 1 --text Theirs >/dev/null &&"
            " sed -i 's/units/signs/' \"$1\""
        )
        complaint = self.ours.refuses("edit", "1", saying="changed while you edited")
        self.assertIn("Mind the signs", self.draft(complaint))
        self.assertEqual(self.ours.texts(), ["Theirs"])


class Safety(BankTest):
    def start_adding(self, text):
        return self.spawn("memory", *self.ours.flags, "add", "--kind", "fallacy", text)

    def finish(self, process):
        output, complaint = process.communicate(timeout=PATIENCE * 4)
        self.assertIn(process.returncode, (0, -9), complaint)
        return output

    def test_eight_processes_at_once_lose_nothing(self):
        texts = [f"Lesson {number}" for number in range(16)]
        names = set()
        for wave in (texts[:8], texts[8:]):
            names |= {self.finish(process) for process in [*map(self.start_adding, wave)]}
        self.assertEqual(len(names), len(texts))
        self.assertCountEqual(self.ours.texts(), texts)

    def test_a_kill_loses_nothing_that_was_acknowledged(self):
        """The others are killed as the first finishes, which is when the next gets the lock."""
        acknowledged = set()
        for wave in range(5):
            texts = [f"Lesson {wave} {number}" for number in range(4)]
            processes = [*map(self.start_adding, texts)]
            self.assertRegex(processes[0].stdout.readline(), r"^B\d+$")
            acknowledged.add(texts[0])
            for process in processes:
                process.kill()
            acknowledged |= {t for t, p in zip(texts, processes, strict=True) if self.finish(p)}
            self.assertLessEqual(acknowledged, set(self.ours.texts()))
        with closing(sqlite3.connect(self.ours.path)) as bank:
            self.assertEqual(bank.execute("PRAGMA integrity_check").fetchall(), [("ok",)])

    def test_a_damaged_or_newer_bank_is_left_untouched(self):
        ours = self.ours
        ours.add("Mind the units")
        sound = ours.path.read_bytes()
        self.write("rows.csv", "kind,text\nfallacy,Mind the signs\n")
        for name, content in {
            "no bank": b"Some notes of mine.\n" * 100,
            "cut short": sound[: len(sound) // 2],
            "overwritten": sound[:4096] + b"\xff" * (len(sound) - 4096),
            "newer": sound[:60] + (99).to_bytes(4, "big") + sound[64:],
        }.items():
            ours.path.write_bytes(content)
            for command in ("list", "add --kind fallacy Words", "import rows.csv", "export a.csv"):
                with self.subTest(name, command=command):
                    ours.refuses(*command.split(), saying="ours.db", status=(2, 3))
                    self.assertEqual(ours.path.read_bytes(), content)
        self.assertFalse((self.home / "a.csv").exists())
