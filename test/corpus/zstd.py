"""zstd: a main thread that hands each file's pieces to a pool, which it makes only once."""

import hashlib
import random
import re
from pathlib import Path

from builds import Build
from commands import run
from profiles import Table
from program import Judge, Program, Trial

FILES = [f"input-{number}" for number in range(4)]
EACH_FILE = "FIO_compressFilename_internal"
JOB = "ZSTDMT_compressionJob"


def write_inputs(source: Path, folder: Path) -> None:
    """Words of zstd's own sources, in random order: 40 MB for each file."""
    words = b"".join(path.read_bytes() for path in sorted(source.glob("lib/*/*.c"))).split()
    for name in FILES:
        if not (folder / name).exists():
            (folder / name).write_bytes(b" ".join(random.Random(name).choices(words, k=5_000_000)))


def file_times_ns(trial: Trial) -> list[float]:
    return [float(each) * 1e9 for each in re.findall(r"Completed in ([\d.]+) sec", trial.output)]


class Zstd(Program):
    name = "zstd"
    package = "libzstd/bookworm"
    executable = "programs/zstd"
    marks = (f"pipeline={EACH_FILE}",)
    marked_settings = ("PROF_SERIES=1runs",)

    def build(self, build: Build) -> None:
        build.make("-C", "programs", "zstd", "MOREFLAGS=-g")

    def work(self, trial: Trial) -> None:
        inputs = trial.folder.parent
        write_inputs(trial.build.source, inputs)
        flags = ["-T2", "-5", "-vv", "--no-progress", "--output-dir-flat", "."]
        trial.run([trial.build.folder / self.executable, *flags, *(inputs / f for f in FILES)])

    def result(self, trial: Trial) -> str:
        contents = b"".join((trial.folder / f"{name}.zst").read_bytes() for name in FILES)
        return hashlib.sha256(contents).hexdigest()

    def check(self, trial: Trial, judge: Judge) -> None:
        process = trial.profile().process
        judge.agree_on_total(EACH_FILE, [process], sum(file_times_ns(trial)), "zstd -vv")
        share = process.explained_ns(JOB) / process.wall_ns
        judge.at_least(0.8, share, f"the main thread waits for {JOB}")

    def check_marked(self, trial: Trial, judge: Judge) -> None:
        (pipeline,) = trial.profile().pipelines
        files = [Table(each) for each in pipeline.fields["series"]["bins"]]
        judge.claim(len(files) == len(FILES), f"{len(files)} runs of {pipeline.name}")
        for name, file, truth_ns in zip(FILES, files, file_times_ns(trial), strict=False):
            judge.agree(name, file.wall_ns, truth_ns, "zstd -vv")
            share = file.explained_ns(JOB) / file.wall_ns
            judge.at_least(0.8, share, f"{name} waits for {JOB}")

    def suite(self, build: Build, variables: dict[str, str]) -> dict[str, str]:
        programs = ["datagen", "fuzzer", "zstreamtest", "poolTests", "invalidDictionaries"]
        build.once("tests", lambda each: each.make("-C", "tests", *programs))
        tools = {"ZSTD_BIN": "../programs/zstd", "DATAGEN_BIN": "./datagen", "EXE_PREFIX": ""}
        commands = [
            "./playTests.sh",
            "./cli-tests/run.py --zstd=../programs/zstd --datagen=./datagen",
            "./fuzzer -s1 -i200 --no-big-tests",
            "./zstreamtest -s1 -i200 --no-big-tests",
            "./zstreamtest -s1 -i200 --no-big-tests --newapi",
            "./poolTests",
            "./invalidDictionaries",
        ]
        script = "\n".join(
            f"{each}; printf '\\n%s: {each}\\n' $([ $? = 0 ] && echo PASS || echo FAIL)"
            for each in commands
        )
        output = run(["sh", "-c", script], build.folder / "tests", variables | tools, check=False)
        (build.folder / "suite.log").write_text(output)
        lines = re.findall(r"^(PASS|FAIL): (.*)", output, re.MULTILINE)
        return {name: "passed" if word == "PASS" else "failed" for word, name in lines}
