// Decides where the leaf word is written. It goes wrong where the function starts, after a call,
// and on an edge into another row. A mark mends it there, unless every path from there reaches the
// next such place within a few instructions. Those few are billed to whatever ran before.
#include "placement_survey.h"

#include <stdlib.h>
#include <string.h>

// The most instructions that may run under the wrong leaf. A function that has done so few by the
// time that it returns would have no row at all, so there the limit is lower.
enum { MOST_UNMARKED = 8, MOST_BEFORE_FIRST_RETURN = 4, QUIET_CALL = 4 };

// From some place to the next where the word goes wrong anyway.
struct distance {
  unsigned to_any, to_return; // the longest paths; the second is 0 if none returns
};

struct marker {
  const struct survey *survey;
  const struct fn_description *fn;
  struct plan *plan;
  struct distance *heads; // by block, from its start
  int *arrivals;          // by block: the edges into it
  bool has_own_mark;
  double *mark_counts; // by scope, for each call of the function
};

static unsigned plus(unsigned a, unsigned b) {
  return a + b < FN_ENDLESS ? a + b : FN_ENDLESS;
}

static struct distance further(struct distance distance, unsigned size) {
  return (struct distance){plus(distance.to_any, size),
                           distance.to_return ? plus(distance.to_return, size) : 0};
}

static struct distance longer(struct distance a, struct distance b) {
  return (struct distance){a.to_any > b.to_any ? a.to_any : b.to_any,
                           a.to_return > b.to_return ? a.to_return : b.to_return};
}

// An edge back counts as endless even in a loop that is all calls, which would otherwise be hidden.
static struct distance along(const struct marker *marker, const struct fn_edge *edge) {
  const struct block_survey *blocks = marker->survey->blocks;
  if (blocks[edge->to].row != blocks[edge->from].row || blocks[edge->to].is_cold ||
      marker->fn->blocks[edge->to].landing)
    return (struct distance){0};
  if (edge->to > edge->from)
    return marker->heads[edge->to];
  int loop = marker->fn->blocks[edge->to].loop;
  bool is_brief = loop != FN_NONE && marker->survey->loops[loop].is_brief;
  return (struct distance){is_brief ? MOST_UNMARKED : FN_ENDLESS, 0};
}

static bool runs_in_row(const struct survey *survey, int call) {
  return survey->calls[call].effect == CALL_IN_ROW &&
         row_of_call(survey, call) == survey->blocks[survey->fn->calls[call].block].row;
}

// From just after a call, or from the start of the block if that is before its first.
static struct distance ahead(const struct marker *marker, int block, int after) {
  const struct block_survey *found = &marker->survey->blocks[block];
  const struct fn_call *calls = marker->fn->calls;
  unsigned start = after < found->first_call ? 0 : calls[after].offset + 1;
  unsigned quiet = 0;
  for (int i = after + 1; i < found[1].first_call; i++) {
    if (runs_in_row(marker->survey, i) || quiet > MOST_UNMARKED)
      return (struct distance){FN_ENDLESS, 0};
    if (marker->survey->calls[i].effect != CALL_QUIET)
      return (struct distance){quiet + (calls[i].offset > start ? calls[i].offset - start : 0), 0};
    quiet += marker->survey->calls[i].is_long ? FN_ENDLESS : QUIET_CALL;
  }
  struct distance distance = {0, marker->fn->blocks[block].end == FN_RETURNS};
  for (int i = found->first_edge; i < found[1].first_edge; i++)
    distance = longer(distance, along(marker, &marker->fn->edges[i]));
  unsigned size = marker->fn->blocks[block].size;
  return further(distance, quiet + (size > start ? size - start : 0));
}

static void mark(struct marker *marker, enum plan_place place, int at, int leaf, int block) {
  struct plan_step step = step_at(PLAN_MARK, place, at);
  step.site = leaf_site(marker->plan, leaf);
  plan_add(marker->plan, step);
  marker->mark_counts[marker->survey->blocks[block].row] += marker->fn->blocks[block].frequency;
}

static void mark_row(struct marker *marker, enum plan_place place, int at, int block) {
  const struct survey *survey = marker->survey;
  marker->has_own_mark |= survey->blocks[block].row == 0;
  mark(marker, place, at, survey->scopes[survey->blocks[block].row].leaf, block);
}

// The word is wrong at this place, which is in the block after that call.
static void mend(struct marker *marker, enum plan_place place, int at, int block, int after) {
  struct distance distance = ahead(marker, block, after);
  bool is_start = place == PLAN_BLOCK_START && block == 0;
  if (!marker->survey->blocks[block].is_cold &&
      (distance.to_any > MOST_UNMARKED ||
       (is_start && distance.to_return > MOST_BEFORE_FIRST_RETURN)))
    mark_row(marker, place, at, block);
}

static void mark_call(struct marker *marker, int index) {
  const struct survey *survey = marker->survey;
  const struct fn_call *call = &marker->fn->calls[index];
  const struct call_survey *found = &survey->calls[index];
  if (found->effect == CALL_NAMED && found->leaf != FN_NONE &&
      !(marker->plan->leaves->items[found->leaf].flags & PROF_LEAF_PINNED))
    mark(marker, PLAN_BEFORE_CALL, index, found->leaf, call->block);
  else if (found->effect == CALL_IN_ROW && !runs_in_row(survey, index) &&
           !survey->blocks[call->block].is_cold)
    mark(marker, PLAN_BEFORE_CALL, index, survey->scopes[row_of_call(survey, index)].leaf,
         call->block);
  // As a jump from a wrapped function, it would find the runtime to be its caller.
  if (found->sees_caller && call->tail == FN_MAY_TAIL)
    mark_row(marker, PLAN_AFTER_CALL, index, call->block);
  if (found->effect != CALL_QUIET && call->tail == FN_NOT_TAIL)
    mend(marker, PLAN_AFTER_CALL, index, call->block, index);
}

static void mark_edges(struct marker *marker) {
  const struct block_survey *blocks = marker->survey->blocks;
  bool *is_mended = survey_array(marker->fn->block_count, sizeof *is_mended);
  for (int i = 0; i < marker->fn->edge_count; i++) {
    const struct fn_edge *edge = &marker->fn->edges[i];
    int to = edge->to;
    if (is_mended[to] ||
        (blocks[to].row == blocks[edge->from].row && !marker->fn->blocks[to].landing))
      continue;
    is_mended[to] = edge->abnormal || marker->arrivals[to] == 1;
    mend(marker, is_mended[to] ? PLAN_BLOCK_START : PLAN_ON_EDGE, is_mended[to] ? to : i, to,
         blocks[to].first_call - 1);
  }
  free(is_mended);
}

// The compilers guess a loop's trips low, which makes its marks look dearer than they are.
static void note_costs(const struct marker *marker) {
  enum { PER = 1000, TRIPS_BEYOND_GUESS = 4 };
  const struct fn_description *fn = marker->fn;
  double *sizes = survey_array(fn->scope_count, sizeof *sizes);
  for (int i = 0; i < fn->block_count; i++) {
    const struct block_survey *block = &marker->survey->blocks[i];
    bool is_plain_loop = block->repeats && block->first_call == block[1].first_call;
    sizes[block->row] +=
        fn->blocks[i].frequency * fn->blocks[i].size * (is_plain_loop ? TRIPS_BEYOND_GUESS : 1);
  }
  for (int i = 0; i < fn->scope_count; i++) {
    int leaf = marker->survey->scopes[i].leaf;
    double marks = PER * marker->mark_counts[i] / (sizes[i] + marker->mark_counts[i] + 1);
    if (leaf != FN_NONE)
      marker->plan->leaves->items[leaf].marks = marks < UINT8_MAX ? (uint8_t)marks : UINT8_MAX;
  }
  free(sizes);
}

// The word is saved before any step that writes it, and so follows the first, which has no code.
static void restore_at_returns(const struct fn_description *fn, struct plan *plan) {
  struct plan_step step = step_at(PLAN_SAVE, PLAN_BLOCK_START, 0);
  step.node = plan->value_count++;
  plan_add(plan, step);
  memmove(&plan->steps[2], &plan->steps[1], (size_t)(plan->step_count - 2) * sizeof step);
  plan->steps[1] = step;
  for (int i = 0; i < fn->block_count; i++) {
    if (fn->blocks[i].end == FN_RETURNS)
      plan_add(plan,
               (struct plan_step){PLAN_RESTORE, PLAN_BLOCK_END, i, FN_NONE, .node = step.node});
  }
}

// Without its calls. A function that is all short stretches between those would never be named.
static unsigned own_size(const struct survey *survey) {
  unsigned size = 0;
  for (int i = 0; has_row(survey, 0) && i < survey->fn->block_count; i++) {
    const struct block_survey *block = &survey->blocks[i];
    if (block->row == 0 && !block->is_cold)
      size += survey->fn->blocks[i].size - (unsigned)(block[1].first_call - block->first_call);
  }
  return size;
}

bool survey_marks(const struct survey *survey, struct plan *plan) {
  const struct fn_description *fn = survey->fn;
  struct marker marker = {survey,
                          fn,
                          plan,
                          survey_array(fn->block_count, sizeof *marker.heads),
                          survey_array(fn->block_count, sizeof *marker.arrivals),
                          false,
                          survey_array(fn->scope_count, sizeof *marker.mark_counts)};
  for (int i = 0; i < fn->edge_count; i++)
    marker.arrivals[fn->edges[i].to]++;
  for (int i = fn->block_count; i-- > 0;)
    marker.heads[i] = ahead(&marker, i, survey->blocks[i].first_call - 1);
  int first_step = plan->step_count;
  bool writes = false;
  mend(&marker, PLAN_BLOCK_START, 0, 0, FN_NONE);
  mark_edges(&marker);
  for (int i = 0; i < fn->call_count; i++) {
    mark_call(&marker, i);
    writes |= survey->calls[i].effect != CALL_QUIET;
  }
  if (!marker.has_own_mark && own_size(survey) > MOST_UNMARKED)
    mark_row(&marker, PLAN_BLOCK_START, 0, 0);
  writes |= plan->step_count > first_step;
  if (writes && survey->restores)
    restore_at_returns(fn, plan);
  note_costs(&marker);
  free(marker.heads);
  free(marker.arrivals);
  free(marker.mark_counts);
  return writes;
}
