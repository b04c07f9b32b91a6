// Four threads that each run a 100 ms pipeline at once make four runs of 100 ms, and three queries
// before each run change neither the count nor the mean.
// RUN: %cc -O2 -pthread %s -o %t && %profile %t > %t.measured
// RUN: %rows %t.json | %match %s
// RUN: jq -e --slurpfile measured %t.measured '.pipelines[1] | .min_ns >= 1e8 and \
// RUN:   .wall_ns >= $measured[0] and .wall_ns <= $measured[1]' %t.json
// CHECK:      pipeline serve runs=4 queries=12
// CHECK-NEXT: serve/render function
// CHECK-NEXT: end
#include <pthread.h>
#include <stdatomic.h>

#include "truth.h"

static atomic_llong inside_ns, outside_ns;

static void measure(void) {
  SPIN(2 * MS);
}

static void render(void) {
  SPIN(100 * MS);
}

PROF_PIPELINE static void serve(int is_query) {
  long long start = now_ns();
  if (is_query) {
    measure();
    prof_query(); // as late as can be
    return;
  }
  render();
  inside_ns += now_ns() - start;
}

static void *client(void *unused) {
  for (int i = 0; i < 3; i++)
    serve(1);
  long long start = now_ns();
  serve(0);
  outside_ns += now_ns() - start;
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, client, NULL);
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  printf("%lld %lld\n", (long long)inside_ns, (long long)outside_ns);
}
