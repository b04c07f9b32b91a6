"""measure.py BUILD [scale] [alarms]: prints the figures of docs/command.md."""

import ctypes
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROF = str(Path(sys.argv[1]).resolve() / "bin" / "prof")
ROUNDS = 100


def write_profile(path, count):
    rows = [
        {
            "name": f"img::function_{i % 20000}",
            "symbol": f"_ZN3img8functionE{i}",
            "kind": "function",
            "parent": random.randrange(i) if i else -1,
            "samples": 1,
            "self_ns": 10**6,
            "total_ns": 10**6,
            "thread_ns": 10**6,
            "file": "src/image.c",
            "line": i + 1,
        }
        for i in range(count)
    ]
    pipeline = {"name": "p", "runs": 1, "samples": count, "wall_ns": count * 10**6, "rows": rows}
    Path(path).write_text(json.dumps({"format": "prof", "version": 1, "pipelines": [pipeline]}))


def command_seconds(*words):
    """The least CPU time of five runs."""
    line = [PROF, *words, "-o", os.devnull]
    usages = [os.wait4(os.posix_spawn(PROF, line, {}), 0)[2] for _ in range(5)]
    return min(usage.ru_utime + usage.ru_stime for usage in usages)


def parse_seconds(path):
    """The same for Jansson alone, each time in a fresh process, as the command has."""
    jansson = ctypes.CDLL("libjansson.so.4")
    text = Path(path).read_bytes()
    times = []
    for _ in range(5):
        if os.fork() == 0:
            jansson.json_loadb(text, ctypes.c_size_t(len(text)), ctypes.c_size_t(0), None)
            os._exit(0)
        usage = os.wait3(0)[2]
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times)


def scale():
    write_profile("large.json", 100000)
    parse = parse_seconds("large.json")
    print(f"parsing 100,000 rows: {parse:.2f} s")
    for flags in [], ["--flat"], ["--callers"], ["--all"]:
        seconds = command_seconds("report", *flags, "large.json")
        print(f"report {' '.join(flags)}: {seconds:.2f} s, {seconds / parse:.2f} times parsing")
    write_profile("rank.json", 1000)
    for ranks in 10, 100, 1000:
        seconds = command_seconds("merge", *["rank.json"] * ranks)
        print(f"merging {ranks} of 1,000 rows: {seconds:.2f} s")


def gate(old, new):
    """Whether the check fails, and the row that it names."""
    for side, files in ("old.json", old), ("new.json", new):
        subprocess.run([PROF, "merge", "-o", side, *files], check=True)
    line = [PROF, "diff", "--json", "--fail-above", "5", "old.json", "new.json"]
    result = json.loads(subprocess.run(line, capture_output=True).stdout)
    return result["failed"], result["pipelines"][0]["grew_most"]


def alarms():
    flags = subprocess.check_output([PROF, "flags", "cc"], text=True).split()
    subprocess.run(["cc", "-O2", *flags, HERE / "stages.c", "-o", "stages"], check=True)
    started = time.monotonic()
    for i in range(ROUNDS):
        for name, work in ("base", "1000"), ("same", "1000"), ("slow", "1200"):
            line = [PROF, "run", "--report", "off", "-o", f"{name}{i}", "./stages", work]
            subprocess.run(line, check=True)
    print(f"{3 * ROUNDS} processes in {time.monotonic() - started:.0f} s")
    for size in 1, 5:
        groups = [range(first, first + size) for first in range(0, ROUNDS, size)]
        for name in "same", "slow":
            gates = [gate([f"base{i}" for i in g], [f"{name}{i}" for i in g]) for g in groups]
            failures = [row for failed, row in gates if failed]
            print(
                f"{size} a side, {name}: {len(failures)} of {len(gates)} fail, "
                f"{failures.count('varied')} naming the planted row"
            )


if __name__ == "__main__":
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for section in sys.argv[2:] or ["scale", "alarms"]:
            {"scale": scale, "alarms": alarms}[section]()
            print(f"load average {os.getloadavg()[0]:.1f}", flush=True)
