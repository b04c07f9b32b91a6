// Counts a machine's energy once in a merge.
//
// Every process that reads a machine's meter gets all that the machine used meanwhile. So whatever
// was used while several of the merged processes ran on one host is split evenly among them.
#ifndef PROF_ENERGY_H
#define PROF_ENERGY_H

#include "merge/pipeline_sum.h"

// What each input added to the sum, until it is known who ran beside it. All zeros is empty.
struct energy_shares {
  struct energy_input *inputs;
  struct energy_reading *readings;
  size_t input_count, reading_count;
};

// After an input's pipelines have been added: pipeline i to sums[numbers[i]].
void energy_note(struct energy_shares *shares, const struct profile *input,
                 struct source_range sources, const struct pipeline_sum *sums,
                 const size_t *numbers);

// Takes what was counted more than once out of the sums, and frees the rest.
void energy_settle(struct energy_shares *shares, const struct profile *merged,
                   struct pipeline_sum *sums, size_t sum_count);

#endif
