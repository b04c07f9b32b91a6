"""A Halide pipeline of three Funcs, under libprof and under Halide's own profiler."""

import json
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from figures import interleave, print_table, ratio
from programs import COMPILERS, HALIDE_HEADERS, HALIDE_INPUTS, HALIDE_VERSION, Bench

RUNS = "3000"
FUNCS = ["light", "across", "down"]
PROFILERS = ["libprof", "Halide"]
FIRST_FAIR_VERSION = 18  # earlier profilers count queries as runs, and split time between callers


@dataclass(frozen=True)
class Report:
    runs: int
    mean_ns: float
    work: dict[str, float]  # each Func's time, on all threads

    def share(self, func: str) -> float:
        return self.work[func] / sum(self.work.values())


def build(bench: Bench, callers: int) -> dict[str, Path]:
    bench.generate_halide()
    flags = bench.run([bench.build / "bin/prof", "flags", COMPILERS[0].cc, "halide=blur"])
    arguments = {
        "plain": ["fused.bc"],
        "libprof": [*flags.output.split(), "fused.bc"],
        "Halide": ["profiled.bc"],
    }
    programs = {name: bench.folder / f"halide-{name}" for name in arguments}
    command = [COMPILERS[0].cc, "-O2", "-w", HALIDE_HEADERS, f"-DCALLERS={callers}"]
    for name, words in arguments.items():
        bench.run(
            [*command, *words, HALIDE_INPUTS / "halide_callers.c", "-lm", "-o", programs[name]]
        )
    return programs


def reported_by_libprof(path: Path) -> Report:
    blur = next(p for p in json.loads(path.read_text())["pipelines"] if p["name"] == "blur")
    path.unlink()
    work = {func: sum(r["thread_ns"] for r in blur["rows"] if r["name"] == func) for func in FUNCS}
    return Report(blur["runs"], blur["wall_ns"] / blur["runs"], work)


def reported_by_halide(output: str) -> Report:
    runs, mean_ms = re.findall(r"runs: (\d+)\s+time per run: ([\d.]+) ms", output)[0]
    rows = re.findall(r"(\w+): +([\d.]+)ms \(.*?\) +(?:threads: ([\d.]+))?", output)
    work = {name: float(ms) * float(threads or 1) for name, ms, threads in rows if name in FUNCS}
    return Report(int(runs), float(mean_ms) * 1e6, work)


def compare(bench: Bench, callers: int, pool: int) -> list[list[str]]:
    programs = build(bench, callers)
    profile = bench.folder / "halide.json"
    reports: dict[str, list[Report]] = {name: [] for name in PROFILERS}

    def measure(name: str) -> float:
        variables = {"PROF_OUTPUT": str(profile), "HL_NUM_THREADS": str(pool)}
        output = bench.run([programs[name], RUNS], variables).output
        if name == "libprof":
            reports[name].append(reported_by_libprof(profile))
        elif name == "Halide":
            reports[name].append(reported_by_halide(output))
        return float(re.findall(r"^\d+$", output, re.MULTILINE)[0])

    own_ns = interleave(list(programs), bench.repeats, measure)
    return [
        [
            f"{callers}, {pool}",
            name,
            str(found[0].runs),
            *(f"{statistics.fmean(each.share(func) for each in found):.1%}" for func in FUNCS),
            ratio([each.mean_ns for each in found], own_ns[name]),
            ratio(own_ns[name], own_ns["plain"]),
        ]
        for name, found in reports.items()
    ]


def halide(bench: Bench) -> None:
    if HALIDE_VERSION < FIRST_FAIR_VERSION:
        print("\nHalide is too old to compare with: tools/dev distro trixie tools/dev bench halide")
        return
    print_table(
        f"Halide {HALIDE_VERSION}: {RUNS} runs for each caller, after three bounds queries each",
        ["callers, pool", "profiler", "runs", *FUNCS, "reported / callers'", "callers' / plain"],
        [*compare(bench, 1, 1), *compare(bench, 1, 2), *compare(bench, 3, 2)],
    )
