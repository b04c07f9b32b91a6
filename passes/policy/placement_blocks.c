// Gives each block the row that it runs in. Tokens follow a stage's loops alone, so that a stage is
// entered once. The leaf word follows the rest of its code too.
#include "placement_survey.h"

#include <stdlib.h>

static int row_of_loop(const struct survey *survey, int loop) {
  while (loop != FN_NONE && survey->loops[loop].is_brief)
    loop = survey->fn->loops[loop].parent;
  return loop == FN_NONE ? 0 : survey->scopes[survey->loops[loop].scope].row;
}

// Carries a stage's row over an edge, into a block that lies in the stage's caller.
static void carry_row(const struct survey *survey, int *rows, int from, int to) {
  const struct fn_description *fn = survey->fn;
  int own = survey->blocks[to].row;
  int carried = rows[from] ? rows[from] : survey->blocks[from].row;
  int loop = fn->blocks[to].loop;
  bool enters_loop = loop != FN_NONE && !loop_holds_block(fn, loop, from);
  if (!enters_loop && carried != own && common_scope(survey, carried, own) == own)
    rows[to] = carried;
}

// A vectorised loop is several loops with checks between them. Blocks that lie between two loops
// of one stage belong to it, so that it is marked once.
static void fill_gaps(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  int *after = survey_array(fn->block_count, sizeof *after);
  int *before = survey_array(fn->block_count, sizeof *before);
  for (int i = 0; i < fn->edge_count; i++) {
    const struct fn_edge *forwards = &fn->edges[i];
    const struct fn_edge *backwards = &fn->edges[fn->edge_count - 1 - i];
    if (forwards->from < forwards->to && !forwards->abnormal)
      carry_row(survey, after, forwards->from, forwards->to);
    if (backwards->from < backwards->to && !backwards->abnormal)
      carry_row(survey, before, backwards->to, backwards->from);
  }
  for (int i = 0; i < fn->block_count; i++) {
    if (after[i] && after[i] == before[i])
      survey->blocks[i].row = after[i];
  }
  free(after);
  free(before);
}

static void leave_stages_for_tail_calls(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  for (int i = 0; i < fn->call_count; i++) {
    if (fn->calls[i].tail != FN_NOT_TAIL)
      survey->blocks[fn->calls[i].block].row = 0;
  }
}

void survey_loop_blocks(struct survey *survey) {
  for (int i = 0; i < survey->fn->block_count; i++)
    survey->blocks[i].row = row_of_loop(survey, survey->fn->blocks[i].loop);
  fill_gaps(survey);
  leave_stages_for_tail_calls(survey);
}

// A block goes to the innermost stage that holds most of it, within the row that it has.
void survey_other_blocks(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  struct stage_part {
    int block;
    unsigned size; // of that block, so far
  } *parts = survey_array(fn->scope_count, sizeof *parts);
  for (int i = 0; i < fn->stretch_count; i++) {
    const struct fn_stretch *stretch = &fn->stretches[i];
    int *row = &survey->blocks[stretch->block].row;
    for (int stage = survey->scopes[stretch->scope].row; stage > *row;
         stage = survey->scopes[fn->scopes[stage].parent].row) {
      struct stage_part *part = &parts[stage];
      part->size = stretch->size + (part->block == stretch->block ? part->size : 0);
      part->block = stretch->block;
      if (2 * part->size > fn->blocks[stretch->block].size &&
          common_scope(survey, stage, *row) == *row)
        *row = stage;
    }
  }
  free(parts);
  fill_gaps(survey);
  leave_stages_for_tail_calls(survey);
}
