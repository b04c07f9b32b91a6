"""SQLite: one large unit, with a virtual machine and a mutex around every allocation."""

import re

from builds import Build
from commands import run
from program import Judge, Program, Trial


class SQLite(Program):
    name = "sqlite"
    package = "sqlite3"
    executable = "speedtest1"

    def build(self, build: Build) -> None:
        build.run(["./configure", "--disable-shared", "--disable-readline"])
        build.make("speedtest1")

    def work(self, trial: Trial) -> None:
        trial.run([trial.build.folder / self.executable, "--memdb", "--verify", "--size", "100"])

    def result(self, trial: Trial) -> str:
        return str(re.findall(r"Verification Hash: (.*)", trial.output)[0])

    def check(self, trial: Trial, judge: Judge) -> None:
        seconds = float(re.findall(r"TOTAL\.+ +([\d.]+)s", trial.output)[0])
        process = trial.profile().process
        judge.agree_on_total("testset_main", [process], seconds * 1e9, "speedtest1's total")

    def suite(self, build: Build, variables: dict[str, str]) -> dict[str, str]:
        build.once("tests", lambda each: each.make("testfixture"))
        command = ["./testfixture", "test/veryquick.test", "--verbose=1"]
        output = run(command, build.folder, variables, check=False)
        (build.folder / "suite.log").write_text(output)
        passed = re.findall(r"^(\S+)\.\.\. Ok$", output, re.MULTILINE)
        failed = re.findall(r"^! (\S+) (?:expected|error)", output, re.MULTILINE)
        ended = {"(the end)": "passed"} if " errors out of " in output else {}
        return dict.fromkeys(passed, "passed") | dict.fromkeys(failed, "failed") | ended
