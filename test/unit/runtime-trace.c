// Threads note events for their own runs and for one that they share, while the sampler's part runs
// beside them. Every run is written once, with all its events. The sanitizers run this too.
#include <pthread.h>

#include "base/settings.h"
#include "billing/collector.h"
#include "check.h"
#include "core/frame.h"
#include "core/invocation.h"
#include "core/region.h"
#include "core/task.h"
#include "features/trace/trace.h"
#include "features/trace/trace_encoder.h"
#include "features/trace/trace_runs.h"
#include "features/trace/trace_site.h"

enum { WORKERS = 3, RUNS = 3000, EVENTS = 5 };

static prof_task shared;
static uint32_t finished_count;

static void note_event(void) {
  region_begin("event");
  region_end("event");
}

static void *work(void *unused) {
  for (int run = 0; run < RUNS; run++) {
    invocation_begin("own");
    for (int event = 0; event < EVENTS; event++)
      note_event();
    invocation_end();
    task_enter(shared);
    note_event();
    task_leave();
  }
  __atomic_fetch_add(&finished_count, 1, __ATOMIC_RELEASE);
  return unused;
}

// With no parameters and no arguments, a run is seven numbers and an event is four.
static int count_runs_with(uint64_t events) {
  int count = 0;
  const uint8_t *end = encoder_output->data + encoder_output->size;
  for (const uint8_t *at = encoder_output->data + LOG_MAGIC_BYTES + 1; at < end;) {
    uint8_t type = *at;
    uint64_t size;
    at = log_get_number(at + 1, end, &size);
    CHECK(at);
    uint64_t numbers = 0;
    for (; size; size--)
      numbers += *at++ < 0x80;
    count += type == LOG_RECORD_RUN && numbers == 7 + (4 * events);
  }
  return count;
}

int main(void) {
  CHECK(thread_initialize(frame_end_all));
  collector_set_rate(0.01);
  collector_start();
  settings.trace_path = "unused";
  trace_feature.start();
  shared = invocation_open("shared");
  pthread_t workers[WORKERS];
  for (int i = 0; i < WORKERS; i++)
    CHECK_EQ(pthread_create(&workers[i], NULL, work, NULL), 0);
  while (ACQUIRE(finished_count) < WORKERS) {
    trace_runs_collect();
  }
  invocation_close(shared);
  CHECK_EQ(trace_runs_conclude(), 0);
  CHECK_EQ(count_runs_with(EVENTS), WORKERS * RUNS);
  CHECK_EQ(count_runs_with((uint64_t)WORKERS * RUNS), 1);
  for (int i = 0; i < WORKERS; i++)
    pthread_join(workers[i], NULL);
}
