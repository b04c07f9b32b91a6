"""Intervals and tables."""

import math
import random
import statistics
from collections.abc import Callable

from programs import HELD_OUT, Bench, Compiler, Workload


def interleave(
    names: list[str], repeats: int, measure: Callable[[str], float]
) -> dict[str, list[float]]:
    """Measures each name once a round, in a new order each round, so that drift favours none."""
    results: dict[str, list[float]] = {name: [] for name in names}
    for _ in range(repeats):
        for name in random.sample(names, len(names)):
            results[name].append(measure(name))
    return results


def student_t_95(freedom: int) -> float:
    """The two-sided 95% point. Past the exact values, the series is within 0.5%."""
    exact = [12.706, 4.303, 3.182, 2.776]
    return (
        exact[freedom - 1] if freedom <= len(exact) else 1.96 + 2.372 / freedom + 3.2 / freedom**2
    )


def mean_and_margin(values: list[float]) -> tuple[float, float]:
    error = statistics.stdev(values) / math.sqrt(len(values))
    return statistics.fmean(values), student_t_95(len(values) - 1) * error


def ratio(measured: list[float], plain: list[float]) -> str:
    """The geometric mean of each round's ratio, with its 95% interval."""
    mean, margin = mean_and_margin([math.log(m / p) for m, p in zip(measured, plain, strict=True)])
    return f"{math.exp(mean):.3f} ({math.exp(mean - margin):.3f}-{math.exp(mean + margin):.3f})"


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    """Prints Markdown, from which docs/performance.md takes its figures."""
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print(f"\n{title}\n")
    for row in [header, ["-" * width for width in widths], *rows]:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print("| " + " | ".join(cells) + " |", flush=True)


def print_programs(
    bench: Bench, title: str, header: list[str], cells: Callable[[Workload, Compiler], list[str]]
) -> None:
    """A row for each program and compiler. Held-out programs get a table of their own."""
    for is_held_out, suffix in (False, ""), (True, ": programs that are never tuned on"):
        rows = [
            [workload.name, compiler.cc, *cells(workload, compiler)]
            for workload, compiler in bench.pairs()
            if (workload.group == HELD_OUT) == is_held_out
        ]
        print_table(title + suffix, ["program", "compiler", *header], rows)
