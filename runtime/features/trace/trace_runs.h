// Sorts the threads' notes into runs, and encodes each run once it is whole. For the sampler,
// with the collector's lock.
#ifndef PROF_TRACE_RUNS_H
#define PROF_TRACE_RUNS_H

#include <stdint.h>

// Forgets all runs. It frees nothing, so it can be called in the child of a fork.
void trace_runs_start(void);

void trace_runs_collect(void);

// Gives up on what will never be whole. Call it about once a second.
void trace_runs_sweep(void);

// Encodes the process's events so far, and the count of lost runs.
void trace_runs_flush(void);

// Encodes every run that has ended, kernels or no, and then the process as it stands. Returns the
// number of events that the log's runs lack.
uint64_t trace_runs_conclude(void);

#endif
