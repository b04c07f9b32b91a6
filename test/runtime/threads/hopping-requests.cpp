// 10,000 interleaved requests, each of which hops threads, give the program's own count and p99.
// The program reads its clock on both sides of each end, so the truth lies between two figures.
// RUN: %cxx -O2 %s -o %t && %profile %t > %t.truth
// RUN: jq -e --slurpfile p99 %t.truth '.pipelines[] | select(.name == "request") \
// RUN:   | .runs == 10000 and .p99_ns >= 0.98 * $p99[0] and .p99_ns <= 1.02 * $p99[1]' %t.json
// RUN: %rows %t.json | %match %s
// CHECK: pipeline request runs=10000 queries=0
// CHECK: request/(suspended) suspended
#include <algorithm>
#include <future>

#include "Inputs/pool.h"
#include "prof.hpp"
#include "truth.h"

enum { REQUESTS = 10000, AT_ONCE = 50 };

static long long least_ns[REQUESTS], most_ns[REQUESTS];

PROF_KEEP static void step() {
  SPIN(20 * US);
}

static std::future<void> start(int id, Pool &parsers, Pool &writers) {
  auto done = std::make_shared<std::promise<void>>();
  long long before = now_ns();
  prof_task request = prof_pipeline_open("request");
  long long after = now_ns();
  auto reply = [=] {
    prof::carry(step, request)();
    least_ns[id] = now_ns() - after;
    prof_pipeline_close(request);
    most_ns[id] = now_ns() - before;
    done->set_value();
  };
  std::future<void> result = done->get_future();
  parsers.submit(prof::carry(
      [=, &writers] {
        step();
        writers.submit(reply);
      },
      request));
  return result;
}

int main() {
  Pool writers(2);
  Pool parsers(2);
  std::future<void> pending[AT_ONCE];
  for (int id = 0; id < REQUESTS + AT_ONCE; id++) {
    if (id >= AT_ONCE)
      pending[id % AT_ONCE].get();
    if (id < REQUESTS)
      pending[id % AT_ONCE] = start(id, parsers, writers);
  }
  std::sort(least_ns, least_ns + REQUESTS);
  std::sort(most_ns, most_ns + REQUESTS);
  printf("%lld %lld\n", least_ns[(REQUESTS * 99 / 100) - 1], most_ns[REQUESTS * 99 / 100]);
}
