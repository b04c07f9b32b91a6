"""A copy of a program's sources for each way of compiling it, kept until the plugin changes."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from commands import JOBS, Command, run, say


@dataclass(frozen=True)
class Compiler:
    name: str
    cc: str
    cxx: str
    passes: str

    def profiling_flags(self, prefix: Path, options: tuple[str, ...] = ()) -> list[str]:
        plugin = prefix / "lib/libprof.so"
        if self.name == "gcc":
            return [f"-fplugin={plugin}", *(f"-fplugin-arg-libprof-{each}" for each in options)]
        words = [
            w for each in options for w in ("-Xclang", "-mllvm", "-Xclang", f"-libprof={each}")
        ]
        return [f"-fpass-plugin={plugin}", *([f"-fplugin={plugin}", *words] if words else [])]


GCC = run(["gcc", "-dumpversion"], Path()).strip().split(".")[0]
COMPILERS = [
    Compiler("gcc", f"gcc-{GCC}", f"g++-{GCC}", f"gcc-{GCC}.so"),
    Compiler("clang", "clang-19", "clang++-19", "llvm-19.so"),
]


@dataclass(frozen=True)
class Build:
    """`options` is None for a plain build, and empty for one with the plugin's flag alone."""

    prefix: Path
    source: Path
    compiler: Compiler
    options: tuple[str, ...] | None

    @property
    def name(self) -> str:
        kind = "plain" if self.options is None else "marked" if self.options else "profiled"
        return f"{self.compiler.name}-{kind}"

    @property
    def folder(self) -> Path:
        return self.source.parent / self.name

    @property
    def drivers(self) -> dict[str, str]:
        """CC and CXX. With the flag in them, it reaches every library that a project bundles."""
        flags = []
        if self.options is not None:
            flags = self.compiler.profiling_flags(self.prefix, self.options)
        return {
            "CC": " ".join([self.compiler.cc, *flags]),
            "CXX": " ".join([self.compiler.cxx, *flags]),
        }

    def with_options(self, options: tuple[str, ...]) -> "Build":
        return replace(self, options=options)

    def run(self, command: Command) -> str:
        # A build's own tools are profiled too, and SQLite's stops if one writes to standard error.
        return run(command, self.folder, self.drivers | {"PROF_RATE": "0"})

    def make(self, *words: str) -> None:
        self.run(["make", f"-j{JOBS}", f"CC={self.drivers['CC']}", *words])

    def fingerprint(self) -> str:
        """What the objects depend on. The runtime is no part of it: programs load it at start."""
        digest = hashlib.sha256(repr(self.drivers).encode())
        if self.options is not None:
            for file in ("libprof.so", f"libprof/{self.compiler.passes}"):
                digest.update((self.prefix / "lib" / file).read_bytes())
        return digest.hexdigest()

    def renew(self) -> None:
        """Starts again from the sources, if the plugin is not the one that compiled this."""
        stamp = self.folder / ".fingerprint"
        if not stamp.exists() or stamp.read_text() != self.fingerprint():
            shutil.rmtree(self.folder, ignore_errors=True)
            shutil.copytree(self.source, self.folder, symlinks=True)
            stamp.write_text(self.fingerprint())

    def once(self, name: str, step: Callable[["Build"], None]) -> "Build":
        self.renew()
        stamp = self.folder / f".built-{name}"
        if not stamp.exists():
            say(f"Building {self.source.parent.name}'s {name}: {self.name}")
            step(self)
            stamp.touch()
        return self
