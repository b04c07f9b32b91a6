// A real-time thread keeps its processor until it sleeps. A sampler that is queued there sees only
// the sleeps, and the scheduler is slow to move it, so it moves itself. It never raises its own
// priority, which would delay that thread.
#ifndef PROF_REAL_TIME_H
#define PROF_REAL_TIME_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

// Before a process's first sampler starts.
void real_time_start(void);

// For the sampler, after it has slept on a processor until a time on CLOCK_MONOTONIC.
void real_time_note_wake(int cpu, uint64_t due_ns, uint64_t system_ns);

// If these are the processors that the sampler has moved to, gives those that it had before.
// Call with the collector's lock held.
void real_time_undo_move(cpu_set_t *cpus);

// True if it has been kept waiting by real-time threads, with no other processor to go to.
bool real_time_has_starved_sampler(void);

#endif
