// An exception ends the run of a marked C function that it passes through, although C has no
// cleanups, and whether or not the code that catches it has the plugin.
// RUN: %plain_cxx -O2 -c %s -o %t.catcher.o
// RUN: for level in -O0 -O2; do %cc $level -x c -c %s -o %t.o && \
// RUN:   %plain_cxx %t.catcher.o %t.o -o %t && env PROF_OUTPUT=%t.json %t && \
// RUN:   jq -e '[.pipelines[] | select(.process | not) | [.name, .runs, .queries]] | sort == \
// RUN:     [["after", 3, 0], ["descend", 2, 1]]' %t.json && \
// RUN:   env PROF_RATE=0 %t || exit; done
#include <prof.h>

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((noreturn, cold)) void fail(void);
void descend(int depth, int catch_at);
void attempt(int depth, int catch_at);
#ifdef __cplusplus
}
#endif

#ifndef __cplusplus
// Makes itself a query if it is still running after the catch.
PROF_PIPELINE void descend(int depth, int catch_at) {
  if (depth == 0)
    fail();
  (depth == catch_at ? attempt : descend)(depth - 1, catch_at);
  prof_query();
}
#else
void fail() {
  throw 1;
}

void attempt(int depth, int catch_at) {
  try {
    descend(depth, catch_at);
  } catch (int) { // NOLINT(bugprone-empty-catch)
  }
}

// A run that was left open would take in what follows, and this query with it.
static void run(int depth, int catch_at) {
  attempt(depth, catch_at);
  prof_query();
  prof_pipeline_begin("after");
  prof_pipeline_end();
}

int main() {
  run(0, -1);
  run(4, -1);
  run(4, 4);
}
#endif
