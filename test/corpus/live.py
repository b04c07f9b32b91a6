"""Live files at length: random kills, their cost, and prof top and prof serve with real clients."""

import argparse
import ctypes
import json
import os
import random
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from builds import COMPILERS, Build
from commands import Command, Failure, environment, run
from program import Judge
from redis import Redis

HERE = Path(__file__).resolve().parent
Process = subprocess.Popen[str]


def await_that(holds: Callable[[], object], what: str) -> float:
    """Returns the seconds that it took."""
    start = time.monotonic()
    while not holds():
        if time.monotonic() > start + 60:
            raise Failure(f"waited a minute for {what}")
        time.sleep(0.02)
    return time.monotonic() - start


@dataclass(frozen=True)
class Trial:
    prefix: Path
    folder: Path
    live: Path  # in shared memory, as by default
    judge: Judge

    @property
    def prof(self) -> Path:
        return self.prefix / "bin/prof"

    def compile(self, name: str) -> Path:
        flags = [*COMPILERS[0].profiling_flags(self.prefix), f"-I{self.prefix}/include"]
        source = HERE / f"live_programs/{name}.c"
        run([COMPILERS[0].cc, "-O2", *flags, source, "-lm", "-o", name], self.folder)
        return self.folder / name

    @contextmanager
    def start(self, command: Command, **variables: str) -> Iterator[Process]:
        """Its output and errors are on `stdout`, and it is killed at the end."""
        with subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment({"PROF_LIVE": str(self.live), "PROF_REPORT": "off"} | variables),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def read(self, pid: int) -> Any:
        path = self.folder / f"{pid}.json"
        run([self.prof, "merge", "--pid", str(pid), "-o", path], self.folder, self.variables)
        profile = json.loads(path.read_text())
        path.unlink()
        return profile

    @property
    def variables(self) -> dict[str, str]:
        return {"PROF_LIVE": str(self.live)}

    def kill_and_read(self, process: Process, started_s: float) -> tuple[Any, float]:
        """The profile that SIGKILL leaves, and the seconds of the process's life that it lacks."""
        life_s = time.monotonic() - started_s
        process.kill()
        process.wait()
        profile = self.read(process.pid)
        for table in profile["pipelines"]:
            if sum(row["self_ns"] for row in table["rows"]) != table["wall_ns"]:
                raise Failure(f"the rows of {table['name']} do not add up")
        return profile, life_s - profile["pipelines"][0]["wall_ns"] / 1e9


def first_line(process: Process) -> str:
    assert process.stdout
    return str(process.stdout.readline())


def kills(trial: Trial) -> None:
    program = trial.compile("steady")

    def kill_one(number: int) -> float:
        output = trial.folder / f"killed-{number}.json"
        started_s = time.monotonic()
        with trial.start([program], PROF_OUTPUT=str(output)) as process:
            time.sleep(random.uniform(1, 2.5))
            missing_s = trial.kill_and_read(process, started_s)[1]
        run([trial.prof, "report", output], trial.folder)
        return missing_s

    with ThreadPoolExecutor(8) as pool:
        worst_s = max(pool.map(kill_one, range(200)))
    trial.judge.claim(worst_s <= 1, f"200 kills left whole profiles, at most {worst_s:.2f} s old")


@dataclass(frozen=True)
class Usage:
    at_s: float
    runtime_cpu_s: float  # of the sampler, and of the threads that have ended
    peak_mib: float


def usage(process: Process) -> Usage:
    """The threads that wrote have ended, so their time is what the others do not account for."""
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED)
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock))
    cpu_s = time.clock_gettime(clock.value)
    for thread in Path(f"/proc/{process.pid}/task").iterdir():
        if (thread / "comm").read_text() != "libprof\n":
            cpu_s -= int((thread / "schedstat").read_text().split()[0]) / 1e9
    peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    process.send_signal(signal.SIGCONT)
    return Usage(time.monotonic(), cpu_s, int(peak[0]) / 1024)


def cost(trial: Trial, process: Process, seconds: float) -> tuple[float, float]:
    """The runtime's threads' percent of a core, and the MiB of the process and its live file."""
    before = usage(process)
    time.sleep(seconds)
    after = usage(process)
    file_mib = sum(file.stat().st_size for file in trial.live.glob(f"{process.pid}-*.live")) / 2**20
    percent = 100 * (after.runtime_cpu_s - before.runtime_cpu_s) / (after.at_s - before.at_s)
    return percent, after.peak_mib + file_mib


def paths(trial: Trial) -> None:
    """With PROF_OUTPUT, whole profiles are the most frequent, and a minute sees one or two."""
    program = trial.compile("paths")
    with trial.start([program, "15"], PROF_LIVE="off") as process:
        first_line(process)
        off_percent, off_mib = cost(trial, process, 60)
    cases: dict[str, dict[str, str]] = {"by default": {}, "with -o": {"PROF_OUTPUT": "paths.json"}}
    for name, variables in cases.items():
        started_s = time.monotonic()
        with trial.start([program, "15"], **variables) as process:
            first_line(process)
            percent, mib = cost(trial, process, 120)
            profile, missing_s = trial.kill_and_read(process, started_s)
        rows = len(profile["pipelines"][1]["rows"])
        added = f"{percent - off_percent:.2f}% of a core and {mib - off_mib:.0f} MiB"
        trial.judge.claim(percent - off_percent < 2, f"{rows:,} rows, {name}: {added}")
        trial.judge.claim(missing_s <= 1, f"a kill then left figures {missing_s:.2f} s old")


@contextmanager
def serving(trial: Trial) -> Iterator[str]:
    with trial.start([trial.prof, "serve", "--listen", "0"]) as server:
        yield re.findall(r"http://([^/]*)", first_line(server))[0]


def prometheus(trial: Trial) -> None:
    """It takes the guide's configuration and query."""
    guide = (HERE.parents[1] / "docs/guide/server.md").read_text()
    configuration = re.findall(r"```yaml\n(.*?)```", guide, re.DOTALL)[0]
    query = re.findall(r"`(histogram_quantile[^`]*)`", guide)[0]
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(text: str) -> float | None:
        try:
            with opener.open(
                f"http://{address}/api/v1/query?query={urllib.parse.quote(text)}"
            ) as r:
                return float(json.load(r)["data"]["result"][0]["value"][1])
        except (OSError, IndexError):
            return None

    with serving(trial) as target, trial.start([trial.compile("latency")]) as process:
        text = "global: {scrape_interval: 1s}\n" + configuration.replace("localhost:6070", target)
        (trial.folder / "prometheus.yml").write_text(text)
        flags = [f"--web.listen-address={address}", "--storage.tsdb.path=data", "--log.level=error"]
        with trial.start(["prometheus", "--config.file=prometheus.yml", *flags]):
            await_that(lambda: ask("prof_runs_total"), "a first scrape")
            process.send_signal(signal.SIGUSR1)
            time.sleep(15)
            process.terminate()
            truth_s, p99_s = float(first_line(process)), ask(query) or 0
    error = p99_s / truth_s - 1
    text = f"p99 is {p99_s * 1e3:.3f} ms by Prometheus, {error:+.1%} from the program's own"
    trial.judge.claim(abs(error) <= 0.1, text)


@contextmanager
def redis_server(trial: Trial, **variables: str) -> Iterator[tuple[Process, Callable[..., Any]]]:
    """The server, and a function that loads it with a command for as long as its context."""
    program = Redis()
    plain = Build(trial.prefix, program.fetch(trial.prefix), COMPILERS[0], None)
    benchmark = plain.once("program", program.build).folder / "src/redis-benchmark"
    executable = plain.with_options(()).once("program", program.build).folder / program.executable
    client: Command = [benchmark, "-s", "socket", "--csv", "-c", "4", "-P", "50", "-r", "100000"]
    flags = ["--port", "0", "--unixsocket", "socket", "--save", "", "--logfile", "log"]
    (trial.folder / "socket").unlink(missing_ok=True)
    with trial.start([executable, *flags], **variables) as server:
        await_that((trial.folder / "socket").exists, "Redis")
        run([*client, "-n", "600", "rpush", "list", "__rand_int__"], trial.folder)
        run([*client, "-n", "200000", "set", "key:__rand_int__", "value"], trial.folder)
        yield server, lambda *words: trial.start([*client, "-n", "2000000000", *words])


GET, LRANGE = ["get", "key:__rand_int__"], ["lrange", "list", "0", "599"]


def redis(trial: Trial) -> None:
    def measure(**variables: str) -> tuple[float, float]:
        with redis_server(trial, **variables) as (server, load), load(*GET), load(*LRANGE):
            time.sleep(5)
            return cost(trial, server, 20)

    pairs = [(measure(), measure(PROF_LIVE="off")) for _ in range(3)]
    percents, mibs = (sorted(on[i] - off[i] for on, off in pairs) for i in (0, 1))
    spread = f"from {percents[0]:.2f} to {percents[2]:.2f}"
    trial.judge.claim(percents[1] <= 0.3, f"Redis: {percents[1]:.2f}% of a core ({spread})")
    trial.judge.claim(mibs[1] <= 4, f"Redis: {mibs[1]:.1f} MiB")


def top(trial: Trial) -> None:
    def tmux(*words: str) -> str:
        command = ["tmux", "-S", "terminal", "-f", "/dev/null", "-u", *words]
        return run(command, trial.folder, trial.variables)

    def shows(name: str) -> bool:
        return name in tmux("capture-pane", "-p")

    with redis_server(trial) as (_, load):
        tmux("new-session", "-d", "-x", "88", "-y", "26", shlex.join([str(trial.prof), "top"]))
        try:
            with load(*GET):
                await_that(lambda: shows("call tree") or shows("hottest"), "prof top")
                time.sleep(4)
                trial.judge.claim(not shows("addListRangeReply"), "no list in GET")
                before = tmux("capture-pane", "-p")
            with load(*LRANGE):
                seconds = await_that(lambda: shows("addListRangeReply"), "LRANGE")
                time.sleep(max(0, 3 - seconds))
                print(before, tmux("capture-pane", "-p"), sep="\n")
            trial.judge.claim(seconds <= 3, f"prof top showed LRANGE's rows after {seconds:.1f} s")
        finally:
            tmux("send-keys", "q")


def main() -> None:
    parts = {part.__name__: part for part in (kills, paths, prometheus, redis, top)}
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"parts: {' '.join(parts)}")
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--build", type=Path, required=True)
    arguments = parser.parse_args()
    prefix = arguments.build.resolve()
    live = Path(f"/dev/shm/libprof-bench-{os.getpid()}")
    trial = Trial(prefix, prefix / "bench/live", live, Judge())
    for name in arguments.parts or parts:
        shutil.rmtree(trial.folder, ignore_errors=True)
        trial.folder.mkdir(parents=True)
        try:
            parts[name](trial)
        except Failure as failure:
            trial.judge.claim(False, f"{name}: {failure}")
        finally:
            shutil.rmtree(live, ignore_errors=True)
    sys.exit(bool(trial.judge.failures))


if __name__ == "__main__":
    main()
