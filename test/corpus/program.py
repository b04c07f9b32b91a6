"""What the corpus needs to know of each program, and how its claims are judged."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

from builds import Build
from commands import Command, run
from profiles import Profile, Table
from sources import fetch

MOST_PARTIAL = 0.01  # of a function's time; past that, the table withholds its total too


class Judge:
    def __init__(self) -> None:
        self.passed = 0
        self.failures: list[str] = []
        self.subject = ""

    def claim(self, holds: bool, text: str) -> None:
        print(f"{'ok    ' if holds else 'FAILED'} {text}", flush=True)
        if holds:
            self.passed += 1
        else:
            self.failures.append(f"{self.subject}: {text}")

    def agree(self, name: str, ns: float, truth_ns: float, timer: str) -> None:
        """A row's total is within 5% of one of the program's own timers."""
        error = ns / truth_ns - 1 if truth_ns else float("inf")
        figures = f"{ns / 1e9:.3f} s, and {truth_ns / 1e9:.3f} s by {timer} ({error:+.1%})"
        self.claim(abs(error) <= 0.05, f"{name}: {figures}")

    def agree_on_total(
        self, name: str, tables: list[Table], truth_ns: float, timer: str, is_hot: bool = False
    ) -> None:
        """Only a function entered 100,000 times a second may be partial, and then has no total."""
        ns = sum(table.total_ns(name) for table in tables)
        if sum(table.partial_ns(name) for table in tables) <= MOST_PARTIAL * ns:
            self.agree(name, ns, truth_ns, timer)
        else:
            figures = f"{ns / 1e9:.3f} s or more, and {truth_ns / 1e9:.3f} s by {timer}"
            self.claim(is_hot and ns <= 1.05 * truth_ns, f"{name} is partial: {figures}")

    def at_least(self, least: float, share: float, text: str) -> None:
        self.claim(share >= least, f"{text}: {share:.1%}, of {least:.0%} or more")


@dataclass
class Trial:
    """One run of a workload, in an empty folder. The launcher goes before the program alone."""

    build: Build
    folder: Path
    launcher: Command
    output: str = field(default="", init=False)

    def run(self, command: Command) -> None:
        self.output = run([*self.launcher, *command], self.folder)

    def profile(self) -> Profile:
        return Profile(self.folder / "profile.json")


class Program(ABC):
    name: str
    package: str
    executable: str  # within a build's folder
    with_patches = True
    marks: tuple[str, ...] = ()  # the options of a second profiled build, which has pipelines
    marked_settings: tuple[str, ...] = ()

    def fetch(self, prefix: Path) -> Path:
        return fetch(prefix, self.name, self.package, self.with_patches)

    @abstractmethod
    def build(self, build: Build) -> None: ...

    @abstractmethod
    def work(self, trial: Trial) -> None:
        """Runs the workload, and leaves what the program said of itself in `trial.output`."""

    @abstractmethod
    def result(self, trial: Trial) -> str:
        """What the workload computed, which profiling must not change."""

    @abstractmethod
    def check(self, trial: Trial, judge: Judge) -> None:
        """Judges a run of the build that has the plugin's flag alone."""

    def check_marked(self, trial: Trial, judge: Judge) -> None:
        raise NotImplementedError

    def suite(self, build: Build, variables: dict[str, str]) -> dict[str, str] | None:
        """The outcome of each of the project's own tests, or None if the package has none."""
        return None
