"""Draws the README's picture: two screens of the real program, captured in tmux, as one SVG.

The reader's font is unknown, so text is pinned to its cells, and lines and bars are shapes.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from pathlib import Path

COLUMNS = 110
CELL_WIDTH, CELL_HEIGHT, BASELINE = 8, 18, 13
MARGIN, GAP = 12, 14
FONT = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
BACKGROUND, FOREGROUND = "#14181f", "#d8dee6"
PALETTE = ["#484f58", "#ff7b72", "#56d364", "#e3b341", "#79a8ff", "#d2a8ff", "#56d4dd", "#f0f3f6"]
PATIENCE = 30


@dataclass(frozen=True)
class Scene:
    rows: int
    arguments: list[str]
    commands: list[str]
    ready: str  # a pattern that the screen shows only after the last command


SCENES = [
    Scene(28, [], ["speed max", "run", "cursor best"], r"SOLVED.*\n>[^\n]* = 24"),
    Scene(
        31,  # the fewest at which the steps have boxes
        ["--puzzle", "2 3 5 6 9 = 40", "--method", "uct", "--seed", "34", "--set", "c=0.5"]
        + ["--set", "near-miss=on", "--set", "branch=4", "--set", "max-expansions=1"],
        ["next 20", "view teach", "advance", "advance"],
        r"TEACH  rollout 21.* at #[1-9].*sqrt",
    ),
]


@dataclass(frozen=True)
class Look:
    colour: str = FOREGROUND
    bold: bool = False
    dim: bool = False
    reverse: bool = False

    @property
    def paint(self) -> str:
        """Dim is a colour and not an opacity, so that shapes can overlap unseen."""
        if not self.dim:
            return self.colour
        pairs = zip(bytes.fromhex(self.colour[1:]), bytes.fromhex(BACKGROUND[1:]), strict=True)
        return "#" + bytes((3 * ink + 2 * paper) // 5 for ink, paper in pairs).hex()

    @property
    def ink(self) -> str:
        return BACKGROUND if self.reverse else self.paint


Row = list[tuple[str, Look]]
Box = tuple[int, int, int, int]  # left, top, right, bottom


def capture(prism: Path, scene: Scene) -> str:
    """The scene's screen with its escape sequences, from a home and a tmux of its own."""
    with tempfile.TemporaryDirectory(prefix="prism-") as home:
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": home}
        env |= {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        Path(home, "tmux.conf").write_text(
            "set -g status off\nset -g remain-on-exit on\nset -g default-terminal screen-256color\n"
        )

        def tmux(*arguments: str, check: bool = True) -> str:
            return subprocess.run(
                ["tmux", "-u", "-S", f"{home}/socket", "-f", f"{home}/tmux.conf", *arguments],
                cwd=home,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                timeout=PATIENCE,
                check=check,
            ).stdout

        command = [str(prism), "--no-session", "--no-bank", *scene.arguments]
        command += [word for line in scene.commands for word in ("-e", line)]
        try:
            tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(scene.rows), *command)
            deadline, before = time.monotonic() + PATIENCE, ""
            while True:
                screen = tmux("capture-pane", "-p", "-e", "-N")
                text = re.sub(r"\x1b\[[\d;]*m", "", screen)
                # The keys are at the bottom, and a frame that is half drawn does not repeat.
                if screen == before and re.search(rf"{scene.ready}.*\? help", text, re.DOTALL):
                    return screen
                if time.monotonic() > deadline or "Pane is dead" in text:
                    sys.exit(f"The screen never showed /{scene.ready}/:\n{text}")
                before = screen
                time.sleep(0.02)
        finally:
            tmux("kill-server", check=False)


def restyle(look: Look, code: int) -> Look:
    if 30 <= code <= 37:
        return replace(look, colour=PALETTE[code - 30])
    return {
        0: Look(),
        1: replace(look, bold=True),
        2: replace(look, dim=True),
        7: replace(look, reverse=True),
        22: replace(look, bold=False, dim=False),
        27: replace(look, reverse=False),
        39: replace(look, colour=FOREGROUND),
        49: look,
    }[code]


def parse(screen: str) -> list[Row]:
    rows: list[Row] = []
    look = Look()
    for line in screen.splitlines():
        rows.append([])
        for codes, character in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if character:
                rows[-1].append((character, look))
                continue
            for code in codes.split(";"):
                look = restyle(look, int(code or 0))
    return rows


def arms(name: str) -> Iterator[tuple[str, int]]:
    """The directions and thicknesses in a name such as DOWN LIGHT AND RIGHT UP HEAVY."""
    name = name.replace("HORIZONTAL", "LEFT RIGHT").replace("VERTICAL", "UP DOWN")
    thickness = 1
    for part in name.split(" AND "):
        words = part.split()
        thickness = 3 if "HEAVY" in words else 1 if "LIGHT" in words else thickness
        yield from ((word, thickness) for word in words if word in ("UP", "DOWN", "LEFT", "RIGHT"))


def shapes(character: str, left: int, top: int) -> list[Box]:
    """The rectangles that stand for a character in that cell, or none if a font is to draw it."""
    right, bottom = left + CELL_WIDTH, top + CELL_HEIGHT
    x, y = left + CELL_WIDTH // 2, top + CELL_HEIGHT // 2
    if character == "■":
        return [(left + 1, y - 3, right - 1, y + 3)]
    if character == "╍":
        return [(left, y - 1, x - 1, y + 2), (x, y - 1, right - 1, y + 2)]
    if character == "╏":
        return [(x - 1, top + 2, x + 2, y - 2), (x - 1, y + 2, x + 2, bottom - 2)]
    name = unicodedata.name(character, "")
    if not name.startswith("BOX DRAWINGS"):
        return []
    boxes = []
    for direction, thickness in arms(name):
        near, far = thickness // 2, thickness // 2 + 1
        boxes.append(
            (
                left if direction == "LEFT" else x - near,
                top if direction == "UP" else y - near,
                right if direction == "RIGHT" else x + far,
                bottom if direction == "DOWN" else y + far,
            )
        )
    return boxes


def outline(boxes: list[Box]) -> str:
    """One path for them all, with those that meet side by side made one."""
    merged: list[Box] = []
    for left, top, right, bottom in sorted(boxes, key=lambda box: (box[1], box[3], box[0])):
        if merged and merged[-1][1::2] == (top, bottom) and left <= merged[-1][2]:
            last = merged.pop()
            left, right = last[0], max(right, last[2])
        merged.append((left, top, right, bottom))
    return "".join(f"M{left} {top}H{right}V{bottom}H{left}z" for left, top, right, bottom in merged)


def words(run: str, look: Look, left: int, top: int) -> Iterator[str]:
    """SVG folds spaces, so a run ends at two. A symbol may be of any width, so it stands alone."""
    style = f'y="{top + BASELINE}" fill="{look.ink}"' + ' font-weight="bold"' * look.bold
    for match in re.finditer(r"[!-~]+(?: [!-~]+)*|\S", run):
        x, text = left + match.start() * CELL_WIDTH, match[0]
        if len(text) > 1:
            place = f'x="{x}" textLength="{len(text) * CELL_WIDTH}"'
        elif not shapes(text, 0, 0):
            place = f'x="{x + CELL_WIDTH // 2}" text-anchor="middle"'
        else:
            continue
        yield f"<text {place} {style}>{escape(text, quote=False)}</text>"


def draw(rows: list[Row]) -> list[str]:
    bars: defaultdict[str, list[Box]] = defaultdict(list)
    lines: defaultdict[str, list[Box]] = defaultdict(list)
    texts: list[str] = []
    for number, row in enumerate(rows):
        left, top = MARGIN, MARGIN + number * CELL_HEIGHT
        for look, cells in groupby(row, key=lambda cell: cell[1]):
            run = "".join(character for character, _ in cells)
            right = left + len(run) * CELL_WIDTH
            if look.reverse:
                bars[look.paint].append((left, top, right, top + CELL_HEIGHT))
            for column, character in enumerate(run):
                lines[look.ink] += shapes(character, left + column * CELL_WIDTH, top)
            texts += words(run, look, left, top)
            left = right
    layers = [*bars.items(), *lines.items()]
    return [
        f'<path fill="{fill}" d="{outline(boxes)}"/>' for fill, boxes in layers if boxes
    ] + texts


def picture(screens: list[list[Row]]) -> str:
    width, top, body = COLUMNS * CELL_WIDTH + 2 * MARGIN, 0, []
    for rows in screens:
        height = len(rows) * CELL_HEIGHT + 2 * MARGIN
        body.append(f'<g transform="translate(0 {top})">')
        body.append(f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>')
        body += [*draw(rows), "</g>"]
        top += height + GAP
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top - GAP}" '
        f'viewBox="0 0 {width} {top - GAP}" font-family="{FONT}" font-size="13">'
    )
    return "\n".join([head, "<title>prism's main screen and Teach view</title>", *body, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prism", type=Path, help="the program")
    parser.add_argument("output", type=Path, help="the SVG file to write")
    arguments = parser.parse_args()
    screens = [parse(capture(arguments.prism.absolute(), scene)) for scene in SCENES]
    arguments.output.write_text(picture(screens), encoding="utf-8")


if __name__ == "__main__":
    main()
