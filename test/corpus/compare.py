"""Holds profiled builds of random programs against plain ones.

The output must be the same, and the compiler's verifier content. Our own programs also check that
calls restore the token, and count their pipelines' runs and their floating-point operations, with
which the profile must agree exactly.
"""

import argparse
import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from builds import COMPILERS, Compiler
from commands import JOBS, Failure, environment, run
from ordinary import Generator

LEVELS = ["-O0", "-O1", "-O2", "-O2", "-O3", "-Os"]
LINKERS = ["-fuse-ld=gold", "-fuse-ld=gold", "-fuse-ld=bfd"]  # gold is the faster
OPTIONS = [(), (), ("keep=f*",), ("counters",), ("counters", "keep=f*"), ("memory",)]
VERIFIERS = {"gcc": "-fchecking=2", "clang": "-fverify-intermediate-code"}
SETTINGS = {
    "PROF_RATE": "20k",
    "PROF_REPORT": "off",
    "PROF_LIVE": "off",
    "PROF_OUTPUT": "profile.json",
    "OMP_WAIT_POLICY": "passive",
}
# The passes care for control flow. With less arithmetic and data, it compiles in half the time.
SMALL_DATA = "--max-expr-complexity 5 --max-array-dim 2 --max-array-len-per-dim 5".split()
PLAIN_CPU_SECONDS = 1  # about one Csmith program in eight never ends


@dataclass(frozen=True)
class Case:
    generator: str
    seed: int
    prefix: Path
    folder: Path

    def write_source(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if self.generator == "csmith":
            run(["csmith", "--seed", str(self.seed), *SMALL_DATA, "-o", "program.c"], self.folder)
        else:
            (self.folder / "program.cpp").write_text(Generator(self.seed).program())

    def build(self, compiler: Compiler, flags: list[str], kind: str = "plain") -> None:
        if self.generator == "csmith":
            words = [compiler.cc, "-I/usr/include/csmith", "program.c"]
        else:
            words = [compiler.cxx, "-fopenmp", f"-I{self.prefix}/include", "program.cpp"]
            words.append(f"../{kind}.o")
        run([*words, "-w", "-pipe", *flags, "-o", "program"], self.folder)

    def output(self, cpu_seconds: int) -> str | None:
        """None if it ran out of CPU time. One that hangs fails."""
        (self.folder / "profile.json").unlink(missing_ok=True)
        command = ["timeout", "120", "prlimit", f"--cpu={cpu_seconds}", "./program"]
        done = subprocess.run(
            command, cwd=self.folder, env=environment(SETTINGS), capture_output=True, text=True
        )
        return None if done.returncode == -9 else f"{done.stdout}status {done.returncode}\n"

    def wrong_count(self, output: str, has_counters: bool) -> str | None:
        profile = json.loads((self.folder / "profile.json").read_text())
        process, *pipelines = profile["pipelines"]
        counted = {name: int(n) for name, n in re.findall(r"^(f\d+) ([1-9]\d*)$", output, re.M)}
        profiled = {each["name"]: each["runs"] for each in pipelines}
        if has_counters and (flops := re.search(r"^flops (\d+)$", output, re.M)):
            counted["flops"] = int(flops[1])
            profiled["flops"] = sum(row.get("flops", 0) for row in process["rows"])
        return None if profiled == counted else f"counted {counted}, profiled {profiled}"

    def fault(self, compiler: Compiler, expected: str, forced: list[str]) -> str | None:
        choice = random.Random(f"{self.seed} {compiler.name}")
        flags = [choice.choice(LEVELS), choice.choice(["-g0", "-g"]), choice.choice(LINKERS)]
        options = tuple(forced) or choice.choice(OPTIONS)
        profiling = [*compiler.profiling_flags(self.prefix, options), VERIFIERS[compiler.name]]
        try:
            self.build(compiler, flags + profiling, "profiled")
            output = self.output(60)
            if output is not None and output == expected:
                fault = self.wrong_count(output, "counters" in options)
            else:
                # The compiler may be wrong without us, or the program may depend on its flags.
                self.build(compiler, flags)
                fault = None if self.output(60) == output else f"{output!r} for {expected!r}"
        except (Failure, FileNotFoundError) as error:
            fault = str(error)
        return fault and f"{self.folder}: {' '.join([compiler.cc, *flags, *options])}: {fault}"

    def faults(self, compilers: list[Compiler], forced: list[str]) -> list[str] | None:
        """None for a program that takes too long. One unoptimised plain build serves them all."""
        self.write_source()
        self.build(compilers[-1], ["-O0", "-fuse-ld=gold"])
        expected = self.output(PLAIN_CPU_SECONDS)
        if expected is not None and not expected.endswith("status 0\n"):
            return [f"{self.folder}: the plain build fails: {expected}"]
        found = None
        if expected is not None:
            found = list(filter(None, (self.fault(each, expected, forced) for each in compilers)))
        if not found:
            shutil.rmtree(self.folder)
        return found


def compare(generator: str, compilers: list[Compiler], arguments: argparse.Namespace) -> bool:
    seeds, start = itertools.count(arguments.seed), time.monotonic()

    def next_program(_: int) -> list[str]:
        while True:
            seed = next(seeds)
            folder = arguments.folder.resolve() / f"{generator}-{seed}"
            case = Case(generator, seed, arguments.build.resolve(), folder)
            if (faults := case.faults(compilers, arguments.option)) is not None:
                print("".join(f"{fault}\n" for fault in faults), end="", flush=True)
                return faults

    with ThreadPoolExecutor(arguments.jobs) as pool:
        failed = sum(map(bool, pool.map(next_program, range(arguments.count))))
    print(
        f"{generator}: {arguments.count} programs, of seeds {arguments.seed} to {next(seeds) - 1},"
        f" in {time.monotonic() - start:.0f} s: {failed} failed",
        flush=True,
    )
    return not failed


def main() -> None:
    generators, names = ["ours", "csmith"], [each.name for each in COMPILERS]
    parser = argparse.ArgumentParser(
        prog="tools/dev compare",
        description=f"{__doc__} Names narrow the run. A program that fails is kept.",
        epilog=f"generators: {' '.join(generators)}; compilers: {' '.join(names)}",
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--count", type=int, default=100, help="from each generator (default: 100)")
    parser.add_argument("--seed", type=int, default=1, help="the first (default: 1)")
    parser.add_argument("--jobs", type=int, default=JOBS, help="programs at a time")
    parser.add_argument("--option", action="append", default=[], help="libprof's, not at random")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--folder", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.names).difference(generators, names):
        parser.error(f"unknown name '{name}'; --help lists them")
    if arguments.count < 1:
        parser.error("--count must be 1 or more")
    compilers = [each for each in COMPILERS if each.name in arguments.names] or COMPILERS
    chosen = [each for each in generators if each in arguments.names] or generators
    arguments.folder.mkdir(parents=True, exist_ok=True)
    checked = Path(__file__).resolve().with_name("checked.cpp")
    try:
        for kind in ("plain", "profiled"):
            command = [compilers[0].cxx, "-O1", f"-D{kind.upper()}", "-o", f"{kind}.o"]
            run([*command, "-c", checked], arguments.folder)
        sys.exit(not all([compare(each, compilers, arguments) for each in chosen]))
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
