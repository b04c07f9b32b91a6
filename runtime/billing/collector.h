// The collector is whoever holds its lock: usually the sampler, sometimes a thread that controls or
// reads the profile. Invocations and tokens never take it. Nothing here is signal-safe.
#ifndef PROF_COLLECTOR_H
#define PROF_COLLECTOR_H

#include <stdbool.h>
#include <stdint.h>

// False if this thread holds it already, as when a signal handler calls exit.
bool collector_lock(void);
void collector_unlock(void);

// In the child of a fork that was made with the lock held.
void collector_forget_lock(void);

// These need the lock, and the sampler must be woken afterwards.
void collector_start(void);
void collector_stop(void);
void collector_set_rate(double hz);

// With the lock: the rate that was asked for, and the CLOCK_MONOTONIC time at which the warm-up
// ends, or NEVER_NS.
extern double collector_rate_hz;
extern uint64_t collector_warm_ns;

#endif
