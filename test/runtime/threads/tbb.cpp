// oneTBB's loops and task groups are followed with no marks, and its exceptions pass through.
// RUN: %unchanged %plain_cxx -O2 %s -Wl,--no-as-needed -ltbb && %match %s --check-prefix=OUT < %t.out
// RUN: %rows %t.json | %match %s --implicit-check-not='{{.*tbb::detail.*}}'
// RUN: %cxx -O0 %s -ltbb -o %t && %profile %t && %rows %t.json | %match %s
// OUT:      caught 300
// OUT-NEXT: sum 499500
// OUT-NEXT: exit status 0
// CHECK: (process)/main/after_throws function
// CHECK: grouped/submit/submit (task)/{{(.*/)?}}work function
// CHECK: looped/blur/blur (parallel loop)/{{(.*/)?}}work function
// CHECK: nested/nested (parallel loop)/{{(.*/)?}}blur/blur (parallel loop)/{{(.*/)?}}work function
// CHECK-NOT: warning {{.*}}
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_group.h>

#include "truth.h"

PROF_KEEP static void work() {
  SPIN(5 * MS);
}

static void blur(int rows) {
  tbb::parallel_for(0, rows, [](int) { work(); });
}

static void submit(tbb::task_group &group) {
  group.run([] { work(); });
}

PROF_PIPELINE static void grouped() {
  tbb::task_group group;
  for (int i = 0; i < 30; i++)
    submit(group);
  group.wait();
}

PROF_PIPELINE static void looped() {
  blur(30);
}

PROF_PIPELINE static void nested() {
  tbb::parallel_for(0, 5, [](int) { blur(6); });
}

// If the loops that threw were still open, this would share its time with their idle members.
PROF_KEEP static void after_throws() {
  SPIN(100 * MS);
}

static int sum_below(int end) {
  auto add = [](const tbb::blocked_range<int> &range, int sum) {
    for (int i = range.begin(); i < range.end(); i++)
      sum += i;
    return sum;
  };
  tbb::static_partitioner in_slots;
  return tbb::parallel_reduce(tbb::blocked_range<int>(0, end), 0, add, std::plus<>(), in_slots);
}

int main() {
  grouped();
  looped();
  nested();
  int caught = 0;
  for (int i = 0; i < 300; i++) {
    try {
      tbb::parallel_for(0, 8, [](int) { throw 1; });
    } catch (int one) {
      caught += one;
    }
  }
  after_throws();
  prof_pipeline_begin("still_room");
  printf("caught %d\nsum %d\n", caught, sum_below(1000));
  prof_pipeline_end();
}
