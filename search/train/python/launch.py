"""Runs train.py under a Python that has the training packages, installing them on first use.

This file must load under an old Python too, so that it can say which one is needed.
"""

from __future__ import annotations

import fcntl
import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

HERE = Path(__file__).resolve().parent
REQUIREMENTS = HERE / "requirements.txt"
OLDEST_PYTHON = (3, 11)
ROOM_GB = 7
SYSTEM_FAILURE = 3
INTERRUPTED = 130


def say(message: str) -> None:
    print(f"prism: {message}", file=sys.stderr, flush=True)


def give_up(message: str) -> NoReturn:
    say(message)
    sys.exit(SYSTEM_FAILURE)


def has_packages() -> bool:
    names = [line.partition("==")[0] for line in REQUIREMENTS.read_text().split()]
    return all(importlib.util.find_spec(name) for name in names)


def run(command: list[str], log: Path, failure: str) -> None:
    with log.open("a") as output:
        status = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    if status:
        last = log.read_text(errors="replace").strip().splitlines()[-1:]
        give_up(f"{failure}; {log} ends: {''.join(last).strip()}")


def install(environment: Path) -> None:
    shutil.rmtree(environment, ignore_errors=True)
    if shutil.disk_usage(environment.parent).free < ROOM_GB * 10**9:
        give_up(
            f"the training packages need {ROOM_GB} GB in {environment.parent}; make room, or set "
            "XDG_CACHE_HOME, or name a Python that has them in PRISM_PYTHON"
        )
    log = environment.with_suffix(".log")
    log.write_text("")
    say(f"installing PyTorch, TRL and PEFT in {environment}: 6 GB and a few minutes, once")
    python, uv = str(environment / "bin/python"), shutil.which("uv")
    run(
        [sys.executable, "-m", "venv", *(["--without-pip"] if uv else []), str(environment)],
        log,
        "Python cannot make an environment (on Debian, install python3-venv)",
    )
    installer = (
        [uv, "pip", "install", "--python", python]
        if uv
        else [python, "-m", "pip", "install", "--no-compile", "--no-cache-dir"]
    )
    run([*installer, "-r", str(REQUIREMENTS)], log, "cannot install the training packages")


def own_python() -> str:
    """An environment counts only once it is marked, so one that was cut short is made again."""
    digest = hashlib.sha256(REQUIREMENTS.read_bytes()).hexdigest()[:8]
    environment = HERE.parent / f"python{sys.version_info[0]}-{sys.version_info[1]}-{digest}"
    python, mark = environment / "bin/python", environment / "ready"
    with environment.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (mark.exists() and python.exists()):
            install(environment)
            mark.touch()
    return str(python)


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        give_up(
            f"training needs Python 3.11 or later, and {sys.executable} is "
            f"{sys.version.split()[0]}; name another in PRISM_PYTHON"
        )
    os.umask(0o077)
    # Whatever python3 happens to hold may be of any version, so it is used only if it was named.
    python = sys.executable if os.environ.get("PRISM_PYTHON") and has_packages() else own_python()
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("CUDA_VISIBLE_DEVICES", "0")
    os.execv(python, [python, str(HERE / "train.py"), *sys.argv[1:]])


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that pip ends with it
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        give_up(f"cannot set up training: {error}")
