"""The exports as graphs and as web pages, read back by Graphviz and by a browser."""

import html
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

from harness import ENDLESS, PrismTest
from waiting import PATIENCE

MARKUP = (
    "</script><!-- <script> <img src=x onerror=\"document.title='ran'\"> "
    '&amp; &#65; "]; \\N \\l {{script}} é \\'
)
CONTROLS = "a\x1b[31m\x07\u202e\uffffz"
SVG = "{http://www.w3.org/2000/svg}"

# Runs in the page after its own script, and uses only what a user could see or do.
DRIVER = """
<script>(() => {
const get = id => document.getElementById(id), text = id => get(id).textContent;
const rows = () => [...document.querySelectorAll('[role=treeitem]')];
const cells = () => rows().map(row => [...row.children].map(cell => cell.textContent));
const ids = () => cells().map(row => Number(row[0]));
const selected = () => Number(document.querySelector('[aria-selected=true]').id.slice(5));
const press = (...keys) => keys.forEach(key => document.activeElement.dispatchEvent(
    new KeyboardEvent('keydown', {key, bubbles: true})));
const drag = value => { get('time').value = value; get('time').dispatchEvent(new Event('input')); };
const seek = words => { get('find').focus(); get('find').value = words; press('Enter', 'Escape'); };
let result;
try { result = (() => { %s })(); } catch (error) { result = {thrown: error.stack}; }
document.body.append(Object.assign(document.createElement('pre'),
    {id: 'result', textContent: JSON.stringify(result)}));
})();</script>
"""


def step(node, parent, text, **rest):
    return dict(event="node", node=node, parent=parent, text=text, key=f"{node:016x}", **rest)


def rollout(number, node, reward, *events):
    return [
        dict(event="select", rollout=number, node=node),
        *events,
        dict(event="backup", rollout=number, node=node, reward=reward * 1_000_000),
    ]


def entry(number, kind, text, **rest):
    how = dict(origin="search", matcher="none", effect="cue")
    return dict(event="entry", entry=number, kind=kind, text=text, **how, **rest)


def story(text):
    """Two rollouts, and then the user prunes the leader. `text` is wherever a model's can be."""
    return [
        step(1, 0, f"one {text}"),
        step(2, 0, "two"),
        *rollout(
            1,
            1,
            1,
            step(3, 1, "three", end="answer", answer=f"4 {text}"),
            dict(event="score", node=3, scorer="judge", score=900_000, reason=f"because {text}"),
        ),
        *rollout(
            2,
            2,
            0,
            dict(event="error", node=3, source="judge", reason=f"broke {text}"),
            entry(1, "heuristic", f"do {text}", node=3),
            entry(2, "fallacy", f"avoid {text}"),
        ),
        dict(event="edit", command=f"prune 1 {text}"),
        dict(event="prune", node=1, by="user", undoable=True),
    ]


IMPORTED = [
    dict(event="gold", answer="18"),
    step(1, 0, "bare", author="import"),
    step(2, 1, "figured", author="import"),
    dict(event="given", node=2, visits=7, value=-1.5),
    dict(event="label", node=2, label="wrong", reason="misread"),
]


class ExportTest(PrismTest):
    def session(self, events, problem="What?"):
        header = {"format": "prism-session", "version": 1}
        start = dict(event="start", domain="reasoning", problem=problem)
        self.write("s", "".join(json.dumps(line) + "\n" for line in (header, start, *events)))
        return "s"

    def tool(self, name, *arguments, stdin=""):
        if not shutil.which(name):
            self.skipTest(f"{name} is not installed")
        done = subprocess.run(
            [name, *arguments],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=self.env,
            timeout=PATIENCE * 4,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done


class Formats(ExportTest):
    def test_json_has_the_gold(self):
        self.assertEqual(self.export(self.session(IMPORTED))["gold"], "18")
        self.assertIsNone(self.export(self.session([]))["gold"])

    def test_several_sessions_make_several_graphs_but_no_page(self):
        name = self.session([])
        self.assertEqual(self.prism("export", "dot", name, name).stdout.count("digraph"), 2)
        self.refuses("export", "html", name, name, saying="one session")

    def test_the_command_writes_what_the_subcommand_prints(self):
        ask = self.talk(*ENDLESS)
        for command in ("next 5", "prune 1", "export dot dot", "export html html", "save s"):
            ask(command)
        for name in ("dot", "html"):
            self.assertEqual(self.read(name), self.prism("export", name, "s").stdout)


class Graph(ExportTest):
    def boxes(self, name):
        """The lines of text that Graphviz draws in each box."""
        done = self.tool("dot", "-Tsvg", stdin=self.prism("export", "dot", name).stdout)
        self.assertEqual(done.stderr, "")
        return {
            int(group.findtext(f"{SVG}title")[1:]): [
                " ".join(line.text.split()) for line in group.iter(f"{SVG}text")
            ]
            for group in ElementTree.fromstring(done.stdout).iter(f"{SVG}g")
            if group.get("class") == "node"
        }

    def test_boxes_hold_figures_marks_and_text(self):
        boxes = self.boxes(self.session(story("t")))
        self.assertEqual(boxes[0], ["#0 N 1 Q 0.00", "What?"])
        self.assertEqual(boxes[1], ["#1 x N 1 Q 1.00 PRM -", "one t", "[pruned by you]"])
        self.assertEqual(boxes[3], ["#3 = N 0 Q - PRM 0.90", "three", "[answer: 4 t]"])

    def test_the_best_line_is_heavy_and_pruned_steps_are_dashed(self):
        graph = self.prism("export", "dot", self.session(story("t"))).stdout
        self.assertEqual(re.findall(r"-> n(\d).*penwidth", graph), ["2"])
        self.assertEqual(re.findall(r"-> n(\d).*dashed", graph), ["1", "3"])

    def test_imported_figures_are_shown_and_unknown_is_a_dash(self):
        boxes = self.boxes(self.session(IMPORTED))
        self.assertEqual(boxes[1][0], "#1 N - Q - PRM -")
        self.assertRegex(boxes[2][0], r"N 7 Q -1.50 PRM -$")
        self.assertIn("[labelled wrong]", boxes[2])

    def test_model_text_stays_text(self):
        boxes = self.boxes(self.session([*story(MARKUP), step(4, 0, CONTROLS)], MARKUP))
        for node in (0, 1, 3):
            self.assertIn(MARKUP, " ".join(boxes[node]))
        self.assertRegex(boxes[4][1], r"\Aa[^\x1b\x07\u202e]+z\Z")

    def test_long_text_is_wrapped_and_in_the_end_cut(self):
        boxes = self.boxes(self.session([step(1, 0, "word " * 30), step(2, 0, "&" * 100_000)]))
        self.assertEqual(" ".join(boxes[1][1:]).split(), ["word"] * 30)
        self.assertLessEqual(max(len(line) for line in boxes[1] + boxes[2]), 44)
        self.assertEqual(boxes[2][-1], "...")


class Page(ExportTest):
    def browse(self, name, script):
        """What a script returns when it is run in a session's page."""
        page = self.prism("export", "html", name).stdout
        copy = self.write("page.html", page + DRIVER % script)
        flags = (
            "--headless",
            "--no-sandbox",  # it has none as root, or in most containers
            "--disable-gpu",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--enable-logging=stderr",
            "--window-size=1280,1000",
        )
        done = self.tool("chromium", *flags, "--dump-dom", copy.as_uri())
        self.assertNotIn(":CONSOLE", done.stderr)
        result = json.loads(html.unescape(re.search(r'id="result">(.*?)</pre>', done.stdout)[1]))
        self.assertNotIn("thrown", result)
        return result

    def test_it_names_no_other_file_and_may_load_none(self):
        page = self.prism("export", "html", self.session([])).stdout
        self.assertIn("""Content-Security-Policy" content="default-src 'none';""", page)
        self.assertNotRegex(page, r"https?:|\b(src|href)=|url\(|@import")

    def test_a_search_that_has_not_begun(self):
        shown = self.browse(
            self.session([]), "press('j', ',', ']'); return [ids(), text('moment')]"
        )
        self.assertEqual(shown, [[0], "At the start"])

    def test_the_timeline_shows_the_tree_as_it_was(self):
        ask, expected = self.talk(*ENDLESS), []
        for command in ("next", "next", "next", "prune 1", "next", "undo", "next"):
            ask(command)
            expected.append({node["id"]: node for node in ask("tree")["nodes"]})
        ask("save s")
        script = """get('unfold').click();
            return [1, 2, 3, 4, 5, 6, 7].map(time => {
                drag(time); press('Home'); return [text('summary'), cells()]; })"""
        for nodes, (summary, rows) in zip(expected, self.browse("s", script), strict=True):
            self.assertIn(f"{len(nodes)} nodes", summary)
            for name, visits, _, mean, *_ in rows:
                node = nodes[int(name)]
                self.assertEqual(int(visits), node["visits"])
                self.assertEqual(mean, "-" if node["q"] is None else f"{node['q']:.2f}")

    def test_the_panel_and_the_marks_follow_the_timeline(self):
        script = """const panel = () => document.querySelector('aside').textContent;
            seek('#3');
            const panels = [0, 1, 2, 3].map(time => { drag(time); return panel(); });
            const marks = [...get('marks').children];
            marks[0].click();
            return [panels, marks.map(mark => mark.className), text('moment'), selected()]"""
        panels, marks, moment, selected = self.browse(self.session(story("t")), script)
        for words, times in (("because t", [1, 2, 3]), ("broke t", [2, 3]), ("1 vote", [1, 2])):
            self.assertEqual([time for time in range(4) if words in panels[time]], times, words)
        self.assertEqual(["avoid t" in panel for panel in panels], [False, False, True, True])
        self.assertEqual(marks, ["answer", "leader", "error", "prune", "leader"])
        self.assertEqual((moment, selected), ("After rollout 1", 3))

    def test_keys_and_clicks_move_and_fold(self):
        script = """const after = action => { action(); return [selected(), ids()]; };
            return [() => press('Home', 'ArrowDown'), () => press('ArrowLeft'),
                    () => press('ArrowRight', 'ArrowRight'), () => press('b'),
                    () => get('node-1').querySelector('.twisty').click(),
                    () => seek('THREE'), () => get('fold').click()].map(after)"""
        whole, folded = [0, 1, 3, 2], [0, 1, 2]
        self.assertEqual(
            self.browse(self.session(story("t")), script),
            [[1, whole], [1, folded], [3, whole], [2, whole], [1, folded], [3, whole], [1, folded]],
        )

    def test_imported_figures_are_shown_and_unknown_is_a_dash(self):
        script = "seek('#2'); return [cells(), text('details'), text('summary')]"
        rows, details, summary = self.browse(self.session(IMPORTED), script)
        figures = [(row[1], row[3], row[5]) for row in rows[1:]]
        self.assertEqual(figures, [("-", "-", "-"), ("7", "-1.50", "-")])
        self.assertRegex(details, "imported.*Labelled wrong.*misread")
        self.assertIn("gold: 18", summary)

    def test_model_text_stays_text(self):
        script = """seek('#3'); const last = text('moment'); drag(2);
            const shown = document.querySelector('aside').textContent + last;
            seek('#1');
            return [shown + text('details'), text('problem'), document.title,
                    document.images.length, document.scripts.length]"""
        shown, problem, title, *elements = self.browse(self.session(story(MARKUP), MARKUP), script)
        for before in ("one", "4", "because", "broke", "do", "avoid", "prune 1"):
            self.assertIn(f"{before} {MARKUP}", shown)
        self.assertIn("</script><!-- <script> <img", problem)
        self.assertRegex(title, "^prism: </script>")
        self.assertEqual(elements, [0, 4])

    def test_only_the_rows_in_sight_are_built(self):
        name = self.session([step(n, (n - 1) // 4, f"step {n}") for n in range(1, 20_000)])
        script = "get('unfold').click(); seek('step 19999'); return [selected(), rows().length]"
        selected, rows = self.browse(name, script)
        self.assertEqual(selected, 19_999)
        self.assertLess(rows, 100)
