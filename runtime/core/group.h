// A pipeline's runs, grouped by the value of each parameter, in bounded memory.
//
// The first values have a group each. Once numbers have taken more, they are grouped in ranges,
// which widen whenever there are too many of those; see slices_range. A reader joins the earlier
// groups into the latest ranges. Texts past the limit share one group.
// Every function is signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_GROUP_H
#define PROF_GROUP_H

#include "core/run_stats.h"
#include "model/slices.h"

// One parameter of one pipeline.
struct grouping {
  struct entry entry;
  struct grouping *next;
  const struct label *name;
  struct group *groups;
  uint32_t level; // of ranges
  uint32_t counts[8];
  uint32_t text_count;
};

struct group {
  struct entry entry;
  struct group *next;
  enum group_kind kind;
  const struct label *text;
  double number; // any one of its numbers
  uint32_t shift;
  struct group_stats *thread_stats;
  struct slice *samples; // the collector's
};

// Written by one thread and read by any. Void unless `epoch` is the timeline's.
struct group_stats {
  _Alignas(64) struct entry entry;
  struct group_stats *next;
  uint64_t epoch;
  double minimum, maximum;
  uint64_t suspended_ns[2]; // of short runs and of long ones; see suspension.h
  struct times times;
};

// These two compare numbers, so hold the program's floating-point state around them.
// Null past the limit on grouped parameters, and without memory.
struct group *group_of(struct pipeline *pipeline, const struct parameter *parameter);
void group_add_run(struct run_stats *stats, const struct parameter *parameter, uint64_t duration_ns,
                   uint64_t suspended_ns);

#endif
