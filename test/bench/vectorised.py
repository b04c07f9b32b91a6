"""Whether each compiler reports the same vectorised loops with and without the plugin."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from figures import print_table
from programs import Bench, Compiler, Workload

REMARK_FLAGS = {"clang": "-Rpass=loop-vectorize", "gcc": "-fopt-info-vec-optimized"}


def vectorised_loops(bench: Bench, workload: Workload, compiler: Compiler, kind: str) -> set[str]:
    """Each remark holds the loop's place and its width. At -O2 GCC vectorises next to nothing."""
    command = [*bench.compile_command(workload, compiler, kind), "-O3", REMARK_FLAGS[compiler.name]]
    done = subprocess.run(
        [*command, *bench.sources(workload), "-lm", "-o", f"vectorised-{kind}"],
        cwd=bench.folder,
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        sys.exit(f"{done.stderr}bench: cannot compile {workload.name}")
    return set(re.findall(r"^.*(?:vectorized loop|loop vectorized).*$", done.stderr, re.MULTILINE))


def vectorised(bench: Bench) -> None:
    rows = []
    differences = []
    for workload, compiler in bench.pairs():
        bench.sources(workload)  # before the two threads would both make them
        with ThreadPoolExecutor() as pool:
            compile_as = partial(vectorised_loops, bench, workload, compiler)
            plain, profiled = pool.map(compile_as, ["plain", "libprof"])
        counts = [len(plain), len(profiled), len(plain ^ profiled)]
        rows.append([workload.name, compiler.cc, *map(str, counts)])
        differences += [f"only plain: {remark}" for remark in sorted(plain - profiled)]
        differences += [f"only libprof: {remark}" for remark in sorted(profiled - plain)]
    header = ["program", "compiler", "plain", "libprof", "different"]
    print_table("Loops that the compiler reports as vectorised at -O3", header, rows)
    print(*differences, sep="\n")
