#include "core/launch.h"

#include "base/arena.h"
#include "core/task.h"

enum launch_state { FREE, FILLING, POSTED };

struct launch {
  struct launch *next;
  uint64_t state; // how often it has been used << 2 | enum launch_state
  struct place origin;
  pthread_t id;
  const pthread_t *foreign_id; // the creator's variable, until the call returns
  uint32_t readers;            // of that variable
};

static struct launch *launches;

static uint64_t in_state(uint64_t state, enum launch_state next) {
  return (state & ~(uint64_t)3) + (next == FILLING ? 4 : 0) + next;
}

// A thread that never runs instrumented code leaves its launch posted, until the invocation ends.
static bool is_spare(const struct launch *launch, uint64_t state) {
  if (LOAD(launch->foreign_id))
    return false;
  return state % 4 == FREE || (state % 4 == POSTED && !job_invocation(LOAD(launch->origin.job)));
}

static struct launch *take_launch(void) {
  for (struct launch *launch = ACQUIRE(launches); launch; launch = launch->next) {
    uint64_t state = ACQUIRE(launch->state);
    if (is_spare(launch, state) && COMPARE_SWAP(launch->state, state, in_state(state, FILLING)))
      return launch;
  }
  struct launch *launch = arena_allocate(sizeof *launch);
  if (launch) {
    launch->state = FILLING;
    PUSH(launches, launch);
  }
  return launch;
}

void launch_begin(const pthread_t *id) {
  struct place origin = task_to_place(task_capture());
  struct launch *launch = origin.job && id && !this_thread.record->launch ? take_launch() : NULL;
  if (!launch)
    return;
  STORE(launch->origin.token, origin.token);
  STORE(launch->origin.job, origin.job);
  STORE(launch->origin.context, origin.context);
  STORE(launch->id, 0);
  STORE(launch->foreign_id, id);
  RELEASE(launch->state, in_state(LOAD(launch->state), POSTED));
  this_thread.record->launch = launch;
}

// The creator withdraws its variable and a new thread announces its read, in one total order, so at
// least one sees the other.
void launch_end(bool has_started) {
  struct launch *launch = this_thread.record ? EXCHANGE(this_thread.record->launch, NULL) : NULL;
  if (!launch)
    return;
  STORE(launch->id, has_started ? LOAD(*LOAD(launch->foreign_id)) : 0);
  __atomic_store_n(&launch->foreign_id, NULL, __ATOMIC_SEQ_CST);
  thread_await_zero(&launch->readers);
}

static pthread_t id_of(struct launch *launch) {
  __atomic_fetch_add(&launch->readers, 1, __ATOMIC_SEQ_CST);
  const pthread_t *foreign = __atomic_load_n(&launch->foreign_id, __ATOMIC_SEQ_CST);
  pthread_t id = foreign ? LOAD(*foreign) : LOAD(launch->id);
  __atomic_fetch_sub(&launch->readers, 1, __ATOMIC_RELEASE);
  return id;
}

// Ids are reused, so a launch may also be left over from an earlier thread in an ended invocation.
void launch_arrive(void) {
  for (struct launch *launch = ACQUIRE(launches); launch; launch = launch->next) {
    uint64_t state = ACQUIRE(launch->state);
    if (state % 4 != POSTED || id_of(launch) != pthread_self())
      continue;
    struct place origin = {LOAD(launch->origin.token), LOAD(launch->origin.job),
                           LOAD(launch->origin.context)};
    if (COMPARE_SWAP(launch->state, state, in_state(state, FREE)) && job_invocation(origin.job)) {
      task_enter(task_from_place(origin));
      return;
    }
  }
}
