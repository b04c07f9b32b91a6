// A library task is one that OpenMP, oneTBB or Halide runs on a thread of its choosing, on top of
// whatever that thread was doing. For its length the thread is where the task was created: same
// row, same team. Every function is signal-safe and lock-free.
#ifndef PROF_LIBRARY_TASK_H
#define PROF_LIBRARY_TASK_H

#include "core/thread.h"

// The place for a task created here and now: a row `NAME (task)` under the current one. Its token
// is null if the thread cannot be followed.
struct place library_task_capture(void);

// Returns a mark for frame_leave.
uint64_t library_task_enter(struct place place);

// Counts a task from library_task_capture, for its team's row or else for its own.
void library_task_count(struct place place);

// The job itself or, for a loan, the job that the thread was lent to. A loan lasts only for one
// task, so nothing that may outlive that can name it.
job_handle library_task_job(job_handle handle);

#endif
