"""Other profilers: how each runs a program, and the time that it then gives to each function."""

import csv
import re
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from programs import Bench

Words = list[str | Path]

# Everything that a peer writes goes here, and is removed before its next run.
DATA = "peer"


@dataclass(frozen=True)
class Peer:
    name: str
    build: str  # the kind of build that it needs; see Bench.compile_command
    launcher: Callable[[int], Words]  # goes before the program, given the rate to ask for
    # By symbol, with callees where the peer knows them, in a unit of its own.
    times: Callable[[Bench, Path], Counter[str]]
    is_tracer: bool = False
    needs_clang: bool = False

    def command(self, bench: Bench, rate_hz: int, words: Words) -> Words:
        shutil.rmtree(bench.folder / DATA, ignore_errors=True)
        (bench.folder / DATA).mkdir()
        return [*self.launcher(rate_hz), *words]


def perf_launcher(rate_hz: int) -> Words:
    record = ["perf", "record", "-g", "--no-buildid-cache", "-e", "cpu-clock"]
    return [*record, "-F", str(rate_hz), "-o", f"{DATA}/perf", "--"]


def perf_times(bench: Bench, _: Path) -> Counter[str]:
    script = bench.run(["perf", "script", "-i", f"{DATA}/perf", "--no-demangle", "-F", "ip,sym"])
    stacks = (set(stack.split()[1::2]) for stack in script.output.split("\n\n"))
    return Counter(symbol for stack in stacks for symbol in stack)


def gperftools_launcher(rate_hz: int) -> Words:
    settings = [f"CPUPROFILE={DATA}/gperftools", f"CPUPROFILE_FREQUENCY={rate_hz}"]
    return ["env", *settings]


def gperftools_times(bench: Bench, program: Path) -> Counter[str]:
    """Its own reader gives no symbols. The file is five words, counted stacks, then the maps."""
    data = (bench.folder / DATA / "gperftools").read_bytes()
    words = memoryview(data[: len(data) // 8 * 8]).cast("Q")
    stacks, at = [], 5
    while words[at]:
        stacks.append((words[at], words[at + 2 : at + 2 + words[at + 1]].tolist()))
        at += 2 + words[at + 1]
    maps = data[8 * (at + 3) :].decode()
    start, end, offset = (
        int(number, 16)
        for number in re.findall(rf"(\w+)-(\w+) r-xp (\w+) .*{re.escape(str(program))}", maps)[0]
    )
    own = list({address for _, stack in stacks for address in stack if start <= address < end})
    places = [hex(address - start + offset) for address in own]
    symbolizer = ["llvm-symbolizer-19", "--no-inlines", f"--obj={program}"]
    lines = bench.run([*symbolizer, "0", *places]).output.splitlines()
    symbols = dict(zip(own, lines[3::3], strict=True))
    times: Counter[str] = Counter()
    for samples, stack in stacks:
        times.update({symbols[address]: samples for address in stack if address in symbols})
    return times


def gprof_times(bench: Bench, program: Path) -> Counter[str]:
    data = sorted((bench.folder / DATA).iterdir())
    flat = bench.run(["gprof", "--brief", "--flat-profile", "--no-demangle", program, *data])
    rows = re.findall(r"^ *[\d.]+ +[\d.]+ +([\d.]+) .* (\S+)$", flat.output, re.MULTILINE)
    return Counter({symbol: round(float(seconds) * 100) for seconds, symbol in rows})


def uftrace_times(bench: Bench, _: Path) -> Counter[str]:
    report = bench.run(
        ["uftrace", "report", "-d", f"{DATA}/uftrace", "--demangle=no", "-f", "total"]
    )
    unit_ns = {"us": 1e3, "ms": 1e6, "s": 1e9, "m": 6e10}
    rows = re.findall(r"^ *([\d.]+) +(us|ms|s|m) +(\S+)$", report.output, re.MULTILINE)
    return Counter({symbol: round(float(number) * unit_ns[unit]) for number, unit, symbol in rows})


def xray_launcher(_: int) -> Words:
    return [
        "env",
        f"XRAY_OPTIONS=patch_premain=true xray_mode=xray-basic xray_logfile_base={DATA}/",
        "XRAY_BASIC_OPTIONS=func_duration_threshold_us=0",
    ]


def xray_times(bench: Bench, program: Path) -> Counter[str]:
    sleds = bench.run(["llvm-xray-19", "extract", "--symbolize", "--no-demangle", program]).output
    symbols = dict(re.findall(r"id: (\d+),.*function-name: '?([^,']+)", sleds))
    log = next((bench.folder / DATA).iterdir())
    account = ["llvm-xray-19", "account", "--format=csv", "--keep-going", "--deduce-sibling-calls"]
    rows = csv.DictReader(bench.run([*account, log]).output.splitlines())
    return Counter({symbols[row["funcid"]]: round(float(row["sum"]) * 1e9) for row in rows})


PEERS = [
    Peer("perf -g", "perf", perf_launcher, perf_times),
    Peer("gperftools", "gperftools", gperftools_launcher, gperftools_times),
    Peer("gprof", "gprof", lambda _: ["env", f"GMON_OUT_PREFIX={DATA}/gprof"], gprof_times),
    Peer(
        "uftrace",
        "gprof",
        lambda _: ["uftrace", "record", "--no-libcall", "--no-event", "-d", f"{DATA}/uftrace"],
        uftrace_times,
        is_tracer=True,
    ),
    Peer("XRay", "XRay", xray_launcher, xray_times, is_tracer=True, needs_clang=True),
]
