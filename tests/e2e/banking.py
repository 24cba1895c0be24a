"""What the tests of the bank share: a person with a bank of their own."""

from harness import PrismTest, as_lines, json_lines

CHANGES = ("added", "updated", "deleted", "conflicts")


class Curator:
    def __init__(self, test, name):
        self.test = test
        self.name = name
        self.path = test.home / f"{name}.db"
        self.flags = ("--bank", str(self.path), "--author", name)

    def __call__(self, *arguments, **rest):
        return self.test.prism("memory", *self.flags, *arguments, **rest)

    def ask(self, *arguments, **rest):
        return json_lines(self("--json", *arguments, **rest).stdout)

    def refuses(self, *arguments, **rest):
        return self.test.refuses("memory", *self.flags, *arguments, **rest)

    def add(self, text, *flags, kind="fallacy"):
        return self.ask("add", "--kind", kind, *flags, "--", text)[0]

    def texts(self, *query):
        return [card["text"] for card in self.ask("list", *query)]

    def exported(self, form="jsonl"):
        return self("export", "-", "--format", form).stdout

    def take(self, *arguments, **rest):
        """Imports, and gives the counts that are not 0, but for `unchanged`."""
        (summary,) = self.ask("import", *arguments, **rest)
        return {name: summary[name] for name in CHANGES if summary[name]}

    def take_rows(self, *rows):
        return self.take("-", stdin=as_lines(*rows))

    def take_from(self, other):
        return self.take("-", stdin=other.exported())


class BankTest(PrismTest):
    def setUp(self):
        super().setUp()
        self.ours, self.theirs = Curator(self, "ours"), Curator(self, "theirs")
