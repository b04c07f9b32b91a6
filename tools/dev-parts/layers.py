#!/usr/bin/env python3
"""Checks that every include names its folder, and that none points upward.

    tools/dev-parts/layers.py [ROOT]

A folder may include from itself and from those before it. The features of the runtime are one
layer, within which any order will do, so long as there is one.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# Each tree's folders, lowest first. Includes are written from the top of a tree.
LAYERS = {
    "runtime": "include abi base core sampler billing calls features process",
    "profile": "model json table advice",
    "tools/prof": "support read merge diff views export lines log machine learn page live commands",
}
# What a tree may include of the others, by the start of its path.
BORROWED = {
    "runtime": ("profile/",),
    "profile": (),
    "tools/prof": ("profile/", "runtime/abi/"),
}
SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".inc", ".def"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def includes(source: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        if found := INCLUDE.match(line):
            yield number, found[1]


def feature_of(path: Path) -> str | None:
    return path.parts[1] if path.parts[0] == "features" and len(path.parts) > 2 else None


class Checker:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.features_used: dict[str, set[str]] = defaultdict(set)

    def fault_of(self, tree: str, source: Path, name: str) -> str | None:
        """What is wrong with an include. The source's path is from the top of its tree."""
        header, layers = Path(name), LAYERS[tree].split()
        is_beside = (self.root / tree / source.parent / header).exists()
        # Users' programs include the public headers by their bare names.
        if ".." in header.parts or (is_beside and source.parts[0] != "include"):
            return "does not name its folder"
        if not (self.root / tree / header).exists():
            homes = [f"{other}/{name}" for other in LAYERS if (self.root / other / name).exists()]
            is_allowed = not homes or any(home.startswith(BORROWED[tree]) for home in homes)
            return None if is_allowed else f"is {homes[0]}, which {tree} may not use"
        if header.parts[0] not in layers:
            return "is in no layer"
        if layers.index(header.parts[0]) > layers.index(source.parts[0]):
            return f"points upward, from {source.parts[0]}"
        user, used = feature_of(source), feature_of(header)
        if user and used and user != used:
            self.features_used[user].add(used)
        return None

    def faults(self) -> Iterator[str]:
        for tree, layers in LAYERS.items():
            top = self.root / tree
            for path in sorted(each for each in top.rglob("*") if each.suffix in SUFFIXES):
                source = path.relative_to(top)
                if source.parts[0] not in layers.split():
                    yield f"{tree}/{source}: is in no layer"
                    continue
                for number, name in includes(path):
                    if fault := self.fault_of(tree, source, name):
                        yield f'{tree}/{source}:{number}: "{name}" {fault}'
        try:
            graphlib.TopologicalSorter(self.features_used).prepare()
        except graphlib.CycleError as cycle:
            yield f"runtime/features: include each other: {' > '.join(reversed(cycle.args[1]))}"


def main() -> None:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[2]
    faults = list(Checker(root).faults())
    for fault in faults:
        print(fault)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
