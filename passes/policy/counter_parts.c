// A stage's token is set around its loops. What the optimiser put outside them, such as the last
// elements of a vectorised loop, runs under another token, and is counted for its own row here.
// That takes finding a second array, so it is done only in loops that pay for a token already.
#include "counter_survey.h"

#include <stdlib.h>
#include <string.h>

// Copies of one stage share a row, which the first of them stands for. `fallback` if there is none.
static int row_under(const struct counter_function *fn, const int *stage_rows, int parent_row,
                     const char *text, int fallback) {
  for (int i = parent_row + 1; i < fn->stage_count && i != fallback; i++) {
    int parent = fn->stages[i].parent;
    if ((parent == FN_NONE ? FN_NONE : stage_rows[parent]) == parent_row &&
        strcmp(fn->stages[i].text, text) == 0)
      return i;
  }
  return fallback;
}

static void find_rows(const struct counter_function *fn, int *stage_rows, int *scope_rows) {
  for (int i = 0; i < fn->stage_count; i++) {
    int parent = fn->stages[i].parent;
    int above = parent == FN_NONE ? FN_NONE : stage_rows[parent];
    stage_rows[i] = row_under(fn, stage_rows, above, fn->stages[i].text, i);
  }
  scope_rows[0] = FN_NONE;
  for (int i = 1; i < fn->scope_count; i++) {
    const struct fn_source *source = &fn->scopes[i].source;
    struct asm_site site = {.kind = PROF_SITE_FUNCTION,
                            .name = source->name,
                            .symbol = source->symbol,
                            .file = source->file,
                            .line = source->line};
    char *text = asm_sequence(&fn->target, ASM_CHILD, &site).text;
    int above = scope_rows[fn->scopes[i].parent];
    scope_rows[i] = row_under(fn, stage_rows, above, text, above);
    free(text);
  }
}

static bool is_astray(const struct counter_survey *survey, const struct counter_part *part,
                      const int *stage_rows, const int *scope_rows) {
  const struct counter_function *fn = survey->fn;
  int loop = fn->blocks[fn->pieces[part->piece].block].loop;
  int current = survey->stages[part->piece];
  return fn->has_base && part->scope != FN_NONE &&
         (loop == FN_NONE || survey->enters_stage[loop + 1]) &&
         scope_rows[part->scope] != (current < 0 ? current : stage_rows[current]);
}

// `strays` is by row, one on.
static void plan_strays(struct counter_survey *survey, int piece, struct counter_weights *strays) {
  for (int row = FN_NONE; row < survey->fn->stage_count; row++) {
    struct counter_step step = {.action = COUNTER_ADD_AT_ROW, .piece = piece, .of = row};
    counter_add_count(survey->plan, step, &strays[row + 1]);
    strays[row + 1] = (struct counter_weights){0};
  }
}

// What the vectoriser made up has no location, and goes with the work before it.
static struct counter_part placed(const struct counter_function *fn, int index) {
  struct counter_part part = fn->parts[index];
  if (part.scope == FN_NONE && index > 0 && fn->parts[index - 1].piece == part.piece)
    part.scope = fn->parts[index - 1].scope;
  if (fn->pieces[part.piece].start == COUNTER_STARTS_FORK)
    part.weights = (struct counter_weights){0};
  part.piece -= fn->pieces[part.piece].start == COUNTER_STARTS_EXIT;
  return part;
}

void counter_plan_parts(struct counter_survey *survey) {
  const struct counter_function *fn = survey->fn;
  int *stage_rows = counter_array(fn->stage_count, sizeof *stage_rows);
  int *scope_rows = counter_array(fn->scope_count, sizeof *scope_rows);
  struct counter_weights *strays = counter_array(fn->stage_count, sizeof *strays);
  if (fn->has_base)
    find_rows(fn, stage_rows, scope_rows);
  for (int i = 0; i < fn->part_count; i++) {
    struct counter_part part = placed(fn, i);
    struct counter_weights *sum = is_astray(survey, &part, stage_rows, scope_rows)
                                      ? &strays[scope_rows[part.scope] + 1]
                                      : &survey->weights[part.piece];
    counter_add_work(sum, sum, &part.weights);
    if (i + 1 == fn->part_count || placed(fn, i + 1).piece != part.piece)
      plan_strays(survey, part.piece, strays);
  }
  free(stage_rows);
  free(scope_rows);
  free(strays);
}
