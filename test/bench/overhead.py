"""What a profiler adds to a run, in instructions: by default, after feedback and when off."""

import json
import re
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from figures import print_table
from programs import HERE, PROFILERS, Bench, Compiler, Workload
from row_coverage import functions_with_rows, perf_samples

# Valgrind slows the program about 50 times but not the clock, so this stands for the usual rate.
VALGRIND_RATE_HZ = 20
FEEDBACK_RATE_HZ = 5000  # the runs last a second, and the manual asks for 5,000 samples
PASSIVE_WAITS = {"OMP_WAIT_POLICY": "passive", "KMP_BLOCKTIME": "0", "GOMP_SPINCOUNT": "0"}

known_counts: dict[Path, int] = {}


def under_callgrind(program: Path, workload: Workload) -> list[str | Path]:
    # A timer's signal can arrive after a peer has restored its action, which must not be to die.
    valgrind = ["env", "--ignore-signal=PROF", "valgrind", "--tool=callgrind", "--fair-sched=yes"]
    return [*valgrind, "--callgrind-out-file=callgrind.out", program, str(workload.slow_rounds)]


def last_count(bench: Bench) -> int:
    counts = (bench.folder / "callgrind.out").read_text()
    return int(re.findall(r"^totals: (\d+)", counts, re.MULTILINE)[0])


def count_instructions(bench: Bench, workload: Workload, compiler: Compiler, profiler: str) -> int:
    program = bench.program(workload, compiler, profiler)
    if program not in known_counts:
        command = under_callgrind(program, workload)
        bench.run_under(profiler, command, VALGRIND_RATE_HZ, PASSIVE_WAITS)
        known_counts[program] = last_count(bench)
    return known_counts[program]


def instructions(bench: Bench) -> None:
    rows = []
    for workload, compiler in bench.pairs():
        count = partial(count_instructions, bench, workload, compiler)
        plain = count("plain")
        ratios = [f"{count(profiler) / plain:.3f}" for profiler in PROFILERS]
        rows.append([workload.name, compiler.cc, f"{plain / 1e6:.0f} M", *ratios])
    header = ["program", "compiler", "plain", *PROFILERS]
    print_table("Instructions, relative to the plain build", header, rows)


def idle_thread(bench: Bench, compiler: Compiler, wakes_hz: int = 0) -> Path:
    """A library to preload, with a thread that does nothing but wake at this rate."""
    library = bench.folder / f"idle-thread-{wakes_hz}.so"
    source = HERE / "workloads/idle_thread.c"
    bench.run([compiler.cc, "-shared", "-fPIC", f"-DWAKES_HZ={wakes_hz}", source, "-o", library])
    return library


def count_with_idle_thread(bench: Bench, workload: Workload, compiler: Compiler) -> int:
    library = idle_thread(bench, compiler)
    command = under_callgrind(bench.program(workload, compiler, "plain"), workload)
    bench.run(command, PASSIVE_WAITS | {"LD_PRELOAD": str(library)})
    return last_count(bench)


def take_profile(bench: Bench, workload: Workload, compiler: Compiler) -> Path:
    program = bench.program(workload, compiler, "libprof")
    path = Path(f"{program}.feedback.json")
    variables = PASSIVE_WAITS | {"PROF_OUTPUT": str(path)}
    bench.run_under("libprof", [program, str(workload.rounds)], FEEDBACK_RATE_HZ, variables)
    return path


def estimated_ratio(profile: Path) -> str:
    overhead = json.loads(profile.read_text())["overhead"]
    cost_ns = overhead["invocation_ns"] + sum(token["cost_ns"] for token in overhead["tokens"])
    cost_ns += overhead.get("other_ns", 0)
    return f"{overhead['cpu_ns'] / (overhead['cpu_ns'] - cost_ns):.3f}"


def count_drops(bench: Bench, compiler: Compiler, profile: Path) -> int:
    flags = bench.run([bench.build / "bin/prof", "flags", compiler.cc, f"feedback={profile}"])
    return len(re.findall(r"(?:drop=|\+)[0-9a-f]{16}", flags.output))


def fed_back(bench: Bench, workload: Workload, compiler: Compiler) -> tuple[Workload, Path]:
    """The workload with feedback from a run of its default build, and that run's profile."""
    program = bench.program(workload, compiler, "libprof")
    profile = Path(f"{program}.feedback.json")
    options = [*workload.options, f"feedback={profile}"]
    fed = replace(workload, name=f"{workload.name}-fed", options=options)
    if not profile.exists() or profile.stat().st_mtime < program.stat().st_mtime:
        take_profile(bench, workload, compiler)
    return fed, profile


def feedback_row(bench: Bench, workload: Workload, compiler: Compiler) -> list[str]:
    fed, first = fed_back(bench, workload, compiler)
    second = take_profile(bench, fed, compiler)
    plain = count_with_idle_thread(bench, workload, compiler)
    samples = perf_samples(bench, workload, compiler)
    covered = sum(samples[name] for name in functions_with_rows(bench, fed, compiler))
    return [
        workload.name,
        compiler.cc,
        f"{count_instructions(bench, workload, compiler, 'libprof') / plain:.3f}",
        estimated_ratio(first),
        f"{count_instructions(bench, fed, compiler, 'libprof') / plain:.3f}",
        estimated_ratio(second),
        f"{covered / samples.total():.1%}",
        f"{count_drops(bench, compiler, first)}, then {count_drops(bench, compiler, second)}",
    ]


def feedback(bench: Bench) -> None:
    print_table(
        "Instructions, relative to a plain build with one idle thread, and the table's estimates",
        [
            "program",
            "compiler",
            "default",
            "estimated",
            "fed back",
            "estimated",
            "coverage",
            "dropped",
        ],
        [feedback_row(bench, *pair) for pair in bench.pairs()],
    )


def count_when_off(bench: Bench, workload: Workload, compiler: Compiler) -> int:
    report = bench.folder / "report.txt"
    report.unlink(missing_ok=True)
    command = under_callgrind(bench.program(workload, compiler, "libprof"), workload)
    bench.run(command, PASSIVE_WAITS | {"PROF_RATE": "0", "PROF_REPORT": str(report)})
    if report.exists():
        sys.exit(f"bench: {workload.name} wrote a table with PROF_RATE=0")
    return last_count(bench)


def switched_off(bench: Bench) -> None:
    rows = []
    for workload, compiler in bench.pairs():
        count = partial(count_instructions, bench, workload, compiler)
        counts = [count("libprof"), count_when_off(bench, workload, compiler)]
        rows.append([workload.name, compiler.cc, *(f"{n / count('plain'):.3f}" for n in counts)])
    header = ["program", "compiler", "profiling", "PROF_RATE=0"]
    print_table("Instructions of one binary, relative to the plain build", header, rows)
