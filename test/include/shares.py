"""Runs a program that uses truth.h, and holds its profile against what it measured itself.

    shares.py PIPELINE CONDITION[,CONDITION...] PROGRAM [ARGUMENT...]

A condition is `free`, `pinned` (to one core), `two` (cores) or `busy` (a spinning process on every
core). Each row that the program names by the end of its path must be within 3 points: over four
standard errors at the 5,000 ticks that the pipeline must last. Where the machine starved the
sampler of those, the tolerance is four standard errors at the samples that it did get.
"""

import os
import subprocess
import sys
import tempfile

import rows

RATE_HZ = 5000
TICKS = 5000


def run(condition, command, output):
    cores = sorted(os.sched_getaffinity(0))
    spin = ["sh", "-c", "while :; do :; done"]
    load = [subprocess.Popen(spin) for _ in cores if condition == "busy"]
    given = cores[: {"pinned": 1, "two": 2}.get(condition)]
    pin = ["taskset", "-c", ",".join(map(str, given))]
    settings = {"PROF_RATE": str(RATE_HZ), "PROF_OUTPUT": output, "PROF_REPORT": "off"}
    try:
        return subprocess.check_output(pin + command, env=os.environ | settings, text=True)
    finally:
        for process in load:
            process.kill()
            process.wait()


def check(name, condition, command):
    with tempfile.NamedTemporaryFile() as output:
        truth = run(condition, command, output.name).splitlines()
        pipeline = next(p for p in rows.load(output.name)["pipelines"] if p["name"] == name)
    wall_ns = pipeline["wall_ns"]
    named = list(zip(rows.paths(pipeline), pipeline["rows"], strict=True))

    def share(ending):
        matches = (row for path, row in named if f"/{path}".endswith(f"/{ending}"))
        return 100 * sum(row["total_ns"] for row in matches) / wall_ns

    samples = max(1, pipeline["effective_samples"])
    print(f"{condition}: {samples} samples, {share('(unsampled)'):.2f}% unsampled")
    is_true = bool(truth) and wall_ns * RATE_HZ >= TICKS * 1e9 and share("(unsampled)") < 1
    for line in truth:
        measured_ns, ending = line.split(" ", 1)
        measured = 100 * int(measured_ns) / wall_ns
        print(f"  {ending}: measured {measured:.1f}%, profiled {share(ending):.1f}%")
        variance = abs(measured * (100 - measured)) / samples
        is_true &= abs(measured - share(ending)) <= max(3, 4 * variance**0.5)
    return is_true


if __name__ == "__main__":
    rows.allow_retry()
    results = [check(sys.argv[1], each, sys.argv[3:]) for each in sys.argv[2].split(",")]
    sys.exit(0 if all(results) else 1)
