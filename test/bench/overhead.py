"""What a profiler adds to a run, in instructions and in wall time."""

import re
import statistics
import sys
from functools import partial

from figures import interleave, print_table, ratio
from programs import PROFILERS, Bench, Compiler, Workload

# Valgrind slows the program about 50 times but not the clock, so this stands for the usual rate.
VALGRIND_RATE_HZ = 20
RATE_HZ = 1000
PASSIVE_WAITS = {"OMP_WAIT_POLICY": "passive", "KMP_BLOCKTIME": "0", "GOMP_SPINCOUNT": "0"}


def count_instructions(bench: Bench, workload: Workload, compiler: Compiler, profiler: str) -> int:
    counts = bench.folder / "callgrind.out"
    program = bench.program(workload, compiler, profiler)
    # A timer's signal can arrive after a peer has restored its action, which must not be to die.
    valgrind = ["env", "--ignore-signal=PROF", "valgrind", "--tool=callgrind", "--fair-sched=yes"]
    bench.run_under(
        profiler,
        [*valgrind, f"--callgrind-out-file={counts}", program, str(workload.slow_rounds)],
        VALGRIND_RATE_HZ,
        PASSIVE_WAITS,
    )
    return int(re.findall(r"^totals: (\d+)", counts.read_text(), re.MULTILINE)[0])


def instructions(bench: Bench) -> None:
    rows = []
    for workload, compiler in bench.pairs():
        count = partial(count_instructions, bench, workload, compiler)
        plain = count("plain")
        ratios = [f"{count(profiler) / plain:.3f}" for profiler in PROFILERS]
        rows.append([workload.name, compiler.cc, f"{plain / 1e6:.0f} M", *ratios])
    header = ["program", "compiler", "plain", *PROFILERS]
    print_table("Instructions, relative to the plain build", header, rows)


def wall_row(bench: Bench, workload: Workload, compiler: Compiler) -> list[str]:
    programs = {name: bench.program(workload, compiler, name) for name in ["plain", *PROFILERS]}
    programs["control"] = programs["plain"]
    names = ["plain", "control", *PROFILERS]
    expected = bench.run([programs["plain"], str(workload.rounds)]).output

    def measure(name: str) -> float:
        run = bench.run_under(name, [programs[name], str(workload.rounds)], RATE_HZ, {})
        if run.output != expected:
            sys.exit(f"bench: {workload.name} gives another result under {name}")
        return run.seconds

    seconds = interleave(names, bench.repeats, measure)
    ratios = [ratio(seconds[name], seconds["plain"]) for name in names[1:]]
    return [workload.name, compiler.cc, f"{statistics.median(seconds['plain']):.2f} s", *ratios]


def wall(bench: Bench) -> None:
    print_table(
        f"Wall time, relative to the plain build (95% interval, {bench.repeats} rounds)",
        ["program", "compiler", "plain", "plain again", *PROFILERS],
        [wall_row(bench, *pair) for pair in bench.pairs()],
    )
