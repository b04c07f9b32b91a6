"""What the `memory` option adds to a run's wall time."""

import statistics
import sys
from dataclasses import replace

from figures import interleave, print_table, ratio
from programs import Bench, Compiler, Workload


def with_memory(bench: Bench, workload: Workload, compiler: Compiler) -> Workload:
    flags = bench.run([bench.build / "bin/prof", "flags", compiler.cc, "memory"]).output.split()
    return replace(workload, name=f"{workload.name}-memory", flags=workload.flags + flags)


def memory_row(bench: Bench, workload: Workload, compiler: Compiler) -> list[str]:
    programs = {
        "plain": bench.program(workload, compiler, "plain"),
        "libprof": bench.program(workload, compiler, "libprof"),
        "memory": bench.program(with_memory(bench, workload, compiler), compiler, "libprof"),
    }
    expected = bench.run([programs["plain"], str(workload.rounds)]).output

    def measure(name: str) -> float:
        kind = "plain" if name == "plain" else "libprof"
        run = bench.run_under(kind, [programs[name], str(workload.rounds)], 1000, {})
        if run.output != expected:
            sys.exit(f"bench: {workload.name} gives another result under {name}")
        if name == "memory" and "(all rows)" not in (bench.folder / "report.txt").read_text():
            sys.exit(f"bench: {workload.name} counted no allocations")
        return run.seconds

    seconds = interleave(list(programs), bench.repeats, measure)
    ratios = [ratio(seconds[name], seconds["plain"]) for name in ("libprof", "memory")]
    return [workload.name, compiler.cc, f"{statistics.median(seconds['plain']):.2f} s", *ratios]


def memory(bench: Bench) -> None:
    print_table(
        f"Wall time with `memory`, relative to plain (95% interval, {bench.repeats} rounds)",
        ["program", "compiler", "plain", "libprof", "with memory"],
        [memory_row(bench, *pair) for pair in bench.pairs() if pair[0].name == "json"],
    )
