"""How near `prof predict` comes to runs that it never saw, and how learning time grows."""

import json
import random
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from figures import interleave, print_table, ratio
from programs import HERE, SERVICE, Bench, Workload


@dataclass(frozen=True)
class Subject:
    """A program that takes sizes as arguments, and gives each to its pipeline as `n`."""

    workload: Workload
    pipeline: str
    trained: list[int]
    between: list[int]
    passes: int  # over all the sizes, in one process

    @property
    def untrained(self) -> list[int]:
        return [*self.between, 4 * max(self.trained)]


SUBJECTS = [
    Subject(
        Workload(
            "opencl-sizes",
            [HERE.parents[1] / "examples/chunked_opencl.c"],
            ["-Wl,--no-as-needed", "-lOpenCL"],
        ),
        "scale",
        [8000, 16000, 30000, 60000, 100000, 200000, 350000, 600000, 1000000],
        [45000, 270000, 800000],
        8,
    ),
    Subject(
        Workload("sort-sizes", [HERE / "workloads/sort_sizes.c"]),
        "sort",
        [2000, 4000, 8000, 15000, 30000, 60000, 100000],
        [6000, 22000, 80000],
        5,
    ),
    Subject(
        Workload(
            "stb-sizes",
            [HERE / "workloads/stb_sizes.c"]
            + [SERVICE / f"{name}.c" for name in ("service", "photograph", "stb")],
            ["-fopenmp"],
        ),
        "request",
        [12000, 20000, 35000, 60000, 100000, 160000, 250000],
        [27000, 80000, 200000],
        11,
    ),
]
MOST_ROUNDS = 4


@dataclass(frozen=True)
class Outcome:
    predicted_ns: float
    measured_ns: float  # the median run
    covered: list[bool]  # whether each run lay within the predicted interval


def record(bench: Bench, subject: Subject) -> list[tuple[int, float, str]]:
    """The size, time and text log of each run. Trained and untrained sizes are shuffled together,
    so that the machine's drift falls on both alike."""
    program = bench.program(subject.workload, bench.compilers[0], "libprof")
    sizes = subject.trained + subject.untrained
    order = [size for _ in range(subject.passes) for size in random.sample(sizes, len(sizes))]
    bench.profiled([program, *map(str, order)], {"PROF_TRACE": "sizes.log"})
    text = bench.run(
        [bench.build / "bin/prof", "export", "--format", "dfatool", "sizes.log"]
    ).output
    pattern = rf"^\[>>\] {subject.pipeline} \| n=(\d+)$.*?wall_ns=(\d+).*?^\[<<\].*?\n"
    return [
        (int(run[1]), float(run[2]), run[0])
        for run in re.finditer(pattern, text, re.MULTILINE | re.DOTALL)
    ]


def try_once(bench: Bench, subject: Subject) -> dict[int, Outcome]:
    prof = bench.build / "bin/prof"
    runs = record(bench, subject)
    trained = "".join(text for size, _, text in runs if size in subject.trained)
    (bench.folder / "trained.log").write_text(trained)
    bench.run([prof, "learn", "trained.log", "-o", f"{subject.pipeline}.model"])
    outcomes = {}
    for size in subject.untrained:
        command: list[str | Path] = [prof, "predict", "--json", f"{subject.pipeline}.model"]
        answer = json.loads(bench.run([*command, f"n={size}"]).output)
        times = [ns for run_size, ns, _ in runs if run_size == size]
        covered = [answer["low_ns"] <= ns <= answer["high_ns"] for ns in times]
        outcomes[size] = Outcome(answer["total_ns"], statistics.median(times), covered)
    return outcomes


def accuracy_rows(bench: Bench, subject: Subject) -> list[list[str]]:
    rounds = [try_once(bench, subject) for _ in range(min(bench.repeats, MOST_ROUNDS))]
    rows = []
    for size in subject.untrained:
        outcomes = [each[size] for each in rounds]
        errors = [outcome.predicted_ns / outcome.measured_ns - 1 for outcome in outcomes]
        rows.append(
            [
                subject.workload.name.removesuffix("-sizes"),
                f"{size:,}",
                "between (10%)" if size in subject.between else "4 x largest (20%)",
                ratio([o.predicted_ns for o in outcomes], [o.measured_ns for o in outcomes]),
                f"{max(errors, key=abs):+.1%}",
                f"{statistics.fmean(hit for o in outcomes for hit in o.covered):.0%}",
            ]
        )
    return rows


def write_log(path: Path, events: int) -> None:
    """Runs that work in chunks, each of another size, so that the distinct settings grow too."""
    chance = random.Random(events)
    with path.open("w") as log:
        while events > 0:
            n = chance.randrange(1000, 200000)
            log.write(f"[>>] job | n={n}\n")
            for start in range(0, n, 4096):
                size = 4 * min(4096, n - start)
                for line, call in enumerate(["write", "sort" if n < 50000 else "merge", "read"]):
                    us = (2 + size / 1000) * chance.gauss(1, 0.05)
                    log.write(f"[::] {call} @ job.c:{line} | bytes={size} | latency_us={us:.3f}\n")
                events -= 3
            log.write(f"[<<] job | n={n}\n")


def learning_time(bench: Bench) -> None:
    names = ["100000", "300000", "1000000"]
    for name in names:
        write_log(bench.folder / f"{name}.log", int(name))
    seconds = interleave(
        names,
        min(bench.repeats, 3),
        lambda name: bench.run([bench.build / "bin/prof", "learn", f"{name}.log"]).seconds,
    )
    each = {name: [time / int(name) for time in seconds[name]] for name in names}
    print_table(
        "Learning time, reading the log included; it is linear if the time an event does not grow",
        ["events", "seconds", "time an event / that at 100,000"],
        [
            [f"{int(n):,}", f"{statistics.median(seconds[n]):.2f}", ratio(each[n], each[names[0]])]
            for n in names
        ],
    )
    for name in names:
        (bench.folder / f"{name}.log").unlink()


def write_unexplained_log(path: Path, parameters: int) -> None:
    """About 1,200 events whose trips and sizes depend on data, so that no search ends early."""
    chance = random.Random(parameters)
    with path.open("w") as log:
        for _ in range(340):
            values = [chance.randint(1, 1000) for _ in range(parameters)]
            head = "job | " + " ".join(f"a{i}={value}" for i, value in enumerate(values))
            log.write(f"[>>] {head}\n")
            for _ in range(chance.randint(1, 6)):
                us = values[0] * values[1] / 100 + chance.uniform(0, 1000)
                size = chance.randint(1, 9999)
                log.write(f"[::] write @ job.c:1 | bytes={size} | latency_us={us:.3f}\n")
            log.write(f"[<<] {head}\n")


def unexplained_time(bench: Bench) -> None:
    names = ["4", "8", "16"]
    for name in names:
        write_unexplained_log(bench.folder / f"{name}.log", int(name))
    seconds = interleave(
        names,
        min(bench.repeats, 3),
        lambda name: bench.run([bench.build / "bin/prof", "learn", f"{name}.log"]).seconds,
    )
    print_table(
        "Learning time for 1,200 events that the parameters do not explain",
        ["parameters", "seconds", "time / that with 4"],
        [
            [n, f"{statistics.median(seconds[n]):.2f}", ratio(seconds[n], seconds[names[0]])]
            for n in names
        ],
    )


def predict(bench: Bench) -> None:
    print_table(
        "Predicted time of a run over the measured median; each round records and learns anew",
        ["program", "n", "size (target)", "ratio", "worst round", "runs in the interval"],
        [row for subject in SUBJECTS for row in accuracy_rows(bench, subject)],
    )
    learning_time(bench)
    unexplained_time(bench)
