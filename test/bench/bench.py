"""Measures what libprof costs. docs/performance.md gives the method."""

import argparse
import os
import platform
import re
from pathlib import Path

from accuracy import accuracy
from command_scale import scale
from compile_cost import compile_cost
from counter_cost import section as counters
from estimate_error import estimate
from fixed_costs import invocation, region
from footprint import footprint
from gate import gate
from halide import halide
from heap_cost import memory
from lines import lines
from live_files import live
from overhead import feedback, instructions, switched_off
from peaks import peaks
from prediction import predict
from programs import COMPILERS, CORPUS, HELD_OUT, SMALL, SMALL_WORKLOADS, Bench
from projects import PROJECTS
from row_coverage import coverage
from threaded_rows import stopwatch
from trace_cost import section as trace
from vectorised import vectorised
from wait_cost import wait_memory, waits
from wall import peers, rate, wall

WORKLOADS = [*SMALL_WORKLOADS, *PROJECTS]

SECTIONS = {
    "instructions": instructions,
    "feedback": feedback,
    "off": switched_off,
    "vectorised": vectorised,
    "wall": wall,
    "peers": peers,
    "rate": rate,
    "accuracy": accuracy,
    "stopwatch": stopwatch,
    "memory": memory,
    "counters": counters,
    "coverage": coverage,
    "lines": lines,
    "compile": compile_cost,
    "invocation": invocation,
    "region": region,
    "waits": waits,
    "wait-memory": wait_memory,
    "trace": trace,
    "halide": halide,
    "footprint": footprint,
    "live": live,
    "scale": scale,
    "gate": gate,
    "peaks": peaks,
    "estimate": estimate,
    "predict": predict,
}


def parse_arguments() -> argparse.Namespace:
    kinds = {
        "sections": list(SECTIONS),
        "programs": [*(workload.name for workload in WORKLOADS), SMALL, CORPUS, HELD_OUT],
        "compilers": [compiler.name for compiler in COMPILERS],
    }
    parser = argparse.ArgumentParser(
        prog="tools/dev bench",
        description="Names narrow the run. A kind with none named runs in full.",
        epilog="\n".join(f"{kind}: {' '.join(names)}" for kind, names in kinds.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--repeats", type=int, default=15, help="rounds of timing (default: 15)")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.names).difference(*kinds.values()):
        parser.error(f"unknown name '{name}'; --help lists them")
    if arguments.repeats < 2:
        parser.error("an interval needs --repeats 2 or more")
    for kind, names in kinds.items():
        setattr(arguments, kind, [name for name in names if name in arguments.names] or names)
    return arguments


def describe_machine() -> str:
    models = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    model = models[0] if models else platform.machine()
    cores = len(os.sched_getaffinity(0))
    return f"{model}, {cores} cores, Linux {platform.release()}, load {os.getloadavg()[0]:.1f}"


def main() -> None:
    arguments = parse_arguments()
    bench = Bench(
        arguments.build.resolve(),
        [compiler for compiler in COMPILERS if compiler.name in arguments.compilers],
        [each for each in WORKLOADS if {each.name, each.group} & set(arguments.programs)],
        arguments.repeats,
    )
    bench.folder.mkdir(exist_ok=True)
    print(describe_machine(), flush=True)
    for name in arguments.sections:
        SECTIONS[name](bench)


if __name__ == "__main__":
    main()
