// Parallel loops on a pool that all of the program's invocations share, as Halide's and oneTBB's.
//
// Such a loop is a team. Neither library tells how large without a side effect, so it is taken to
// be the caller and those of the pool's own threads that have run a task so far.
// Every function is signal-safe and lock-free.
#ifndef PROF_SHARED_LOOP_H
#define PROF_SHARED_LOOP_H

#include "core/thread.h"

struct shared_loop {
  struct place place;             // of its tasks; the token is null if they cannot be followed
  uint64_t mark;                  // for frame_leave; 0 if nothing was begun
  uint64_t threads, most_threads; // the team's size as the loop began, and its limit
};

// The caller then idles in the loop until it enters a task. `pool` is the role of a loop.
struct shared_loop shared_loop_begin(enum label_role pool, uint64_t most_threads);
void shared_loop_end(const struct shared_loop *loop);

void shared_loop_count_tasks(struct place place, uint64_t tasks);

// As library_task_enter, for any task that the pool runs.
uint64_t shared_loop_enter(enum label_role pool, struct place place);

// For an exception: ends the loop that this thread began last.
void shared_loop_abandon(void);

// The pool that a job is a loop on, or ROLE_OWN.
enum label_role shared_loop_pool(const struct job *job);

#endif
