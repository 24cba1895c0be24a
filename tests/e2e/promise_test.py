"""What a release stored opens whole in every later one. The fixtures must never be changed."""

import json
import shutil

from harness import ROOT, PrismTest, json_lines

FIXTURES = sorted(ROOT.glob("tests/e2e/fixtures/version-*"))


class Promise(PrismTest):
    def assert_holds(self, now, then, place):
        """An object may have gained fields."""
        if isinstance(then, dict):
            for name, value in then.items():
                self.assertIn(name, now, place)
                self.assert_holds(now[name], value, f"{place}.{name}")
        elif isinstance(then, list):
            self.assertEqual(len(now), len(then), place)
            for index, value in enumerate(then):
                self.assert_holds(now[index], value, f"{place}[{index}]")
        else:
            self.assertEqual(now, then, place)

    def test_each_session_reads_as_it_did_and_goes_on(self):
        sessions = [path for folder in FIXTURES for path in folder.glob("*.jsonl")]
        self.assertGreater(len(sessions), 5)
        self.write("notes.txt", "Pears come in crates.\n")
        for path in sessions:
            with self.subTest(path.name):
                shutil.copy(path, self.home)
                then = json.loads(path.with_suffix(".json").read_text())
                self.assert_holds(self.export(path.name), then, path.stem)
                modelled = json_lines(path.read_text())[1]["domain"] == "reasoning"
                flags = ("--url", self.serve().url, "--corpus=notes.txt") if modelled else ()
                ask = self.talk("open", path.name, *flags)
                ask("inject make 6")
                ask("run 1")
                ask.end()
                self.assertTrue(self.read(path.name).startswith(path.read_text()))
                self.assertGreaterEqual(len(self.export(path.name)["nodes"]), len(then["nodes"]))

    def test_each_bank_reads_as_it_did_and_takes_more(self):
        for folder in FIXTURES:
            bank = ("--bank", shutil.copy(folder / "bank.db", self.home / f"{folder.name}.db"))
            export = ("memory", "export", "-", "--format=jsonl", *bank)
            then = json.loads((folder / "bank.json").read_text())
            self.assert_holds(json_lines(self.prism(*export).stdout), then, "bank")
            self.prism("memory", "add", "--kind=fallacy", "Forgets the remainder", *bank)
            self.assertEqual(len(json_lines(self.prism(*export).stdout)), len(then) + 1)
