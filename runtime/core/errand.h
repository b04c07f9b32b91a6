// An errand is a task that a library runs on a thread of its choosing, on top of whatever that
// thread was doing. For its length the thread is where the task was created: same row, same team.
// Every function is signal-safe and lock-free.
#ifndef PROF_ERRAND_H
#define PROF_ERRAND_H

#include "core/thread.h"

// The place for a task created here and now: a row `NAME (task)` under the current one. Its token
// is null if the thread cannot be followed.
struct place errand_capture(void);

// Returns a mark for frame_leave.
uint64_t errand_enter(struct place place);

// Counts a task from errand_capture, for its team's row or else for its own.
void errand_count(struct place place);

// The job itself or, for a loan, the job that the thread was lent to. A loan lasts only for one
// errand, so nothing that may outlive that can name it.
job_handle errand_job(job_handle handle);

#endif
