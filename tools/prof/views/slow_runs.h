// Sets a pipeline's slowest runs against the rest, and finds the row that makes the difference.
//
// Most short runs have no sample, so runs are pooled by duration, sampled or not, and each pool is
// rescaled to its exact time. With no free core a sampled run lasts longer, so the slowest runs may
// be just those that were sampled. Such a pool has more samples than its time accounts for, and a
// boundary that makes one is passed over.
#ifndef PROF_SLOW_RUNS_H
#define PROF_SLOW_RUNS_H

#include "model/slices.h"

enum slow_verdict {
  SLOW_STAGE,   // the row has a clearly larger share of the slow runs
  SLOW_SPREAD,  // the row has most of the extra time, but no clearly larger share
  SLOW_UNSURE,  // too few samples to name a row
  SLOW_SAMPLED, // no row stands out, and the runs may be slow for having been sampled
};

// The two have the same rows, in the same order.
struct slow_contrast {
  struct profile_pipeline slow, typical;
  bool is_oversampled;
  enum slow_verdict verdict;
  size_t row; // of the first two verdicts; for the root, its own code is meant
};

// A mean over the runs, with a 95% interval.
struct slow_extra {
  double ns, low_ns, high_ns;
};

struct slow_analysis {
  bool has_slow; // false if the runs are too much alike
  struct slow_contrast slowest;

  // Steps down the tail of the durations, the longest first, each against all shorter runs. A cause
  // shows in its own step even where longer stalls fill the slowest percent.
  struct slow_contrast *steps;
  size_t step_count;
  const struct slow_contrast *costliest; // of the steps that name a stage; may be null
};

// The slow runs are `share` of them, or about that many.
struct slow_analysis slow_runs_analyse(const struct profile_slices *slices, double share);
void slow_runs_free(struct slow_analysis *analysis);

// How much longer a row took in a slow run: in all, or in the part that a verdict is about. Of
// a partial row, both are self time.
struct slow_extra slow_runs_extra(const struct slow_contrast *contrast, size_t row);
struct slow_extra slow_runs_named_extra(const struct slow_contrast *contrast);

// The nearest thread row at or above a row; null if the row is the owner's.
const struct profile_row *slow_runs_thread_of(const struct profile_row *rows,
                                              const struct profile_row *row);

// Whether the verdict is about a wait, or a row that explains one. A longer wait is a cause,
// whatever its share of other runs.
bool slow_runs_names_a_wait(const struct slow_contrast *contrast);

double slow_runs_per_run(const struct profile_pipeline *slice, uint64_t ns);

#endif
