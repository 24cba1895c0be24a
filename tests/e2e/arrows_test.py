"""The sources keep to the arrows of docs/architecture.md."""

import graphlib
import re
import unittest

from harness import ROOT

# A folder may include itself and any in a later row, but none in its own row.
ROWS = (
    ("tui",),
    ("render", "sessions"),
    ("search/batch", "search/train"),
    ("search/engine",),
    ("search/cards", "search/domains"),
    ("search/prm",),
    ("search/core", "search/llm", "search/answers"),
    ("search/base",),
)
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}

# Each library is wrapped by the folder that owns it.
OWNERS = {"curses": "tui", "readline": "tui", "sqlite3": "sessions", "curl": "search/llm"}


def folder_of(path):
    parts = path.split("/")
    return "/".join(parts[: 2 if parts[0] == "search" else 1])


def includes(pattern):
    """For each source file, the names in its #include lines of that form."""
    return {
        str(path.relative_to(ROOT)): re.findall(f"(?m)^#include {pattern}", path.read_text())
        for top in ("tui", "render", "sessions", "search")
        for path in (ROOT / top).rglob("*.[ch]")
    }


class ArrowsTest(unittest.TestCase):
    def test_every_folder_has_its_row(self):
        self.assertEqual({folder_of(path) for path in includes('"(.*)"')}, set(ROW_OF))

    def test_no_include_runs_against_an_arrow(self):
        against = [
            f"{path} includes {name}"
            for path, names in includes('"(.*)"').items()
            for name in names
            if folder_of(name) != folder_of(path)
            and ROW_OF.get(folder_of(name), -1) <= ROW_OF[folder_of(path)]
        ]
        self.assertEqual(against, [])

    def test_includes_are_of_headers_and_form_no_cycle(self):
        graph = includes('"(.*)"')
        headers = {path for path in graph if path.endswith(".h")}
        self.assertEqual({name for names in graph.values() for name in names} - headers, set())
        graphlib.TopologicalSorter(graph).prepare()  # its error names the cycle

    def test_libraries_stay_with_their_owners(self):
        astray = [
            f"{path} includes <{name}>"
            for path, names in includes("<(.*)>").items()
            for name in names
            for library, owner in OWNERS.items()
            if library in name and folder_of(path) != owner
        ]
        self.assertEqual(astray, [])
