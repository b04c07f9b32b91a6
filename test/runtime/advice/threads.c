// Each rule about threads fires on a program with its fault, and is silent on the mended one.
// On a loaded machine, libomp's yielding between tasks would be a real fault of every case.
// RUN: %cc -O2 %openmp %s -o %t && export OMP_NUM_THREADS=2 KMP_USE_YIELD=0
// RUN: %advises(ragged_loop)
// RUN: %advises(fine_tasks)
// RUN: %advises(serial_stage)
// RUN: %advises(lock_contention)
//
// The table names the row, the evidence and the remedy, and the command agrees with the runtime.
// RUN: PROF_OUTPUT=%t.json %t serial_stage 2> %t.table && %retry FileCheck %s < %t.table
// RUN: %prof report %t.json | FileCheck %s
// RUN: %prof report --json %t.json | jq -e '.pipelines[1].advice[0].row == "prepare"'
// CHECK:      advice: prepare: it works on one thread for {{[0-9]+}}% of the time, so no number of
// CHECK-NEXT: times faster. Make it parallel too
#include "truth.h"

enum { PIECES = 200, PIECE_NS = 1000000 };

static int is_mended;

// Half of the pieces have no work.
static void ragged_loop(void) {
#pragma omp parallel for schedule(dynamic, is_mended ? 1 : PIECES)
  for (int i = 0; i < 2 * PIECES; i++)
    SPIN(i < PIECES ? PIECE_NS : 0);
}

static void fine_tasks(void) {
  int tasks = is_mended ? PIECES : 1000 * PIECES;
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < tasks; i++) {
#pragma omp task
    SPIN(is_mended ? PIECE_NS : 100);
  }
}

PROF_KEEP static void in_parallel(void) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < PIECES; i++)
    SPIN(PIECE_NS);
}

PROF_KEEP static void prepare(long long ns) {
  SPIN(ns);
}

// The stages last as long as each other, however much other work slows the first.
static void serial_stage(void) {
  long long start = now_ns();
  in_parallel();
  if (is_mended)
    in_parallel();
  else
    prepare(now_ns() - start);
}

static void lock_contention(void) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < PIECES; i++) {
    SPIN(is_mended ? PIECE_NS : 0);
#pragma omp critical
    SPIN(is_mended ? 0 : PIECE_NS);
  }
}

int main(int count, char **words) {
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {{"ragged_loop", ragged_loop},
               {"fine_tasks", fine_tasks},
               {"serial_stage", serial_stage},
               {"lock_contention", lock_contention}};
  is_mended = count > 2;
  prof_pipeline_begin("case");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    if (strcmp(words[1], cases[i].name) == 0)
      cases[i].run();
  prof_pipeline_end();
}
