"""What the `counters` option adds to a run, in instructions."""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from figures import print_table
from overhead import PASSIVE_WAITS
from programs import HERE, Bench, Compiler, Workload

CALLGRIND_RATE_HZ = 20  # stands for the usual rate in a program that is 50 times slower
KERNELS = Workload("kernels", [HERE / "workloads/kernels.c"], ["-O3"])

# The arguments of each kernel, and the operations that the textbook gives for them.
KERNEL_RUNS: dict[tuple[str, ...], int] = {
    ("dot", "400", "100000"): 400 * 2 * 100000,
    ("triad", "400", "100000"): 400 * 2 * 100000,
    ("product", "10", "200"): 10 * 2 * 200**3,
}


def count_instructions(bench: Bench, program: Path, arguments: tuple[str, ...]) -> tuple[int, str]:
    """Also returns what the program printed, and leaves any profile beside it."""
    counts = program.with_suffix(".callgrind")
    program.with_suffix(".json").unlink(missing_ok=True)
    valgrind = ["valgrind", "--tool=callgrind", "--fair-sched=yes"]
    profiling = {"PROF_RATE": str(CALLGRIND_RATE_HZ), "PROF_OUTPUT": f"{program}.json"}
    run = bench.run(
        [*valgrind, f"--callgrind-out-file={counts}", program, *arguments],
        PASSIVE_WAITS | profiling,
    )
    return int(re.findall(r"^totals: (\d+)", counts.read_text(), re.MULTILINE)[0]), run.output


def measure(
    bench: Bench, workload: Workload, compiler: Compiler, arguments: tuple[str, ...]
) -> list[str]:
    counting = replace(workload, name=f"{workload.name}-counters", options=["counters"])
    program = bench.program(counting, compiler, "libprof")
    plain, expected = count_instructions(
        bench, bench.program(workload, compiler, "plain"), arguments
    )
    counted, output = count_instructions(bench, program, arguments)
    name = arguments[0] if workload is KERNELS else workload.name
    if output != expected:
        sys.exit(f"bench: {name} gives another result with counters")
    rows = json.loads(program.with_suffix(".json").read_text())["pipelines"][0]["rows"]
    flops = sum(row.get("flops", 0) for row in rows)
    if not flops or flops != KERNEL_RUNS.get(arguments, flops):
        sys.exit(f"bench: {name} counted {flops} operations")
    return [name, compiler.cc, f"{plain / 1e6:.0f} M", f"{counted / plain:.3f}"]


def section(bench: Bench) -> None:
    runs: list[tuple[Workload, tuple[str, ...]]] = [(KERNELS, run) for run in KERNEL_RUNS]
    runs += [(each, (str(each.slow_rounds),)) for each in bench.workloads if each.name == "stb"]

    def rows_of(compiler: Compiler) -> list[list[str]]:
        return [measure(bench, workload, compiler, arguments) for workload, arguments in runs]

    with ThreadPoolExecutor() as pool:  # the counts do not depend on the load
        rows = [row for rows in pool.map(rows_of, bench.compilers) for row in rows]
    print_table(
        "Instructions with `counters`, relative to the plain build (counted, so no interval)",
        ["program", "compiler", "plain", "with counters"],
        rows,
    )
