"""damage_live_file.py PROF FILE: damages a live file in many ways, and reads it after each."""

import json
import os
import random
import struct
import subprocess
import sys
from pathlib import Path

prof, path = sys.argv[1], Path(sys.argv[2])
whole = path.read_bytes()
PID_AT, HEADER_BYTES, RECORD = 16, 168, struct.Struct("QQq")
whole = whole[: HEADER_BYTES + RECORD.size + RECORD.unpack_from(whole, HEADER_BYTES)[0]]


def read(content, *flags):
    path.write_bytes(content)
    done = subprocess.run([prof, "merge", *(flags or ["--last"])], capture_output=True, timeout=60)
    assert done.returncode in (0, 2), (done.returncode, done.stderr)
    return json.loads(done.stdout) if done.returncode == 0 else done.stderr.decode()


def row(number, parent, name=None, kind=0, wall_ns=1e6, partial=False):
    names = b"" if name is None else name + b"\0" + name + b"\0\0\0"
    figures = 1, wall_ns, wall_ns, 0, 0
    return struct.pack("IiHHI5f", number, parent, kind, partial, 0, *figures) + names


def update(rows):
    """A record that adds a second to the process."""
    outline = json.loads(whole[HEADER_BYTES + RECORD.size :])
    outline["pipelines"][0]["wall_ns"] += 10**9
    text = json.dumps(outline).encode()
    return RECORD.pack(len(text), len(rows), 0) + text + rows


sound = read(whole)
root = row(0, -1, b"(process)", wall_ns=0)
updated = whole + update(root + row(1, 0, b"n\xffw") + row(1, 0))
added = [r for r in read(updated)["pipelines"][0]["rows"] if r["name"] == "n\ufffdw"]
assert [(r["samples"], r["self_ns"]) for r in added] == [(2, 10**9)], added

# Any mention of a row can make it partial.
flagged = update(root + row(1, 0, b"busy") + row(1, 0, partial=True) + row(1, 0))
partial = [r["name"] for r in read(whole + flagged)["pipelines"][0]["rows"] if "partial" in r]
assert partial == ["busy"], partial

# Half an update is as good as none.
for size in len(whole) + 5, len(whole) + 100, len(updated) - 1:
    assert read(updated[:size])["pipelines"] == sound["pipelines"]
for size in 0, 20, HEADER_BYTES, len(whole) - 1:
    assert "no process of yours" in read(whole[:size])

chain = b"".join(row(n, n - 1, b"deep") for n in range(1, 10002))
for rows in [
    row(1, -1, b"skips a number"),
    row(0, 0, b"its own parent"),
    row(0, -1, b"of no kind", kind=99),
    row(0, -1, b"timeless", wall_ns=float("nan")),
    row(0, -1, b"unended")[:-1],
    root + chain,
]:
    assert "is damaged" in read(whole + update(rows)), rows[:60]

random.seed(1)
for _ in range(40):
    content = bytearray(updated)
    for start, end in (0, HEADER_BYTES + RECORD.size), (len(updated) - 110, len(updated)):
        if random.random() < 0.7:
            content[random.randrange(start, end)] = random.randrange(256)
    read(content)

reused = whole[:PID_AT] + struct.pack("Q", os.getpid()) + whole[PID_AT + 8 :]
assert "of an earlier process" in read(reused, "--pid", str(os.getpid()))
assert read(reused)["pipelines"] == sound["pipelines"]
path.write_bytes(whole)
