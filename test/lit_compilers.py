"""Which compilers a test runs under, and how each spells the lit substitutions."""

import os
import platform
import re
import shutil
import subprocess


def name_of(driver):
    """The family and major version of a C compiler, as in gcc-14."""
    command = [driver, "-E", "-dM", "-x", "c", os.devnull]
    macros = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    versions = dict(re.findall(r"define __(clang_major|GNUC)__ (\d+)", macros))
    if "clang_major" in versions:
        return f"clang-{versions['clang_major']}"
    return f"gcc-{versions['GNUC']}"


GCC = name_of("gcc")
OLD_CLANG = next(filter(shutil.which, (f"clang-{n}" for n in range(14, 19))), "clang-14")
BOTH = ["clang-19", GCC]
CLANGS = ["clang-19", OLD_CLANG, "clang-22"]

# The first folder that holds a test decides.
COMPILERS_BY_FOLDER = [
    (("runtime/core/", "plugin/"), [*CLANGS, GCC]),
    (("runtime/trace/compilers/", "passes/feedback/", "passes/placement/", "prof/flags/"), BOTH),
    (("runtime/trace/", "runtime/sanitized/"), ["clang-19"]),
    (("runtime/", "examples/", "integration/linking/", "integration/build-systems/"), BOTH),
    ("passes/gcc/", [GCC]),
    ("passes/llvm/", CLANGS),
    ("", ["clang-19"]),
]

# LIBPROF_TEST_CC names a C compiler for every test that runs under its family. Its C++ compiler is
# the one beside it.
CHOSEN = {name_of(driver): driver for driver in [os.environ.get("LIBPROF_TEST_CC")] if driver}


def drivers_of(compiler):
    cc = CHOSEN.get(compiler, compiler)
    folder, name = os.path.split(cc)
    return cc, os.path.join(folder, name.replace("clang", "clang++").replace("gcc", "g++"))


def compilers_for(path):
    if path.endswith(".f90"):
        return [GCC]
    usual = next(names for folders, names in COMPILERS_BY_FOLDER if path.startswith(folders))
    families = {name.split("-")[0] for name in usual}
    return [name for name in CHOSEN if name.split("-")[0] in families] or usual


class Toolchain:
    def __init__(self, build, llvm, tests):
        self.build = build
        self.llvm = llvm
        self.plugin = os.path.join(build, "lib", "libprof.so")
        self.includes = f"-I{build}/include -I{tests}/include"

    def lacks(self, compiler):
        """What is missing to profile with this compiler, or None."""
        passes = os.path.join(self.build, "lib/libprof", compiler.replace("clang", "llvm") + ".so")
        if not shutil.which(drivers_of(compiler)[0]):
            return compiler
        return None if os.path.exists(passes) else passes

    def substitutions(self, compiler):
        words = self._clang(compiler) if compiler.startswith("clang") else self._gcc()
        flag = words["flag"]
        cc, cxx = drivers_of(compiler)
        return [
            (r"%cc\b", f"{cc} {flag} {self.includes}"),
            (r"%cxx\b", f"{cxx} {flag} {self.includes}"),
            (r"%fc\b", f"{GCC.replace('gcc', 'gfortran')} -fplugin={self.plugin}"),
            (r"%plain_cc\b", f"{cc} {self.includes}"),
            (r"%plain_cxx\b", f"{cxx} {self.includes}"),
            (r"%cc_name\b", cc),
            (r"%cxx_name\b", cxx),
            (r"%flag\b", flag),
            (r"%opt\(((?:[^()]|\([^()]*\))*)\)", words["option"]),
            (r"%openmp\b", words["openmp"]),
            (r"%offload\b", words["offload"]),
        ]

    def _clang(self, compiler):
        # Only one libomp can be installed, so the other versions of Clang borrow it.
        openmp = "-fopenmp"
        if compiler != "clang-19":
            openmp += f" -idirafter {self.llvm}/lib/clang/19/include -L{self.llvm}/lib"
        host = f"{platform.machine()}-pc-linux-gnu"
        return {
            "flag": f"-fpass-plugin={self.plugin}",
            "option": rf"-fplugin={self.plugin} -Xclang -mllvm -Xclang '-libprof=\1'",
            "openmp": openmp,
            "offload": f"{openmp} -fopenmp-targets={host} -Wl,-rpath,{self.llvm}/lib",
        }

    def _gcc(self):
        return {
            "flag": f"-fplugin={self.plugin}",
            "option": r"'-fplugin-arg-libprof-\1'",
            "openmp": "-fopenmp",
            "offload": "-fopenmp -foffload=disable",
        }
