"""Redis: an event loop on the main thread, beside background threads that are mostly idle."""

import re
import subprocess
import time

from builds import Build
from commands import Failure, environment, run
from program import Judge, Program, Trial

SCRIPT = "local s = 0 for i = 1, 2000 do s = s + i % 7 end return redis.call('strlen', 'k') + s"
FILL = [
    (600, "rpush list __rand_int__"),
    (600, "zadd ranks __rand_int__ player:__rand_int__"),
    (600, "sadd left __rand_int__x"),
    (600, "sadd right __rand_int__x"),
]
# The function of each command, and how many of them take about a second.
LOAD = [
    ("setCommand", 1_500_000, ["set", "key:__rand_int__", "value"]),
    ("lrangeCommand", 30_000, ["lrange", "list", "0", "599"]),
    ("zrangeCommand", 30_000, ["zrange", "ranks", "0", "299"]),
    ("sinterCardCommand", 40_000, ["sintercard", "2", "left", "right"]),
    ("sortCommand", 6_000, ["sort", "list", "limit", "0", "10"]),
    ("evalCommand", 30_000, ["eval", SCRIPT, "0"]),
]


class Redis(Program):
    name = "redis"
    package = "redis"
    executable = "src/redis-server"

    def build(self, build: Build) -> None:
        build.make("MALLOC=libc", "CFLAGS=-g")  # its Lua has none by default

    def work(self, trial: Trial) -> None:
        """The server listens on a socket in the trial's folder, and on no port."""
        plain = Build(trial.build.prefix, trial.build.source, trial.build.compiler, None)
        clients = plain.once("program", self.build).folder / "src"

        def ask(*words: str) -> str:
            return run([clients / "redis-cli", "-s", "socket", *words], trial.folder)

        def load(count: int, keys: int, words: list[str]) -> None:
            flags = f"-s socket -q -c 4 -P 50 -n {count} -r {keys}".split()
            run([clients / "redis-benchmark", *flags, *words], trial.folder)

        flags = ["--port", "0", "--unixsocket", "socket", "--save", "", "--logfile", "log"]
        command = [*trial.launcher, trial.build.folder / self.executable, *flags]
        with subprocess.Popen(command, cwd=trial.folder, env=environment()) as server:
            try:
                while not (trial.folder / "socket").exists():
                    if server.poll() is not None:
                        raise Failure(f"redis-server did not start: see {trial.folder}/log")
                    time.sleep(0.02)
                for count, words in FILL:
                    load(count, 100_000, words.split())
                for _, count, arguments in LOAD:
                    load(count, 100_000, arguments)
                trial.output = ask("info", "commandstats") + ask("eval", SCRIPT, "0")
                ask("shutdown", "nosave")
                server.wait(60)
            finally:
                server.terminate()

    def result(self, trial: Trial) -> str:
        calls = sorted(re.findall(r"cmdstat_(\w+):calls=(\d+)", trial.output))
        return f"{calls} {trial.output.splitlines()[-1]}"

    def check(self, trial: Trial, judge: Judge) -> None:
        process = trial.profile().process
        judge.at_least(0.98, process.total_ns("aeMain") / process.wall_ns, "aeMain has the run")
        micros = dict(re.findall(r"cmdstat_(\w+):calls=\d+,usec=(\d+)", trial.output))
        for function, count, (command, *_) in LOAD:
            truth_ns = int(micros[command]) * 1e3
            is_hot = count >= 100_000  # its calls come within about a second
            judge.agree_on_total(function, [process], truth_ns, "commandstats", is_hot)

    def suite(self, build: Build, variables: dict[str, str]) -> dict[str, str]:
        """Some tests listen on every address, so they get a network that has only loopback."""
        script = "ip link set lo up && ./runtest --durable --no-latency --clients 8 --timeout 600"
        command = ["unshare", "--map-root-user", "--net", "sh", "-c", script]
        output = run(command, build.folder, variables | {"TERM": "dumb"}, check=False)
        (build.folder / "suite.log").write_text(output)
        words = {"ok": "passed", "err": "failed", "exception": "failed"}
        lines = re.findall(
            r"^\[(ok|err|exception)\]: (.*?)(?: \(\d+ ms\)| in tests/.*)?$", output, re.M
        )
        lines.append(("ok" if "The End" in output else "err", "(the end)"))
        # PSYNC2's steps are random, and count as one. A failure outranks a namesake's success.
        lines = [(word, re.sub("^PSYNC2: .*", "PSYNC2", name)) for word, name in lines]
        return {name: words[word] for word, name in sorted(lines, reverse=True)}
