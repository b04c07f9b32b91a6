"""How much of the time that perf finds in a program's own functions has a row of its own."""

import json
import re
from collections import Counter

from figures import print_table
from programs import Bench, Compiler, Workload

NOTABLE_SHARE = 0.02
PARALLEL_BODY = "(parallel body)"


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


def perf_samples(bench: Bench, workload: Workload, compiler: Compiler) -> Counter[str]:
    program = bench.program(workload, compiler, "plain")
    record = ["perf", "record", "--no-buildid-cache", "-e", "cpu-clock:u", "-F", "4999"]
    bench.run([*record, "-o", "perf.data", program, str(3 * workload.rounds)])
    script = bench.run(["perf", "script", "-i", "perf.data", "--no-demangle", "-F", "ip,sym,dso"])
    samples = (line.split(maxsplit=2) for line in script.output.splitlines())
    return Counter(
        function_of(symbol)
        for _, symbol, module in samples
        if module == f"({program})" and not symbol.endswith("@plt")
    )


def functions_with_rows(bench: Bench, workload: Workload, compiler: Compiler) -> set[str]:
    path = bench.folder / "profile.json"
    bench.profiled(
        [bench.program(workload, compiler, "libprof"), str(3 * workload.rounds)],
        {"PROF_RATE": "5000", "PROF_OUTPUT": str(path)},
    )
    return {
        PARALLEL_BODY
        if row["kind"] == "parallel"
        else function_of(row.get("symbol") or row["name"])
        for pipeline in json.loads(path.read_text())["pipelines"]
        for row in pipeline["rows"]
    }


def coverage(bench: Bench) -> None:
    rows = []
    for workload, compiler in bench.pairs():
        samples = perf_samples(bench, workload, compiler)
        with_rows = functions_with_rows(bench, workload, compiler)
        shares = {name: count / samples.total() for name, count in samples.most_common()}
        covered = sum(share for name, share in shares.items() if name in with_rows)
        lacking = [
            n for n, share in shares.items() if share >= NOTABLE_SHARE and n not in with_rows
        ]
        listed = ", ".join(f"{name} {shares[name]:.1%}" for name in lacking)
        named = listed if workload.name == "stb" and lacking else str(len(lacking))
        rows.append([workload.name, compiler.cc, f"{covered:.1%}", named])
    print_table(
        "Coverage: perf's self time that lies in functions with their own row",
        [
            "program",
            "compiler",
            "coverage",
            f"functions at {NOTABLE_SHARE:.0%} or more with no row",
        ],
        rows,
    )
