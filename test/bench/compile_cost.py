"""What the plugin adds to compile time and to the size of the code."""

import os
import statistics
from dataclasses import replace
from functools import partial

from figures import interleave, print_programs, ratio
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


def compile_cells(bench: Bench, workload: Workload, compiler: Compiler) -> list[str]:
    sources = bench.project_sources(workload) or bench.sources(workload)[-1:]
    folder = bench.folder / f"compile-{workload.name}-{compiler.name}"
    folder.mkdir(exist_ok=True)

    def objects(kind: str) -> list[str]:
        return [f"{folder}/{kind}-{number}.o" for number in range(len(sources))]

    def measure(kind: str) -> float:
        command = bench.compile_command(workload, compiler, kind)
        before = children_cpu_seconds()
        for source, path in zip(sources, objects(kind), strict=True):
            bench.run([*command, "-c", source, "-o", path])
        return children_cpu_seconds() - before

    def sizes(kind: str) -> list[int]:
        each = (section_sizes(bench, path) for path in objects(kind))
        return [sum(column) for column in zip(*each, strict=True)]

    seconds = interleave(["plain", "libprof"], min(ROUNDS, bench.repeats), measure)
    return [
        f"{statistics.median(seconds['plain']):.1f} s",
        ratio(seconds["libprof"], seconds["plain"]),
        *(f"{a / b:.3f}" for a, b in zip(sizes("libprof"), sizes("plain"), strict=True)),
    ]


def compile_cost(bench: Bench) -> None:
    bench = replace(bench, workloads=[each for each in bench.workloads if each.name != "stb"])
    print_programs(
        bench,
        "Compile time and size at -O2, relative to the plain build",
        ["plain", "time (95% interval)", "code", "code and data"],
        partial(compile_cells, bench),
    )
