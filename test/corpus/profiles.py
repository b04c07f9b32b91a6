"""A profile's tables as trees."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Row:
    name: str
    symbol: str
    file: str
    kind: str
    self_ns: int
    on_cpu: float | None  # the part of its own time, if the profile says
    is_partial: bool  # some callees may stand beside it, so its total is a lower bound
    children: list["Row"] = field(default_factory=list)

    @property
    def total_ns(self) -> int:
        return self.self_ns + sum(child.total_ns for child in self.children)

    @property
    def running_ns(self) -> float:
        """Its own time on a CPU."""
        return self.self_ns * (self.on_cpu if self.on_cpu is not None else self.kind != "wait")

    def outermost(self, name: str = "", kind: str = "") -> Iterator["Row"]:
        """The rows beneath, on the same thread, that have this name or kind and are under no other
        such. A `thread` row holds what another thread did."""
        for child in self.children:
            if child.name == name or child.kind == kind:
                yield child
            elif child.kind != "thread":
                yield from child.outermost(name, kind)


@dataclass
class Table:
    """A pipeline, a group of threads, or a slice of either."""

    fields: dict[str, Any]
    root: Row = field(init=False)

    def __post_init__(self) -> None:
        rows: list[Row] = []
        for each in self.fields["rows"]:
            cpu = each.get("cpu")
            on_cpu = cpu["running_ns"] / cpu["watched_ns"] if cpu and cpu["watched_ns"] else None
            rows.append(
                Row(
                    each["name"],
                    each.get("symbol") or each["name"],
                    each.get("file", ""),
                    each["kind"],
                    each["self_ns"],
                    on_cpu,
                    each.get("partial", False),
                )
            )
            if each["parent"] >= 0:
                rows[each["parent"]].children.append(rows[-1])
        self.root = rows[0]

    @property
    def name(self) -> str:
        return str(self.fields["name"])

    @property
    def wall_ns(self) -> int:
        return int(self.fields["wall_ns"])

    @property
    def samples(self) -> float:
        return max(1.0, float(self.fields.get("effective_samples", self.fields["samples"])))

    def total_ns(self, name: str) -> int:
        """What a stopwatch around this function's calls read, on the table's own threads."""
        if self.root.name == name:
            return self.wall_ns
        return sum(row.total_ns for row in self.root.outermost(name))

    def partial_ns(self, name: str) -> int:
        """The part of `total_ns` that comes from partial rows, and so may be short."""
        return sum(row.total_ns for row in self.root.outermost(name) if row.is_partial)

    def explained_ns(self, name: str) -> int:
        """How long the table's own threads waited while another was in this function."""
        waits = self.root.outermost(kind="wait")
        others = (other for wait in waits for other in wait.outermost(kind="thread"))
        return sum(row.total_ns for other in others for row in other.outermost(name))

    def interval(self, ns: float) -> tuple[float, float]:
        """Wilson's 95% interval around a row's time, as the printed table gives it."""
        share, z2 = min(1.0, ns / self.wall_ns), 1.96**2 / self.samples
        half = math.sqrt(z2 * share * (1 - share) + z2**2 / 4)
        low, high = ((share + z2 / 2 + sign * half) / (1 + z2) for sign in (-1, 1))
        return low * self.wall_ns, high * self.wall_ns


class Profile:
    def __init__(self, path: Path) -> None:
        self.path = path
        fields = json.loads(path.read_text(encoding="utf-8"))
        self.process, *self.pipelines = (Table(each) for each in fields["pipelines"])
        self.threads = [Table(each) for each in fields.get("threads", [])]
