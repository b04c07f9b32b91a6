// A oneTBB task is followed, and yet the scheduler's current task is the program's own object, with
// its own type. oneTBB's task dependencies rest on that.
// RUN: %plain_cxx -c %S/Inputs/tbb-scheduler.cpp -o %t.o
// RUN: %cxx -O1 %s %t.o -ltbb -o %t && %profile %t | %match %s
// RUN: jq -e '[.pipelines[1].rows[].tasks] | add == 2' %t.json
// CHECK:      executed first 1
// CHECK-NEXT: executed second 1
// CHECK-NEXT: cancelled first 1
// CHECK-NEXT: cancelled second 1
#include <cstdio>
#include <tbb/task_group.h>

#include "prof.h"

namespace d1 = tbb::detail::d1;

d1::task *current_task();
void run_queued(bool is_cancelled);

struct Step : d1::task {
  const char *name;
  Step *next;

  Step(const char *name, Step *next) : name(name), next(next) {}
  task *execute(d1::execution_data & /*data*/) override {
    return say("executed");
  }
  task *cancel(d1::execution_data & /*data*/) override {
    return say("cancelled");
  }

  virtual task *say(const char *what) {
    printf("%s %s %d\n", what, name, int(dynamic_cast<Step *>(current_task()) == this));
    return next;
  }
};

PROF_PIPELINE static void run(bool is_cancelled) {
  tbb::task_group_context context;
  Step second("second", nullptr);
  Step first("first", &second);
  d1::spawn(first, context);
  run_queued(is_cancelled);
}

int main() {
  run(false);
  run(true);
}
