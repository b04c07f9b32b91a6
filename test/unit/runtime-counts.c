// Threads count, and add to one another's counts before and after the invocations end, while the
// real sampler runs and another thread reads. Nothing is lost, counted twice or left by a query.
#include <pthread.h>
#include <stdatomic.h>

#include "check.h"
#include "core/count.h"
#include "process/snapshot.h"
#include "prof.h"

enum { THREADS = 4, RUNS = 3000, ALL_RUNS = THREADS * RUNS };

static const struct libprof_calls *calls;
static struct count *_Atomic retained;
static atomic_bool is_done;

static bool put(const struct count *count, struct profile_row *row, struct profile_pipeline *out) {
  (void)row;
  count_read(count, &out->offload[OFFLOAD_READ]);
  return true;
}

static const struct count_kind reads = {.value_bytes = sizeof(struct profile_operation),
                                        .put = put};

static void hand_on(struct count *count) {
  struct count *earlier = atomic_exchange(&retained, count);
  count_add(earlier, &(struct profile_operation){.ns = 7});
  if (earlier)
    count_release(earlier->set);
}

static void *work(void *unused) {
  for (int run = 0; run < RUNS; run++) {
    calls->pipeline_begin("outer");
    calls->pipeline_begin("inner");
    struct subject subject = {.kind = &reads};
    struct count *count = count_find(this_thread.record->job, &subject);
    count_add(count, &(struct profile_operation){.calls = 1, .bytes = 3});
    CHECK(count_retain(count->set));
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
