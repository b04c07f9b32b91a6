// Some threads call a Halide pipeline at once, with three bounds queries before each run.
// Prints the mean time of a run in nanoseconds, by the callers' own clock.
#include <HalideRuntime.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef CALLERS
#define CALLERS 2
#endif

enum { QUERIES = 3, SIDE = 256, INPUT_SIDE = SIDE + 16 };

int blur(halide_buffer_t *input, halide_buffer_t *output);

static long runs;

static long long clock_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (now.tv_sec * 1000000000LL) + now.tv_nsec;
}

static halide_buffer_t image(void *pixels, int side, halide_dimension_t *shape) {
  shape[0] = (halide_dimension_t){.extent = side, .stride = 1};
  shape[1] = (halide_dimension_t){.extent = side, .stride = side};
  return (halide_buffer_t){
      .host = pixels, .type = {halide_type_float, 32, 1}, .dimensions = 2, .dim = shape};
}

static void call(void *from, void *to) {
  halide_dimension_t shapes[2][2];
  halide_buffer_t input = image(from, INPUT_SIDE, shapes[0]);
  halide_buffer_t output = image(to, SIDE, shapes[1]);
  if (blur(&input, &output) != 0)
    abort();
}

static void *caller(void *total_ns) {
  float *from = calloc((size_t)INPUT_SIDE * INPUT_SIDE, sizeof *from);
  float *to = calloc((size_t)SIDE * SIDE, sizeof *to);
  for (long run = 0; run < runs; run++) {
    for (int query = 0; query < QUERIES; query++)
      call(query == 1 ? from : NULL, query == 0 ? to : NULL);
    long long start = clock_ns();
    call(from, to);
    *(long long *)total_ns += clock_ns() - start;
  }
  free(from);
  free(to);
  return NULL;
}

int main(int count, char **arguments) {
  runs = strtol(arguments[count - 1], NULL, 10);
  pthread_t threads[CALLERS];
  long long totals_ns[CALLERS] = {0};
  for (int i = 0; i < CALLERS; i++)
    pthread_create(&threads[i], NULL, caller, &totals_ns[i]);
  long long sum_ns = 0;
  for (int i = 0; i < CALLERS; i++) {
    pthread_join(threads[i], NULL);
    sum_ns += totals_ns[i];
  }
  printf("%lld\n", sum_ns / (CALLERS * runs));
}
