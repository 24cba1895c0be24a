"""Retrieval as an action, from a corpus or from a problem's own evidence."""

from harness import PROBLEM, as_lines
from marked import MarkedTest, by_kind, children, kind, part, path_to

BEST = "A crate of pears holds rows, and eaten pears are not left."
NEXT = "Orchards sell pears."
UNRELATED = ("Comets orbit slowly.", "Violins need rosin.", "Glaciers carve valleys.")
FACTS = (UNRELATED[0], NEXT, BEST, *UNRELATED[1:])


class RetrievalTest(MarkedTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve(policy=by_kind())

    def retrieve(self, ask, id=0):
        """The step that a retrieval makes under this one, or None."""
        ask(f"expand {id}")
        made = [n for n in children(ask("tree")["nodes"], id) if n["action"] == "retrieve"]
        self.assertLessEqual(len(made), 1)
        return ask(f"show {made[0]['id']}") if made else None

    def assert_shown(self, node, *passages):
        self.assertEqual([passage["text"] for passage in node["passages"]], list(passages))
        request = [r for r in self.server.requests if kind(r) == "retrieve"][-1]
        shown = part(request, "passages").splitlines()
        for line, passage in zip(shown, passages, strict=True):
            self.assertIn(passage, line)


class Corpora(RetrievalTest):
    def test_markdown_and_json_lines_give_their_best_passages_to_the_prompt_and_the_node(self):
        for name, text, source in (
            (
                "b.md",
                "".join(f"# Part {n}\n\n{fact}\n\n" for n, fact in enumerate(FACTS, 11)),
                "b.md: Part 13",
            ),
            ("c.jsonl", as_lines(*({"text": fact} for fact in FACTS)), "c.jsonl:3"),
        ):
            with self.subTest(name):
                corpus = self.write(f"texts/{name}", text)
                ask = self.begin(self.server, "mcts-rag", "--corpus", corpus, branch=1)
                node = self.retrieve(ask)
                self.assert_shown(node, BEST, NEXT)
                self.assertIn(source, node["passages"][0]["source"])
                ask.end()
                shown = self.prism("open", "--plain", "search.jsonl", "-e", f"show {node['id']}")
                self.assertIn(NEXT, shown.stdout)

    def test_plain_text_is_searched_by_the_paragraph(self):
        paragraphs = [" ".join([fact] * (400 // len(fact))) for fact in FACTS]
        self.write("a.txt", "\n\n".join(paragraphs))
        node = self.retrieve(self.begin(self.server, "mcts-rag", "--corpus", "a.txt", branch=1))
        self.assert_shown(node, paragraphs[2], paragraphs[1])
        self.assertEqual(node["passages"][0]["source"], "a.txt")

    def test_no_path_is_shown_a_passage_twice_but_another_path_may_be(self):
        self.write("c.jsonl", as_lines(*FACTS, BEST))
        options = {"actions": "step,retrieve", "branch": 1, "passages": 1, "depth": 9}
        ask = self.begin(self.server, "mcts-rag", "--corpus", "c.jsonl", **options)
        first = self.retrieve(ask)
        self.assert_shown(first, BEST)
        self.assert_shown(self.retrieve(ask, 1), BEST)
        second = self.retrieve(ask, first["id"])
        self.assert_shown(second, NEXT)
        self.assertIsNone(self.retrieve(ask, second["id"]))

    def test_the_latest_step_is_part_of_the_query(self):
        self.write("c.jsonl", as_lines(*UNRELATED))
        ask = self.begin(self.server, "mcts-rag", "--corpus", "c.jsonl", actions="retrieve")
        self.assertIsNone(self.retrieve(ask))
        self.assertIn("no passage", str(ask("show 0")["errors"]))
        ask("add 0 Think about violins.")
        self.assert_shown(self.retrieve(ask, 1), UNRELATED[1])

    def test_a_whole_search_goes_on_from_what_it_retrieved(self):
        self.write("c.jsonl", as_lines(*FACTS))
        options = {"depth": 2, "branch": 1, "rollouts": 9, "reward_samples": 0, "parallel": 4}
        done = self.solve_marked(self.server, "mcts-rag", "--corpus", "c.jsonl", **options)
        self.assertIn("Answer: 40", done.stdout)
        nodes = self.export("search.jsonl")["nodes"]
        starts = [path_to(nodes, node["id"])[0]["action"] for node in nodes if node["answer"]]
        self.assertCountEqual(starts, ("step", "finish", "ask", "rephrase", "retrieve"))


class Evidence(RetrievalTest):
    def pose(self, **row):
        self.write("set.jsonl", as_lines({"question": PROBLEM} | row))
        return ("--file", "set.jsonl")

    def test_a_rows_evidence_outlasts_its_file_and_the_gold_evidence_is_never_read(self):
        evidence = [{"section_header": "Fruit", "text": fact} for fact in FACTS]
        gold = [{"text": "Secretly, the crate of pears has 40 left."}]
        problem = self.pose(gold_evidence=gold, retrieved_evidence=evidence)
        options = {"actions": "retrieve", "passages": 1}
        ask = self.begin(self.server, "mcts-rag", problem=problem, **options)
        first = self.retrieve(ask)
        self.assert_shown(first, BEST)
        self.assertEqual(first["passages"][0]["source"], "evidence 3: Fruit")
        ask.end()

        (self.home / "set.jsonl").unlink()
        ask = self.talk("open", "search.jsonl", "--url", self.server.url)
        self.assert_shown(self.retrieve(ask, first["id"]), NEXT)
        self.assertEqual([passage["text"] for passage in ask("show 0")["passages"]], list(FACTS))
        self.assertNotIn("Secretly", self.read("search.jsonl"))

    def test_gold_evidence_alone_is_no_evidence(self):
        problem = self.pose(gold_evidence=[{"text": BEST}])
        self.refuses("solve", *self.flags(self.server, "mcts-rag"), *problem, saying="--corpus")

    def test_evidence_and_a_corpus_are_searched_together(self):
        self.write("c.jsonl", as_lines(BEST, *UNRELATED))
        problem = self.pose(evidence=[NEXT])
        ask = self.begin(self.server, "mcts-rag", "--corpus", "c.jsonl", problem=problem)
        self.assert_shown(self.retrieve(ask), BEST, NEXT)


class Faults(RetrievalTest):
    def bad_corpora(self):
        self.write("empty.txt", " \n\n")
        self.write("folder/picture.png", "x")
        self.write(
            "torn.jsonl", as_lines({"text": BEST}) + '{"text": "Pea\n' + as_lines({"text": NEXT})
        )
        self.write("other.jsonl", as_lines({"text": BEST}, {"name": "x"}))
        return {
            "missing.txt": "missing.txt: No such file",
            "empty.txt": "empty.txt holds no passages",
            "folder": "folder holds no passages",
            "torn.jsonl": "torn.jsonl:2",
            "other.jsonl": "other.jsonl:2: this row has no passage",
        }

    def test_a_new_search_is_refused_and_leaves_no_session(self):
        start = ("solve", "--url", self.server.url, "--method", "mcts-rag", PROBLEM)
        self.refuses(*start, saying="--corpus PATH")
        for path, saying in self.bad_corpora().items():
            self.refuses(*start, "--corpus", path, saying=saying)
        self.assertEqual(list(self.home.glob("state/**/*.jsonl")), [])
        self.assertEqual(self.server.requests, [])

    def test_a_saved_search_is_unharmed_and_goes_on_once_it_has_its_corpus(self):
        self.write("c.jsonl", as_lines(*FACTS))
        options = {"actions": "retrieve", "passages": 1}
        ask = self.begin(self.server, "mcts-rag", "--corpus", "c.jsonl", **options)
        first = self.retrieve(ask)
        ask.end()
        saved = self.read("search.jsonl")

        reopen = ("open", "search.jsonl", "--url", self.server.url)
        for path, saying in self.bad_corpora().items():
            self.refuses(*reopen, "--corpus", path, saying=saying)
        ask = self.talk(*reopen)
        self.assertIn("--corpus PATH", ask.attempt("run")["error"])
        self.assertEqual(ask(f"show {first['id']}")["passages"], first["passages"])
        ask.end()
        self.assertEqual(self.read("search.jsonl"), saved)
        self.assert_shown(
            self.retrieve(self.talk(*reopen, "--corpus", "c.jsonl"), first["id"]), NEXT
        )

    def test_a_search_that_turns_to_retrieval_needs_a_corpus_too(self):
        ask = self.begin(self.server, "rstar", depth=2, branch=1)
        ask("set method mcts-rag")
        self.assertIn("--corpus PATH", ask.attempt("run")["error"])
        ask("undo")
        self.assertEqual(ask("run 1")["answer"], "40")
