"""The lit test format: a file is a test for each of its compilers, and some tests run alone."""

import contextlib
import copy
import fcntl
import os
import re
import shutil

import lit.formats
import lit.Test
import lit.TestRunner
import lit_retries
from lit_compilers import compilers_for

RUN_ALONE = (
    "prof/report/slow-real-program.test",
    "runtime/accuracy/",
    "runtime/advice/threads.c",
    "runtime/advice/few-tasks.cpp",
)
UNIT = "unit/"


class CompilerTest(lit.Test.Test):
    def __init__(self, test, compiler, labelled):
        super().__init__(test.suite, test.path_in_suite, copy.copy(test.config))
        self.compiler = compiler
        self.labelled = labelled
        family = compiler.split("-")[0]
        self.config.available_features = test.config.available_features | {compiler, family}

    def getFullName(self):
        return super().getFullName() + (f" [{self.compiler}]" if self.labelled else "")

    def getExecPath(self):
        folder, name = os.path.split(super().getExecPath())
        return os.path.join(folder, self.compiler if self.labelled else "", name)


@contextlib.contextmanager
def machine(folder, alone):
    """Holds the machine, alone or shared. The gate stops sharers overtaking one that waits."""
    with open(f"{folder}/gate.lock", "w") as gate, open(f"{folder}/machine.lock", "w") as lock:
        fcntl.flock(gate, fcntl.LOCK_EX)
        fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
        fcntl.flock(gate, fcntl.LOCK_UN)
        yield


def programs_required(test):
    """The programs that a test names as `REQUIRES: has-PROGRAM`."""
    with open(test.getSourcePath(), errors="replace") as source:
        lines = [line for line in source if "REQUIRES:" in line]
    return re.findall(r"\bhas-([\w.+-]+)", "".join(lines))


class PerCompilerTest(lit.formats.ShTest):
    def __init__(self, toolchain, strict):
        super().__init__()
        self.toolchain = toolchain
        self.strict = strict

    def getTestsForPath(self, suite, path_in_suite, lit_config, config):
        for test in super().getTestsForPath(suite, path_in_suite, lit_config, config):
            compilers = compilers_for("/".join(path_in_suite))
            for compiler in compilers:
                yield CompilerTest(test, compiler, labelled=len(compilers) > 1)

    def execute(self, test, lit_config):
        path = "/".join(test.path_in_suite)
        commands = []
        if path.startswith(UNIT):
            commands = [os.path.splitext(test.getExecPath())[0]]
        programs = programs_required(test)
        missing = [program for program in programs if not shutil.which(program)]
        if not commands and self._uses_plugin(test):
            missing += filter(None, [self.toolchain.lacks(test.compiler)])
        if missing:
            code = lit.Test.FAIL if self.strict else lit.Test.UNSUPPORTED
            return lit.Test.Result(code, "missing: " + ", ".join(missing))

        test.config.available_features |= {"has-" + program for program in programs}
        substitutions = self.toolchain.substitutions(test.compiler)
        with machine(test.suite.exec_root, alone=path.startswith(RUN_ALONE)):
            return lit_retries.run(
                lambda: self._try_once(test, lit_config, substitutions, commands)
            )

    @staticmethod
    def _try_once(test, lit_config, substitutions, commands):
        result = lit.TestRunner.executeShTest(test, lit_config, True, substitutions, commands)
        if test.allowed_retries:
            return lit.Test.Result(lit.Test.FAIL, "A whole test may not be retried: use %retry.")
        return result

    @staticmethod
    def _uses_plugin(test):
        with open(test.getSourcePath(), errors="replace") as source:
            return test.labelled or re.search(r"%(cc|cxx|fc|flag|plugin)\b", source.read())
