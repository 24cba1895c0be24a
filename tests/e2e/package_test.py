"""`make install`, `make dist` and `make deb`, and the completion that they bring."""

import re
import shutil
import subprocess
import tarfile

from harness import BUILD, PRISM, PUZZLE, ROOT, SANITIZED, PrismTest

COMPLETE = """
source "$1"; shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_prism "$1" "${@: -1}" "${@: -2:1}"
echo "${COMPREPLY[@]}"
"""


class Packages(PrismTest):
    def setUp(self):
        super().setUp()
        if SANITIZED:
            self.skipTest("a sanitizer sees nothing of packaging")

    def output(self, *command):
        done = subprocess.run(command, cwd=self.home, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def make(self, *arguments):
        """With --old-file, the program under test is taken as it is."""
        places = (f"BUILD={BUILD}", f"PACKAGES={self.home}", f"--old-file={BUILD}/prism")
        return self.output("make", "-sC", ROOT, *places, *arguments).strip()

    def assert_whole(self, prefix):
        found = {str(path.relative_to(prefix)).removesuffix(".gz") for path in prefix.rglob("*")}
        wanted = {"share/bash-completion/completions/prism", "share/doc/prism/README.md"}
        wanted |= {f"share/man/man{page.suffix[1]}/{page.name}" for page in ROOT.glob("man/*")}
        wanted |= {f"share/doc/prism/docs/{page.name}" for page in ROOT.glob("docs/*")}
        wanted |= {f"share/prism/{path.relative_to(ROOT)}" for path in ROOT.glob("examples/**/*.*")}
        self.assertEqual(wanted - found, set())
        self.assertTrue(all(path.stat().st_mode & 0o004 for path in prefix.rglob("*")))
        prism, example = prefix / "bin/prism", prefix / "share/prism/examples/pencils.jsonl"
        self.assertIn("pencils", self.output(prism, "export", "text", example))
        self.output(prism, "teach", "--check", "model")

    def test_install_and_uninstall_within_destdir(self):
        places = (f"DESTDIR={self.home}/a stage", "PREFIX=/opt/p")
        self.make("install", *places)
        self.assert_whole(self.home / "a stage/opt/p")
        self.make("uninstall", *places)
        self.assertFalse([path for path in self.home.glob("a stage/**/*") if path.is_file()])

    def test_the_debian_package(self):
        if not shutil.which("dpkg-shlibdeps"):
            self.skipTest("there is no dpkg-dev")
        package = self.make("deb")
        self.assertIn("libcjson1", self.output("dpkg-deb", "--field", package, "Depends"))
        self.output("dpkg-deb", "--extract", package, "root")
        self.assert_whole(self.home / "root/usr")

    def test_the_tarball_holds_all_that_a_build_reads(self):
        with tarfile.open(self.make("dist")) as tarball:
            tarball.extractall(self.home, filter="data")
        (top,) = self.home.glob("prism-*/")
        self.assertFalse((top / "build").exists() or list(top.rglob("__pycache__")))
        self.assertTrue((top / ".ci/get-llama").stat().st_mode & 0o100)
        self.assertIn("main.c", self.output("make", "-nC", top, "install", "programs"))

    def complete(self, line):
        words = [PRISM, *line.split(" ")]
        return self.output(
            "bash", "-c", COMPLETE, "-", ROOT / "tui/completion.bash", *words
        ).split()

    def test_completion(self):
        for line, wanted in (
            ("s", ["solve", "sessions"]),
            ("--seed 3 --plain t", ["teach", "train"]),
            ("solve --roll", ["--rollouts"]),
            ("memory im", ["import"]),
            ("teach ph", ["phases"]),
            ("train p", ["prm", "policy"]),
            ("train prm ", []),
            ("--file ", []),
            ("--set tau-n", ["tau-neg="]),
        ):
            self.assertEqual(self.complete(line), wanted, line)

    def test_completion_knows_every_method_scorer_and_format(self):
        for line, arguments in (
            ("--method ", ("solve", *PUZZLE, "--method=?")),
            ("--prm ", ("solve", *PUZZLE, "--prm=?")),
            ("export ", ("export", "?", "file")),
        ):
            listed = self.prism(*arguments, status=2).stderr.partition(";")[2]
            names = set(re.findall(r"[a-z-]+", listed))
            names -= {"there", "are", "and", "for", "training", "give", "or", "a", "list", "from"}
            self.assertEqual(set(self.complete(line)), names)
