"""Which compilers a test runs under, and how each spells the lit substitutions."""

import os
import platform
import shutil

BOTH = ["clang-19", "gcc-12"]
ALL = BOTH + ["clang-14", "clang-22"]

# The first folder that holds a test decides, unless a lit.local.cfg sets config.compilers.
COMPILERS_BY_FOLDER = [
    ("runtime/core/", ALL),
    ("runtime/", BOTH),
    ("examples/", BOTH),
    ("integration/linking/", BOTH),
    ("integration/build-systems/", BOTH),
    ("passes/gcc/", ["gcc-12"]),
    ("", ["clang-19"]),
]


def compilers_for(path, config):
    if path.endswith(".f90"):
        return ["gcc-12"]
    if hasattr(config, "compilers"):
        return config.compilers
    return next(names for folder, names in COMPILERS_BY_FOLDER if path.startswith(folder))


class Toolchain:
    def __init__(self, build, llvm, tests):
        self.build = build
        self.llvm = llvm
        self.plugin = os.path.join(build, "lib", "libprof.so")
        self.includes = f"-I{build}/include -I{tests}/include"

    def lacks(self, compiler):
        """What is missing to profile with this compiler, or None."""
        passes = os.path.join(self.build, "lib/libprof", compiler.replace("clang", "llvm") + ".so")
        if not shutil.which(compiler):
            return compiler
        return None if os.path.exists(passes) else passes

    def substitutions(self, compiler):
        words = self._clang(compiler) if compiler.startswith("clang") else self._gcc(compiler)
        flag, cxx = words["flag"], words["cxx"]
        return [
            (r"%cc\b", f"{compiler} {flag} {self.includes}"),
            (r"%cxx\b", f"{cxx} {flag} {self.includes}"),
            (r"%fc\b", f"gfortran-12 -fplugin={self.plugin}"),
            (r"%plain_cc\b", f"{compiler} {self.includes}"),
            (r"%plain_cxx\b", f"{cxx} {self.includes}"),
            (r"%cc_name\b", compiler),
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
            "cxx": compiler.replace("clang", "clang++"),
            "flag": f"-fpass-plugin={self.plugin}",
            "option": rf"-fplugin={self.plugin} -Xclang -mllvm -Xclang '-libprof=\1'",
            "openmp": openmp,
            "offload": f"{openmp} -fopenmp-targets={host} -Wl,-rpath,{self.llvm}/lib",
        }

    def _gcc(self, compiler):
        return {
            "cxx": compiler.replace("gcc", "g++"),
            "flag": f"-fplugin={self.plugin}",
            "option": r"'-fplugin-arg-libprof-\1'",
            "openmp": "-fopenmp",
            "offload": "-fopenmp -foffload=disable",
        }
