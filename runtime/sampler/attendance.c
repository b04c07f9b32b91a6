#include "sampler/attendance.h"

#include <string.h>

#include "core/shared_loop.h"
#include "sampler/pool.h"

struct attendance attendance;

static size_t capacity;
static uint64_t round_number, round_ns;

struct job *attendance_keep(job_handle handle) {
  struct job *job = job_mark(handle, JOB_KEPT);
  uint64_t end_ns = job ? LOAD(job->end_ns) : 0;
  if (!job || (end_ns && end_ns < round_ns))
    return NULL;
  if (!job->account)
    job->account = pool_allocate(sizeof *job->account);
  return job->account ? job : NULL;
}

// True the first time in a round.
static bool open_account(struct account *account) {
  if (account->round == round_number)
    return false;
  *account = (struct account){.samples = account->samples, .round = round_number};
  return true;
}

static void add(struct presence presence) {
  if (attendance.count == capacity) {
    size_t room = capacity ? 2 * capacity : 16;
    struct presence *larger = pool_allocate(room * sizeof *larger);
    if (!larger)
      return;
    if (attendance.count)
      memcpy(larger, attendance.presences, attendance.count * sizeof *larger);
    pool_free(attendance.presences, capacity * sizeof *larger);
    attendance.presences = larger;
    capacity = room;
  }
  attendance.presences[attendance.count++] = presence;
}

static void add_presence(struct place place, uint32_t threads) {
  add((struct presence){place, threads, NULL});
}

// A thread that has left all instrumented code, such as one in a pool, is nobody's.
void attendance_add(const struct thread *thread, struct place place) {
  if (place.token && (place.token != &tree_root || place.job || place.context))
    add((struct presence){place, 1, thread});
}

static struct place place_in(const struct job *job, job_handle handle, const struct label *wait) {
  return (struct place){tree_child(job->anchor, wait), handle, job->context};
}

// A member is present if it is in the team, or in a job that it started from there. A thread that
// is on loan is present twice: at work in the borrower's invocation, and missed in the lender's.
// Each team gets a presence of no threads, for its missing members.
static void count_members(void) {
  for (size_t i = 0; i < attendance.count; i++) {
    job_handle handle = attendance.presences[i].threads ? attendance.presences[i].place.job : 0;
    for (struct job *job; (job = attendance_keep(handle)); handle = job->parent) {
      bool is_first = open_account(job->account);
      job->account->members++;
      if (!is_first)
        break;
      if (job->pipeline)
        continue;
      if (!job->lender)
        add_presence(place_in(job, handle, &label_idle), 0);
      else if (attendance_keep(job->lender))
        add_presence(place_in(job, job->lender, &label_pool_busy), 1);
    }
  }
}

// All members of a loop on a pool are its helpers, but for the thread that began it.
static void count_helpers(const struct job *team) {
  enum label_role pool = shared_loop_pool(team);
  uint32_t helpers = team->account->members - 1;
  if (pool == ROLE_OWN || !helpers)
    return;
  attendance.process.helpers[pool] += helpers;
  for (const struct job *job = team; job; job = attendance_keep(job->parent))
    job->account->helpers[pool] += helpers;
}

// How many threads of a team's pool are in the loops of other invocations.
static uint32_t helpers_elsewhere(const struct job *team) {
  enum label_role pool = shared_loop_pool(team);
  const struct job *invocation = team;
  while (invocation && !invocation->pipeline)
    invocation = attendance_keep(invocation->parent);
  return invocation ? attendance.process.helpers[pool] - invocation->account->helpers[pool] : 0;
}

void attendance_open(uint64_t at_ns) {
  round_number++;
  round_ns = at_ns;
  open_account(&attendance.process);
  if (!attendance.count)
    add_presence((struct place){.token = &tree_root}, 1);
}

void attendance_add_missing(void) {
  size_t threads = attendance.count;
  count_members();
  size_t end = attendance.count;
  for (size_t i = threads; i < end; i++)
    if (!attendance.presences[i].threads)
      count_helpers(job_find(attendance.presences[i].place.job));
  for (size_t i = threads; i < end; i++) {
    if (attendance.presences[i].threads)
      continue;
    job_handle handle = attendance.presences[i].place.job;
    const struct job *team = job_find(handle);
    uint32_t size = LOAD(team->team_size);
    uint32_t missing = size > team->account->members ? size - team->account->members : 0;
    uint32_t elsewhere = helpers_elsewhere(team);
    uint32_t busy = elsewhere < missing ? elsewhere : missing;
    attendance.presences[i].threads = missing - busy;
    if (busy)
      add_presence(place_in(team, handle, &label_pool_busy), busy);
  }
}
