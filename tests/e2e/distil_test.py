"""`prism memory distil`: general lessons from entries about several problems."""

import signal

from learning import LearningTest, explained
from server import HOLD, Status, in_turn, reply_with
from waiting import PATIENCE

LESSON = "Count the whole before taking parts away."
NAMES = ("Quilla", "Orrin", "Tamsk")


class Distilling(LearningTest):
    def setUp(self):
        """Entries 1 to 3 are alike, as are 4 and 5; 6 and 7 are too, but of one problem."""
        super().setUp()
        rows = [
            (f"Has {name} {n} pears?", f"{name} keeps all {n}.", f"The {n} eaten were forgotten.")
            for n, name in enumerate(NAMES, 11)
        ]
        rows += [(f"How far in {n} h?", "Add the speeds.", "Speeds do not add.") for n in (2, 3)]
        rows += [("How old?", step, "Ages are never negative.") for step in ("Minus.", "Below.")]
        self.traces(explained(problem, [step, "Done."], 1, why) for problem, step, why in rows)
        self.learn()

    def distil(self, server, *flags, **rest):
        *groups, last = self.memory("distil", "--url", server.url, *flags, **rest)
        return groups, last["summary"]

    def test_a_dry_run_lists_the_groups_that_span_problems_and_calls_nothing(self):
        server = self.serve()
        groups, summary = self.distil(server, "--dry-run")
        self.assertEqual([group["sources"] for group in groups], [[1, 2, 3], [4, 5]])
        self.assertEqual((summary["left"], server.keys), (2, set()))
        self.assertEqual(len(self.distil(server, "--dry-run", "speeds")[0]), 1)
        text = self.prism("memory", "distil", "--dry-run").stdout
        self.assertIn("3 fallacies from 3 problems, such as B1", text)
        self.refuses("memory", "distil", saying="needs a model")
        self.refuses("memory", "distil", "scope:all", saying="only entries of scope:problem")

    def test_a_lesson_is_a_candidate_cue_for_all_problems_with_its_sources_quoted(self):
        server = self.serve()
        (group,), summary = self.distil(server, "--limit=1")
        self.assert_has(group, outcome="new", text=LESSON, problems=3)
        self.assert_has(summary, new=1, left=1, calls=1)
        self.assertIn(
            "- Orrin keeps all 12. (The 12 eaten were forgotten.)", server.requests[0].text
        )
        card = self.card(group["id"])
        self.assert_has(card, status="candidate", origin="reflection", scope="all", problem=None)
        self.assert_has(card, kind="fallacy", effect="cue", matcher="none")
        self.assertEqual([quote["step"].split()[0] for quote in card["evidence"]], list(NAMES))

    def test_a_group_is_asked_about_once_even_if_its_lesson_is_rejected(self):
        server = self.serve()
        (first,), _ = self.distil(server, "--limit=1")
        self.memory("reject", str(first["id"]))
        (second,), _ = self.distil(server)
        self.assert_has(second, sources=[4, 5], outcome="refused")
        self.assert_has(self.distil(server)[1], distilled_before=2, calls=0)

    def test_a_lesson_that_was_undone_may_be_drawn_again(self):
        server = self.serve()
        self.distil(server, "--limit=1")
        self.memory("undo")
        self.assert_has(self.distil(server, "--limit=1")[0][0], sources=[1, 2, 3], outcome="new")

    def test_a_number_or_a_name_is_refused_and_asked_for_once_more(self):
        replies = ("Subtract 2 first.", "Remember what Tamsk ate.", "Halve 9.", LESSON)
        server = self.serve(manager=in_turn(*map(reply_with, replies)))
        (first, second), summary = self.distil(server)
        self.assert_has(first, outcome="none", id=None)
        self.assertIn("names Tamsk", first["error"])
        self.assert_has(second, outcome="new", text=LESSON)
        self.assertNotEqual(*(request.body["seed"] for request in server.requests[:2]))
        self.assert_has(summary, none=1, calls=4)
        self.assertEqual([card["text"] for card in self.memory("list", "scope:all")], [LESSON])

    def test_a_failure_or_an_interruption_keeps_the_lessons_so_far(self):
        server = self.serve(manager=in_turn(reply_with(LESSON), reply_with(Status(500, "On fire"))))
        done = self.prism(
            "memory", "distil", f"--manager=@{server.url}", "--set=retries=0", status=3
        )
        self.assertIn("On fire", done.stderr)
        self.assertIn(f"B8, new: {LESSON}", done.stdout)

        server = self.serve(manager=reply_with([HOLD]))
        process = self.spawn("memory", "distil", "--url", server.url)
        server.holding()
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), -signal.SIGINT)
        self.assertEqual([card["text"] for card in self.memory("list", "scope:all")], [LESSON])
