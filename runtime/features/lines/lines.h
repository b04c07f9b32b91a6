// PROF_LINES: samples of each thread's program counter, billed to the invocations that it was in.
//
//   pc_source.c    a ring of one thread's samples, filled by the kernel or by a timer's signal
//   lines.c        which job each sample belongs to
//   pc_modules.c   which file an address lies in
//   loader_lock.c  listing those files without waiting
//   pc_books.c     the counts, by job and by pipeline
//
// A sample does not say what its thread worked for. So before a thread changes job it looks at its
// ring, and if there are new samples it keeps the job and marks them as that job's. Samples after
// the last mark are the current job's. No clock is compared, and however short a run is, it gets
// exactly the samples that were taken in it.
#ifndef PROF_LINES_H
#define PROF_LINES_H

#include "core/job.h"
#include "model/addresses.h"

struct thread;

// Before any thread registers. Until then, and without it, the rest does nothing.
void lines_initialize(double rate_hz);

// On the thread itself, and signal-safe: as it arrives, before it changes job, and as it exits.
// The second is only for a thread that has a `pc_watch`.
void lines_watch(struct thread *thread);
void lines_settle(struct thread *thread);
void lines_unwatch(struct thread *thread);

// In the child of a fork, which has none of its parent's rings and timers.
void lines_note_fork(void);

// These need the collector's lock. A job's samples must be drained before it is folded.
void lines_drain(void);
void lines_fold(const struct job *job);
void lines_reset(void);

// Leaves null where the feature is off. False without memory; the caller still frees the result.
bool lines_take(struct addresses **addresses);

#endif
