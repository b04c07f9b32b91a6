"""LevelDB: four writers that queue for each other, and for a background thread that compacts."""

import re
from datetime import datetime
from pathlib import Path

from builds import Build
from commands import JOBS, run
from program import Judge, Program, Trial

WRITERS = 4
WRITES = 150_000  # by each
COMPACTION = "leveldb::DBImpl::DoCompactionWork"


def ninja(build: Build, *targets: str) -> None:
    build.run(["ninja", "-C", "out", f"-j{JOBS}", *targets])


def logged_ns(log: Path, begins: str, ends: str) -> float:
    """The time from each line of the database's log that begins so to the next that ends so."""
    seconds, start = 0.0, None
    for stamp, text in re.findall(r"^(\d{4}/\S+) \S+ (.*)", log.read_text(), re.MULTILINE):
        time = datetime.strptime(stamp, "%Y/%m/%d-%H:%M:%S.%f")
        if text.startswith(begins):
            start = time
        elif text.startswith(ends) and start:
            seconds, start = seconds + (time - start).total_seconds(), None
    return seconds * 1e9


def writing_ns(trial: Trial) -> float:
    micros_a_write = re.findall(r"fillrandom +: +([\d.]+) micros/op", trial.output)[0]
    return float(micros_a_write) * 1e3 * WRITERS * WRITES


class LevelDB(Program):
    name = "leveldb"
    package = "leveldb"
    executable = "out/db_bench"
    marks = ("pipeline=leveldb::DBImpl::Write",)

    def build(self, build: Build) -> None:
        build.run(["cmake", "-B", "out", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=RelWithDebInfo"])
        ninja(build, "db_bench")

    def work(self, trial: Trial) -> None:
        flags = [f"--threads={WRITERS}", f"--num={WRITES}", "--reads=30000", "--value_size=400"]
        benchmarks = "--benchmarks=fillrandom,readrandom"
        trial.run([trial.build.folder / self.executable, benchmarks, "--db=db", *flags])
        for table in trial.folder.glob("db/*.ldb"):
            table.unlink()

    def result(self, trial: Trial) -> str:
        return str(re.findall(r"\(\d+ of \d+ found\)", trial.output)[0])

    def check(self, trial: Trial, judge: Judge) -> None:
        profile = trial.profile()
        writing = "leveldb::Benchmark::DoWrite"
        judge.agree_on_total(writing, profile.threads, writing_ns(trial), "db_bench")
        compacting = [table for table in profile.threads if table.total_ns(COMPACTION)]
        is_apart = len(compacting) == 1 and not compacting[0].total_ns(writing)
        names = [table.name for table in compacting]
        judge.claim(is_apart, f"compaction has a table of its own: {names}")
        truth_ns = logged_ns(trial.folder / "db/LOG", "Compacting ", "compacted to: ")
        judge.agree_on_total(COMPACTION, profile.threads, truth_ns, "the log")

    def check_marked(self, trial: Trial, judge: Judge) -> None:
        profile = trial.profile()
        (write,) = profile.pipelines
        runs = write.fields["runs"]
        judge.claim(runs == WRITERS * WRITES, f"{runs} runs of {write.name}")
        # db_bench also times making each batch, which is outside the pipeline.
        judge.at_least(0.85, write.wall_ns / writing_ns(trial), "the runs' part of db_bench's time")
        slow = run(
            [trial.build.prefix / "bin/prof", "report", "--slow", profile.path], trial.folder
        )
        print(slow)
        # A writer waits for the one at the head of the queue, which may wait for a compaction.
        cause = re.search(r"(?s)::wait\b.*thread .*(MakeRoomForWrite|Compaction)", slow)
        judge.claim(bool(cause), "--slow shows the code that a slow write waited for")
        finding = re.search(r"(?s)Of the extra.*?\.\s", slow)
        judge.claim(bool(finding and "wait" in finding[0]), "--slow's finding is a wait")

    def suite(self, build: Build, variables: dict[str, str]) -> dict[str, str]:
        listing = build.run(["ctest", "--test-dir", "out", "--show-only"])
        programs = re.findall(r"Test +#\d+: (\w+)", listing)
        build.once("tests", lambda each: ninja(each, *programs))
        (build.folder / "scratch").mkdir(exist_ok=True)
        scratch = {"TEST_TMPDIR": str(build.folder / "scratch")}
        command = ["ctest", "--test-dir", "out", "--verbose"]
        output = run(command, build.folder, variables | scratch, check=False)
        (build.folder / "suite.log").write_text(output)
        cases = re.findall(r"\[ +(OK|FAILED) +\] (\w+\.\w+)", output)
        whole = re.findall(r"Test +#\d+: (\w+) \.+[ *]*(\w+)", output)
        return {name: "passed" if word == "OK" else "failed" for word, name in cases} | {
            name: word.lower() for name, word in whole
        }
