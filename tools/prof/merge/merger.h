// Adds profiles together, one at a time.
#ifndef PROF_MERGER_H
#define PROF_MERGER_H

#include "merge/address_sum.h"
#include "merge/energy.h"
#include "merge/pipeline_sum.h"

// All zeros is empty.
struct merger {
  struct profile profile; // all but its tables
  struct pipeline_sum *sums, *thread_sums;
  struct catalog pipelines, threads, warning_codes, differences;
  double reached_sum_hz;
  struct energy_shares energy;
  struct address_sum addresses;
};

// `path` is for the warning that its configuration differs from the first one's.
void merger_add(struct merger *merger, const struct profile *input, const char *path);

// Hands over the sum of at least one profile, and frees the rest.
struct profile merger_finish(struct merger *merger);

#endif
