"""Prints a C++ program of random calls, loops, throws and jumps. Usage: generate.py SEED"""

import random
import sys

FUNCTIONS = 16
STAGES = 6

HEAD = """
#include <prof.h>
#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>
unsigned checked(unsigned (*)(unsigned), unsigned);
unsigned opaque(unsigned);
static unsigned sum, fuel, data[256];
static jmp_buf *target;
struct Guard {
  unsigned id;
  ~Guard() { sum = sum * 3 + opaque(id); }
};
"""

MAIN = """
int main() {
  for (unsigned i = 0; i < 400; i++) {
    fuel = 300;
    try { sum += checked(table[i %% %d], i * 2654435761u); } catch (int) { sum++; }
  }
  printf("%%u\\n", sum);
}
"""


current = 0


def call():
    """Mostly to an earlier function, since a program that is all one cycle gets few tokens."""
    reach = FUNCTIONS if current >= STAGES and random.random() < 0.05 else current
    if reach == 0:
        return "opaque(x)"
    callee = f"f{random.randrange(reach)}"
    return random.choice([f"{callee}(x + 1)", f"checked({callee}, x + 2)", "opaque(x)"])


def condition():
    return f"(x >> {random.randrange(8)}) % {random.randrange(2, 6)} == 0"


def block(depth, in_loop=False):
    return "{\n" + "".join(statement(depth, in_loop) for _ in range(random.randrange(1, 4))) + "}\n"


def statement(depth, in_loop):
    simple = [
        lambda: "x = x * 1664525 + 1013904223;\n",
        lambda: f"x ^= {call()};\n",
        lambda: f"if ({condition()}) return {random.choice([call(), 'x'])};\n",
        lambda: f"if ({condition()} && x % 7 == 0) throw 1;\n",
        lambda: (
            f"if ({condition()}) {random.choice(['break', 'continue']) if in_loop else 'x++'};\n"
        ),
        lambda: "for (unsigned i = 0; i < x % 256; i++) data[i] += x;\nx += data[x % 256];\n",
        lambda: "if (x % 64 == 0) x += write(-1, data, 0);\n",
        lambda: f"if ({condition()}) goto out;\n",
        lambda: "x += bounce(x);\n",
    ]
    nested = [
        lambda: f"if ({condition()}) {block(depth - 1, in_loop)} else {block(depth - 1, in_loop)}",
        lambda: f"for (unsigned n = x % 5; n > 0; n--) {block(depth - 1, True)}",
        lambda: f"try {block(depth - 1, in_loop)} catch (int) {block(depth - 1, in_loop)}",
        lambda: f"{{ Guard guard{{x}}; {block(depth - 1, in_loop)} }}\n",
        lambda: (
            f"switch (x % 5) {{ case 0: case 3: {block(depth - 1)} case 1: {block(depth - 1)} }}\n"
        ),
    ]
    return random.choice(simple + 2 * nested if depth else simple)()


def function(index):
    global current
    current = index
    marks = ["", "PROF_PIPELINE", "PROF_SKIP", "PROF_KEEP", "__attribute__((noinline))"]
    mark = "__attribute__((always_inline))" if index < STAGES else random.choice(marks)
    body = f"{block(1 if index < STAGES else 3)}out: return {random.choice([call(), 'x'])};"
    return f"{mark} unsigned f{index}(unsigned x) {{\nif (!fuel) return x;\nfuel--;\n{body}\n}}\n"


# The jump passes over a frame with a token, and over none with a destructor.
BOUNCE = """
PROF_KEEP static void leap(unsigned x) { if (x & 1) longjmp(*target, 1); }
static unsigned bounce(unsigned x) {
  jmp_buf here;
  target = &here;
  if (setjmp(here) == 0) leap(x);
  target = nullptr;
  return 5;
}
"""


def main():
    random.seed(int(sys.argv[1]))
    print(HEAD, BOUNCE)
    print("".join(f"unsigned f{i}(unsigned);\n" for i in range(FUNCTIONS)))
    print("".join(function(i) for i in range(FUNCTIONS)))
    print(f"unsigned (*table[])(unsigned) = {{{', '.join(f'f{i}' for i in range(FUNCTIONS))}}};")
    print(MAIN % FUNCTIONS)


main()
