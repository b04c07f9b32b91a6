// Charges the metrics' readings to invocations.
//
// A thread metric is read whenever a thread changes whom it works for, and what it has grown by
// goes to the invocation that the thread leaves, those around that, and the process.
//
// A shared metric is read whenever any invocation starts or ends. Each rise is divided by the
// number of outermost invocations that are live, and added to one running share. An invocation gets
// what the share has grown by in its life, so no count is handed out twice, and nobody waits.
//
// The hooks for invocations are lock-free, and as signal-safe as the metrics themselves.
#ifndef PROF_METRIC_H
#define PROF_METRIC_H

#include "core/job.h"

struct thread;
struct profile_pipeline;

// False until a metric that was asked for has opened.
extern bool metric_is_on __attribute__((visibility("hidden")));
#define METRIC_IS_ON() UNLIKELY(LOAD(metric_is_on))

// The measured energy of an invocation, from its end until its record is reused: its share of
// the packages and their memory. False if there is none.
bool metric_energy_uj(const struct job *job, uint64_t *energy_uj);
bool metric_process_energy_uj(uint64_t *energy_uj); // since the last reset

// These may be called whether or not any metric is on.
void metric_turn_on(void);
void metric_hand_in(bool is_process_ending); // as the calling thread ends

// False without memory.
bool metric_figures(const struct pipeline *pipeline, struct profile_pipeline *out);

#endif
