"""Runs the tests against a build folder. Start it through BUILD/test/run."""

import os
import shutil
import sys

config = globals()["config"]
lit_config = globals()["lit_config"]
tests = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, tests)

import lit_compilers  # noqa: E402
import lit_format  # noqa: E402
import lit_retries  # noqa: E402

if "build" not in lit_config.params:
    lit_config.fatal("run the tests through BUILD/test/run")
build = lit_config.params["build"]
llvm = lit_config.params["llvm"]

config.name = "libprof"
config.suffixes = {".c", ".cpp", ".f90", ".ll", ".test"}
config.excludes = {"Inputs", "bench", "corpus", "include"}
config.test_source_root = tests
config.test_exec_root = os.path.join(build, "test")
config.test_format = lit_format.PerCompilerTest(
    lit_compilers.Toolchain(build, llvm, tests), strict=bool(os.environ.get("CI"))
)

# lit passes on only a fixed list of variables, so the caller's PROF_* and OMP_* reach no test.
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(tests, "include", "bin"), config.environment["PATH"], os.path.join(llvm, "bin")]
)
config.environment["REAL_JQ"] = shutil.which("jq") or lit_config.fatal("the tests need jq")
config.environment["HOME"] = config.test_exec_root
config.environment["LC_ALL"] = "C.UTF-8"
config.environment["PROF_LIVE"] = os.path.join(config.test_exec_root, "live")
config.environment.pop("LD_LIBRARY_PATH", None)
config.environment.pop("LD_PRELOAD", None)

if lit_config.maxIndividualTestTimeIsSupported[0]:
    lit_config.maxIndividualTestTime = 300

# Only nvcc knows where its toolkit is, as the one on the path may be a script.
CUDA_HEADERS = r"""nvcc --dryrun -E -x cu /dev/null 2>&1 | grep -Po '^#. INCLUDES="-I[^"]*' """

config.substitutions += [
    (r"%cuda_headers\b", f"-isystem $({CUDA_HEADERS}| cut -d I -f 3-)"),
    (r"%retry\b", f"echo '{lit_retries.MARK}' >&2 &&"),
    (r"%prof\b", os.path.join(build, "bin", "prof")),
    (r"%plugin\b", os.path.join(build, "lib", "libprof.so")),
    (r"%prefix\b", build),
    (r"%root\b", os.path.dirname(tests)),
    (r"%python\b", sys.executable),
    (r"%clangxx\b", "clang++-19"),
    (r"%clang\b", "clang-19"),
    (r"%gcc\b", lit_compilers.GCC),
    (r"%gxx\b", lit_compilers.GCC.replace("gcc", "g++")),
    (r"%gfortran\b", lit_compilers.GCC.replace("gcc", "gfortran")),
    (r"%old_clang\b", lit_compilers.OLD_CLANG),
    (r"%libcxx\b", "-w -nostdinc++ -isystem $(ls -d /usr/lib/llvm-*/include/c++/v1) -nostdlib++"),
    (r"%halide\b", "-isystem $(ls -d /usr/include/halide[0-9]*)"),
    (r"%libhalide\b", "$(ls /usr/lib/*/libHalide[0-9]*.so)"),
]
