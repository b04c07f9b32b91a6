"""Runs the commands of a build or a workload."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

Command = Sequence[str | Path]
JOBS = len(os.sched_getaffinity(0))


class Failure(Exception):
    """A command that had to succeed did not."""


def say(text: str) -> None:
    print(f"== {text}", file=sys.stderr, flush=True)


def environment(variables: Mapping[str, str] | None = None) -> dict[str, str]:
    """Ours, without settings that would change a build or a profile."""
    foreign = ("PROF_", "MAKEFLAGS", "CFLAGS", "CXXFLAGS", "LDFLAGS")
    ours = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return ours | {"LC_ALL": "C.UTF-8"} | dict(variables or {})


def run(
    command: Command, folder: Path, variables: Mapping[str, str] | None = None, check: bool = True
) -> str:
    """Returns standard output and standard error together."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment(variables),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if check and done.returncode != 0:
        words = shlex.join(map(str, command))
        raise Failure(f"{done.stdout[-3000:]}\nstatus {done.returncode} in {folder} from: {words}")
    return done.stdout
