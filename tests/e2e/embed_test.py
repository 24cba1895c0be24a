"""--embed: which server and key it uses, and what the doctor says of it and of the bank."""

from harness import PrismTest, json_lines
from server import Status, reply_with


class Embedder(PrismTest):
    def doctor(self, *flags, status=0):
        done = self.prism("doctor", "--json", *flags, status=status)
        return {line["check"]: line["detail"] for line in json_lines(done.stdout)}

    def test_it_has_no_stand_in(self):
        server = self.serve()
        self.assertNotIn("embed", self.doctor("--url", server.url))
        self.assertEqual(server.asked("embed"), [])
        self.assertIn("small@URL", self.doctor("--embed", "small", status=2)["embed"])

    def test_the_main_key_goes_to_the_main_server_alone(self):
        main, other = self.serve(key="main"), self.serve()
        self.env |= {"OPENAI_API_KEY": "main", "OTHER_KEY": "other"}
        self.assertIn("256 numbers", self.doctor("--url", main.url, "--embed", "scripted")["embed"])
        self.doctor("--url", main.url, "--embed", f"@{other.url}")
        self.assertEqual(other.keys, {""})
        config = f"set embed @{other.url}\nset embed-key-variable OTHER_KEY\n"
        self.configure(config)
        self.assertIn(other.url, self.doctor()["embed"])
        self.assertEqual(other.keys, {"", "other"})

    def test_a_server_without_embeddings(self):
        server = self.serve(embed=reply_with(Status(501, "Not supported")))
        detail = self.doctor("--embed", f"@{server.url}", status=3)["embed"]
        self.assertIn(f"{server.url} offers no embeddings", detail)

    def test_the_doctor_counts_the_bank_or_says_why_not(self):
        self.assertRegex(self.doctor()["bank"], r"^0 entries in .*/data/prism/bank\.db$")
        self.prism("memory", "add", "--kind", "fallacy", "Do not guess")
        self.assertIn("1 entry in", self.doctor()["bank"])
        self.write("notes.txt", "These are only some notes.\n")
        self.assertIn("notes.txt", self.doctor("--bank", "notes.txt", status=2)["bank"])
