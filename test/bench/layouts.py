"""Links programs with their functions in a new order for each round of timing.

Where its hot loops happen to lie moves one build's time by several percent, in every run alike. So
an interval over runs of one layout would hold that accident, and not the profiler's cost.
"""

import random
from pathlib import Path

from programs import Bench, Build, Compiler, Workload, on_all_cores

LINKER = ["-B/usr/lib/llvm-19/bin", "-fuse-ld=lld"]


class Layouts:
    def __init__(self, bench: Bench, compiler: Compiler) -> None:
        self.bench = bench
        self.compiler = compiler
        self.builds: dict[Path, Build] = {}

    def add(self, workload: Workload, profiler: str) -> Path:
        """Where the program will be. Each that is added has layouts of its own."""
        name = f"{workload.name}-{self.compiler.name}-{profiler}-shuffled-{len(self.builds)}"
        self.builds[self.bench.folder / name] = workload, self.compiler, profiler
        return self.bench.folder / name

    def link(self, path: Path) -> None:
        order = f"-Wl,--shuffle-sections=.text*={random.randrange(1, 2**31)}"
        self.bench.link(self.builds[path], path, [*LINKER, order])

    def shuffle(self) -> None:
        self.bench.compile(self.builds.values())
        on_all_cores(self.link, self.builds)
