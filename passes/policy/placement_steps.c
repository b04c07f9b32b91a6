// Turns a survey into steps. For each region, in this order:
//
//   parent, node = enter(function)    where the region starts
//   stage = child(node, stage)        as late as it can be
//   set(stage), set(node)             on edges and around calls, where the token changes
//   leave(parent)                     wherever control leaves the region
//
// Uses are collected first, with scopes in place of values, since they decide what is defined.
#include "placement_survey.h"

#include <stdlib.h>

// In place of a scope: the token that the function found, and the one that it began with, which is
// that same one if its gate was closed.
enum { CALLER = -2, BASE = -3 };

// A return this close is not worth restoring the function's own token for.
enum { SHORT_EXIT = 30 };

struct planner {
  const struct survey *survey;
  const struct fn_description *fn;
  struct plan *plan;
  struct plan uses;
  int region;
  int *needed_in;        // by scope: the block that dominates its uses, or FN_NONE
  double *use_counts;    // by scope: how often its uses are expected to run
  int *values;           // by scope
  bool *starts_with_set; // by block: some edge into it can hold no code
};

static struct asm_site site_of_scope(const struct planner *planner, int scope) {
  return leaf_site(planner->plan, planner->survey->scopes[scope].leaf);
}

static void need_scope(struct planner *planner, int scope, int block) {
  int *common = &planner->needed_in[scope];
  *common = *common == FN_NONE ? block : common_dominator(planner->fn, *common, block);
}

static void use(struct planner *planner, struct plan_step step, int scope, int block) {
  step.node = scope;
  if (scope >= 0) {
    need_scope(planner, scope, block);
    planner->use_counts[scope] += planner->fn->blocks[block].frequency;
  }
  plan_add(&planner->uses, step);
}

static void set(struct planner *planner, enum plan_place place, int at, int scope, int block) {
  use(planner, step_at(PLAN_SET, place, at), scope, block);
}

// The word is cleared too, unless the function has more to do.
static void leave(struct planner *planner, enum plan_place place, int at, bool returns) {
  bool clears = returns && takes_token_inside(planner->survey);
  use(planner, step_at(clears ? PLAN_LEAVE : PLAN_SET, place, at), CALLER, FN_NONE);
}

static bool is_inside(const struct planner *planner, int block) {
  return planner->survey->blocks[block].region == planner->region;
}

// The one edge into the loop that this block is the header of.
static int entrance_of(const struct planner *planner, int block) {
  int loop = planner->fn->blocks[block].loop;
  bool is_header = loop != FN_NONE && planner->fn->loops[loop].header == block;
  return is_header ? planner->survey->loops[loop].entrance : FN_NONE;
}

// The edge that the region starts on, if it starts with a loop.
static int entrance_of_region(const struct planner *planner) {
  return entrance_of(planner, planner->region);
}

static int token_of_block(const struct planner *planner, int block) {
  bool starts_here = block == planner->region && entrance_of_region(planner) == FN_NONE;
  return starts_here ? 0 : planner->survey->blocks[block].token;
}

static bool is_short_exit(const struct planner *planner, int index) {
  const struct block_survey *block = &planner->survey->blocks[index];
  return takes_token_inside(planner->survey) && planner->fn->blocks[index].end != FN_BRANCHES &&
         block->first_call == block[1].first_call && planner->fn->blocks[index].size <= SHORT_EXIT;
}

static void plan_edge(struct planner *planner, int index) {
  const struct fn_edge *edge = &planner->fn->edges[index];
  int row = token_of_block(planner, edge->to);
  if (index == entrance_of_region(planner) && row != 0)
    set(planner, PLAN_ON_EDGE, index, row, edge->to);
  if (!is_inside(planner, edge->from) || edge->abnormal)
    return;
  int left = token_of_block(planner, edge->from);
  if (!is_inside(planner, edge->to)) {
    if (takes_token_inside(planner->survey) || left != 0)
      leave(planner, PLAN_ON_EDGE, index, is_short_exit(planner, edge->to));
  } else if (row != left && !planner->starts_with_set[edge->to] &&
             !is_short_exit(planner, edge->to)) {
    set(planner, PLAN_ON_EDGE, index, row,
        index == entrance_of(planner, edge->to) ? edge->to : edge->from);
  }
}

static void plan_fork(struct planner *planner, int index, int row) {
  const struct fn_call *call = &planner->fn->calls[index];
  const struct fn_source *source = &planner->fn->scopes[row].source;
  struct plan_step step = step_at(PLAN_FORK, PLAN_AROUND_CALL, index);
  step.site =
      (struct asm_site){.kind = PROF_SITE_PARALLEL,
                        .name = plan_keep_name(planner->plan, source->name, TEAM_ROW_SUFFIX),
                        .symbol = call->callee,
                        .file = source->file,
                        .line = call->line};
  plan_add(planner->plan, step);
}

static void plan_known_call(struct planner *planner, int index) {
  struct plan_step step = step_at(PLAN_KNOWN_CALL, PLAN_AROUND_CALL, index);
  step.site = leaf_site(planner->plan, planner->survey->calls[index].leaf);
  plan_add(planner->plan, step);
}

// A tail call stays a jump while the gate is closed, unless the word has to be put back after it.
static bool may_jump(const struct survey *survey, int index) {
  const struct fn_call *call = &survey->fn->calls[index];
  return call_must_jump(survey, index) ||
         (call->tail == FN_MAY_TAIL && call->kind == FN_CALL_PLAIN && takes_token_inside(survey) &&
          !survey->calls[index].is_known && !survey->calls[index].sees_caller &&
          !survey->restores && !survey->is_pinned);
}

// A jump runs in the function's own row: under a stage that folds, a cycle would never be seen.
static int token_of_call(const struct planner *planner, int index) {
  const struct fn_call *call = &planner->fn->calls[index];
  if (may_jump(planner->survey, index))
    return 0;
  return call->scope == FN_NONE ? token_of_block(planner, call->block)
                                : planner->survey->scopes[call->scope].token;
}

static void plan_call(struct planner *planner, int index, int row) {
  const struct fn_call *call = &planner->fn->calls[index];
  if (call->kind == FN_CALL_TWICE) {
    use(planner, step_at(PLAN_SETJMP, PLAN_AROUND_CALL, index), row, call->block);
  } else if (takes_token_inside(planner->survey) && may_jump(planner->survey, index)) {
    if (call->tail == FN_MUST_TAIL)
      leave(planner, PLAN_BEFORE_CALL, index, false);
    else
      use(planner, step_at(PLAN_TAIL_CALL, PLAN_AROUND_CALL, index), CALLER, call->block);
  }
}

static void plan_block(struct planner *planner, int index) {
  const struct survey *survey = planner->survey;
  const struct fn_block *block = &planner->fn->blocks[index];
  int own = token_of_block(planner, index);
  if (block->catches && has_token(survey, 0) && !survey->is_pinned)
    set(planner, PLAN_BLOCK_START, index, BASE, index);
  if ((block->catches && (own != 0 || !has_token(survey, 0) || survey->is_pinned)) ||
      planner->starts_with_set[index])
    set(planner, PLAN_BLOCK_START, index, own, index);

  int row = own;
  int last = FN_NONE;
  for (int i = survey->blocks[index].first_call; i < survey->blocks[index + 1].first_call; i++) {
    if (!survey->calls[i].needs_token && !may_jump(survey, i))
      continue;
    if (token_of_call(planner, i) != row) {
      row = token_of_call(planner, i);
      set(planner, PLAN_BEFORE_CALL, i, row, index);
    }
    plan_call(planner, i, row);
    last = i;
  }
  if (row != own)
    set(planner, PLAN_AFTER_CALL, last, own, index);

  bool has_jumped = last != FN_NONE && planner->fn->calls[last].tail == FN_MUST_TAIL;
  if (block->end != FN_BRANCHES && !has_jumped && (takes_token_inside(survey) || own != 0))
    leave(planner, PLAN_BLOCK_END, index, true);
}

static int coldest_dominator(const struct planner *planner, int block) {
  const struct fn_block *blocks = planner->fn->blocks;
  if (entrance_of_region(planner) != FN_NONE && block == planner->region)
    return block;
  int coldest = block;
  while (block != planner->region) {
    block = planner->fn->blocks[block].dominator;
    double frequency = blocks[block].frequency;
    if (block == planner->region && entrance_of_region(planner) != FN_NONE)
      frequency = blocks[planner->fn->blocks[block].dominator].frequency;
    if (frequency < blocks[coldest].frequency)
      coldest = block;
  }
  return coldest;
}

// A scope that is needed in the header of one of its own loops is found on the way into that.
static struct plan_step definition_in(const struct planner *planner, enum plan_action action,
                                      int scope, int block) {
  int entrance = entrance_of(planner, block);
  bool is_own = common_scope(planner->survey, scope, planner->survey->blocks[block].token) == scope;
  if (entrance != FN_NONE && (is_own || block == planner->region))
    return step_at(action, PLAN_ON_EDGE, entrance);
  return step_at(action, PLAN_BLOCK_START, block);
}

static int token_above(const struct planner *planner, int scope) {
  return planner->survey->scopes[planner->fn->scopes[scope].parent].token;
}

// Returns the value that holds the caller's token.
static int define_entry(struct planner *planner) {
  struct plan_step step = definition_in(planner, PLAN_READ, 0, planner->region);
  int caller = planner->plan->value_count++;
  step.node = caller;
  if (takes_token_inside(planner->survey)) {
    bool needs_node = planner->needed_in[0] != FN_NONE;
    step.action = needs_node ? PLAN_ENTER_BOTH : PLAN_ENTER;
    step.parent = caller;
    step.node = needs_node ? planner->plan->value_count++ : FN_NONE;
    step.site = site_of_scope(planner, 0);
  } else if (planner->survey->is_wrapped) {
    step.action = PLAN_READ_OPEN;
    step.site = site_of_scope(planner, 0);
  }
  planner->values[0] = step.node;
  plan_add(planner->plan, step);
  return caller;
}

static void define_stages(struct planner *planner) {
  for (int scope = 1; scope < planner->fn->scope_count; scope++) {
    if (planner->needed_in[scope] == FN_NONE)
      continue;
    struct plan_step step = definition_in(planner, PLAN_CHILD, scope, planner->needed_in[scope]);
    step.parent = planner->values[token_above(planner, scope)];
    step.node = planner->values[scope] = planner->plan->value_count++;
    step.site = site_of_scope(planner, scope);
    plan_add(planner->plan, step);
  }
}

static void collect_uses(struct planner *planner) {
  const struct fn_description *fn = planner->fn;
  planner->uses.step_count = 0;
  for (int scope = 0; scope < fn->scope_count; scope++) {
    planner->needed_in[scope] = FN_NONE;
    planner->use_counts[scope] = 0;
  }
  for (int i = planner->region; i < fn->block_count; i++) {
    if (is_inside(planner, i))
      plan_block(planner, i);
  }
  for (int i = 0; i < fn->edge_count; i++)
    plan_edge(planner, i);
  for (int scope = fn->scope_count - 1; scope > 0; scope--) {
    int *block = &planner->needed_in[scope];
    if (*block == FN_NONE)
      continue;
    if (planner->use_counts[scope] < planner->fn->blocks[*block].frequency / 2)
      *block = coldest_dominator(planner, *block);
    planner->use_counts[token_above(planner, scope)] += planner->fn->blocks[*block].frequency;
    need_scope(planner, token_above(planner, scope), *block);
  }
}

static void plan_region(struct planner *planner) {
  collect_uses(planner);
  if (!takes_token_inside(planner->survey) && planner->uses.step_count == 0)
    return;
  int caller = define_entry(planner);
  struct plan_step base = step_at(PLAN_READ, PLAN_BLOCK_START, 0);
  define_stages(planner);
  for (int i = 0; i < planner->uses.step_count; i++) {
    struct plan_step step = planner->uses.steps[i];
    if (step.node == BASE && base.node == FN_NONE) {
      base.node = planner->plan->value_count++;
      plan_add(planner->plan, base);
    }
    if (step.action == PLAN_TAIL_CALL)
      step.parent = caller;
    step.node = step.node >= 0      ? planner->values[step.node]
                : step.node == BASE ? base.node
                                    : caller;
    plan_add(planner->plan, step);
  }
}

// Cleanups keep the token of whatever threw, until the function that catches sets its own.
static void find_blocks_that_set(struct planner *planner) {
  const struct fn_description *fn = planner->fn;
  const struct block_survey *blocks = planner->survey->blocks;
  for (int i = 0; i < fn->edge_count; i++) {
    const struct fn_edge *edge = &fn->edges[i];
    if (edge->abnormal && !fn->blocks[edge->to].landing &&
        blocks[edge->from].token != blocks[edge->to].token)
      planner->starts_with_set[edge->to] = true;
  }
}

void survey_steps(const struct survey *survey, struct plan *plan) {
  const struct fn_description *fn = survey->fn;
  struct planner planner = {.survey = survey,
                            .fn = fn,
                            .plan = plan,
                            .needed_in = survey_array(fn->scope_count, sizeof(int)),
                            .use_counts = survey_array(fn->scope_count, sizeof(double)),
                            .values = survey_array(fn->scope_count, sizeof(int)),
                            .starts_with_set = survey_array(fn->block_count, sizeof(bool))};
  find_blocks_that_set(&planner);
  for (planner.region = 0; planner.region < fn->block_count; planner.region++) {
    if (is_inside(&planner, planner.region))
      plan_region(&planner);
  }
  for (int i = 0; i < fn->call_count; i++) {
    int scope = fn->calls[i].scope;
    if (fn->calls[i].kind == FN_CALL_FORK)
      plan_fork(&planner, i, scope == FN_NONE ? 0 : survey->scopes[scope].row);
    else if (survey->calls[i].is_known && !survey->calls[i].known.is_stand_in)
      plan_known_call(&planner, i);
  }
  plan->values_in_memory = survey->jumps;
  free(planner.uses.steps);
  free(planner.needed_in);
  free(planner.use_counts);
  free(planner.values);
  free(planner.starts_with_set);
}
