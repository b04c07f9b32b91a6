// A thread's first token calls into libc with vector registers and the red zone live.
// RUN: %unchanged %plain_cc -O3 -march=native %s && grep 'exit status 0' %t.out
#include <pthread.h>

#include "truth.h"

typedef double wide __attribute__((vector_size(32)));
static volatile int count = 100;

PROF_KEEP static double blend(wide a, wide b, long double c, double d) {
  volatile double scratch[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  for (int i = 0; i < count; i++)
    a += b * scratch[i % 8];
  return a[0] + a[1] + a[2] + a[3] + (double)c + d;
}

PROF_SKIP static void *run(void *unused) {
  double seed = count;
  printf("%a\n", blend((wide){1, 2, 3, seed}, (wide){seed, 6, 7, 8}, seed / 3, seed));
  return unused;
}

int main(void) {
  // Through a pointer, so that the runtime first meets the thread at its token.
  __typeof__(pthread_create) *volatile create = pthread_create;
  pthread_t thread;
  create(&thread, NULL, run, NULL);
  pthread_join(thread, NULL);
}
