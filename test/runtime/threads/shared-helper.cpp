// Two concurrent pipelines give one parallel helper work in the ratio 1 to 3. Each is billed the
// thread time that it measured for itself, on every kind of pool.
// RUN: %cxx -O2 %openmp %s -ltbb -o %t
// RUN: for pool in openmp omp-tasks threads tbb tbb-group home-made; do \
// RUN:   %profile OMP_WAIT_POLICY=passive %t $pool > %t.truth || exit 2; \
// RUN:   %retry jq -e --slurpfile truth %t.truth -f %S/Inputs/billed-as-measured.jq %t.json || exit; \
// RUN: done
#include <atomic>
#include <future>
#include <string>
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include "Inputs/pool.h"
#include "prof.hpp"
#include "truth.h"

using Total = std::atomic<long long>;

enum { CHUNKS = 4, RUNS = 8 };

static std::string kind;
static Pool *pool;

PROF_KEEP static void chunk(long long ns, Total &total) {
  long long start = now_ns();
  SPIN(ns);
  total += now_ns() - start;
}

template <class Body> static void on_openmp(Body body) {
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < CHUNKS; i++)
    body();
}

template <class Body> static void on_omp_tasks(Body body) {
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int i = 0; i < CHUNKS; i++) {
#pragma omp task
    body();
  }
}

template <class Body> static void on_threads(Body body) {
  std::thread threads[CHUNKS];
  for (std::thread &thread : threads)
    thread = std::thread(body);
  for (std::thread &thread : threads)
    thread.join();
}

template <class Body> static void on_tbb_group(Body body) {
  tbb::task_group group;
  for (int i = 0; i < CHUNKS; i++)
    group.run(body);
  group.wait();
}

template <class Body> static void on_own_pool(Body body) {
  std::future<void> results[CHUNKS];
  for (std::future<void> &result : results) {
    auto job = std::make_shared<std::packaged_task<void()>>(prof::carry(body));
    result = job->get_future();
    pool->submit([job] { (*job)(); });
  }
  for (std::future<void> &result : results)
    result.get();
}

static void helper(long long ns, Total &total) {
  auto body = [&] { chunk(ns, total); };
  if (kind == "openmp")
    on_openmp(body);
  else if (kind == "omp-tasks")
    on_omp_tasks(body);
  else if (kind == "threads")
    on_threads(body);
  else if (kind == "tbb")
    tbb::parallel_for(0, int(CHUNKS), [&](int) { body(); });
  else if (kind == "tbb-group")
    on_tbb_group(body);
  else
    on_own_pool(body);
}

PROF_PIPELINE static void light(Total &total) {
  helper(10 * MS, total);
}

PROF_PIPELINE static void heavy(Total &total) {
  helper(30 * MS, total);
}

int main(int count, char **arguments) {
  kind = arguments[count - 1];
  Pool own(2);
  pool = &own;
  Total light_ns{0};
  Total heavy_ns{0};
  std::thread other([&] {
    for (int i = 0; i < RUNS; i++)
      light(light_ns);
  });
  for (int i = 0; i < RUNS; i++)
    heavy(heavy_ns);
  other.join();
  printf("{\"light\": %lld, \"heavy\": %lld}\n", light_ns.load(), heavy_ns.load());
}
