"""How often the rows of generated threaded programs agree with the programs' own stopwatches."""

import subprocess
import sys

from programs import HERE, Bench


def stopwatch(bench: Bench) -> None:
    print("\nGenerated threaded programs, against their own stopwatches\n", flush=True)
    folders = ["--build", str(bench.build), "--folder", str(bench.folder / "stopwatch")]
    compilers = [compiler.cc for compiler in bench.compilers]
    script = HERE.parent / "corpus/stopwatch.py"
    if subprocess.run([sys.executable, script, *folders, *compilers]).returncode != 0:
        sys.exit("bench: the stopwatch check failed")
