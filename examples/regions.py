"""Marks pipelines and regions from Python, and reads the figures back.

    python3 regions.py PREFIX/lib/libprof_rt.so.1

Instrumented extension modules share this runtime, so their rows appear under these regions.
"""

import contextlib
import ctypes
import json
import multiprocessing
import sys
import zlib
from collections.abc import Iterator
from typing import Any

runtime = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libprof_rt.so.1")
runtime.libprof_json.restype = ctypes.c_void_p


@contextlib.contextmanager
def pipeline(name: str) -> Iterator[None]:
    runtime.libprof_pipeline_begin(name.encode())
    try:
        yield
    finally:
        runtime.libprof_pipeline_end()


@contextlib.contextmanager
def region(name: str) -> Iterator[None]:
    runtime.libprof_region_begin(name.encode())
    try:
        yield
    finally:
        runtime.libprof_region_end(name.encode())


def figures() -> Any:
    """The profile so far, or None when profiling is off."""
    text = runtime.libprof_json()
    if not text:
        return None
    profile = json.loads(ctypes.string_at(text))
    ctypes.CDLL(None).free(ctypes.c_void_p(text))
    return profile


def archive(size: int) -> None:
    with pipeline("archive"):
        with region("build"):
            text = " ".join(str(number * number) for number in range(size)).encode()
        with region("compress"):
            zlib.compress(text)


def worker() -> None:
    archive(50_000)
    # A multiprocessing worker ends by _exit, which skips the report at exit.
    runtime.libprof_save(b"worker-%p.json")


if __name__ == "__main__":
    for _ in range(10):
        archive(20_000)
    child = multiprocessing.Process(target=worker)
    child.start()
    child.join()
    for each in (figures() or {}).get("pipelines", []):
        print(f"{each['name']}: {each['runs']} runs, p50 {each['p50_ns'] / 1e6:.1f} ms")
