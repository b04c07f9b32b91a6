"""What a profiler adds to a run, in instructions: by default, after feedback and when off."""

import json
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from figures import print_programs
from programs import HERE, SMALL, Bench, Build, Compiler, Workload, is_stale, on_all_cores
from row_coverage import covered_share, perf_samples, self_times

# Cachegrind slows the program about 20 times but not the clock, so this stands for the usual rate.
VALGRIND_RATE_HZ = 50
FEEDBACK_RATE_HZ = 5000  # the runs last a second, and the manual asks for 5,000 samples
PASSIVE_WAITS = {"OMP_WAIT_POLICY": "passive", "KMP_BLOCKTIME": "0", "GOMP_SPINCOUNT": "0"}

known_counts: dict[Path, int] = {}


def count_under_valgrind(
    workload: Workload, program: Path, run: Callable[[list[str | Path]], object]
) -> int:
    # A timer's signal can arrive after a peer has restored its action, which must not be to die.
    valgrind = ["env", "--ignore-signal=PROF", "valgrind", "--fair-sched=yes"]
    with tempfile.NamedTemporaryFile("r") as counts:
        tool = ["--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts.name}"]
        run([*valgrind, *tool, program, str(workload.slow_rounds)])
        return int(re.findall(r"^summary: (\d+)", counts.read(), re.MULTILINE)[0])


def count_instructions(bench: Bench, workload: Workload, compiler: Compiler, profiler: str) -> int:
    """A count is kept beside its program, unless it depends on libprof's runtime too."""
    program = bench.program(workload, compiler, profiler)
    if program not in known_counts:
        kept = Path(f"{program}.{workload.slow_rounds}.count")
        if profiler == "libprof" or is_stale(kept, program.stat().st_mtime):
            count = count_under_valgrind(
                workload,
                program,
                lambda command: bench.run_under(profiler, command, VALGRIND_RATE_HZ, PASSIVE_WAITS),
            )
            kept.write_text(str(count))
        known_counts[program] = int(kept.read_text())
    return known_counts[program]


def count_ahead(bench: Bench, builds: list[Build]) -> None:
    """Counts do not depend on the load, so they can use every core."""
    bench.compile(builds)
    on_all_cores(lambda build: count_instructions(bench, *build), builds)


def compared_builds(workload: Workload, compiler: Compiler) -> dict[str, tuple[Build, Build]]:
    """For each column, a build and its baseline."""
    plain, shared = (workload, compiler, "plain"), workload.as_shared()
    columns = {
        "libprof": ((workload, compiler, "libprof"), plain),
        "shared": ((shared, compiler, "libprof"), (shared, compiler, "plain")),
        "frame pointers": ((workload, compiler, "perf"), plain),
        "gperftools": ((workload, compiler, "gperftools"), plain),
    }
    if workload.group == SMALL:
        columns["gprof"] = (workload, compiler, "gprof"), plain
    return columns


def instructions(bench: Bench) -> None:
    names = ["libprof", "shared", "frame pointers", "gperftools", "gprof"]

    def cells(workload: Workload, compiler: Compiler) -> list[str]:
        ratios = {
            name: f"{count_instructions(bench, *build) / count_instructions(bench, *plain):.3f}"
            for name, (build, plain) in compared_builds(workload, compiler).items()
        }
        millions = count_instructions(bench, workload, compiler, "plain") / 1e6
        return [f"{millions:.0f} M", *(ratios.get(name, "") for name in names)]

    columns = (each for pair in bench.pairs() for each in compared_builds(*pair).values())
    distinct = {(w.name, c, kind): (w, c, kind) for column in columns for w, c, kind in column}
    count_ahead(bench, list(distinct.values()))
    print_programs(bench, "Instructions, relative to the plain build", ["plain", *names], cells)


def idle_thread(bench: Bench, compiler: Compiler, wakes_hz: int = 0) -> Path:
    """A library to preload, with a thread that does nothing but wake at this rate."""
    library = bench.folder / f"idle-thread-{compiler.name}-{wakes_hz}.so"
    source = HERE / "workloads/idle_thread.c"
    bench.run([compiler.cc, "-shared", "-fPIC", f"-DWAKES_HZ={wakes_hz}", source, "-o", library])
    return library


def count_with_idle_thread(bench: Bench, workload: Workload, compiler: Compiler) -> int:
    variables = PASSIVE_WAITS | {"LD_PRELOAD": str(idle_thread(bench, compiler))}
    program = bench.program(workload, compiler, "plain")
    return count_under_valgrind(workload, program, lambda command: bench.run(command, variables))


def take_profile(bench: Bench, workload: Workload, compiler: Compiler) -> Path:
    program = bench.program(workload, compiler, "libprof")
    path = Path(f"{program}.feedback.json")
    variables = PASSIVE_WAITS | {"PROF_OUTPUT": str(path)}
    bench.run_under("libprof", [program, str(workload.rounds)], FEEDBACK_RATE_HZ, variables)
    return path


def estimated_ratio(profile: Path) -> str:
    overhead = json.loads(profile.read_text())["overhead"]
    cost_ns = overhead["invocation_ns"] + sum(token["cost_ns"] for token in overhead["tokens"])
    cost_ns += overhead.get("sampler_ns", 0) + overhead.get("other_ns", 0)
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


def feedback_cells(bench: Bench, workload: Workload, compiler: Compiler) -> list[str]:
    fed, first = fed_back(bench, workload, compiler)
    second = take_profile(bench, fed, compiler)
    plain = count_with_idle_thread(bench, workload, compiler)
    samples = perf_samples(bench, workload, compiler)
    covered = covered_share(samples, self_times(bench, fed, compiler, samples))
    return [
        f"{count_instructions(bench, workload, compiler, 'libprof') / plain:.3f}",
        estimated_ratio(first),
        f"{count_instructions(bench, fed, compiler, 'libprof') / plain:.3f}",
        estimated_ratio(second),
        f"{covered:.1%}",
        f"{count_drops(bench, compiler, first)}, then {count_drops(bench, compiler, second)}",
    ]


def feedback(bench: Bench) -> None:
    print_programs(
        bench,
        "Instructions, relative to a plain build with one idle thread, and the table's estimates",
        ["default", "estimated", "fed back", "estimated", "coverage", "dropped"],
        partial(feedback_cells, bench),
    )


def count_when_off(bench: Bench, workload: Workload, compiler: Compiler) -> int:
    program = bench.program(workload, compiler, "libprof")
    report = Path(f"{program}.off.txt")
    report.unlink(missing_ok=True)
    variables = PASSIVE_WAITS | {"PROF_RATE": "0", "PROF_REPORT": str(report)}
    count = count_under_valgrind(workload, program, lambda command: bench.run(command, variables))
    if report.exists():
        sys.exit(f"bench: {workload.name} wrote a table with PROF_RATE=0")
    return count


def switched_off(bench: Bench) -> None:
    pairs = bench.pairs()
    count_ahead(bench, [(w, c, kind) for w, c in pairs for kind in ("plain", "libprof")])
    counts = on_all_cores(lambda pair: count_when_off(bench, *pair), pairs)
    off = {(w.name, c): count for (w, c), count in zip(pairs, counts, strict=True)}

    def cells(workload: Workload, compiler: Compiler) -> list[str]:
        count = partial(count_instructions, bench, workload, compiler)
        return [
            f"{n / count('plain'):.3f}" for n in (count("libprof"), off[workload.name, compiler])
        ]

    title = "Instructions of one binary, relative to the plain build"
    print_programs(bench, title, ["profiling", "PROF_RATE=0"], cells)
