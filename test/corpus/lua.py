"""Lua: an interpreter of many small functions, which raises its errors with longjmp."""

import re
from pathlib import Path

from builds import Build
from program import Judge, Program, Trial


class Lua(Program):
    name = "lua"
    package = "lua5.4"
    executable = "src/lua"
    with_patches = False  # Debian's makefile compiles every file four times, through libtool

    def build(self, build: Build) -> None:
        build.make("linux", "MYCFLAGS=-g")

    def work(self, trial: Trial) -> None:
        trial.run([trial.build.folder / self.executable, Path(__file__).with_name("stages.lua")])

    def result(self, trial: Trial) -> str:
        return re.sub(r" \S+ s$", "", trial.output, flags=re.MULTILINE)

    def check(self, trial: Trial, judge: Judge) -> None:
        process = trial.profile().process
        seconds = {n: float(s) for n, s in re.findall(r"^(\S+) \S+ (\S+) s$", trial.output, re.M)}
        # Lua's one fine clock is the CPU's, so the rest of the wall time is shared out alike.
        ns_a_second = process.wall_ns / seconds["all"]
        for row, stage in (("sort", "sort"), ("str_gsub", "gsub"), ("luaB_load", "load")):
            judge.agree_on_total(row, [process], seconds[stage] * ns_a_second, "os.clock")
