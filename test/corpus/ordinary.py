"""Makes a C++ program from a seed: calls, loops, recursion, throws, jumps, threads and teams.

The program prints a checksum of everything that it computed, how many floating-point operations it
did, and how often each pipeline ran. Functions call only later ones, or themselves, so no pipeline
is re-entered and the program ends.
"""

import random
from dataclasses import dataclass, replace

FUNCTIONS = 14

# It has C's headers alone, since C++'s take longer to compile than the program.
PRELUDE = """\
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>
#include "prof.h"
#define ADD(shared, amount) __atomic_fetch_add(&shared, amount, __ATOMIC_RELAXED)
#define FLOP ones = ones + 1
#define HAND_IN_FLOPS ADD(flops, (long)ones), ones = 0
typedef unsigned long word;
static word runs[%d], destroyed, flops;
static thread_local volatile double ones;
static thread_local jmp_buf *escape; // set only while no destructor lies between
static thread_local int catchers;
struct Guard {
  word x; jmp_buf *saved = escape; int catches;
  explicit Guard(word x, int catches = 0) : x(x), catches(catches) {
    escape = nullptr; catchers += catches;
  }
  ~Guard() { escape = saved; catchers -= catches; ADD(destroyed, x); }
};
[[noreturn]] __attribute__((noinline)) static void fail(word x) { throw x; }
struct Call { word (*function)(word, int); word x; };
PROF_KEEP static void *run_call(void *data) { // so that checked() finds a token on the thread
  Call *call = static_cast<Call *>(data);
  call->x = call->function(call->x, 1);
  HAND_IN_FLOPS;
  return nullptr;
}
word checked(word (*function)(word, int), word x); // in checked.cpp
"""


@dataclass(frozen=True)
class Place:
    function: int
    depth: int = 0
    in_loop: bool = False
    may_call: bool = True  # not in a loop of many trips, or the program would take too long


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pipelines = {i for i in range(FUNCTIONS) if self.random.random() < 0.25}
        self.names = 0

    def fresh(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def sometimes(self) -> str:
        return f"(x >> {self.random.randrange(20)}) % {self.random.randint(2, 7)} == 0"

    def work(self) -> str:
        i, count = self.fresh(), self.random.choice(["3", "64", "x % 50", "x % 300"])
        return self.random.choice(
            [
                "FLOP;",
                f"x = x * {self.random.randrange(3, 999, 2)} + (x >> 17); FLOP;",
                f"for (word {i} = {count}; {i}; {i}--) x = x * 31 + {i};",
                f"for (word {i} = {count}; {i}; {i}--) FLOP;",
                f"{{ unsigned a[300], n = {count}, s = 0;"
                " for (unsigned i = 0; i < n; i++) a[i] = i ^ x;"
                " for (unsigned i = 0; i < n; i++) s += a[i] * a[i]; x += s; }",
                'x += write(1, "", 0);',
            ]
        )

    def jump(self, place: Place) -> str:
        jumps = [
            "&& catchers) throw x",
            "&& catchers) fail(x)",
            "&& escape) longjmp(*escape, 1 + x % 9)",
            ") return x + 1",
            f"&& fuel) {{ fuel = 0; goto {self.random.choice(['top', 'middle'])}; }}",
            *[") break", ") continue"] * place.in_loop,
        ]
        return f"if ({self.sometimes()} {self.random.choice(jumps)};"

    def call(self, function: int) -> str:
        callee = f"f{self.random.randint(function + 1, min(function + 5, FUNCTIONS - 1))}"
        return self.random.choice(
            [
                f"x ^= {callee}(x, 1);",
                f"x += {callee}(x >> 3, 2);",
                f"x += checked({callee}, x);",
                f"if ({self.sometimes()}) return {callee}(x, 1);",
                f"try {{ Guard g(x, 1); x += {callee}(x, 1); }} catch (word w) {{ x ^= w; }}",
                "{ jmp_buf here, *volatile saved = escape; volatile word y = x;"
                " volatile int held = catchers; catchers = 0; escape = &here;"
                f" if (setjmp(here)) y = y * 5; else y = y + {callee}(y, 1);"
                " escape = saved; catchers = held; x = y; }",
                f"if ({self.sometimes()}) {{ pthread_t t; Call c{{{callee}, x}};"
                " pthread_create(&t, nullptr, run_call, &c); pthread_join(t, nullptr); x = c.x; }",
                f"if ({self.sometimes()}) {{ word s = 0; Guard g(1, -catchers);\n"
                "#pragma omp parallel for num_threads(2) reduction(+ : s)\n"
                f"for (int i = 0; i < 2; i++) {{ s += {callee}(x + i, 0); HAND_IN_FLOPS; }}\n"
                "x = s; }",
            ]
        )

    def loop(self, place: Place) -> str:
        i, trips = self.fresh(), self.random.choice(["3", "17", "x % 8", "x % 16 + 1"])
        kind = self.random.choice(["int", "long", "unsigned", "unsigned char"])
        head = self.random.choice(
            [
                f"for (volatile int {i} = x % 3; {i}; {i} = {i} - 1)",
                f"for ({kind} {i} = 0, n = {trips}; {i} < n; {i}++)",
                f"for (int {i} = {trips}; {i} > 0; {i} -= 3)",
                f"for (word {i} = x; ({i} = {i} * 0x9e3779b97f4a7c15 + 1) >> 62;)",
            ]
        )
        may_call = place.may_call and "volatile" in head
        return f"{head} {self.block(replace(place, in_loop=True, may_call=may_call))}"

    def statement(self, place: Place) -> str:
        kind = self.random.random()
        if kind < 0.25 and place.may_call and place.function < FUNCTIONS - 1:
            return self.call(place.function)
        if kind < 0.7 or place.depth == 2:
            return self.jump(place) if self.random.random() < 0.35 else self.work()
        inner, name = replace(place, depth=place.depth + 1), self.fresh()
        if kind < 0.82:
            return self.loop(inner)
        first, second = self.block(inner), self.block(inner)
        return self.random.choice(
            [
                f"if ({self.sometimes()}) {first} else {second}",
                f"switch (x % 4) {{ case 0: {first} case 1: {second} break; default: x++; }}",
                f"{{ if ({self.sometimes()}) goto {name}; {first} {name}: {second} }}",
                f"try {{ Guard {name}(x, 1); {first} }} catch (word) {{ x++; }}",
                f'{{ PROF_REGION("{name}"); {first} }}',
                f"{{ Guard {name}(x); {first} }}",
            ]
        )

    def block(self, place: Place) -> str:
        count = self.random.randint(1, 2 + (place.depth < 2))
        return "{\n" + "\n".join(self.statement(place) for _ in range(count)) + "\n}"

    def function(self, index: int) -> str:
        """Its two halves jump into each other, which makes loops with more than one entry."""
        marks = ["", "", "static", "static inline", "PROF_KEEP", "PROF_SKIP"]
        mark = self.random.choice([*marks, "__attribute__((noinline))"])
        first = last = ""
        place = Place(index)
        if index in self.pipelines:
            mark, first = "PROF_PIPELINE", f"ADD(runs[{index}], 1);"
        elif self.random.random() < 0.3:
            added = self.random.choice(["", "1 + "])
            last = f"if (depth > 0) return {added}f{index}(x, depth - 1);"
        elif index > FUNCTIONS / 2 and self.random.random() < 0.4:
            mark, place = "inline __attribute__((always_inline))", Place(index, may_call=False)
        return (
            f"{mark} word f{index}(word x, int depth) {{ {first} int fuel = 1;\n"
            f"if ({self.sometimes()}) goto middle;\n"
            f"top: {self.block(place)}\nmiddle: {self.block(place)}\n"
            f"{last} return x; }}\n"
        )

    def program(self) -> str:
        functions = "".join(self.function(i) for i in reversed(range(FUNCTIONS)))
        counts = "".join(f'printf("f{i} %lu\\n", runs[{i}]);' for i in sorted(self.pipelines))
        return (
            PRELUDE % FUNCTIONS + functions + "int main() { word x = 1;\n"
            "for (int i = 0; i < 12; i++) x += f0(x + i, 1) + f3(x, 1) + f6(x, 1);\n"
            'HAND_IN_FLOPS; printf("%lx %lx\\nflops %lu\\n", x, destroyed, flops);\n'
            f"{counts} }}\n"
        )
