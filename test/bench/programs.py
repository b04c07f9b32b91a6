"""The programs that are measured, and how each profiler builds and runs them."""

import hashlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from corpus_modules import GCC

HERE = Path(__file__).resolve().parent
SERVICE = HERE.parents[1] / "examples/image_service"
HALIDE_INPUTS = HERE.parent / "runtime/threads/Inputs"
HALIDE_VERSION = max(
    (int(p.name[6:]) for p in Path("/usr/include").glob("halide[0-9]*")), default=0
)
HALIDE_HEADERS = f"-isystem/usr/include/halide{HALIDE_VERSION}"
DUKTAPE = Path("/usr/share/duktape")

# Groups of programs. The last is reported apart, and libprof must never be tuned on it.
SMALL, CORPUS, HELD_OUT = "small", "corpus", "held-out"

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Compiler:
    name: str
    cc: str
    cxx: str
    plugin_flag: str

    def option_flags(self, plugin: Path, options: list[str]) -> list[str]:
        if self.name == "gcc":
            return [f"-fplugin-arg-libprof-{option}" for option in options]
        words = [w for o in options for w in ("-Xclang", "-mllvm", "-Xclang", f"-libprof={o}")]
        return [f"-fplugin={plugin}", *words] if words else []


@dataclass(frozen=True)
class Workload:
    """A program that takes a number of rounds, and at its exit prints a result that is fixed."""

    name: str
    sources: list[Path]
    flags: list[str] = field(default_factory=list)
    rounds: int = 0  # about a second's work
    slow_rounds: int = 0  # for runs under Valgrind: one to three billion instructions
    options: list[str] = field(default_factory=list)  # libprof's
    group: str = SMALL
    # Fetches or generates further sources, and returns them.
    project: Callable[["Bench"], list[Path]] | None = None
    is_shared: bool = False

    def as_shared(self) -> "Workload":
        """All of it, `main` included, in a shared library."""
        flags = [*self.flags, "-fPIC"]
        return replace(self, name=f"{self.name}-shared", flags=flags, is_shared=True)


Build = tuple[Workload, Compiler, str]  # the last is a profiler, or "plain"


COMPILERS = [
    Compiler("clang", "clang-19", "clang++-19", "-fpass-plugin="),
    Compiler("gcc", f"gcc-{GCC}", f"g++-{GCC}", "-fplugin="),
]

SMALL_WORKLOADS = [
    Workload(
        "stb",
        [HERE / "workloads/stb.c", *(SERVICE / f"{n}.c" for n in ("service", "photograph", "stb"))],
        ["-fopenmp"],
        rounds=14,
        slow_rounds=3,
    ),
    Workload(
        "duktape",
        [HERE / "workloads/duktape.c", DUKTAPE / "duktape.c"],
        [f"-I{DUKTAPE}"],
        rounds=40,
        slow_rounds=8,
    ),
    Workload("json", [HERE / "workloads/json.cpp"], rounds=50, slow_rounds=10),
    Workload("stencil", [HERE / "workloads/stencil.c"], ["-fopenmp"], rounds=3000, slow_rounds=400),
    Workload("server", [HERE / "workloads/server.c"], rounds=100000, slow_rounds=25000),
    Workload(
        "blur",
        [HERE / "workloads/halide.cpp", Path("blur.cpp")],
        [HALIDE_HEADERS, "runtime.o"],
        rounds=100,
        slow_rounds=20,
        options=["halide=blur"],
    ),
]


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def is_stale(path: Path, newest_input: float) -> bool:
    return not path.exists() or path.stat().st_mtime < newest_input


def clean_environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if not k.startswith(("PROF_", "OMP_"))}


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str


@dataclass(frozen=True)
class Bench:
    """What was asked for, and the libprof build folder to measure."""

    build: Path
    compilers: list[Compiler]
    workloads: list[Workload]
    repeats: int
    projects: dict[Callable[["Bench"], list[Path]], list[Path]] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.build / "bench"

    def pairs(self) -> list[tuple[Workload, Compiler]]:
        return [(workload, compiler) for workload in self.workloads for compiler in self.compilers]

    def compile_command(self, workload: Workload, compiler: Compiler, profiler: str) -> list[str]:
        """Everything but the files."""
        driver = compiler.cxx if workload.sources[0].suffix == ".cpp" else compiler.cc
        plugin = self.build / "lib/libprof.so"
        flags: dict[str, list[str]] = {
            "plain": [],
            "libprof": [
                f"{compiler.plugin_flag}{plugin}",
                *compiler.option_flags(plugin, workload.options),
            ],
            "gperftools": [],
            "gprof": ["-pg"],
            "perf": ["-fno-omit-frame-pointer"],
            "XRay": ["-fxray-instrument"],
        }
        return [driver, "-O2", f"-I{self.build}/include", *workload.flags, *flags[profiler]]

    def generate_halide(self) -> None:
        """Writes the Halide pipelines and Halide's runtime into the folder."""
        source = HALIDE_INPUTS / "halide_generator.cpp"
        generator = self.folder / "halide-generator"
        if not generator.exists() or generator.stat().st_mtime < source.stat().st_mtime:
            library = f"-lHalide{HALIDE_VERSION}"
            self.run(["g++", "-std=c++17", HALIDE_HEADERS, source, library, "-o", generator])
            self.run([generator, "profiled"])

    def project_sources(self, workload: Workload) -> list[Path]:
        if workload.project and workload.project not in self.projects:
            self.projects[workload.project] = workload.project(self)
        return self.projects[workload.project] if workload.project else []

    def sources(self, workload: Workload) -> list[Path]:
        """It fetches or generates any that are missing."""
        if "halide=blur" in workload.options:
            self.generate_halide()
        return [self.folder / each for each in (*workload.sources, *self.project_sources(workload))]

    def newest_input(self, workload: Workload, profiler: str) -> float:
        """When the last of a build's inputs changed."""
        inputs = self.sources(workload)
        if profiler == "libprof":
            inputs += [self.build / "lib/libprof.so", *self.build.glob("lib/libprof/*.so")]
            inputs += [self.build / "include/prof.h"]
            inputs += [Path(o.split("=", 1)[1]) for o in workload.options if "feedback=" in o]
        return max(each.stat().st_mtime for each in inputs)

    def object_commands(self, build: Build) -> dict[Path, list[str | Path]]:
        """An object is named after its command, so builds that differ only in the link share it."""
        workload, _, profiler = build
        # `wall` shuffles the sections, and `coverage` asks a plain build what was inlined where.
        flags = ["-ffunction-sections"]
        if profiler in ("plain", "gperftools"):
            flags += ["-gdwarf-4", "-g1"]  # Valgrind 3.19 cannot read Clang's DWARF 5
        commands: dict[Path, list[str | Path]] = {}
        for source in self.sources(workload):
            command: list[str | Path] = [*self.compile_command(*build), *flags, "-c", source]
            digest = hashlib.sha256(repr(command).encode()).hexdigest()[:16]
            path = self.folder / f"objects/{source.stem}-{digest}.o"
            commands[source if source.suffix == ".o" else path] = command
        return commands

    def compile(self, builds: Iterable[Build]) -> None:
        """Brings the objects of all these builds up to date, on every core."""
        stale: dict[Path, list[str | Path]] = {}
        for build in builds:
            workload, compiler, profiler = build
            newest = self.newest_input(workload, profiler)
            commands = {
                path: command
                for path, command in self.object_commands(build).items()
                if path != command[-1] and path not in stale and is_stale(path, newest)
            }
            if commands:
                print(f"building {workload.name}-{compiler.name}-{profiler}", file=sys.stderr)
            stale |= commands

        def compile_one(path: Path) -> None:
            path.parent.mkdir(exist_ok=True)
            unfinished = path.with_suffix(f".{os.getpid()}")
            self.run([*stale[path], "-o", unfinished])
            unfinished.rename(path)

        # Largest first, or one core would finish SQLite alone.
        on_all_cores(compile_one, sorted(stale, key=lambda each: -os.path.getsize(stale[each][-1])))

    def link(self, build: Build, path: Path, flags: Iterable[str] = ()) -> None:
        workload, _, profiler = build
        command = [*self.compile_command(*build), *flags]
        inputs: list[str | Path] = [*self.object_commands(build), "-lm"]
        if workload.is_shared:
            self.run([*command, "-shared", *inputs, "-o", f"{path}.so"])
            inputs = [f"{path}.so"]
        if profiler == "gperftools":
            inputs.append("-Wl,--push-state,--no-as-needed,-lprofiler,--pop-state")
        self.run([*command, *inputs, "-o", path])

    def program(self, workload: Workload, compiler: Compiler, profiler: str) -> Path:
        """Builds the program, unless it is up to date."""
        build = workload, compiler, profiler
        path = self.folder / f"{workload.name}-{compiler.name}-{profiler}"
        self.compile([build])
        if is_stale(path, max(each.stat().st_mtime for each in self.object_commands(build))):
            self.link(build, path)
        return path

    def run(self, command: list[str | Path], variables: dict[str, str] | None = None) -> Run:
        """Runs a command that must succeed, free of the caller's profiler settings."""
        start = time.perf_counter()
        done = subprocess.run(
            command,
            env=clean_environment() | (variables or {}),
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            words = " ".join(map(str, command))
            sys.exit(f"{done.stderr}bench: status {done.returncode} from: {words}")
        return Run(seconds, done.stdout)

    def profiled(self, command: list[str | Path], variables: dict[str, str]) -> Run:
        """Like run, but makes sure that the runtime was loaded: an idle one would cost nothing."""
        report = self.folder / f"report-{threading.get_native_id()}.txt"
        report.unlink(missing_ok=True)
        result = self.run(command, variables | {"PROF_REPORT": str(report)})
        if not report.exists():
            sys.exit(f"bench: no table from: {' '.join(map(str, command))}")
        report.replace(self.folder / "report.txt")
        return result

    def run_under(
        self, profiler: str, command: list[str | Path], rate_hz: int, variables: dict[str, str]
    ) -> Run:
        if profiler == "libprof":
            return self.profiled(command, variables | {"PROF_RATE": str(rate_hz)})
        if profiler == "gperftools":
            variables = variables | {
                "CPUPROFILE": f"gperftools-{threading.get_native_id()}.out",
                "CPUPROFILE_FREQUENCY": str(rate_hz),
            }
        return self.run(command, variables)
