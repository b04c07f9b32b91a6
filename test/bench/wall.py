"""What each profiler adds to a run in wall time, and how much it tells for that."""

import json
import statistics
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from figures import interleave, print_programs, print_table, ratio
from layouts import Layouts
from overhead import fed_back, idle_thread
from peers import PEERS, Peer, Words
from programs import HELD_OUT, SMALL, Bench, Compiler, Workload
from row_coverage import covered_share, function_of, perf_samples, self_times
from turns import GATE, take_turns

SAMPLERS = [peer for peer in PEERS if peer.name in ("perf -g", "gperftools")]
WALL_COLUMNS = ["plain again", "libprof", "shared", *(peer.name for peer in SAMPLERS)]

RATE_HZ = 1000
COVERAGE_RATE_HZ = 5000
HIGH_RATE_HZ = 10000
TRACER_ROUNDS = 3  # they are slow, and their cost is far above the noise
TRACER_SHARE = 10  # of the work: they write up to a gigabyte for each second of it


def libprof_command(bench: Bench, program: Path, rate_hz: int) -> Words:
    profile = bench.folder / f"{program.name}.json"
    profile.unlink(missing_ok=True)
    return ["env", f"PROF_RATE={rate_hz}", f"PROF_OUTPUT={profile}", *GATE, program]


def with_idle_thread(bench: Bench, compiler: Compiler, program: Path, wakes_hz: int) -> Words:
    return [*GATE, "env", f"LD_PRELOAD={idle_thread(bench, compiler, wakes_hz)}", program]


def reached_hz(program: Path) -> float:
    """Fails if the runtime was not loaded: an idle one would cost nothing."""
    return float(json.loads(Path(f"{program}.json").read_text())["configuration"]["reached_hz"])


def peers_for(compiler: Compiler) -> list[Peer]:
    return [peer for peer in PEERS if compiler.name == "clang" or not peer.needs_clang]


def wall_seconds(bench: Bench, workload: Workload, compiler: Compiler) -> dict[str, list[float]]:
    layouts = Layouts(bench, compiler)
    build, build_shared = partial(layouts.add, workload), partial(layouts.add, workload.as_shared())
    default, shared = build("libprof"), build_shared("libprof")
    commands: dict[str, Words] = {
        "plain": [*GATE, build("plain")],
        "plain again": [*GATE, build("plain")],
        "libprof": libprof_command(bench, default, RATE_HZ),
        "plain shared": [*GATE, build_shared("plain")],
        "shared": libprof_command(bench, shared, RATE_HZ),
    }
    for peer in SAMPLERS:
        commands[peer.name] = peer.command(bench, RATE_HZ, [*GATE, build(peer.build)])
    rounds = str(workload.rounds)
    seconds = take_turns(bench, {n: [*words, rounds] for n, words in commands.items()}, layouts)
    for program in default, shared:
        reached_hz(program)
    return seconds


def wall(bench: Bench) -> None:
    means: dict[tuple[str, str], list[list[float]]] = defaultdict(list)

    def cells(workload: Workload, compiler: Compiler) -> list[str]:
        seconds = wall_seconds(bench, workload, compiler)
        columns = [
            (seconds[name], seconds["plain shared" if name == "shared" else "plain"])
            for name in WALL_COLUMNS
        ]
        mean = statistics.geometric_mean
        programs = "held out" if workload.group == HELD_OUT else "tuned on"
        means[programs, compiler.cc].append([mean(ours) / mean(plain) for ours, plain in columns])
        return [f"{statistics.median(seconds['plain']):.2f} s", *(ratio(*c) for c in columns)]

    title = f"Wall time relative to plain (95% interval, {bench.repeats} rounds)"
    print_programs(bench, title, ["plain", *WALL_COLUMNS], cells)
    print_table(
        "Wall time over those programs: the geometric mean, and the worst",
        ["programs", "compiler", *WALL_COLUMNS],
        [[*key, *map(mean_and_worst, zip(*rows, strict=True))] for key, rows in means.items()],
    )


def mean_and_worst(ratios: tuple[float, ...]) -> str:
    return f"{statistics.geometric_mean(ratios):.3f}, {max(ratios):.3f}"


def sampler_costs(bench: Bench, workload: Workload, compiler: Compiler) -> dict[str, str]:
    layouts = Layouts(bench, compiler)
    build = partial(layouts.add, workload)
    plain, default = build("plain"), build("libprof")
    fed = layouts.add(fed_back(bench, workload, compiler)[0], "libprof")
    commands: dict[str, Words] = {
        "plain": [*GATE, plain],
        "idle thread": with_idle_thread(bench, compiler, plain, 0),
        "libprof": libprof_command(bench, default, RATE_HZ),
        "fed back": libprof_command(bench, fed, RATE_HZ),
    }
    for peer in peers_for(compiler):
        if not peer.is_tracer:
            commands[peer.name] = peer.command(bench, RATE_HZ, [*GATE, build(peer.build)])
    rounds = str(workload.rounds)
    seconds = take_turns(bench, {n: [*words, rounds] for n, words in commands.items()}, layouts)
    for program in default, fed:
        reached_hz(program)
    return {name: ratio(seconds[name], seconds["plain"]) for name in list(commands)[1:]}


def tracer_costs(bench: Bench, workload: Workload, compiler: Compiler) -> dict[str, str]:
    build = partial(bench.program, workload, compiler)
    tracers = {peer.name: peer for peer in peers_for(compiler) if peer.is_tracer}
    rounds = str(workload.rounds // TRACER_SHARE)

    def measure(name: str) -> float:
        if name not in tracers:
            return bench.run([build("plain"), rounds]).seconds
        words: Words = [build(tracers[name].build), rounds]
        return bench.run(tracers[name].command(bench, RATE_HZ, words)).seconds

    seconds = interleave(["plain", *tracers], TRACER_ROUNDS, measure)
    return {name: ratio(seconds[name], seconds["plain"]) for name in tracers}


def coverages(bench: Bench, workload: Workload, compiler: Compiler) -> dict[str, str]:
    samples = perf_samples(bench, workload, compiler)
    functions = {"libprof": set(self_times(bench, workload, compiler, samples))}
    for peer in peers_for(compiler):
        program = bench.program(workload, compiler, peer.build)
        rounds = workload.rounds // TRACER_SHARE if peer.is_tracer else 3 * workload.rounds
        bench.run(peer.command(bench, COVERAGE_RATE_HZ, [program, str(rounds)]))
        functions[peer.name] = set(map(function_of, peer.times(bench, program)))
    return {name: f"{covered_share(samples, found):.0%}" for name, found in functions.items()}


def peers(bench: Bench) -> None:
    """Every peer, on the small programs only: each needs a build, and tracers write gigabytes."""
    bench = replace(bench, workloads=[each for each in bench.workloads if each.group == SMALL])
    names = ["idle thread", "libprof", "fed back", *(peer.name for peer in PEERS)]
    rows = []
    for workload, compiler in bench.pairs():
        costs = sampler_costs(bench, workload, compiler) | tracer_costs(bench, workload, compiler)
        covered = coverages(bench, workload, compiler)
        cells = [f"{costs.get(name, '')} {covered.get(name, '')}".strip() for name in names]
        rows.append([workload.name, compiler.cc, *cells])
    print_table(
        f"Wall time relative to plain (95% interval, {bench.repeats} rounds), and coverage",
        ["program", "compiler", *names],
        rows,
    )


def rate_cells(bench: Bench, workload: Workload, compiler: Compiler) -> list[str]:
    layouts = Layouts(bench, compiler)
    plain, program = layouts.add(workload, "plain"), layouts.add(workload, "libprof")
    commands: dict[str, Words] = {
        "plain": [*GATE, plain],
        "waker": with_idle_thread(bench, compiler, plain, HIGH_RATE_HZ),
        "off": ["env", "PROF_RATE=0", *GATE, program],
        "libprof": libprof_command(bench, program, HIGH_RATE_HZ),
    }
    alone = ["env", "OMP_NUM_THREADS=1", "HL_NUM_THREADS=1"]
    rounds = str(workload.rounds)
    seconds = take_turns(
        bench, {n: [*alone, *words, rounds] for n, words in commands.items()}, layouts
    )
    words = [word for word in commands["libprof"] if word not in GATE]
    bench.run([*alone, *words, rounds])  # by itself, since it takes no samples between its turns
    costs = [ratio(seconds["libprof"], seconds[name]) for name in ("plain", "off")]
    costs.append(ratio(seconds["waker"], seconds["plain"]))
    return [f"{reached_hz(program):,.0f}", *costs]


def rate(bench: Bench) -> None:
    print_programs(
        bench,
        f"{HIGH_RATE_HZ:,} samples a second on one thread, beside a free core: wall time",
        ["rate reached", "/ plain", "/ PROF_RATE=0", "bare waker / plain"],
        partial(rate_cells, bench),
    )
