"""Tests wait for things to become true, and never for a time."""

import time
from contextlib import suppress
from pathlib import Path

# Seconds. Only a failing test waits this long.
PATIENCE = 30


def until(condition, failure, patience=PATIENCE):
    """The first true value of `condition()`. `failure` is a message, or makes one."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(failure() if callable(failure) else failure)
        time.sleep(0.02)
    return value


def process_state(pid):
    """As ps has it: T is stopped, and Z is dead."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "Z"


def is_alive(pid):
    return process_state(pid) != "Z"


def processes_naming(folder):
    """The ids of those whose arguments name something in it."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if f"{folder}/".encode() in path.read_bytes():
                found.append(path.parent.name)
    return found
