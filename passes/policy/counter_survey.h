// What the parts of counter planning share.
#ifndef PROF_POLICY_COUNTER_SURVEY_H
#define PROF_POLICY_COUNTER_SURVEY_H

#include "counter_plan.h"

// The ways into a block disagree, as when no token is restored just before a return.
enum { UNKNOWN_STAGE = -3 };

struct counter_survey {
  const struct counter_function *fn;
  struct counter_plan *plan;
  struct counter_weights *weights; // by piece: its own, and those of pieces that it counts for
  int *first_piece;                // by block, and one past the last
  int *first_exit;                 // the same, into the function's edges
  int *first_arrival, *arrivals;   // the same, into a list of the blocks that lead to each
  int *stages;                     // by piece: the one that is current, FN_NONE, or UNKNOWN_STAGE
  bool *enters_stage;              // by loop, one on: a stage is entered in its own blocks
};

// Zeroed. Aborts without memory.
void *counter_array(int count, size_t size);

// Adds the step, with a slot for the weights, unless they are all 0.
void counter_add_count(struct counter_plan *plan, struct counter_step step,
                       const struct counter_weights *weights);

// Adds the calls of inlined stages, to the weights or as steps, and fills in the survey's stages.
void counter_plan_stages(struct counter_survey *survey);

// Adds each part to the weights of its piece or, if it is another row's, as a step.
void counter_plan_parts(struct counter_survey *survey);

// Moves each piece's weights to the first piece that always runs with it, under the same array.
// Marks the loops whose headers are better counted by their trips.
void counter_merge_pieces(struct counter_survey *survey, bool *by_trips);

#endif
