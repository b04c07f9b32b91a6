"""Makes a threaded C++ program from a seed. Every function times itself with a stopwatch.

A thread's role limits what its functions may wait for, so that no program can deadlock.
"""

import random

# What a function of each role may do, besides working, sleeping and calling another of its role.
WAITS: dict[str, list[str]] = {
    "main": ["pool", "pool", "join", "server", "lock"],
    "task": ["join", "server", "lock"],
    "child": ["server", "lock"],
    "server": ["lock"],
    "background": ["lock"],
    "locked": [],
}


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.functions: list[str] = []
        self.shared = [self.function("locked", 0) for _ in range(2)]  # any thread calls these

    def own_time(self) -> str:
        microseconds = self.random.choice([30, 100, 300, 700, 1500])
        if self.random.random() < 0.35:
            return f"plain_sleep({self.random.randrange(3)}, {microseconds});"
        return f"WORK({microseconds});"

    def hand_over(self, start: str, role: str, depth: int) -> str:
        """Starts jobs, perhaps does something else, and waits for them in order."""
        names = [self.function(role, depth) for _ in range(self.random.choice([1, 1, 2]))]
        starts = "".join(f'Job *{name}_job = {start}({name}, "{name}"); ' for name in names)
        meanwhile = self.own_time() if self.random.random() < 0.5 else ""
        return starts + meanwhile + "".join(f" finish({name}_job);" for name in names)

    def statement(self, role: str, depth: int) -> str:
        kinds = ["own", "own", "call", "call back", "shared", *WAITS[role]]
        kind = self.random.choice(kinds) if depth > 0 else "own"
        match kind:
            case "call":
                return f"{self.function(role, depth - 1)}();"
            case "call back":
                return f"call_back({self.function(role, depth - 1)});"
            case "shared":
                return f"{self.random.choice(self.shared)}();"
            case "pool":
                return self.hand_over("start_on_pool", "task", depth - 1)
            case "join":
                return self.hand_over("start_on_thread", "child", depth - 1)
            case "server":
                return f"ask_server({self.function('server', depth - 1)});"
            case "lock":
                lock = self.random.choice(["MUTEX", "STD_MUTEX", "WRITE_LOCK"])
                return f"holding({lock}, {self.function('locked', 0)});"
        return self.own_time()

    def function(self, role: str, depth: int, last: str = "") -> str:
        count = self.random.randint(1 + (depth > 1), 2 + (depth > 1))
        body = "\n  ".join([*(self.statement(role, depth) for _ in range(count)), last])
        name = f"{role}_{len(self.functions)}"
        self.functions.append(
            f"PROF_KEEP static void {name}() {{\n  Stopwatch watch(__func__);\n  {body}\n}}\n"
        )
        return name

    def program(self, milliseconds: int) -> str:
        calls = " ".join(f"{self.function('main', depth)}();" for depth in (3, 2))
        background = self.function("background", 2, "plain_sleep(0, 1000);")
        mark = self.random.choice(["", "PROF_PIPELINE "])
        pool, busy, idle = (self.random.randint(a, b) for a, b in ((1, 3), (0, 2), (0, 4)))
        return (
            '#include "support.h"\n'
            + "".join(self.functions)
            + f"{mark}static void request() {{ {calls} }}\n"
            + f"int main() {{ run({{{pool}, {busy}, {idle}, {background}, request}},"
            + f" {milliseconds}); }}\n"
        )
