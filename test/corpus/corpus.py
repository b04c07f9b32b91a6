"""Profiles real programs, and holds the tables against their own timers and perf."""

import argparse
import json
import shutil
import sys
from collections import Counter
from pathlib import Path

import perf
from builds import COMPILERS, Build
from commands import Command, Failure, say
from leveldb import LevelDB
from lua import Lua
from program import Judge, Program, Trial
from redis import Redis
from sqlite import SQLite
from zstd import Zstd

PROGRAMS: list[Program] = [Lua(), SQLite(), LevelDB(), Redis(), Zstd()]
RATE_HZ = 4000  # a row of one second is then known to about 3%


def work(program: Program, build: Build, launcher: Command) -> Trial:
    build.once("program", program.build)
    say(f"Running {program.name}: {build.name}")
    trial = Trial(build, build.source.parent / "runs" / build.name, launcher)
    shutil.rmtree(trial.folder, ignore_errors=True)
    trial.folder.mkdir(parents=True)
    program.work(trial)
    (trial.folder / "output.txt").write_text(trial.output)
    return trial


def profile(program: Program, build: Build, settings: tuple[str, ...] = ()) -> Trial:
    files = ["PROF_OUTPUT=profile.json", "PROF_REPORT=table.txt"]
    live = f"PROF_LIVE={build.prefix}/corpus/live"
    trial = work(program, build, ["env", f"PROF_RATE={RATE_HZ}", *files, live, *settings])
    if not (trial.folder / "profile.json").exists():
        raise Failure(f"{trial.output[-3000:]}\nno profile in {trial.folder}")
    print((trial.folder / "table.txt").read_text(), flush=True)
    return trial


def check_tables(program: Program, plain: Build, judge: Judge) -> None:
    truth = work(program, plain, [*perf.RECORD, "-o", "perf.data", "--"])
    trial = profile(program, plain.with_options(()))
    judge.claim(program.result(trial) == program.result(truth), "the plain build's result")
    program.check(trial, judge)
    data = truth.folder / "perf.data"
    shares = perf.compare(trial.profile(), data, plain.folder / program.executable)
    data.unlink()
    judge.claim(bool(shares), f"{len(shares)} functions to compare with perf")
    for name, ours, theirs, tolerance in shares:
        text = f"{name}: {ours:.1%} of the CPU time is its own, and {theirs:.1%} by perf"
        judge.claim(abs(ours - theirs) <= tolerance, text)
    if program.marks:
        trial = profile(program, plain.with_options(program.marks), program.marked_settings)
        judge.claim(program.result(trial) == program.result(truth), "the plain build's result")
        program.check_marked(trial, judge)


def run_suite(program: Program, build: Build) -> dict[str, str] | None:
    build.once("program", program.build)
    say(f"Running {program.name}'s own tests: {build.name}")
    # The tests read their programs' standard error, so the table goes elsewhere.
    variables = {"PROF_REPORT": "/dev/null", "PROF_LIVE": f"{build.prefix}/corpus/live"}
    outcomes = program.suite(build, variables)
    (build.folder / "outcomes.json").write_text(json.dumps(outcomes))
    return outcomes


def check_suite(program: Program, plain: Build, judge: Judge) -> None:
    kept = plain.folder / "outcomes.json"
    expected = json.loads(kept.read_text()) if kept.exists() else run_suite(program, plain)
    if expected is None:
        print("Debian's package has no tests.")
        return
    outcomes = run_suite(program, plain.with_options(())) or {}
    counts = Counter(expected.values())
    judge.claim(counts["passed"] > 0, f"plain: {dict(counts)}")
    differing = [name for name in expected | outcomes if expected.get(name) != outcomes.get(name)]
    for name in differing[:20]:
        print(f"  {name}: {expected.get(name)} plain, {outcomes.get(name)} profiled")
    if differing:
        kept.unlink()  # the plain run may be the odd one
    judge.claim(not differing, f"profiled: {len(differing)} of {len(expected)} outcomes differ")


def parse_arguments() -> argparse.Namespace:
    programs, compilers = [each.name for each in PROGRAMS], [each.name for each in COMPILERS]
    parser = argparse.ArgumentParser(
        prog="tools/dev corpus",
        description=f"{__doc__} Names narrow the run. A kind with none named runs in full.",
        epilog=f"programs: {' '.join(programs)}; compilers: {' '.join(compilers)}",
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument(
        "--suites", action="store_true", help="instead compare their own tests, plain and profiled"
    )
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.names).difference(programs, compilers):
        parser.error(f"unknown name '{name}'; --help lists them")
    arguments.programs = [each for each in PROGRAMS if each.name in arguments.names] or PROGRAMS
    arguments.compilers = [each for each in COMPILERS if each.name in arguments.names] or COMPILERS
    return arguments


def main() -> None:
    arguments = parse_arguments()
    prefix, judge = arguments.build.resolve(), Judge()
    check = check_suite if arguments.suites else check_tables
    for program in arguments.programs:
        for compiler in arguments.compilers:
            judge.subject = f"{program.name} under {compiler.cc}"
            print(f"\n# {judge.subject}\n", flush=True)
            try:
                check(program, Build(prefix, program.fetch(prefix), compiler, None), judge)
            except Failure as failure:
                print(failure)
                judge.claim(False, str(failure).splitlines()[-1])
    print("", *judge.failures, f"{judge.passed} passed, {len(judge.failures)} failed", sep="\n")
    sys.exit(bool(judge.failures))


if __name__ == "__main__":
    main()
