// With one worker in Halide's pool, `hog` holds on to it for as long as `starved` runs.
// Afterwards `uneven` has the pool to itself, and too little for it to do.
#include <HalideRuntime.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "truth.h"

static atomic_int holders, is_released;

// NOLINTBEGIN(readability-non-const-parameter): Halide gives the type
static int hold(void *user, int index, uint8_t *closure) {
  (void)user, (void)index, (void)closure;
  for (holders++; !is_released;)
    usleep(1000);
  return 0;
}

static int work(void *user, int index, uint8_t *closure) {
  (void)user, (void)closure;
  SPIN(index * (200 * MS));
  return 0;
}
// NOLINTEND(readability-non-const-parameter)

PROF_PIPELINE static void *hog(void *unused) {
  halide_do_par_for(NULL, hold, 0, 2, NULL);
  return unused;
}

PROF_PIPELINE static void starved(void) {
  halide_do_par_for(NULL, work, 0, 2, NULL);
}

PROF_PIPELINE static void uneven(void) {
  halide_do_par_for(NULL, work, 0, 2, NULL);
}

int main(void) {
  halide_set_num_threads(2);
  pthread_t other;
  pthread_create(&other, NULL, hog, NULL);
  while (holders < 2)
    usleep(1000);
  starved();
  is_released = 1;
  pthread_join(other, NULL);
  uneven();
}
