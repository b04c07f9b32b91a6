"""Holds each function's own time on a CPU against what perf finds in the plain build.

Only the program's own code is compared. Calls into libraries and libprof's hooks have rows of their
own, which are left out, as are perf's samples in libraries. An inlined function with no loop has no
row, so each other sample goes to the innermost function on its stack, inlined or not, that has one.
Totals play no part, so a partial row counts like any other.
"""

import json
import math
import re
from collections import Counter
from pathlib import Path

from commands import run
from profiles import Profile, Row

RECORD = "perf record --quiet --no-buildid-cache -e cpu-clock -F 997 --call-graph dwarf".split()
NOTABLE_SHARE = 0.03
LEAST_TOLERANCE = 0.03


def key(name: str, file: str) -> str:
    """Debug information gives an inlined function of one file no linker's name, and no class."""
    return f"{name.split('<')[0].split('::')[-1]} {Path(file).name}"


def inlined_functions(program: Path, addresses: set[str]) -> dict[str, list[str]]:
    """The functions at each address, innermost first."""
    listing = program.with_suffix(".addresses")
    listing.write_text("\n".join(f"0x{address}" for address in addresses))
    command = ["llvm-symbolizer-19", "--output-style=JSON", "--functions=short", f"--obj={program}"]
    return {
        place["Address"][2:]: [key(f["FunctionName"], f["FileName"]) for f in place["Symbol"]]
        for place in json.loads(run([*command, f"@{listing}"], program.parent))
    }


def stacks(data: Path, program: Path) -> list[list[str]]:
    """Those in the program's own code, or in the kernel straight from there, as for a fault."""
    script = run(["perf", "script", "-i", data, "--no-inline", "-F", "ip,sym,dso"], data.parent)
    samples = []
    for sample in script.split("\n\n"):
        # The kernel's addresses have 16 digits.
        frames = re.findall(r"^\s*([0-9a-f]{1,15}) (.*) \((.*)\)$", sample, re.MULTILINE)
        if frames and frames[0][2] == str(program) and not frames[0][1].endswith("@plt"):
            samples.append([address for address, _, module in frames if module == str(program)])
    functions = inlined_functions(program, {address for sample in samples for address in sample})
    return [[name for address in sample for name in functions[address]] for sample in samples]


class OwnTimes:
    """Each function's time on a CPU over all threads."""

    def __init__(self, profile: Profile) -> None:
        self.ns: dict[str, float] = {}
        self.names: dict[str, str] = {}
        self.add(profile.process.root)
        for table in profile.threads:  # whose root is a thread's row, like those that explain waits
            for row in table.root.children:
                self.add(row)
        self.samples = sum(self.ns.values()) * profile.process.samples / profile.process.wall_ns

    def add(self, row: Row) -> None:
        if row.kind == "thread":
            return
        if row.kind == "function":
            function = key(row.name, row.file)
            self.names[function] = row.name
            self.ns[function] = self.ns.get(function, 0) + row.running_ns
        for child in row.children:
            self.add(child)


def compare(profile: Profile, data: Path, program: Path) -> list[tuple[str, float, float, float]]:
    """A notable function's name, its share by libprof and by perf, and the tolerance."""
    ours = OwnTimes(profile)
    innermost = (next((n for n in stack if n in ours.ns), None) for stack in stacks(data, program))
    theirs = Counter(name for name in innermost if name)
    results = []
    for function, ns in sorted(ours.ns.items(), key=lambda each: -each[1]):
        share, truth = ns / sum(ours.ns.values()), theirs[function] / max(1, theirs.total())
        if max(share, truth) >= NOTABLE_SHARE:
            variance = truth * (1 - truth) * (1 / max(1, theirs.total()) + 1 / ours.samples)
            tolerance = LEAST_TOLERANCE + 2 * math.sqrt(variance)
            results.append((ours.names[function], share, truth, tolerance))
    return results
