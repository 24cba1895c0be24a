"""Importing and exporting, and two people trading a bank back and forth."""

import csv
import io
import json

from banking import BankTest, Curator
from harness import json_lines

AWKWARD = (
    *("=1+1", "+A1", "-2", "@SUM(A1)", "\t=A1", "\r=A1", "  =A1", "a;=A1", "'=A1", "''", "'Tis"),
    *(
        " padded ",
        "two\nlines\n",
        "a\r\nb",
        'say "so", twice',
        'json:"x"',
        "\x1b[2J",
        "größer 中 😀",
    ),
    *("007", "1/2", "12e34", "3 Mar", "2024-01-02", "TRUE", "\\n"),
)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def sheet_of(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def quoting(step):
    return {"evidence": [{"problem": "A problem", "step": step}]}


class Files(BankTest):
    def fill(self):
        self.ours.take_rows(
            *(
                {"kind": "fallacy", "text": text, "cue": False, "scope": "problem"}
                | {"problem": text, "author": text, "matcher": "step", "match": text}
                | {"key": f"x{2**64 - 1 - number:016x}", "hits": 10**12, "right": 1}
                | {"status": ("confirmed", "deleted", "rejected", "candidate")[number % 4]}
                | {"evidence": [{"problem": text, "step": text, "reason": text}]}
                for number, text in enumerate(AWKWARD)
            )
        )

    def test_a_round_trip_is_exact_and_a_second_import_changes_nothing(self):
        self.fill()
        cards = json_lines(self.ours.exported())
        self.assertCountEqual([card["problem"] for card in cards], AWKWARD)
        self.assertEqual(cards, sorted(cards, key=lambda card: card["uid"]))
        for form in ("jsonl", "csv", "tsv"):
            other = Curator(self, form)
            self.ours("export", f"a.{form}")
            other.take(f"a.{form}")
            self.assertEqual(other.exported(form).encode(), (self.home / f"a.{form}").read_bytes())
            self.assertEqual(json_lines(other.exported()), cards)
            before = other.path.read_bytes()
            self.assertEqual(other.take(f"a.{form}"), {})
            self.assertEqual(other.path.read_bytes(), before)

    def test_no_cell_is_a_formula_or_turns_into_a_value(self):
        self.fill()
        sheet = self.ours.exported("csv")
        self.assertTrue(sheet.startswith("\ufeffkind,text,"))
        cells = {cell for row in rows_of(sheet) for cell in row.values()}
        self.assertEqual([cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))], [])
        self.assertEqual([cell for cell in cells if cell.startswith(("\t", "\r"))], [])
        self.assertLessEqual({"'007", "'1/2", "'12e34", "'3 Mar", "'TRUE", "'Tis"}, cells)

    def test_sheets_as_they_are_saved_read_the_same(self):
        self.ours.add('Größe; then, "units"', "--regex", "-\\d", "--tag", "rates")
        self.ours.add("Round last", kind="heuristic")
        rows = rows_of(self.ours.exported("csv"))
        dressed = [
            {"Notes": "fine"}
            | {f" {name.title()} ": cell for name, cell in reversed(row.items())}
            | {" Kind ": row["kind"].upper(), " Cue ": "TRUE", " Hits ": "0,00", " Seen ": "0E+00"}
            for row in rows
        ]
        semicolons = sheet_of(dressed, delimiter=";")
        for name, content in {
            "title": f'Our 5" bank, so far;;\r\n;;\r\n\r\n{semicolons};;\r\n'.encode("utf-8-sig"),
            "sep": ("sep=|\n" + sheet_of(rows, delimiter="|")).encode("cp1252"),
            "tabs": sheet_of(rows, delimiter="\t", quoting=csv.QUOTE_ALL).encode("utf-16"),
        }.items():
            (self.home / f"{name}.CSV").write_bytes(content)
            other = Curator(self, name)
            other.take(f"{name}.CSV")
            self.assertEqual(other.exported(), self.ours.exported(), name)

    def test_a_bad_row_is_named_and_changes_nothing(self):
        self.write("good.csv", "kind,text\nfallacy,Fine\n")
        head = 'Title\n\nkind,text,scope,hits,uid\nfallacy,"Two\nlines",,,u1\n'
        for name, content, saying in (
            ("a.csv", head + "slip,Words", "a.csv, row 5: column `kind`"),
            ("a.csv", head + "fallacy,Words,two words", "row 5: column `scope`"),
            ("a.csv", head + "fallacy,,all", "row 5: an entry needs its `text`"),
            ("a.csv", head + "fallacy,Words,,1.5", "row 5: `hits` must be a whole number"),
            ("a.csv", head + "fallacy,Words,,,,more", "row 5: column 6 has no heading"),
            ("a.csv", head + 'fallacy,"Words\nfallacy,More', "row 5, column 2: a quote"),
            ("a.csv", head + "fallacy,A copied row,,,u1", "row 5: column `uid`: row 4"),
            ("a.csv", "fallacy,Words\n", "a.csv has no header"),
            ("a.jsonl", '{"kind":"fallacy","text":"A"}\n\n{"kind"', "a.jsonl, line 3: not valid"),
            ("a.jsonl", '{"kind":"fallacy","text":"A","matcher":"regex","match":"("}', "line 1"),
            ("a.txt", "", "--format"),
        ):
            self.write(name, content)
            self.ours.refuses("import", "good.csv", name, saying=saying)
            self.assertFalse(self.ours.path.exists())

    def test_rows_written_by_hand_are_known_again(self):
        ours = self.ours
        self.write("a.csv", "Kind,Lesson\nFallacy,Mind the units\nheuristic,Round last\n")
        self.assertEqual(ours.take("a.csv"), {"added": 2})
        self.assertEqual({card["origin"] for card in ours.ask("list")}, {"import"})
        ours("undo")
        self.assertEqual(ours.take("a.csv"), {"added": 2})
        first, second = (str(card["id"]) for card in ours.ask("list"))
        ours("edit", first, "--text", "Mind the signs")
        ours("rm", second)
        self.assertEqual(ours.take("a.csv"), {})
        self.theirs.take("a.csv")
        self.assertEqual(self.theirs.take_from(ours), {"updated": 1, "deleted": 1})

    def test_a_dry_run_shows_the_differences_and_writes_nothing(self):
        self.theirs.add("Mind the units")
        self.theirs("export", "a.jsonl")
        done = self.prism("memory", "import", "--dry-run", "a.jsonl")
        self.assertRegex(done.stdout, r"added +fallacy: Mind the units")
        self.assertEqual(list(self.home.glob("data/prism/*")), [])
        self.ours.take("a.jsonl")
        self.theirs("edit", "1", "--text", "Mind the signs")
        self.theirs("export", "a.jsonl")
        before = self.ours.path.read_bytes()
        done = self.ours("import", "--dry-run", "a.jsonl")
        self.assertRegex(done.stdout, r"- Mind the units\n +\+ Mind the signs\n+0 added, 1 updated")
        self.assertEqual(self.ours.path.read_bytes(), before)

    def test_an_export_replaces_only_an_export_with_no_work_in_it(self):
        ours = self.ours
        ours.add("Mind the units")
        for name, content in (("a.csv", "kind,text\nfallacy,Mine\n"), ("a.jsonl", '{"a": 1}\n')):
            self.write(name, content)
            ours.refuses("export", name, saying="is not an export")
            self.assertEqual(self.read(name), content)
        ours("export", "b.csv")
        self.write("b.csv", self.read("b.csv").replace("units", "signs"))
        ours.refuses("export", "b.csv", saying="import it first")
        ours.take("b.csv")
        ours.add("Round last")
        ours("export", "b.csv")
        self.assertEqual(self.read("b.csv"), ours.exported("csv"))


class Merging(BankTest):
    def setUp(self):
        super().setUp()
        self.uid = self.ours.add("Mind the units", "--phrase", "in all")["uid"]
        self.theirs.take_from(self.ours)

    def assert_converges(self, *texts):
        self.theirs.take_from(self.ours)
        self.ours.take_from(self.theirs)
        self.assertEqual(self.theirs.take_from(self.ours), {})
        self.assertEqual(self.ours.exported(), self.theirs.exported())
        for curator in (self.ours, self.theirs):
            self.assertEqual((curator.texts(), curator.texts("review")), (list(texts), []))

    def quarrel(self, *change):
        self.ours("edit", "1", "--text", "Ours")
        self.theirs(*(change or ("edit", "1", "--text", "Theirs")))
        before = self.ours.exported()
        self.assertEqual(self.ours.take_from(self.theirs), {"conflicts": 1})
        self.assertEqual(self.ours.take_from(self.theirs), {})
        self.assertEqual(self.ours.exported(), before)
        (rival,) = self.ours.ask("list", "review")
        self.assertEqual((rival["doubt"], rival["other"]), ("rival", 1))
        return str(rival["id"])

    def test_edits_and_deletions_travel_and_an_old_file_undoes_neither(self):
        self.ours("export", "old.csv")
        self.theirs("edit", "1", "--text", "Mind the signs")
        self.assertEqual(self.ours.take_from(self.theirs), {"updated": 1})
        self.ours("rm", "1")
        self.assertEqual(self.theirs.take_from(self.ours), {"deleted": 1})
        self.assertIn("Kept your later version of 1", self.theirs("import", "old.csv").stdout)
        self.assert_converges()

    def test_the_same_edit_on_both_sides_is_no_conflict(self):
        for curator in (self.ours, self.theirs):
            curator("edit", "1", "--status", "muted")
        self.ours.take_from(self.theirs)
        self.theirs("edit", "1", "--text", "Mind the signs")
        self.assert_converges("Mind the signs")

    def test_evidence_is_joined_and_counts_take_the_greater(self):
        self.ours.take_rows({"uid": self.uid, "hits": 5, "seen": 1} | quoting("One step"))
        self.theirs.take_rows({"uid": self.uid, "hits": 3, "seen": 2} | quoting("Another"))
        self.assert_converges("Mind the units")
        card = json.loads(self.ours.exported())
        self.assertEqual((card["hits"], card["seen"], len(card["evidence"])), (5, 2, 2))

    def test_a_conflict_settled_their_way(self):
        self.ours("accept", self.quarrel())
        self.assert_converges("Theirs")

    def test_a_conflict_settled_our_way(self):
        self.ours("reject", self.quarrel())
        self.assertEqual(self.ours.take_from(self.theirs), {})
        self.assert_converges("Ours")

    def test_a_conflict_that_both_saw_needs_settling_once(self):
        rival = self.quarrel()
        self.assertEqual(self.theirs.take_from(self.ours), {"conflicts": 1})
        self.ours("reject", rival)
        self.assert_converges("Ours")

    def test_a_deletion_against_an_edit_is_a_conflict(self):
        self.ours("accept", self.quarrel("rm", "1"))
        self.assert_converges()

    def test_a_sheet_may_be_edited_again_and_again(self):
        sheet = self.ours.exported("csv")
        for word in ("signs", "sums"):
            self.write("a.csv", sheet.replace("units", word))
            self.assertEqual(self.ours.take("a.csv"), {"updated": 1})
            self.assertEqual(self.ours.take("a.csv"), {})
        self.assertEqual(self.theirs.take("a.csv"), {"updated": 1})
        self.assert_converges("Mind the sums")
        self.write("b.csv", sheet.replace("units", "rates"))
        self.assertEqual(self.ours.take("b.csv"), {"conflicts": 1})

    def test_missing_columns_keep_our_values(self):
        self.write("a.csv", f"uid,kind\n{self.uid},heuristic\n")
        self.assertEqual(self.ours.take("a.csv"), {"updated": 1})
        self.assertEqual(self.ours.take("a.csv"), {})
        (card,) = self.ours.ask("list")
        self.assertEqual(
            [card[name] for name in ("kind", "match", "effect", "author", "origin")],
            ["heuristic", "in all", "bias", "ours", "user"],
        )
        self.assert_converges("Mind the units")
