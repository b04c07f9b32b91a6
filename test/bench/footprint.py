"""What the runtime adds to a process: bytes on disk and in memory, and the sampler's CPU time."""

from figures import print_table
from programs import HERE, Bench, Workload

FOOTPRINT = Workload("footprint", [HERE / "workloads/footprint.c"], ["-pthread"])


def footprint(bench: Bench) -> None:
    def measure(kind: str, invocations: int, threads: int) -> list[float]:
        program = bench.program(FOOTPRINT, bench.compilers[0], kind)
        run = bench.run_under(kind, [program, str(invocations), str(threads)], 1000, {})
        return [float(word) for word in run.output.split()]

    stripped = bench.folder / "stripped.so"
    bench.run(["strip", "-o", stripped, bench.build / "lib/libprof_rt.so"])
    rows = [["stripped runtime", f"{stripped.stat().st_size / 1024:.0f} KiB"]]
    for invocations in (10**3, 10**6, 10**7, 10**8):
        added_kib = measure("libprof", invocations, 0)[0] - measure("plain", invocations, 0)[0]
        rows.append([f"memory added, {invocations:,} invocations", f"{added_kib:.0f} KiB"])
    for threads in (8, 1000):
        percent = measure("libprof", 0, threads)[1]
        slowed = "slowed itself" in (bench.folder / "report.txt").read_text()
        note = ", having slowed itself" if slowed else ""
        rows.append([f"sampler, {threads:,} threads", f"{percent:.1f}% of a core{note}"])
    print_table("The runtime's footprint at 1,000 samples a second", ["what", "figure"], rows)
