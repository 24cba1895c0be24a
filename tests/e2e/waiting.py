"""Tests wait for things to become true, and never for a time."""

import time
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


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
