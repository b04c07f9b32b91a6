// The exact figures of a pipeline: its runs and their times, its queries and its parameters.
// Each thread counts in a tally of its own, so that invocations share no memory; a reader adds the
// tallies up. Every function is signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_TALLY_H
#define PROF_TALLY_H

#include "histogram.h"
#include "job.h"

struct pipeline {
  struct entry entry;
  struct pipeline *next;
  const struct label *label;
  struct tally *tallies;
  struct sheet *sheet; // see count.h
  struct books *books; // the collector's
};

// The runs that lasted within one doubling.
struct octave {
  uint64_t wall_ns;
  uint64_t runs[HISTOGRAM_STEPS];
};

struct parameter_tally {
  struct entry entry;
  struct parameter_tally *next;
  const struct label *name, *text;
  uint64_t runs;
  double minimum, maximum, sum;
};

// Written by one thread and read by any. Void unless `epoch` is the timeline's.
struct tally {
  _Alignas(64) struct entry entry;
  struct tally *next;
  struct pipeline *pipeline;
  uint64_t epoch;
  uint64_t queries, min_ns, max_ns;
  struct parameter_tally *parameters;
  struct octave *octaves[HISTOGRAM_OCTAVES];
};

extern struct pipeline pipeline_process;

// Every pipeline but the process, linked by `next`.
struct pipeline *pipeline_list(void);

bool tally_is_current(const struct tally *tally);

// Null without memory. `owner` stands for the calling thread.
struct tally *tally_find(const void *owner, uint64_t identity);
struct tally *tally_of(const void *owner, const struct label *label);

void tally_add_run(struct tally *tally, uint64_t duration_ns);
void tally_add_query(struct tally *tally);
void tally_add_parameter(struct tally *tally, const struct parameter *parameter);

#endif
