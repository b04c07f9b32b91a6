// A stage for billing tests: an injected clock, no sampler, and threads that act only when told.
// A test moves the clock and takes each sample by hand, so every figure is exact.
#ifndef PROF_TEST_STAGE_H
#define PROF_TEST_STAGE_H

#include <pthread.h>
#include <semaphore.h>

#include "billing/billing.h"
#include "billing/collector.h"
#include "check.h"
#include "core/frame.h"
#include "core/invocation.h"
#include "process/snapshot.h"
#include "sampler/rounds.h"

#define INTERVAL_NS UINT64_C(1000000)

static uint64_t stage_clock_ns = NS_PER_SECOND;

int clock_gettime(clockid_t clock, struct timespec *now) { // NOLINT(readability-inconsistent-*)
  (void)clock;
  *now = (struct timespec){(time_t)(stage_clock_ns / NS_PER_SECOND),
                           (long)(stage_clock_ns % NS_PER_SECOND)};
  return 0;
}

static inline void stage_begin(uint64_t seed) {
  CHECK(thread_initialize(frame_end_all));
  timeline.seed = seed;
  collector_set_rate(1e9 / INTERVAL_NS);
  collector_start();
  thread_register();
}

// Time passes while the sampler gets no core.
static inline void starve(uint64_t ns) {
  stage_clock_ns += ns;
}

// Time passes, and the sampler takes every tick as it falls due.
static inline void pass(uint64_t ns) {
  uint64_t end_ns = stage_clock_ns + ns;
  for (;;) {
    uint64_t due_ns = timeline_system_ns(timeline_next_tick_ns(timeline_now_ns()));
    if (due_ns > end_ns)
      break;
    stage_clock_ns = due_ns;
    billing_catch_up(true);
  }
  stage_clock_ns = end_ns;
}

// What a pass would emit.
static inline const struct prof_site *site(enum prof_site_kind kind, const char *name) {
  static struct {
    struct prof_site site;
    char name[36];
  } sites[256];
  static int count;
  uint64_t identity = prof_identity(kind + 100, name);
  for (int i = 0; i < count; i++)
    if (site_identity(&sites[i].site) == identity)
      return &sites[i].site;
  CHECK(count < 256);
  snprintf(sites[count].name, sizeof sites[count].name, "%s", name);
  sites[count].site =
      (struct prof_site){.key = (uint32_t)identity,
                         .key_top = (uint32_t)(identity >> 32),
                         .name = (int32_t)(sites[count].name - (char *)&sites[count].site.name),
                         .line_and_kind = kind};
  return &sites[count++].site;
}

static inline void enter_as(enum prof_site_kind kind, const char *function) {
  thread_register();
  this_thread.token = tree_child_at(this_thread.token, site(kind, function));
}

static inline void enter(const char *function) {
  enter_as(PROF_SITE_FUNCTION, function);
}

static inline void leave(void) {
  this_thread.token = node_parent(this_thread.token);
}

struct actor {
  pthread_t thread;
  sem_t cue, done;
  void (*act)(void);
};

static inline void *actor_run(void *argument) {
  struct actor *actor = argument;
  while (sem_wait(&actor->cue) == 0 && actor->act) {
    actor->act();
    sem_post(&actor->done);
  }
  return NULL;
}

// Runs `act` on the actor's own thread, and waits for it.
static inline void on(struct actor *actor, void (*act)(void)) {
  if (!actor->act) {
    sem_init(&actor->cue, 0, 0);
    sem_init(&actor->done, 0, 0);
    CHECK_EQ(pthread_create(&actor->thread, NULL, actor_run, actor), 0);
  }
  actor->act = act;
  sem_post(&actor->cue);
  sem_wait(&actor->done);
}

// Valid until the next call. Checks that all pipelines' self times add up.
static inline const struct profile_pipeline *figures(const char *name) {
  static struct profile profile;
  profile_free(&profile);
  CHECK(snapshot_take(&profile));
  const struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(&profile, i)); i++)
    CHECK_EQ(table->rows[0].total_ns, table->wall_ns);
  for (size_t i = 0; (table = profile_table_at(&profile, i)); i++)
    if (strcmp(table->name, name) == 0)
      return table;
  check_fail(__FILE__, __LINE__, name);
}

// The self time of all rows of a name, in intervals.
static inline double self(const struct profile_pipeline *pipeline, const char *name) {
  uint64_t self_ns = 0;
  for (size_t i = 0; i < pipeline->row_count; i++)
    self_ns += strcmp(pipeline->rows[i].name, name) == 0 ? pipeline->rows[i].self_ns : 0;
  return (double)self_ns / INTERVAL_NS;
}

// The first row whose path ends in these names, which slashes part.
static inline const struct profile_row *row_at_path(const struct profile_pipeline *pipeline,
                                                    const char *path) {
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const char *end = path + strlen(path);
    for (int32_t at = (int32_t)i; at >= 0; at = pipeline->rows[at].parent, end--) {
      size_t length = strlen(pipeline->rows[at].name);
      if ((size_t)(end - path) < length ||
          strncmp(end - length, pipeline->rows[at].name, length) != 0)
        break;
      if ((end -= length) == path)
        return &pipeline->rows[i];
    }
  }
  check_fail(__FILE__, __LINE__, path);
}

static inline double total(const struct profile_pipeline *pipeline, const char *path) {
  return (double)row_at_path(pipeline, path)->total_ns / INTERVAL_NS;
}

static inline double percent(const char *pipeline, const char *row) {
  const struct profile_pipeline *all = figures(pipeline);
  return 100 * self(all, row) * INTERVAL_NS / (double)all->wall_ns;
}

#define CHECK_SELF(pipeline, name, intervals) CHECK_NEAR(self(pipeline, name), intervals, 1e-4)

#endif
