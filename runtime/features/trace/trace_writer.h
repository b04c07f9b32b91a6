// The event log's life in a process. Nothing here is signal-safe.
#ifndef PROF_TRACE_WRITER_H
#define PROF_TRACE_WRITER_H

#include <stdint.h>

// Turns tracing on if PROF_TRACE asks for it. Call it before the sampler starts.
void trace_start(void);

// In the child of a fork, after the epoch has changed: it gets a log of its own.
void trace_note_fork(void);

// For the sampler, whenever it wakes. Returns when it must next wake, on CLOCK_MONOTONIC.
uint64_t trace_serve(uint64_t system_ns);

// For the sampler, or in its stead: makes the log whole as things stand. It may still go on.
void trace_conclude(void);

#endif
