"""Holds libprof's rows against the self time that perf finds in a plain build's own functions."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from corpus_modules import Profile, Row, inlined_functions, key
from figures import print_programs
from programs import Bench, Compiler, Workload

HOTTEST = 12
PARALLEL_BODY = "(parallel body)"
OWN_CODE = ("function", "pipeline", "region", "parallel")  # kinds of row
SECONDS = 3  # of each run, at 5,000 samples a second
# A team's threads split a row's self time between them, where perf would add theirs up.
ALONE = {"OMP_NUM_THREADS": "1", "HL_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Samples:
    """By function, as the linker knows it."""

    counts: Counter[str]
    inlined: dict[str, set[str]]  # the keys of the sampled functions that were inlined into it


def as_in_profile(symbol: str) -> str:
    """A symbol of over 96 bytes is cut, and ends in its prof_identity."""
    if len(symbol) <= 96:
        return symbol
    mask = 2**64 - 1
    value = 0x9E3779B97F4A7C15
    for byte in symbol.encode():
        value = (value ^ byte) * 0x100000001B3 & mask
    value = (value ^ value >> 29) * 0xBF58476D1CE4E5B9 & mask
    return f"{symbol[:79]}#{value ^ value >> 32 | 1:016x}"


def function_of(symbol: str) -> str:
    """Clones such as f.isra.0 and f.cold are parts of f. Outlined OpenMP bodies count as one."""
    return PARALLEL_BODY if re.search(r"\._?omp_", symbol) else as_in_profile(symbol.split(".")[0])


def perf_samples(bench: Bench, workload: Workload, compiler: Compiler) -> Samples:
    program = bench.program(workload, compiler, "plain")
    data = f"{program}.perf"
    # Only with -g does `perf script` give addresses within the file.
    record = ["perf", "record", "-g", "--no-buildid-cache", "-e", "cpu-clock:u", "-F", "4999"]
    bench.run([*record, "-o", data, program, str(SECONDS * workload.rounds)], ALONE)
    script = ["perf", "script", "--no-demangle", "--no-inline", "--max-stack=1", "-F", "ip,sym,dso"]
    frame = rf"([0-9a-f]+) (\S+)(?<!@plt) \({re.escape(str(program))}\)"
    places = Counter(re.findall(frame, bench.run([*script, "-i", data]).output))
    functions = inlined_functions(program, {address for address, _ in places})
    samples = Samples(Counter(), defaultdict(set))
    for (address, symbol), count in places.items():
        samples.counts[function_of(symbol)] += count
        samples.inlined[function_of(symbol)].update(functions[address][:-1])
    return samples


def defined_functions(bench: Bench, program: Path) -> set[str]:
    symbols = re.findall(r" [tTwW] (\S+)", bench.run(["nm", "--defined-only", program]).output)
    return set(map(function_of, symbols))


def self_times(
    bench: Bench, workload: Workload, compiler: Compiler, samples: Samples
) -> dict[str, float]:
    """Nanoseconds on a CPU for each function with a row, its inlined stages included.

    A profile does not say which rows are stages. A row counts as one if the plain build has no such
    function, or if perf found it inlined into the function above it.
    """
    program = bench.program(workload, compiler, "libprof")
    path = Path(f"{program}.coverage.json")
    variables = ALONE | {"PROF_RATE": "5000", "PROF_OUTPUT": str(path)}
    bench.profiled([program, str(SECONDS * workload.rounds)], variables)
    defined = defined_functions(bench, bench.program(workload, compiler, "plain"))
    times: dict[str, float] = defaultdict(float)

    def add(row: Row, host: str | None) -> None:
        if row.kind == "parallel":
            host = PARALLEL_BODY
        elif row.kind in ("function", "pipeline") and (name := function_of(row.symbol)) in defined:
            if host is None or key(row.name, row.file) not in samples.inlined[host]:
                host = name
        if host and row.kind in OWN_CODE:
            times[host] += row.running_ns
        for child in row.children:
            if child.kind not in ("thread", "pipeline"):  # each has a table of its own
                add(child, host)

    profile = Profile(path)
    for table in profile.process, *profile.pipelines, *profile.threads:
        add(table.root, None)
    return dict(times)


def covered_share(samples: Samples, functions: Iterable[str]) -> float:
    return sum(samples.counts[name] for name in functions) / samples.counts.total()


def coverage_cells(bench: Bench, workload: Workload, compiler: Compiler) -> list[str]:
    """It leaves the hottest functions' shares in a file beside the program."""
    samples = perf_samples(bench, workload, compiler)
    times = self_times(bench, workload, compiler, samples)
    shares = {
        name: (count / samples.counts.total(), times.get(name, 0) / sum(times.values()))
        for name, count in samples.counts.most_common(HOTTEST)
    }
    lines = [f"{theirs:6.1%} {ours:7.1%} {name}\n" for name, (theirs, ours) in shares.items()]
    listing = bench.folder / f"{workload.name}-{compiler.name}-hottest.txt"
    listing.write_text("".join(["  perf libprof function\n", *lines]))
    points = {name: 100 * abs(ours - theirs) for name, (theirs, ours) in shares.items()}
    worst = max(points, key=lambda name: points[name])
    name = bench.run(["c++filt", "--no-params", worst]).output.strip()
    return [
        f"{covered_share(samples, times):.1%}",
        f"{sum(name in times for name in shares)} of {len(shares)}",
        f"{statistics.fmean(points.values()):.1f}",
        f"{points[worst]:.1f}",
        f"{name[-40:]}: {shares[worst][1]:.1%} for {shares[worst][0]:.1%}",
    ]


def coverage(bench: Bench) -> None:
    bench.compile((w, c, kind) for w, c in bench.pairs() for kind in ("plain", "libprof"))
    print_programs(
        bench,
        f"perf's time in functions with a row, and the distance in points of its {HOTTEST} hottest",
        ["coverage", "with a row", "mean", "worst", "which, by libprof for perf"],
        partial(coverage_cells, bench),
    )
