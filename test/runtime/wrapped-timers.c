// A begin that a helper makes lasts until its end, and lies under the helper's caller. Names are
// copied.
// RUN: %cc -O2 %opt(keep=*) %s -o %t && %profile %t && %rows %t.json | %match %s
// CHECK:      pipeline (process) runs=1 queries=0
// CHECK-NEXT: (process)/main function
// CHECK-NEXT: (process)/main/frame 1 pipeline
// CHECK-NEXT: pipeline frame 1 runs=4 queries=0
// CHECK-NEXT: frame 1/draw function
// CHECK-NEXT: frame 1/draw/pass 2 region
// CHECK-NEXT: frame 1/draw/pass 2/shade function
// CHECK-NEXT: frame 1/shade function
// CHECK-NEXT: end
#include "truth.h"

static char name[32];

static void start(void (*begin)(const char *), const char *word, int number) {
  snprintf(name, sizeof name, "%s %d", word, number);
  begin(name);
  memset(name, 'x', sizeof name - 1);
}

static void stop_pass(void) {
  prof_region_end("pass 2");
}

static void stop_frame(void) {
  prof_pipeline_end();
}

static void shade(void) {
  SPIN(5 * MS);
}

static void draw(void) {
  start(prof_region_begin, "pass", 2);
  shade();
  stop_pass();
}

int main(void) {
  for (int i = 0; i < 4; i++) {
    start(prof_pipeline_begin, "frame", 1);
    draw();
    shade();
    stop_frame();
  }
}
