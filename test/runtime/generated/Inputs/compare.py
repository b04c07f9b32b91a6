"""Holds instrumented builds of generated programs against plain ones.

    compare.py FIRST_SEED COUNT PREFIX COMPILER

For each seed the output must be the same, the compiler's verifier content, and each pipeline's
run count what the program counted. A seed that fails leaves its source as seed-N.cpp.
"""

import json
import os
import random
import subprocess
import sys
import tempfile

from generate import Generator


def plugin_flags(compiler, prefix, keep):
    plugin = f"{prefix}/lib/libprof.so"
    if "clang" not in compiler:
        return [f"-fplugin={plugin}", "-fchecking=2"] + ["-fplugin-arg-libprof-keep=f*"] * keep
    option = [f"-fplugin={plugin}", "-Xclang", "-mllvm", "-Xclang", "-libprof=keep=f*"]
    return [f"-fpass-plugin={plugin}", "-fverify-intermediate-code"] + option * keep


def build_and_run(command, folder):
    subprocess.run([*command, "-o", f"{folder}/program"], check=True, timeout=120)
    settings = {
        "PROF_RATE": "20k",
        "PROF_REPORT": "off",
        "PROF_OUTPUT": f"{folder}/profile.json",
        "OMP_WAIT_POLICY": "passive",
    }
    return subprocess.check_output(
        [f"{folder}/program"], env=os.environ | settings, text=True, timeout=120
    )


def check(seed, source, prefix, compiler, folder):
    choice = random.Random(seed)
    with open(f"{folder}/program.cpp", "w", encoding="utf-8") as file:
        file.write(source)
    level = choice.choice(["-O0", "-O1", "-O2", "-O2", "-O3", "-Os"])
    debug = choice.choice(["-g0", "-g"])
    command = [compiler, "-w", "-fopenmp", level, debug, f"-I{prefix}/include", file.name]
    plain = build_and_run(command, folder)
    flags = plugin_flags(compiler, prefix, choice.random() < 0.2)
    assert build_and_run(command + flags, folder) == plain, "the output differs"
    with open(f"{folder}/profile.json", encoding="utf-8") as file:
        pipelines = json.load(file)["pipelines"]
    counted = {
        name: int(runs) for name, runs in map(str.split, plain.splitlines()[1:]) if int(runs)
    }
    profiled = {each["name"]: each["runs"] for each in pipelines if not each["process"]}
    assert profiled == counted, f"counted {counted}, profiled {profiled}"


def main():
    first, count = int(sys.argv[1]), int(sys.argv[2])
    failures = 0
    for seed in range(first, first + count):
        source = Generator(seed).program()
        try:
            with tempfile.TemporaryDirectory() as folder:
                check(seed, source, sys.argv[3], sys.argv[4], folder)
        except (AssertionError, subprocess.SubprocessError) as error:
            failures += 1
            print(f"seed {seed}: {error}", flush=True)
            with open(f"seed-{seed}.cpp", "w", encoding="utf-8") as file:
                file.write(source)
    print(f"{count} programs, {failures} failed")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
