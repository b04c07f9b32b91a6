// A stage keeps its row when it is inlined into the thread library's templates.
// RUN: %cxx -O2 %opt(explain) -c %s -o %t.o 2>&1 | FileCheck %s
#include <future>

unsigned mixed;

// CHECK: : mix (inlined into {{.*}}): row: it has a loop
static void mix(unsigned x) {
  while (x != 1)
    x = x & 1 ? 3 * x + 1 : x / 2, mixed++;
}

void run(unsigned seed) {
  std::async(std::launch::async, [=] { mix(seed); }).get();
}
