// Every kind of task computes what it does without the plugin.
// RUN: export OMP_CANCELLATION=true OMP_WAIT_POLICY=passive
// RUN: %unchanged %plain_cxx -O2 %openmp %s && %match %s < %t.out
// CHECK:      copies 4950 aligned 1
// CHECK-NEXT: loops 4950 4950 99 5650
// CHECK-NEXT: chain 1234
// CHECK-NEXT: detached 2
// CHECK-NEXT: untied 200
// CHECK-NEXT: cancelled 0
// CHECK-NEXT: exit status 0
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <omp.h>
#include <vector>

static void copies() {
  std::atomic<int> sum{0};
  std::atomic<bool> is_aligned{true};
  for (int i = 0; i < 100; i++) {
    std::vector<int> values(3, i);
    struct {
      alignas(64) int value;
    } wide = {i};
#pragma omp task firstprivate(values, wide) shared(sum, is_aligned) if (i % 2)
    {
      sum += values[2];
      if (reinterpret_cast<uintptr_t>(&wide) % 64 || wide.value != values[0])
        is_aligned = false;
    }
  }
#pragma omp taskwait
  printf("copies %d aligned %d\n", sum.load(), int(is_aligned));
}

static void loops(unsigned long long count) {
  long sum = 0;
#pragma omp taskloop reduction(+ : sum) num_tasks(7)
  for (int i = 0; i < 100; i++)
    sum += i;
  std::atomic<unsigned long long> wide_sum{0};
  unsigned long long last = 0;
#pragma omp taskloop shared(wide_sum) lastprivate(last) grainsize(3)
  for (unsigned long long i = 0; i < count; i++) {
    wide_sum += i;
    last = i;
  }
  std::vector<int> offsets(1, 7);
  std::atomic<int> shifted{0};
#pragma omp taskloop firstprivate(offsets) shared(shifted) nogroup
  for (int i = 0; i < 100; i++)
    shifted += i + offsets[0];
#pragma omp taskwait
  printf("loops %ld %llu %llu %d\n", sum, wide_sum.load(), last, shifted.load());
}

static void chain() {
  int digits = 0;
  for (int i = 1; i <= 4; i++) {
#pragma omp task depend(inout : digits) shared(digits)
    digits = (10 * digits) + i;
  }
#pragma omp taskwait
  printf("chain %d\n", digits);
}

static void detached() {
  std::atomic<int> done{0};
  std::vector<int> one(1, 1);
  omp_event_handle_t first{};
  omp_event_handle_t second{};
#pragma omp task detach(first) shared(done)
  {
    done++;
    omp_fulfill_event(first);
  }
#pragma omp task detach(second) shared(done) firstprivate(one)
  {
    done += one[0];
    omp_fulfill_event(second);
  }
#pragma omp taskwait
  printf("detached %d\n", done.load());
}

static void untied() {
  std::atomic<int> steps{0};
  for (int i = 0; i < 100; i++) {
#pragma omp task untied shared(steps)
    {
      steps++;
#pragma omp taskyield
      steps++;
    }
  }
#pragma omp taskwait
  printf("untied %d\n", steps.load());
}

static void cancelled() {
  int runs = 0;
#pragma omp taskgroup
  {
#pragma omp task depend(out : runs)
    {
#pragma omp cancel taskgroup
    }
#pragma omp task depend(inout : runs) shared(runs)
    runs++;
  }
  printf("cancelled %d\n", runs);
}

int main(int count, char ** /*arguments*/) {
#pragma omp parallel num_threads(3)
#pragma omp single
  {
    copies();
    loops(100ULL * count);
    chain();
    detached();
    untied();
    cancelled();
  }
}
