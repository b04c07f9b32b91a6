"""What an invocation and a parallel region cost when they hold no work."""

import os
import statistics

from figures import interleave, mean_and_margin, print_table
from programs import HERE, Bench, Compiler, Workload

INVOCATION = Workload("invocation", [HERE / "workloads/empty_invocation.c"], ["-fopenmp"])
REGION = Workload("region", [HERE / "workloads/empty_region.c"], ["-fopenmp"])


def invocation(bench: Bench) -> None:
    rows = []
    for compiler in bench.compilers:
        program = bench.program(INVOCATION, compiler, "libprof")
        for threads in sorted({1, len(os.sched_getaffinity(0))}):
            output = bench.profiled([program], {"OMP_NUM_THREADS": str(threads)}).output
            clock_ns, *costs_ns = map(float, output.split())
            costs = [f"{ns / clock_ns:.2f} ({ns:.0f} ns)" for ns in costs_ns]
            rows.append([compiler.cc, str(threads), f"{clock_ns:.1f} ns", *costs])
    print_table(
        "An empty invocation, in clock_gettime calls' time",
        ["compiler", "threads", "clock_gettime", "PROF_PIPELINE", "prof_pipeline_begin and end"],
        rows,
    )


def region_row(bench: Bench, compiler: Compiler) -> list[str]:
    def measure(kind: str) -> float:
        return float(
            bench.run_under(kind, [bench.program(REGION, compiler, kind)], 1000, {}).output
        )

    ns = interleave(["plain", "libprof"], bench.repeats, measure)
    added, margin = mean_and_margin(
        [a - b for a, b in zip(ns["libprof"], ns["plain"], strict=True)]
    )
    return [
        compiler.cc,
        f"{statistics.median(ns['plain']):.0f} ns",
        f"{added:.0f} ± {margin:.0f} ns",
    ]


def region(bench: Bench) -> None:
    print_table(
        "An empty parallel region of two threads",
        ["compiler", "plain", "added (95% interval)"],
        [region_row(bench, compiler) for compiler in bench.compilers],
    )
