"""Makes a C++ program from a seed: calls, loops, recursion, throws, jumps, threads and teams.

The program prints a checksum of everything that it computed, then how often each pipeline ran.
Functions call only later ones, or themselves, so no pipeline is re-entered and the program ends.
"""

import random

FUNCTIONS = 14

PRELUDE = """\
#include <atomic>
#include <csetjmp>
#include <cstdio>
#include <pthread.h>
#include <unistd.h>
#include "prof.h"
typedef unsigned long word;
static std::atomic<long> runs[%d];
static std::atomic<word> destroyed;
static thread_local jmp_buf *escape; // set only while no destructor lies between
static thread_local int catchers;
struct Guard {
  word x; jmp_buf *saved = escape;
  explicit Guard(word x) : x(x) { escape = nullptr; }
  ~Guard() { escape = saved; destroyed += x; }
};
struct Call { word (*function)(word, int); word x; };
static void *run_call(void *data) {
  Call *call = static_cast<Call *>(data);
  call->x = call->function(call->x, 1);
  return nullptr;
}
static word (*volatile hide)(word (*)(word, int), word) =
    [](word (*function)(word, int), word x) { return function(x, 1); };
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pipelines = {i for i in range(FUNCTIONS) if self.random.random() < 0.25}
        self.names = 0

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def sometimes(self):
        return f"(x >> {self.random.randrange(20)}) % {self.random.randint(2, 7)} == 0"

    def leaf(self):
        i, count = self.fresh(), self.random.choice(["3", "64", "x % 50", "x % 300"])
        return self.random.choice(
            [
                f"x = x * {self.random.randrange(3, 999, 2)} + (x >> 17);",
                f"for (word {i} = {count}; {i}; {i}--) x = x * 31 + {i};",
                f"{{ unsigned a[300], n = {count}, s = 0;"
                " for (unsigned i = 0; i < n; i++) a[i] = i ^ x;"
                " for (unsigned i = 0; i < n; i++) s += a[i] * a[i]; x += s; }",
                f"{{ double d = x % 999; for (word {i} = {count}; {i}; {i}--) d = d / 2 + {i};"
                " x += (word)d; }",
                f"if ({self.sometimes()} && catchers) throw x;",
                f"if ({self.sometimes()} && escape) longjmp(*escape, 1 + x % 9);",
                f"if ({self.sometimes()}) return x + 1;",
                'x += write(1, "", 0);',
            ]
        )

    def call(self, function):
        callee = f"f{self.random.randint(function + 1, min(function + 5, FUNCTIONS - 1))}"
        return self.random.choice(
            [
                f"x ^= {callee}(x, 1);",
                f"x += {callee}(x >> 3, 2);",
                f"x += hide({callee}, x);",
                f"if ({self.sometimes()}) return {callee}(x, 1);",
                f"{{ Guard g(x); int saved = catchers++; try {{ x += {callee}(x, 1); }}"
                " catch (word thrown) { x ^= thrown; } catchers = saved; }",
                "{ jmp_buf here, *volatile saved = escape; volatile word y = x;"
                " volatile int held = catchers; catchers = 0; escape = &here;"
                f" if (setjmp(here)) y = y * 5; else y = y + {callee}(y, 1);"
                " escape = saved; catchers = held; x = y; }",
                f"if ({self.sometimes()}) {{ pthread_t t; Call c{{{callee}, x}};"
                " pthread_create(&t, nullptr, run_call, &c); pthread_join(t, nullptr); x = c.x; }",
                f"if ({self.sometimes()}) {{ word s = 0; Guard g(1);"
                " int held = catchers; catchers = 0;\n"
                "#pragma omp parallel for num_threads(2) reduction(+ : s)\n"
                f"for (int i = 0; i < 2; i++) s += {callee}(x + i, 0);\ncatchers = held; x = s; }}",
            ]
        )

    def statement(self, function, depth):
        kind = self.random.random()
        if kind < 0.25 and function < FUNCTIONS - 1:
            return self.call(function)
        if kind < 0.65 or depth == 2:
            return self.leaf()
        first, second = self.block(function, depth + 1), self.block(function, depth + 1)
        name = self.fresh()
        return self.random.choice(
            [
                f"if ({self.sometimes()}) {first} else {second}",
                f"for (volatile int {name} = x % 3; {name}; {name} = {name} - 1) {first}",
                f"switch (x % 4) {{ case 0: {first} case 1: {second} break; default: x++; }}",
                f"{{ if ({self.sometimes()}) goto {name}; {first} {name}: {second} }}",
                f'{{ PROF_REGION("{name}"); {first} }}',
                f"{{ Guard {name}(x); {first} }}",
            ]
        )

    def block(self, function, depth):
        count = self.random.randint(1, 4 - depth)
        return "{\n" + "\n".join(self.statement(function, depth) for _ in range(count)) + "\n}"

    def function(self, index):
        marks = ["", "", "static", "static inline", "PROF_KEEP", "PROF_SKIP"]
        mark = self.random.choice(marks + ["__attribute__((noinline))"])
        first = last = ""
        if index in self.pipelines:
            mark, first = "PROF_PIPELINE", f"runs[{index}]++;"
        elif self.random.random() < 0.3:
            last = (
                f"if (depth > 0) return {self.random.choice(['', '1 + '])}f{index}(x, depth - 1);"
            )
        body = self.block(index, 0)
        return f"{mark} word f{index}(word x, int depth) {{ {first} {body} {last} return x; }}\n"

    def program(self):
        functions = "".join(self.function(i) for i in reversed(range(FUNCTIONS)))
        counts = "".join(
            f'printf("f{i} %ld\\n", runs[{i}].load());' for i in sorted(self.pipelines)
        )
        return (
            PRELUDE % FUNCTIONS + functions + "int main() { word x = 1;\n"
            "for (int i = 0; i < 12; i++) x += f0(x + i, 1) + f3(x, 1) + f6(x, 1);\n"
            f'printf("%lx %lx\\n", x, destroyed.load()); {counts} }}\n'
        )
