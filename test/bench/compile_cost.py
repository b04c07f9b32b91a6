"""What the plugin adds to compile time and to the size of the code."""

import os
import statistics

from figures import interleave, print_table, ratio
from programs import Bench, Compiler, Workload

ROUNDS = 4


def children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def section_sizes(bench: Bench, name: str) -> tuple[int, int]:
    """The bytes of machine code, and of all that is loaded from the file."""
    sections = (line.split() for line in bench.run(["size", "-A", name]).output.splitlines())
    code = sum(int(words[1]) for words in sections if words and words[0].startswith(".text"))
    text, data = bench.run(["size", "-B", name]).output.splitlines()[1].split()[:2]
    return code, int(text) + int(data)


def compile_row(bench: Bench, workload: Workload, compiler: Compiler) -> list[str]:
    def measure(kind: str) -> float:
        command = bench.compile_command(workload, compiler, kind)
        before = children_cpu_seconds()
        bench.run([*command, "-c", workload.sources[-1], "-o", f"{kind}.o"])
        return children_cpu_seconds() - before

    seconds = interleave(["plain", "libprof"], min(ROUNDS, bench.repeats), measure)
    sizes = zip(section_sizes(bench, "libprof.o"), section_sizes(bench, "plain.o"), strict=True)
    return [
        workload.name,
        compiler.cc,
        f"{statistics.median(seconds['plain']):.1f} s",
        ratio(seconds["libprof"], seconds["plain"]),
        *(f"{profiled / plain:.3f}" for profiled, plain in sizes),
    ]


def compile_cost(bench: Bench) -> None:
    print_table(
        "Compile time and size at -O2, relative to the plain build",
        ["program", "compiler", "plain", "time (95% interval)", "code", "code and data"],
        [compile_row(bench, w, c) for w, c in bench.pairs() if w.name != "stb"],
    )
