#include "sampler/census.h"

#include <string.h>

#include "core/shared_loop.h"
#include "sampler/leaf_rows.h"
#include "sampler/pool.h"
#include "sampler/trunk.h"

struct job_census {
  uint64_t round; // that the rest is for
  uint32_t members;
  uint32_t
      helpers[ROLES]; // threads of each pool in this job's loops, or in those of jobs within it
};

struct round census;
struct census_costs census_costs;
static size_t capacity;
static uint32_t all_helpers[ROLES];

struct job *census_keep(job_handle handle) {
  struct job *job = job_mark(handle, JOB_KEPT);
  uint64_t end_ns = job ? LOAD(job->end_ns) : 0;
  if (!job || (end_ns && end_ns < census.at_ns))
    return NULL;
  if (!job->census)
    job->census = pool_allocate(sizeof *job->census);
  return job->census ? job : NULL;
}

void census_forget(struct job *job) {
  pool_free(job->census, sizeof *job->census);
  job->census = NULL;
}

void census_clear(void) {
  census.count = 0;
  census.number++;
}

static void add(struct sample sample) {
  if (POOL_RESERVE(census.samples, capacity, census.count))
    census.samples[census.count++] = sample;
}

// A thread that has left all instrumented code, such as one in a library's pool, is nobody's. It
// is listed, as no threads, only if it has a group, whose life it is part of.
// Its jobs are kept at once: a reading is lost if its run ends first, which would count against
// whatever short runs do last.
void census_add(struct thread *thread, struct thread_reading at, bool is_settled) {
  for (const struct job *job = job_mark(at.place.job, JOB_KEPT); job;)
    job = job_mark(job->parent, JOB_KEPT);
  bool is_inside = at.place.token != &tree_root || at.place.job || at.place.context;
  if (at.place.token && (is_inside || at.group))
    add((struct sample){at, is_inside, thread, thread, .look_weight = 1, .is_settled = is_settled});
}

// A wait keeps its row, whatever a hook or a signal handler does meanwhile.
void census_add_leaves(void) {
  for (struct sample *sample = census.samples;
       census.count && sample < census.samples + census.count; sample++) {
    struct place *place = &sample->at.place;
    if (census.is_due)
      trunk_pay(place->token, census.number, census.ticks, (uint64_t)census.weight_ns);
    if (activity_of(place->token) != WORKING)
      continue;
    struct leaf_row row = leaf_row_under(place->token, sample->at.word);
    place->token = row.node;
    if (!census.is_due || sample->is_asleep)
      continue;
    census_costs.working_ns += census.weight_ns;
    census_costs.marks_ns += census.weight_ns * row.marks / 1000;
    census_costs.runtime_ns += row.node->label == &label_profiler ? census.weight_ns : 0;
  }
}

// `handle` is the job that misses them.
static void add_missing(const struct job *team, job_handle handle, const struct label *wait,
                        uint32_t threads) {
  add((struct sample){.at.place = {tree_child(team->anchor, wait), handle, team->context},
                      .threads = threads,
                      .actor = LOAD(team->owner),
                      .look_weight = 1});
}

// A member is present if it is in the team, or in a job that it started from there. A thread that
// is on loan is present twice: at work in the borrower's invocation, and missed in the lender's.
// Each team gets a sample of no threads, for its missing members.
static void count_members(void) {
  for (size_t i = 0; i < census.count; i++) {
    job_handle handle = census.samples[i].threads ? census.samples[i].at.place.job : 0;
    for (struct job *job; (job = census_keep(handle)); handle = job->parent) {
      if (job->census->round == census.number) {
        job->census->members++;
        break;
      }
      *job->census = (struct job_census){.round = census.number, .members = 1};
      if (job->pipeline)
        continue;
      if (!job->lender)
        add_missing(job, handle, &label_idle, 0);
      else if (census_keep(job->lender))
        add_missing(job, job->lender, &label_pool_busy, 1);
    }
  }
}

// All members of a loop on a pool are its helpers, but for the thread that began it.
static void count_helpers(const struct job *team) {
  enum label_role pool = shared_loop_pool(team);
  uint32_t helpers = team->census->members - 1;
  if (pool == ROLE_OWN || !helpers)
    return;
  all_helpers[pool] += helpers;
  for (const struct job *job = team; job; job = census_keep(job->parent))
    job->census->helpers[pool] += helpers;
}

// How many threads of a team's pool are in the loops of other invocations.
static uint32_t helpers_elsewhere(const struct job *team) {
  enum label_role pool = shared_loop_pool(team);
  const struct job *invocation = team;
  while (invocation && !invocation->pipeline)
    invocation = census_keep(invocation->parent);
  return invocation ? all_helpers[pool] - invocation->census->helpers[pool] : 0;
}

void census_add_missing(void) {
  size_t threads = census.count;
  count_members();
  size_t end = census.count;
  memset(all_helpers, 0, sizeof all_helpers);
  for (size_t i = threads; i < end; i++)
    if (!census.samples[i].threads)
      count_helpers(job_find(census.samples[i].at.place.job));
  for (size_t i = threads; i < end; i++) {
    if (census.samples[i].threads)
      continue;
    job_handle handle = census.samples[i].at.place.job;
    const struct job *team = job_find(handle);
    uint32_t size = LOAD(team->team_size);
    uint32_t missing = size > team->census->members ? size - team->census->members : 0;
    uint32_t elsewhere = helpers_elsewhere(team);
    uint32_t busy = elsewhere < missing ? elsewhere : missing;
    census.samples[i].threads = missing - busy;
    if (busy)
      add_missing(team, handle, &label_pool_busy, busy);
  }
}
