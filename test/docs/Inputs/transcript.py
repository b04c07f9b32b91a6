"""Runs the command lines of the README and the guides, as a reader would type them.

    transcript.py [--retake] BUILD SCRATCH PAGE...

A page's `sh` blocks run in order in one shell, in an empty folder beside a copy of examples/, with
BUILD as the installation. Every line must succeed. A `text` block right after an `sh` block is an
excerpt of its output, and must start with a line that was printed, figures aside. --retake replaces
each excerpt with as many paragraphs of the new output.

A line that cannot run here ends in a comment from EXCUSES, which must fit the command.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]

# Each comment, and what a command must look like to claim it.
EXCUSES = {
    "needs root": r"sudo ",
    "needs a GPU": r"nvcc ",
    # test/prof/live/serve.test runs these two together.
    "runs until stopped": r"prof serve ",
    "needs that server": r"go tool pprof ",
    # These build libprof itself. test/integration builds, installs and packs it.
    "builds libprof": r"cmake -S \. |cmake --build build\b|tools/dev (demo|test)\b",
}
NOT_COMMANDS = {"text", "c", "cpp", "cmake", "fortran", "json", "yaml"}
BLOCK = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
END_OF_BLOCK = "-- end of a block --"


def runnable(block):
    """The block without its excused lines, whose syntax is still checked."""
    subprocess.run(["bash", "-n"], input=block, text=True, check=True)
    kept = []
    for line in block.replace("\\\n", "").splitlines():
        excuse = line.rpartition("# ")[2].partition(",")[0]
        if excuse not in EXCUSES:
            # A failure to the left of && does not stop a shell, but a failing function does.
            if "&&" in line:
                line = f"step() {{ {line}\n}}; step"
            kept.append(line)
        elif not re.match(EXCUSES[excuse], line):
            sys.exit(f"'{excuse}' does not excuse: {line}")
    return "\n".join(kept)


def run(blocks, build, folder):
    """Returns what each block printed."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "examples", folder / "examples")
    installation = {
        "PATH": f"{build}/bin:{os.environ['PATH']}",
        "LD_LIBRARY_PATH": f"{build}/lib",
        "CPATH": f"{build}/include",
        "PKG_CONFIG_PATH": f"{build}/lib/pkgconfig",
        "POCL_CACHE_DIR": f"{folder.parent}/pocl",
    }
    script = "trap 'echo \"failed: $BASH_COMMAND\"' ERR\n"
    script += "".join(f"{runnable(block)}\necho '{END_OF_BLOCK}'\n" for block in blocks)
    shell = subprocess.run(
        ["bash", "-eu", "-o", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | installation,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if shell.returncode != 0:
        sys.exit(shell.stdout)
    return shell.stdout.split(END_OF_BLOCK + "\n")


def words(line):
    """What stays the same from run to run: the words, without figures or their units."""
    return re.findall(r"[a-zA-Z_]+", re.sub(r"[\d.,]+( (ns|us|ms|s|min)\b)?", "", line))


def find_excerpt(excerpt, output):
    lines = output.splitlines()
    first = excerpt.splitlines()[0]
    for index, line in enumerate(lines):
        if words(line) and words(line) == words(first):
            paragraphs = "\n".join(lines[index:]).split("\n\n")
            return "\n\n".join(paragraphs[: excerpt.count("\n\n") + 1]).rstrip() + "\n"
    sys.exit(f"{output}\nThat output has no line like: {first}")


def check(page, arguments):
    text = page.read_text()
    blocks = list(BLOCK.finditer(text))
    if 2 * len(blocks) != text.count("```") or re.search(r"^\s*\$ ", text, re.MULTILINE):
        sys.exit(f"{page}: put commands in an unindented sh block, with no prompt")
    for block in blocks:
        if block[1] != "sh" and block[1] not in NOT_COMMANDS:
            sys.exit(f"{page}: a block of '{block[1]}' could hold commands that no test runs")
    commands = [block for block in blocks if block[1] == "sh"]
    folder = arguments.scratch.resolve() / page.stem
    outputs = run([block[2] for block in commands], arguments.build.resolve(), folder)
    printed = {block.end() + 2: outputs[i] for i, block in enumerate(commands)}
    for block in reversed(blocks):
        if block[1] == "text" and block.start() in printed:
            fresh = find_excerpt(block[2], printed[block.start()])
            text = text[: block.start(2)] + fresh + text[block.end(2) :]
    if arguments.retake:
        page.write_text(text)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--retake", action="store_true")
    parser.add_argument("build", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("pages", type=Path, nargs="+")
    arguments = parser.parse_args()
    for page in arguments.pages:
        print(page, flush=True)
        check(page, arguments)


if __name__ == "__main__":
    main()
