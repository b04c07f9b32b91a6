// A path that only throws gets no stage and does not count as work. One that exits keeps its rows.
// RUN: %cxx -O2 %opt(explain) -c %s -o %t.o 2>&1 | tee %t.explained | FileCheck %s
// RUN: not grep 'complain.*: row' %t.explained
#include <cstdlib>
#include <prof.h>

int describe_problem();
int serve_child();
bool next_request();

[[gnu::always_inline]] static inline void complain() {
  throw describe_problem();
}

// CHECK-DAG: be_child (inlined into frame): row
[[gnu::always_inline]] static inline void be_child() {
  std::exit(serve_child());
}

PROF_PIPELINE void frame(int state) {
  if (state < 0)
    complain();
  if (state == 0)
    be_child();
}

// CHECK-DAG: serve: row: it is a function; a token
void serve(bool is_ready) {
  if (!is_ready)
    return;
  while (next_request()) {
  }
  throw 1;
}
