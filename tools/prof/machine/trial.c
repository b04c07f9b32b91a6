#include "machine/trial.h"

#include "support/failure.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

// About a batch goes between looks at the clock: enough to hide their cost, and so little that all
// threads stop together.
enum { BATCH_BYTES = 8 << 20, HUGE_PAGE_BYTES = 2 << 20, VECTOR_BYTES = 64 };

struct member {
  int cpu;
  char *data;
  size_t bytes;
  pthread_t thread;
  const struct trial *trial;
  atomic_size_t *arrived;
  double start, end, cpu_seconds, done;
};

static double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

static void prepare_data(struct member *member) {
  if (!member->data || member->bytes < member->trial->bytes) {
    free(member->data);
    member->bytes = (member->trial->bytes / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
    member->data = must(aligned_alloc(HUGE_PAGE_BYTES, member->bytes));
    madvise(member->data, member->bytes, MADV_HUGEPAGE);
    memset(member->data, 1, member->bytes);
  }
  for (size_t at = 0; at < VECTOR_BYTES; at += sizeof(double)) {
    if (member->trial->precision == DOUBLE)
      memcpy(member->data + at, &(double){1}, sizeof(double));
    else
      memcpy(member->data + at, (float[]){1, 1}, sizeof(double));
  }
}

static void *work(void *argument) {
  struct member *member = argument;
  const struct trial *trial = member->trial;
  prepare_data(member);
  size_t repeats = trial->bytes ? ((BATCH_BYTES - 1) / trial->bytes) + 1 : 1;
  size_t pieces = (trial->bytes / BATCH_BYTES) + 1;
  size_t piece_bytes = trial->bytes / pieces / KERNEL_BLOCK_BYTES * KERNEL_BLOCK_BYTES;
  trial->run(member->data, trial->bytes);
  atomic_fetch_add(member->arrived, 1);
  while (atomic_load(member->arrived) < trial->threads) {
  }
  uint64_t done = 0;
  double cpu_start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  member->start = seconds_on(CLOCK_MONOTONIC);
  member->end = member->start;
  for (size_t piece = 0; member->end - member->start <= trial->seconds; piece++) {
    char *data = member->data + (piece % pieces * piece_bytes);
    for (size_t i = 0; i < repeats; i++)
      done += trial->run(data, piece_bytes);
    member->end = seconds_on(CLOCK_MONOTONIC);
  }
  member->cpu_seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu_start;
  member->done = (double)done;
  return NULL;
}

static void start(struct member *member) {
  cpu_set_t *only = must(CPU_ALLOC(member->cpu + 1));
  size_t bytes = CPU_ALLOC_SIZE(member->cpu + 1);
  CPU_ZERO_S(bytes, only);
  CPU_SET_S(member->cpu, bytes, only);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setaffinity_np(&attributes, bytes, only);
  int error = pthread_create(&member->thread, &attributes, work, member);
  if (error)
    fail("cannot start a thread on processor %d: %s", member->cpu, strerror(error));
  pthread_attr_destroy(&attributes);
  CPU_FREE(only);
}

struct trial_result crew_run(struct crew *crew, const struct trial *trial) {
  atomic_size_t arrived = 0;
  struct member *end = crew->members + trial->threads;
  for (struct member *member = crew->members; member < end; member++) {
    member->trial = trial;
    member->arrived = &arrived;
    start(member);
  }
  struct member sum = {.start = INFINITY};
  for (struct member *member = crew->members; member < end; member++) {
    pthread_join(member->thread, NULL);
    member->arrived = NULL;
    sum.start = fmin(sum.start, member->start);
    sum.end = fmax(sum.end, member->end);
    sum.cpu_seconds += member->cpu_seconds;
    sum.done += member->done;
  }
  double seconds = sum.end - sum.start;
  return (struct trial_result){sum.done / seconds,
                               sum.cpu_seconds / seconds / (double)trial->threads};
}

struct crew crew_make(const struct topology *topology) {
  struct crew crew = {must_allocate(topology->cpu_count, sizeof *crew.members),
                      topology->cpu_count};
  for (size_t i = 0; i < crew.count; i++)
    crew.members[i].cpu = topology->cpus[i];
  return crew;
}

void crew_free(struct crew *crew) {
  for (size_t i = 0; i < crew->count; i++)
    free(crew->members[i].data);
  free(crew->members);
}
