// Picks where a function takes its token. Many functions return early on a fast path and call or
// loop only on a slow one, so the gate comes as late as it can, and the fast path has only its
// leaf. A region is a block with all that it dominates; regions do not overlap, and together they
// hold all that needs the token. The compiler's frequencies only choose among such covers.
#include "placement_survey.h"

#include <stdlib.h>

// What a further region costs in code, as a share of one executed gate.
static const double REGION_PENALTY = 0.15;

// Frequencies are guesses, and regions on paths that exclude one another never cost more than one
// above them. So that one has to look this much cheaper.
static const double EARLY_PENALTY = 1.5;

struct choice {
  bool is_needed; // the block has to run under the token
  bool is_start;  // a region here is the cheapest cover of what it dominates
  int exits;      // edges that leave it
  double cost;    // expected tokens for that cover
};

// A function's own token is taken outside every loop: in a block, or on the edge into an outermost
// loop. Those of a wrapped function's stages may be, inside its own loops too.
static bool can_start(const struct survey *survey, int index) {
  const struct fn_block *block = &survey->fn->blocks[index];
  const struct fn_loop *loop = block->loop == FN_NONE ? NULL : &survey->fn->loops[block->loop];
  if (block->landing || survey->blocks[index].in_cycle)
    return false;
  if (!loop || loop->header != index)
    return !loop || (survey->is_wrapped && survey->blocks[index].token == 0);
  return survey->loops[block->loop].entrance != FN_NONE &&
         (loop->parent == FN_NONE ||
          (survey->is_wrapped && survey->blocks[block->dominator].token == 0));
}

static double cost_of_start(const struct survey *survey, const struct choice *choices, int index) {
  const struct fn_block *block = &survey->fn->blocks[index];
  if (block->loop == FN_NONE || survey->fn->loops[block->loop].header != index)
    return block->frequency + REGION_PENALTY;
  return (survey->fn->blocks[block->dominator].frequency / choices[block->dominator].exits) +
         REGION_PENALTY;
}

// A function with no token of its own needs a region only for those of its stages.
static void mark_needed(const struct survey *survey, struct choice *choices) {
  const struct fn_description *fn = survey->fn;
  for (int i = 1; i < fn->block_count; i++) {
    const struct block_survey *block = &survey->blocks[i];
    choices[i].is_needed =
        block->repeats && !block->is_cold &&
        (block->token != 0 || (takes_token_inside(survey) && loops_need_token(survey)));
  }
  for (int i = 0; i < fn->call_count; i++)
    choices[fn->calls[i].block].is_needed |=
        survey->calls[i].needs_token &&
        (takes_token_inside(survey) || survey->scopes[row_of_call(survey, i)].token != 0);
}

// A vectorised loop and its remainder run one after the other, so they share a region.
static void join_vector_loops(const struct survey *survey, struct choice *choices) {
  const struct fn_description *fn = survey->fn;
  int *headers = survey_array(fn->scope_count, sizeof *headers); // of each scope's last one
  for (int i = 0; i < fn->loop_count; i++) {
    int header = fn->loops[i].header;
    if (!fn->loops[i].vectorised || !choices[header].is_needed)
      continue;
    int *other = &headers[survey->loops[i].scope];
    if (*other)
      choices[common_dominator(fn, *other, header)].is_needed = true;
    *other = header;
  }
  free(headers);
}

static void choose_starts(const struct survey *survey, struct choice *choices) {
  for (int i = 0; i < survey->fn->edge_count; i++)
    choices[survey->fn->edges[i].from].exits++;
  for (int i = survey->fn->block_count - 1; i > 0; i--) {
    struct choice *choice = &choices[i];
    struct choice *above = &choices[survey->fn->blocks[i].dominator];
    if (can_start(survey, i) &&
        (choice->is_needed || cost_of_start(survey, choices, i) * EARLY_PENALTY < choice->cost)) {
      choice->is_start = true;
      choice->cost = cost_of_start(survey, choices, i);
    } else {
      above->is_needed |= choice->is_needed;
    }
    above->cost += choice->cost;
  }
  choices[0].is_start =
      choices[0].is_needed || choices[0].cost == 0 || choices[0].cost >= EARLY_PENALTY;
}

// Returns the expected instructions outside the regions.
static double assign_regions(struct survey *survey, const struct choice *choices) {
  double outside = 0;
  for (int i = 0; i < survey->fn->block_count; i++) {
    struct block_survey *block = &survey->blocks[i];
    block->region = i ? survey->blocks[survey->fn->blocks[i].dominator].region : FN_NONE;
    if (block->region == FN_NONE && choices[i].is_start)
      block->region = i;
    if (block->region == FN_NONE)
      outside += survey->fn->blocks[i].frequency * survey->fn->blocks[i].size;
  }
  return outside;
}

static bool must_start_at_entry(const struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  if (survey->scopes[0].verdict != NO_ROW_SKIPPED && survey->scopes[0].verdict <= ROW_KEPT)
    return true;
  if (survey->catches || survey->options->counters)
    return true;
  for (int i = 0; i < fn->edge_count; i++) {
    if (fn->edges[i].abnormal && !fn->blocks[fn->edges[i].to].landing)
      return true;
  }
  return false;
}

static void cover_function(struct survey *survey) {
  for (int i = 0; i < survey->fn->block_count; i++)
    survey->blocks[i].region = 0;
}

void survey_regions(struct survey *survey) {
  if (must_start_at_entry(survey)) {
    cover_function(survey);
    return;
  }
  struct choice *choices = survey_array(survey->fn->block_count, sizeof *choices);
  mark_needed(survey, choices);
  join_vector_loops(survey, choices);
  choose_starts(survey, choices);
  if (assign_regions(survey, choices) >= LONG_FUNCTION && loops_need_token(survey))
    cover_function(survey);
  free(choices);
}
