// Threads that wait on an atomic or a stream take no share from one that works.
// RUN: %cxx -std=c++20 -O2 %s -o %t && %profile %t
// RUN: %retry jq -e '.pipelines[1] | .wall_ns as $wall | .rows[] | select(.name == "compute") | \
// RUN:   .total_ns > 0.6 * $wall' %t.json
#include <atomic>
#include <thread>
#include <unistd.h>

#include "truth.h"

static void compute() {
  SPIN(300 * MS);
}

PROF_PIPELINE static void job(FILE *input, int output) {
  std::atomic<int> done{0};
  std::thread waiter([&] { done.wait(0); });
  std::thread reader([&] {
    char line[8];
    (void)!fgets(line, sizeof line, input);
  });
  compute();
  done = 1;
  done.notify_all();
  close(output);
  waiter.join();
  reader.join();
}

int main() {
  int ends[2];
  if (pipe(ends) != 0)
    return 1;
  job(fdopen(ends[0], "r"), ends[1]);
}
