"""The manual keeps up with the program."""

import re

from harness import PUZZLE, ROOT, PrismTest


def terms(listing):
    return re.findall(r"^  ([a-z-]+)", listing, re.MULTILINE)


class Manual(PrismTest):
    def assert_documented(self, page, names):
        """Each name is on a macro's line, so that a word in passing does not count."""
        source = (ROOT / "man" / page).read_text().replace("\\-", "-").replace("\\&", "")
        macros = "\n".join(line for line in source.splitlines() if line.startswith("."))
        words = set(
            re.findall(r"[\w-]+", re.sub(r"\bFl (Fl )?", lambda m: "--" if m[1] else "-", macros))
        )
        self.assertGreater(len(names), 3)
        self.assertEqual([name for name in names if name not in words], [])

    def test_names_every_flag_and_subcommand(self):
        usage = self.prism("--help").stdout
        self.assert_documented("prism.1", [term for term in terms(usage) if term != "prism"])
        self.assert_documented("prism.1", re.findall(r"^  prism ([a-z]+)", usage, re.MULTILINE))

    def test_names_every_command_option_method_scorer_and_template(self):
        for command in ("help", "help set", "template"):
            with self.subTest(command):
                self.assert_documented("prism.1", terms(self.prism(*PUZZLE, stdin=command).stdout))

    def test_names_every_event(self):
        schema = (ROOT / "search/core/schema.c").read_text()
        self.assert_documented("prism-session.5", re.findall(r'\[EVENT_\w+\] *= \{"(\w+)"', schema))
