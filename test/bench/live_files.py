"""What keeping live figures costs, and what they are worth after a kill and to real clients."""

import subprocess
import sys

from programs import HERE, Bench


def live(bench: Bench) -> None:
    print("\nLive files\n", flush=True)
    script = HERE.parent / "corpus/live.py"
    if subprocess.run([sys.executable, script, "--build", bench.build]).returncode != 0:
        sys.exit("bench: a check of live files failed")
