// The metrics that come with the runtime. They use the interface of prof.h, as a program's would.
#ifndef PROF_BUILT_IN_H
#define PROF_BUILT_IN_H

#include "prof.h"

extern const struct prof_metric rusage_metric, perf_metric, rapl_metric;

enum { RAPL_PACKAGE, RAPL_MEMORY, RAPL_VALUES };

// What perf_metric counts, as perf_event_open's type and config. Tests choose software events.
enum { PERF_EVENTS = 3 };
extern struct perf_choice {
  uint32_t type;
  uint64_t config;
} perf_choices[PERF_EVENTS];

// A group of events, as the kernel last gave it, and its totals scaled for multiplexing.
struct perf_progress {
  uint64_t enabled_ns, running_ns;
  uint64_t counts[PERF_EVENTS], scaled[PERF_EVENTS];
};

// Scales each count's rise by the time that the group was wanted over the time that it ran.
// Returns 0 and changes nothing if it was wanted and never ran.
int perf_advance(struct perf_progress *progress, uint64_t enabled_ns, uint64_t running_ns,
                 const uint64_t *counts);

#endif
