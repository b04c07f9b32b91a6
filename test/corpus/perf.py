"""Holds each function's own time on a CPU against what perf finds in the plain build.

A row's own time includes its callees that have no row. So each of perf's samples goes to the
innermost function on its stack, inlined or not, that has one.
"""

import math
import re
from collections import Counter
from pathlib import Path

from commands import run
from profiles import Profile, Row

RECORD = "perf record --quiet --no-buildid-cache -e cpu-clock -F 997 --call-graph dwarf".split()
NOTABLE_SHARE = 0.03
LEAST_TOLERANCE = 0.03


def key(symbol: str) -> str:
    """Clones such as f.isra.0 are parts of f, and a profile cuts a long symbol short."""
    return symbol.split(".")[0][:79]


def inlined_functions(program: Path, addresses: set[str]) -> dict[str, list[str]]:
    """The functions at each address, innermost first."""
    listing = program.with_suffix(".addresses")
    listing.write_text("\n".join(f"0x{address}" for address in addresses))
    output = run(["addr2line", "-a", "-f", "-i", "-e", program, f"@{listing}"], program.parent)
    parts = re.split(r"^0x0*([0-9a-f]+)\n", output, flags=re.MULTILINE)[1:]
    return {
        address: [key(name) for name in lines.splitlines()[::2]]
        for address, lines in zip(parts[::2], parts[1::2], strict=True)
    }


def stacks(data: Path, program: Path) -> list[list[str]]:
    script = run(["perf", "script", "-i", data, "--no-inline", "-F", "ip,dso"], data.parent)
    frame = re.compile(rf"([0-9a-f]+) \({re.escape(str(program))}\)")
    samples = [frame.findall(sample) for sample in script.split("\n\n")]
    functions = inlined_functions(program, {address for sample in samples for address in sample})
    return [[name for address in sample for name in functions[address]] for sample in samples]


class OwnTimes:
    """Each function's time on a CPU over all threads, with the library calls that it makes."""

    def __init__(self, profile: Profile) -> None:
        self.ns: dict[str, float] = {}
        self.names: dict[str, str] = {}
        tables = [profile.process, *profile.threads]
        for table in tables:
            for row in table.root.children:
                self.add(row, None)
        self.samples = sum(self.ns.values()) * profile.process.samples / profile.process.wall_ns

    def add(self, row: Row, caller: str | None) -> None:
        if row.kind == "thread":
            return
        if row.kind == "function":
            caller = key(row.symbol)
            self.names[caller] = row.name
        on_cpu = row.on_cpu if row.on_cpu is not None else row.kind != "wait"
        if caller is not None:
            self.ns[caller] = self.ns.get(caller, 0) + row.self_ns * on_cpu
        for child in row.children:
            self.add(child, caller)


def compare(profile: Profile, data: Path, program: Path) -> list[tuple[str, float, float, float]]:
    """A notable function's name, its share by libprof and by perf, and the tolerance."""
    ours = OwnTimes(profile)
    innermost = (next((n for n in stack if n in ours.ns), None) for stack in stacks(data, program))
    theirs = Counter(name for name in innermost if name)
    results = []
    for symbol, ns in sorted(ours.ns.items(), key=lambda each: -each[1]):
        share, truth = ns / sum(ours.ns.values()), theirs[symbol] / max(1, theirs.total())
        if max(share, truth) >= NOTABLE_SHARE:
            variance = truth * (1 - truth) * (1 / max(1, theirs.total()) + 1 / ours.samples)
            tolerance = LEAST_TOLERANCE + 2 * math.sqrt(variance)
            results.append((ours.names[symbol], share, truth, tolerance))
    return results
