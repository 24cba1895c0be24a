"""Runs the unit and the end-to-end tests of a build, and prints what did not pass."""

import argparse
import os
import platform
import re
import signal
import subprocess
import sys
import unittest
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Literal, NamedTuple

TESTS = Path(__file__).resolve().parent
UNIT_SECONDS = 300
# The end-to-end tests spend much of their time waiting.
WORKERS = min(len(os.sched_getaffinity(0)) + 1, 8)
# These read much input on one thread, so ThreadSanitizer would be slow and could find nothing.
ONE_THREAD = re.compile(r"^(answers_|import_|set_test)|\.PublicData\.|every_publi")


class Outcome(NamedTuple):
    verdict: Literal["passed", "failed", "skipped"]
    name: str
    detail: str = ""


def run_unit(program: Path) -> list[Outcome]:
    try:
        done = subprocess.run(
            [program],
            cwd=TESTS.parent,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=UNIT_SECONDS,
        )
    except subprocess.TimeoutExpired as late:
        said = (late.stdout or b"").decode(errors="replace")
        return [Outcome("failed", program.name, f"{said}\n{late}")]
    except OSError as error:
        return [Outcome("failed", program.name, str(error))]

    output = done.stdout.decode(errors="replace")

    def marked(mark: str) -> list[str]:
        names = re.findall(rf"\[ +{mark} +\] (\w+)$", output, re.MULTILINE)
        return [f"{program.name}.{name}" for name in dict.fromkeys(names)]

    outcomes = [Outcome("passed", name) for name in marked("OK")]
    outcomes += [Outcome("skipped", name, "it called skip()") for name in marked("SKIPPED")]
    failed = marked("FAILED")
    if not failed and (done.returncode or not outcomes):
        failed = [f"{program.name} (exit status {done.returncode})"]
    return outcomes + [Outcome("failed", name, output * (name == failed[-1])) for name in failed]


def cases_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from cases_in(member)
        else:
            yield member


def run_case(name: str) -> list[Outcome]:
    result = unittest.TestResult()
    unittest.TestLoader().loadTestsFromName(name).run(result)
    if not result.wasSuccessful():
        faults = [f"{case}\n{trace}" for case, trace in result.errors + result.failures]
        return [Outcome("failed", name, "\n".join(faults))]
    if result.skipped:
        return [Outcome("skipped", name, result.skipped[0][1])]
    return [Outcome("passed", name)]


def sanitizer_of(program: Path) -> str:
    code = program.read_bytes()
    return "address" if b"__asan_init" in code else "thread" if b"__tsan_init" in code else ""


def fix_address_space() -> None:
    """Older sanitizers crash at random under the address randomisation of newer kernels."""
    setarch = ["setarch", platform.machine(), "-R"]
    if "PRISM_TEST_SETARCH" not in os.environ and subprocess.call([*setarch, "true"]) == 0:
        os.environ["PRISM_TEST_SETARCH"] = "done"
        os.execvp(setarch[0], [*setarch, sys.executable, *sys.argv])


def choose(names: list[str], word: str, sanitizer: str) -> list[str]:
    chosen = [name for name in names if word in name]
    return [name for name in chosen if sanitizer != "thread" or not ONE_THREAD.search(name)]


def report(outcome: Outcome) -> None:
    if outcome.verdict == "failed":
        print(f"FAILED {outcome.name}\n{outcome.detail}", flush=True)
    elif outcome.verdict == "skipped":
        print(f"skipped {outcome.name}: {outcome.detail}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds the program")
    parser.add_argument("word", nargs="?", default="", help="run only the tests with this in name")
    arguments = parser.parse_args()
    build: Path = arguments.build.resolve()
    if not (build / "prism").is_file():
        parser.error(f"there is no prism in {build}; `make test` builds one")
    # A background job starts with some signals ignored, and prism would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGTSTP):
        signal.signal(number, signal.SIG_DFL)
    sanitizer = sanitizer_of(build / "prism")
    if sanitizer:
        fix_address_space()
    os.environ.update(PRISM_TEST_BUILD=str(build), PRISM_TEST_SANITIZER=sanitizer)
    sys.dont_write_bytecode = True

    loader = unittest.TestLoader()
    suite = loader.discover(str(TESTS / "e2e"), "*_test.py")
    outcomes = [Outcome("failed", "loading tests/e2e", str(error)) for error in loader.errors]
    for outcome in outcomes:
        report(outcome)
    cases = [case.id() for case in cases_in(suite) if not case.id().startswith("unittest.")]
    units = [source.stem for source in sorted(TESTS.glob("unit/*_test.c"))]

    with ProcessPoolExecutor(WORKERS) as pool:
        # Those with a real model take longest, and would leave the other cores idle at the end.
        cases = choose(cases, arguments.word, sanitizer)
        jobs = [pool.submit(run_case, name) for name in cases if ".Real" in name]
        programs = [
            build / "tests/unit" / name for name in choose(units, arguments.word, sanitizer)
        ]
        jobs += [pool.submit(run_unit, program) for program in programs]
        jobs += [pool.submit(run_case, name) for name in cases if ".Real" not in name]
        for job in as_completed(jobs):
            for outcome in job.result():
                report(outcome)
                outcomes.append(outcome)

    if not outcomes:
        print(f"no test has `{arguments.word}` in its name")
    counts = Counter(outcome.verdict for outcome in outcomes)
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] or not outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
