"""What following waits costs: in time for each hand-off and lock, and in memory."""

from dataclasses import replace
from pathlib import Path

from figures import print_table
from programs import HERE, Bench, Compiler, Workload

HAND_OFF = Workload("hand-off", [HERE / "workloads/hand_off.c"], [])


def build(bench: Bench, compiler: Compiler) -> Path:
    plain = bench.folder / f"hand-off-{compiler.name}-plain.o"
    command = bench.compile_command(HAND_OFF, compiler, "plain")
    bench.run([*command, "-DPLAIN", "-c", *HAND_OFF.sources, "-o", plain])
    return bench.program(replace(HAND_OFF, sources=[*HAND_OFF.sources, plain]), compiler, "libprof")


def waits(bench: Bench) -> None:
    rows = []
    for compiler in bench.compilers:
        clock, *batches = bench.profiled([build(bench, compiler), "time"], {}).output.splitlines()
        for name, line in zip(["a hand-off", "a free lock"], batches, strict=True):
            plain_ns, added_ns = map(float, line.split())
            added = f"{added_ns / float(clock):.2f} ({added_ns:.1f} ns)"
            rows.append([compiler.cc, name, f"{plain_ns:.1f} ns", added])
    print_table(
        "A signal and a wait, and a lock and an unlock",
        ["compiler", "action", "plain", "added, in clock_gettime calls' time"],
        rows,
    )


def wait_memory(bench: Bench) -> None:
    program = build(bench, bench.compilers[0])
    cases = {
        "ten million hand-offs": ["memory", "10000000"],
        "one wait of two minutes": ["wait", "120"],
    }
    rows = []
    for name, arguments in cases.items():
        tenths = bench.profiled([program, *arguments], {}).output.split()
        rows.append([name, *(f"{tenths[at]} KiB" for at in (0, 1, 4, 9))])
    print_table("Resident memory", ["during", "at 10%", "at 20%", "at 50%", "at the end"], rows)
