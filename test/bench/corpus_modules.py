"""What the benchmarks share with test/corpus, whose modules import each other by bare names."""

import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "corpus"
sys.path.insert(1, str(FOLDER))

from builds import GCC  # noqa: E402
from commands import Failure, run  # noqa: E402
from corpus import PROGRAMS  # noqa: E402
from perf import inlined_functions, key  # noqa: E402
from profiles import Profile, Row  # noqa: E402
from sources import fetch  # noqa: E402

__all__ = [
    "FOLDER",
    "GCC",
    "PROGRAMS",
    "Failure",
    "Profile",
    "Row",
    "fetch",
    "inlined_functions",
    "key",
    "run",
]
