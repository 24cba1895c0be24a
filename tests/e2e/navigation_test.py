"""The navigation domain: its worlds, the walk, a goal that moves, and the chart."""

import re

from harness import PrismTest, json_lines, subtree

HEADINGS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
MILLIONTHS = 1e6
YARD = "A..#../.#..../...#.G"
# The goal is far enough off that it has many chances to move, and nothing stands in its way.
FIELD = "/".join(("." * 30, "A" + "." * 24 + "G" + "." * 4, "." * 30))
OPTIONS = "commit=6 horizon=4 depth=80 rollouts=5000 settle=1 parallel=1 near-miss=on c=0.3"


def flags(options="", method="reflective"):
    pairs = f"{OPTIONS} {options}".split()
    return ("--domain=navigation", f"--method={method}", *(f"--set={pair}" for pair in pairs))


def cells(world, marks):
    rows = world.split("/")
    return [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in marks]


def neighbours(place):
    return {(place[0] + dx, place[1] + dy) for dx, dy in HEADINGS.values()}


class Worlds(PrismTest):
    def posed(self, *arguments):
        done = self.prism("--json", "--no-session", *flags(), *arguments, stdin="status\n")
        return json_lines(done.stdout)[0]["problem"]

    def test_a_made_up_world_has_its_size_and_a_way_through(self):
        worlds = [self.posed(f"9x4 {number}") for number in (1, 1, 2, 3, 4, 5)]
        self.assertEqual((worlds[0], len(set(worlds))), (worlds[1], 5))
        for world in worlds:
            self.assertRegex(world, r"\A([.#AG]{9}/){3}[.#AG]{9}\Z")
            (start,), (goal,), free = cells(world, "A"), cells(world, "G"), set(cells(world, ".G"))
            reached = [start]
            for place in reached:
                reached += neighbours(place) & free - set(reached)
            self.assertIn(goal, reached)

    def test_a_drawn_world_is_typed_or_read_from_a_file(self):
        self.write("yard.txt", YARD.replace("/", "\r\n") + "\r\n")
        for source in ([YARD], [YARD.replace("/", " ")], ["--file", "yard.txt"]):
            self.assertEqual(self.posed(*source), YARD)

    def test_a_bad_world_is_refused_with_its_reason(self):
        for world, saying in (
            ("A#G", "wall A off"),
            ("A../..", "row 2 of the world is not as long"),
            ("A../.xG", "row 2 of the world may hold only"),
            ("A..", "one A and one G"),
            (" ", "the world is empty"),
            ("AAG", "one A and one G"),
            ("A" + "." * 99 + "G", "at most"),
            ("A/" + "./" * 99 + "G", "at most"),
            ("2x9", "a size from"),
            ("9x99999999999999999999", "a size from"),
            ("9x9 soon", "a size from"),
        ):
            with self.subTest(world):
                self.refuses("solve", *flags(), world, saying=saying)


class Walking(PrismTest):
    def goal_moves(self, session):
        """Where the goal went, by the number of the step after which it did."""
        depths = {node["id"]: node["depth"] for node in self.export(session)["nodes"]}
        changes = self.events(session, "world")
        return {depths[event["node"]]: cells(event["world"], "G")[0] for event in changes}

    def test_the_walk_is_legal_and_ends_where_the_goal_then_is(self):
        moved = 0
        for world in (YARD, FIELD):
            result = self.solve(*flags(), world, status=0)
            moves = self.goal_moves(result["session"])
            (place,), (goal,), free = cells(world, "A"), cells(world, "G"), cells(world, ".AG")
            for number, step in enumerate(result["steps"], 1):
                self.assertNotEqual(place, goal)
                dx, dy = HEADINGS[step.split()[0]]
                place = (place[0] + dx, place[1] + dy)
                self.assertIn(place, free)
                self.assertTrue(step.endswith(f" {place[0]},{place[1]}"))
                if number in moves:
                    self.assertIn(moves[number], neighbours(goal) & set(free) - {place})
                    goal = moves[number]
            self.assertEqual((place, result["answer"]), (goal, f"{number} steps"))
            self.assertEqual(len(self.events(result["session"], "commit")), number)
            moved += len(moves)
        self.assertGreater(moved, 0)

    def test_a_plan_that_reaches_the_goal_is_not_yet_a_success(self):
        result = self.solve(*flags("commit=50 rollouts=10"), "A.G", status=1)
        ends = [event.get("end") for event in self.events(result["session"], "node")]
        self.assertIn("planned", ends)
        self.assertEqual((result["answer"], result["state"]), (None, "budget"))

    def test_a_cursor_on_the_agent_moves_with_it(self):
        ask = self.talk(*flags(), "14x9 3")
        ask("run 100")
        self.assertEqual(ask("show .")["id"], ask("debate")["debates"][-1]["commit"])

    def test_a_change_clears_what_is_below_and_leaves_the_totals_right(self):
        ask = self.talk(*flags(), "--session=s", FIELD)
        ask("run 96")
        nodes = ask("tree")["nodes"]
        earned, stale = [], set()
        for event in json_lines(self.read("s")):
            if event.get("event") == "backup":
                earned.append((event["node"], event["reward"] / MILLIONTHS))
            elif event.get("event") == "node":
                newest = event["node"]
            elif event.get("event") == "world":
                below = subtree(nodes[: newest + 1], event["node"])
                earned = [(end, reward) for end, reward in earned if end not in below]
                stale |= below - {event["node"]}
        self.assertTrue(stale)
        rewards = [[] for _ in nodes]
        for end, reward in earned:
            while end is not None:
                rewards[end].append(reward)
                end = nodes[end]["parent"]
        self.assertEqual([node["visits"] for node in nodes], list(map(len, rewards)))
        for node, own in zip(nodes, rewards, strict=True):
            if own:
                self.assertAlmostEqual(node["q"], sum(own) / len(own))
        self.assertEqual({nodes[node]["visits"] for node in stale}, {0})
        self.assertIn("out of date", ask.attempt(f"restore {min(stale)}")["error"])

    def test_every_method_meets_the_same_goal_until_it_runs_out_of_steps(self):
        moves = []
        for seed, method in enumerate(("reflective", "uct", "prism")):
            result = self.solve(*flags(f"depth=16 seed={seed}", method), FIELD, status=1)
            self.assertEqual(result["reason"], "the goal was not reached in 16 steps")
            moves.append(self.goal_moves(result["session"]))
        self.assertTrue(moves[0])
        self.assertEqual(moves, [moves[0]] * 3)

    def test_an_agent_on_the_goal_is_never_told_that_it_missed(self):
        ask = self.talk(*flags(), "AG")
        self.assertEqual(ask("run")["answer"], "1 step")
        self.assertNotIn("not reached", ask("run 1")["reason"])

    def test_a_resumed_search_equals_an_unbroken_one(self):
        options = flags("agents=3 prior=1 reflection=0.5")
        self.prism(*options, "--session=whole", FIELD, stdin="run 90\n")
        self.prism(*options, "--session=parts", FIELD, stdin="run 6\n")
        for more in (37, 47):
            self.prism("open", "parts", stdin=f"run {more}\n")
        for kind in ("node", "backup", "plan", "vote", "commit", "world", "weight"):
            self.assertTrue(self.events("whole", kind), kind)
            self.assertEqual(self.events("parts", kind), self.events("whole", kind))

    def test_a_step_of_your_own_is_a_heading(self):
        ask = self.talk(*flags(), YARD)
        ask("add . right")
        self.assertEqual(ask("show 1")["text"], "right to 1,0")
        for step, saying in (("down", "blocked"), ("up", "blocked"), ("onward", "up, down, left")):
            self.assertIn(saying, ask.attempt(f"add 1 {step}")["error"])
        self.assertIn("there already", ask.attempt("add 0 right")["error"])

    def test_your_own_step_onto_the_goal_can_be_taken(self):
        ask = self.talk(*flags(), "AG")
        ask("add 0 right")
        self.assertEqual(ask("run")["answer"], "1 step")


class Chart(PrismTest):
    def check(self, screen):
        """The yard before any step, to the right of the tree."""
        lines = screen.splitlines()
        top = next(i for i, line in enumerate(lines) if re.search(r"│ @ · · ██· ·", line))
        left = lines[top].rindex("@")
        drawn = [line[left : left + 11] for line in lines[top : top + 3]]
        self.assertEqual(drawn, ["@ · · ██· ·", "· ██· · · ·", "· · · ██· G"])
        self.assertTrue([line for line in lines[top : top + 3] if "From 0,0" in line[:left]])

    def test_it_is_beside_the_tree_on_a_wide_screen_and_a_small_one(self):
        terminal = self.explore(*flags(), YARD, size=(140, 40))
        self.check(terminal.screen())
        terminal.resize(80, 24)
        terminal.expect(r"\A(.*\n){20,23}.*help")
        terminal.enter(":screenshot small")
        terminal.expect("wrote small")
        self.assertLessEqual(max(map(len, self.read("small").splitlines())), 80)
        self.check(self.read("small"))

    def test_it_runs_briskly_and_offers_no_more_at_the_goal(self):
        terminal = self.explore(*flags(), "A.G")
        terminal.press(">")
        terminal.expect("500")
        terminal.press("Space")
        terminal.expect("Stopped: solved")
        self.assertNotIn("searches on", terminal.screen())

    def test_it_follows_the_walk(self):
        self.prism(*flags(), "A.../###./G...", stdin="add 0 right\nrun 7\nscreenshot shot\n")
        self.assertRegex(self.read("shot"), r"1 step +@ 1,0.*\n.*│ [o<] @ ")
