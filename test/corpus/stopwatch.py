"""Holds the rows of generated threaded programs against the programs' own stopwatches.

Fails unless nine in ten readings lie within their row's 95% interval. That is asked of the
functions' totals, and again of the time that they explain of the main thread's waits.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from builds import COMPILERS, Compiler
from commands import Failure, run
from profiles import Profile, Table
from threaded import Generator

SUPPORT = Path(__file__).resolve().with_name("threaded")
LEAST_COVERAGE = 0.9


@dataclass(frozen=True)
class Reading:
    group: str
    function: str
    truth_ns: int
    table: Table | None

    @property
    def ns(self) -> int:
        if not self.table:
            return 0
        is_awaited = self.group == "awaited"
        return (self.table.explained_ns if is_awaited else self.table.total_ns)(self.function)

    @property
    def is_covered(self) -> bool:
        if not self.table:
            return False
        low, high = self.table.interval(self.ns)
        return low <= self.truth_ns <= high


def readings(output: str, profile: Profile) -> Iterator[Reading]:
    truth: Counter[tuple[str, str]] = Counter()
    for group, function, ns in re.findall(r"^(\w+) (\w+) (\d+)$", output, re.MULTILINE):
        truth[group, function] += int(ns)
    owner = (profile.pipelines or [profile.process])[0]
    for (group, function), truth_ns in truth.items():
        table = next((each for each in profile.threads if group in each.name), None)
        yield Reading(group, function, truth_ns, owner if group in ("main", "awaited") else table)


def measure(arguments: argparse.Namespace, compiler: Compiler) -> Iterator[tuple[int, Reading]]:
    folder, prefix = arguments.folder.resolve(), arguments.build.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    cxx = [compiler.cxx, "-O2", *compiler.profiling_flags(prefix), f"-I{prefix}/include"]
    run([*cxx, "-c", SUPPORT / "support.cpp"], folder)
    run([compiler.cc, "-O2", "-shared", "-fPIC", SUPPORT / "plain.c", "-o", "plain.so"], folder)
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        name = f"{compiler.name}-{seed}"
        (folder / f"{name}.cpp").write_text(Generator(seed).program(arguments.milliseconds))
        run([*cxx, f"-I{SUPPORT}", f"{name}.cpp", "support.o", "./plain.so", "-o", name], folder)
        settings = {"PROF_OUTPUT": f"{name}.json", "PROF_REPORT": "off", "PROF_LIVE": "off"}
        output = run(["timeout", "60", f"./{name}"], folder, settings)
        for reading in readings(output, Profile(folder / f"{name}.json")):
            yield seed, reading


def judge(compiler: Compiler, found: list[tuple[int, Reading]], with_misses: bool) -> bool:
    for seed, each in found:
        if with_misses and not each.is_covered:
            figures = f"{each.ns / 1e6:.1f} ms for {each.truth_ns / 1e6:.1f} ms"
            print(f"seed {seed}: {each.function} in {each.group}: {figures}")
    holds = True
    for title, is_awaited in (("totals", False), ("explained waits", True)):
        rows = [each.is_covered for _, each in found if (each.group == "awaited") == is_awaited]
        coverage = sum(rows) / max(1, len(rows))
        print(f"{compiler.cc}: {coverage:.1%} of {len(rows)} {title} are within their interval")
        holds &= coverage >= LEAST_COVERAGE
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compilers", nargs="+", choices=[each.cc for each in COMPILERS])
    parser.add_argument("--build", type=Path, required=True, help="libprof's build folder")
    parser.add_argument("--folder", type=Path, required=True, help="for programs and profiles")
    parser.add_argument("--seed", type=int, default=1, help="the first")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--milliseconds", type=int, default=1000, help="that each program runs")
    parser.add_argument("--misses", action="store_true", help="list the readings that miss")
    arguments = parser.parse_args()
    try:
        verdicts = [
            judge(compiler, list(measure(arguments, compiler)), arguments.misses)
            for compiler in COMPILERS
            if compiler.cc in arguments.compilers
        ]
    except Failure as failure:
        print(failure)
        sys.exit(2)  # a crash is no miss, and a test must not try it again
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
