"""The README's picture can still be drawn from the program."""

import subprocess
import sys
from xml.etree import ElementTree

from harness import PRISM, ROOT, PrismTest

SVG = "{http://www.w3.org/2000/svg}"


class Picture(PrismTest):
    def test_is_an_svg_of_the_real_screens(self):
        output = self.home / "prism.svg"
        command = [sys.executable, ROOT / "tests/bench/picture.py", PRISM, output]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

        svg = ElementTree.parse(output).getroot()
        self.assertEqual(svg.tag, f"{SVG}svg")
        main, teach = ([text.text for text in screen.iter(f"{SVG}text")] for screen in svg[1:])
        self.assertIn("SOLVED", main)
        self.assertIn(self.solve("--puzzle", "4 7 9 11")["answer"], main)
        self.assertIn("TEACH", teach)
        self.assertNotRegex("".join(main + teach), "[─-╿]", "lines are shapes, not glyphs")
