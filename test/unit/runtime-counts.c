// Threads count, and keep one another's promises before and after the invocations end, while the
// real sampler runs and another thread reads. Nothing is lost, counted twice or left by a query.
#include <pthread.h>
#include <stdatomic.h>

#include "check.h"
#include "core/count.h"
#include "process/snapshot.h"
#include "prof.h"

enum { THREADS = 4, RUNS = 3000, ALL_RUNS = THREADS * RUNS };

static const struct libprof_calls *calls;
static struct count *_Atomic promised;
static atomic_bool is_done;

static void hand_on(struct count *count) {
  count_keep_promise(atomic_exchange(&promised, count), (struct amounts){.ns = 7});
}

static void *work(void *unused) {
  for (int run = 0; run < RUNS; run++) {
    calls->pipeline_begin("outer");
    calls->pipeline_begin("inner");
    struct subject subject = {.kind = SUBJECT_OPERATION, .operation = OFFLOAD_READ};
    struct count *count = count_find(this_thread.record->job, &subject);
    count_add(count, (struct amounts){.calls = 1, .bytes = 3});
    count_promise(count);
    hand_on(count);
    if (run % 2)
      calls->query();
    calls->pipeline_end();
    calls->pipeline_end();
  }
  return unused;
}

static void *read_all_the_time(void *unused) {
  while (!is_done)
    free(calls->json());
  return unused;
}

static void check_reads(const struct profile *profile, const char *name, uint64_t expected) {
  const struct profile_pipeline *pipeline = profile->pipelines;
  while (strcmp(pipeline->name, name) != 0)
    pipeline++;
  CHECK_EQ(pipeline->offload[OFFLOAD_READ].calls, expected);
  CHECK_EQ(pipeline->offload[OFFLOAD_READ].bytes, 3 * expected);
  CHECK_EQ(pipeline->offload[OFFLOAD_READ].ns, 7 * expected);
}

void libprof_start(void); // a strong reference, which takes the runtime from its archive

int main(void) {
  setenv("PROF_REPORT", "off", 1);
  setenv("PROF_RATE", "20000", 1);
  libprof_start();
  calls = libprof_linked_calls();
  pthread_t reader;
  pthread_t threads[THREADS];
  pthread_create(&reader, NULL, read_all_the_time, NULL);
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  is_done = true;
  pthread_join(reader, NULL);
  hand_on(NULL);
  struct profile profile;
  CHECK(snapshot_take(&profile));
  check_reads(&profile, "(process)", ALL_RUNS);
  check_reads(&profile, "outer", ALL_RUNS);
  check_reads(&profile, "inner", ALL_RUNS / 2);
  profile_free(&profile);
}
