"""Rows of a set that are easy to misread, and choosing among them."""

import json

from evaluating import EvalTest, adder, sums
from harness import json_lines
from server import reply_with


class Reading(EvalTest):
    def listed(self, *arguments):
        return json_lines(self.prism("eval", "--list", "--json", *arguments).stdout)

    def test_a_claim_that_lists_numbers_is_no_puzzle(self):
        claim = {"claim": "7 is prime.", "label": "SUPPORTS"}
        rows = [
            {**claim, "nums": [7]},
            {**claim, "numbers": [7, 2], "target": "true"},
            {**claim, "puzzle": "primes"},
            {"text": "7 is prime.", "evidence": ["It is."], "label": "true", "nums": [7]},
        ]
        for row in self.listed(self.rows(rows)):
            self.assertEqual((row["problem"][-18:], row["gold"]), ("Claim: 7 is prime.", "true"))

    def test_golds_are_found_whatever_the_case_and_spacing(self):
        golds = self.rows([{"problem": "what is  1 PLUS 10?", "answer": 11}], "golds.jsonl")
        (row,) = self.listed(self.rows([{"problem": "What is 1 plus 10?"}]), "--gold", golds)
        self.assertEqual(row["gold"], "11")

    def test_digits_of_any_width_or_script_are_graded_by_value(self):
        wide = str.maketrans({chr(code): chr(code + 0xFEE0) for code in range(0x21, 0x7F)})
        cases = [
            ("1,250.5".translate(wide), "1250.5", True),
            ("-3/4", "-0.75".translate(wide) + "\u3002", True),
            ("\u0661\u0668", "\u0967\u096e", True),
            ("18".translate(wide), "19".translate(wide), False),
        ]
        server = self.serve()
        for gold, answer, right in cases:
            server.scripts["policy"] = reply_with(f"The answer is {answer}")
            rows = [{"problem": "How many?", "answer": gold}]
            results, _ = self.evaluate(self.rows(rows), "--url", server.url, "--method=cot")
            self.assertEqual(results[0]["correct"], right, (gold, answer))
        options = {"question": "Which?", "choices": ["x", "y"]}
        rows = [{**options, "answer": gold.translate(wide)} for gold in ("B", "1")]
        self.assertEqual([row["gold"] for row in self.listed(self.rows(rows))], ["B", "B"])
        step = "12 + 3 = 16".translate(wide)
        traces = self.rows([{"problem": "Sum?", "steps": [step]}])
        audited = json_lines(self.prism("audit", "--json", traces, status=(0, 1)).stdout)
        self.assertEqual(audited[0]["first_error"], 0)


class Choosing(EvalTest):
    def test_an_id_that_rows_share_is_told_of_and_chooses_none(self):
        server = self.serve(policy=adder())
        rows = [{**row, "id": "same", "steps": ["1 + 1 = 2"]} for row in sums(2)]
        flags = ("--url", server.url, "--method=cot")
        self.evaluate(self.rows(rows), *flags, "--out=out")
        self.assertIn("the id `same` at positions 0 and 1", self.notices)
        for command in (
            ("eval", "set.jsonl", *flags),
            ("solve", "--file=set.jsonl", *flags),
            ("audit", "set.jsonl"),
            ("open", "set.jsonl"),
            ("open", "out"),
        ):
            self.refuses(*command, "--item=same", saying="--item @0 or --item @1")
            self.prism(*command, "--item=@1")
        self.assertEqual(self.solve("--file=set.jsonl", "--item=@1", *flags)["answer"], "11")
        status = self.prism("open", "out", "--item=@1/cot", "--json", stdin="status\n").stdout
        self.assertEqual(json.loads(status)["answer"], "11")

    def test_a_file_takes_fields(self):
        flags = ("--url", self.serve(policy=adder()).url, "--method=cot")
        self.write("set.csv", "key,body text\na,What is 1 plus 10?\nb,What is 2 plus 10?\n")
        flags += ("--file=set.csv", "--item=b")
        self.assertEqual(self.solve(*flags, "--fields=problem=body text,id=key")["answer"], "12")
        self.refuses("solve", *flags, "--fields=problem=body text,id=no", saying="field `no`")
        self.refuses("solve", "1 + 1?", "--fields=id=key", saying="the set that --file names")
