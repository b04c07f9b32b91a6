// Turns a survey into steps. For each region, in this order:
//
//   parent, node = enter(function)    where the region starts
//   stage = child(node, stage)        as late as it can be, so that feedback sees how often it runs
//   set(stage), set(node)             on edges and around calls, where the row changes
//   set(parent)                       wherever control leaves the region
//
// Uses are collected first, with scopes in place of values, since they decide what is defined.
#include "call_place.h"
#include "placement_survey.h"

#include <stdio.h>
#include <stdlib.h>

// In place of a scope: the token that the function found.
enum { CALLER = -2 };

// A return this close is not worth restoring the function's own row for.
enum { SHORT_EXIT = 30 };

struct step_list {
  struct plan_step *steps;
  int count, capacity;
};

struct planner {
  const struct survey *survey;
  const struct fn_description *fn;
  struct plan *plan;
  struct step_list steps, uses;
  int region;
  int *needed_in;        // by scope: the block that dominates its uses, or FN_NONE
  double *use_counts;    // by scope: how often its uses are expected to run
  int *values;           // by scope
  bool *starts_with_set; // by block: some edge into it can hold no code
};

static void append(struct step_list *list, struct plan_step step) {
  if (list->count == list->capacity) {
    list->capacity = 2 * list->capacity + 8;
    struct plan_step *steps = realloc(list->steps, (size_t)list->capacity * sizeof step);
    if (!steps)
      abort();
    list->steps = steps;
  }
  list->steps[list->count++] = step;
}

static struct plan_step step_at(enum plan_action action, enum plan_place place, int at) {
  return (struct plan_step){
      .action = action, .place = place, .at = at, .parent = FN_NONE, .node = FN_NONE};
}

static enum prof_site_kind kind_of_scope(const struct planner *planner, int scope) {
  enum verdict verdict = planner->survey->scopes[scope].verdict;
  enum function_mark mark = planner->fn->scopes[scope].source.mark;
  if (verdict == ROW_PIPELINE)
    return PROF_SITE_PIPELINE;
  if (verdict == ROW_KEPT && mark != MARK_KEEP)
    return mark == MARK_WAIT ? PROF_SITE_SPIN : PROF_SITE_WORKER;
  return PROF_SITE_FUNCTION;
}

static struct asm_site site_of_scope(const struct planner *planner, int scope) {
  const struct fn_source *source = &planner->fn->scopes[scope].source;
  return (struct asm_site){.kind = kind_of_scope(planner, scope),
                           .name = source->name,
                           .symbol = source->symbol,
                           .file = source->file,
                           .line = source->line};
}

// There is room for one name for each call.
static const char *keep_name(struct planner *planner, const char *name, const char *suffix) {
  struct plan *plan = planner->plan;
  if (!plan->names)
    plan->names = (char **)survey_array(2 * planner->fn->call_count, sizeof *plan->names);
  if (asprintf(&plan->names[plan->name_count], "%s%s", name, suffix) < 0)
    abort();
  return plan->names[plan->name_count++];
}

static void need_scope(struct planner *planner, int scope, int block) {
  int *common = &planner->needed_in[scope];
  *common = *common == FN_NONE ? block : common_dominator(planner->fn, *common, block);
}

static void use(struct planner *planner, struct plan_step step, int scope, int block) {
  step.node = scope;
  if (scope != CALLER) {
    need_scope(planner, scope, block);
    planner->use_counts[scope] += planner->survey->blocks[block].frequency;
  }
  append(&planner->uses, step);
}

static void set(struct planner *planner, enum plan_place place, int at, int scope, int block) {
  use(planner, step_at(PLAN_SET, place, at), scope, block);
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

static int row_of_block(const struct planner *planner, int block) {
  bool starts_here = block == planner->region && entrance_of_region(planner) == FN_NONE;
  return starts_here ? 0 : planner->survey->blocks[block].row;
}

static bool is_short_exit(const struct planner *planner, int index) {
  const struct block_survey *block = &planner->survey->blocks[index];
  return has_row(planner->survey, 0) && planner->fn->blocks[index].end != FN_BRANCHES &&
         block->first_call == block[1].first_call && block->work <= SHORT_EXIT;
}

static void plan_edge(struct planner *planner, int index) {
  const struct fn_edge *edge = &planner->fn->edges[index];
  int row = row_of_block(planner, edge->to);
  if (index == entrance_of_region(planner) && row != 0)
    set(planner, PLAN_ON_EDGE, index, row, edge->to);
  if (!is_inside(planner, edge->from) || edge->abnormal)
    return;
  int left = row_of_block(planner, edge->from);
  if (!is_inside(planner, edge->to)) {
    if (has_row(planner->survey, 0) || left != 0)
      set(planner, PLAN_ON_EDGE, index, CALLER, edge->from);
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
  step.site = (struct asm_site){.kind = PROF_SITE_PARALLEL,
                                .name = keep_name(planner, source->name, TEAM_ROW_SUFFIX),
                                .symbol = call->callee,
                                .file = source->file,
                                .line = call->line};
  append(&planner->steps, step);
}

static void plan_known_call(struct planner *planner, int index) {
  const struct known_call *known = &planner->survey->calls[index].known;
  const char *name = keep_name(planner, known->name, "");
  struct plan_step step = step_at(PLAN_KNOWN_CALL, PLAN_AROUND_CALL, index);
  step.site = (struct asm_site){.kind = known->kind, .name = name, .symbol = name};
  char place[CALL_PLACE_BYTES];
  if (known->kind == PROF_SITE_OFFLOAD)
    step.site.file = keep_name(planner, call_place(planner->fn, index, place), "");
  append(&planner->steps, step);
}

// A jump runs in the function's own row: under a stage that folds, a cycle would never be seen.
static int row_of_call(const struct planner *planner, int index) {
  const struct fn_call *call = &planner->fn->calls[index];
  if (call_must_jump(planner->survey, index))
    return 0;
  return call->scope == FN_NONE ? row_of_block(planner, call->block)
                                : planner->survey->scopes[call->scope].row;
}

static void plan_call(struct planner *planner, int index, int row) {
  const struct fn_call *call = &planner->fn->calls[index];
  if (call->kind == FN_CALL_TWICE) {
    use(planner, step_at(PLAN_SETJMP, PLAN_AROUND_CALL, index), row, call->block);
  } else if (has_row(planner->survey, 0) && call_must_jump(planner->survey, index)) {
    if (call->tail == FN_MUST_TAIL)
      set(planner, PLAN_BEFORE_CALL, index, CALLER, call->block);
    else
      use(planner, step_at(PLAN_TAIL_CALL, PLAN_AROUND_CALL, index), 0, call->block);
  }
}

static void plan_block(struct planner *planner, int index) {
  const struct survey *survey = planner->survey;
  const struct fn_block *block = &planner->fn->blocks[index];
  int own_row = row_of_block(planner, index);
  if (block->catches || planner->starts_with_set[index])
    set(planner, PLAN_BLOCK_START, index, own_row, index);

  int row = own_row;
  int last = FN_NONE;
  for (int i = survey->blocks[index].first_call; i < survey->blocks[index + 1].first_call; i++) {
    if (!survey->calls[i].needs_row && planner->fn->calls[i].tail != FN_MUST_TAIL)
      continue;
    if (row_of_call(planner, i) != row) {
      row = row_of_call(planner, i);
      set(planner, PLAN_BEFORE_CALL, i, row, index);
    }
    plan_call(planner, i, row);
    last = i;
  }
  if (row != own_row)
    set(planner, PLAN_AFTER_CALL, last, own_row, index);

  bool has_jumped = last != FN_NONE && planner->fn->calls[last].tail == FN_MUST_TAIL;
  if (block->end != FN_BRANCHES && !has_jumped && (has_row(survey, 0) || own_row != 0))
    set(planner, PLAN_BLOCK_END, index, CALLER, index);
}

static int coldest_dominator(const struct planner *planner, int block) {
  const struct block_survey *blocks = planner->survey->blocks;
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
  bool is_own = common_scope(planner->survey, scope, planner->survey->blocks[block].row) == scope;
  if (entrance != FN_NONE && (is_own || block == planner->region))
    return step_at(action, PLAN_ON_EDGE, entrance);
  return step_at(action, PLAN_BLOCK_START, block);
}

static int row_above(const struct planner *planner, int scope) {
  return planner->survey->scopes[planner->fn->scopes[scope].parent].row;
}

// Returns the value that holds the caller's token.
static int define_entry(struct planner *planner) {
  struct plan_step step = definition_in(planner, PLAN_READ, 0, planner->region);
  int caller = planner->plan->value_count++;
  step.node = caller;
  if (has_row(planner->survey, 0)) {
    bool needs_node = planner->needed_in[0] != FN_NONE;
    step.action = needs_node ? PLAN_ENTER_BOTH : PLAN_ENTER;
    step.parent = caller;
    step.node = needs_node ? planner->plan->value_count++ : FN_NONE;
    step.site = site_of_scope(planner, 0);
  }
  planner->values[0] = step.node;
  append(&planner->steps, step);
  return caller;
}

static void define_stages(struct planner *planner) {
  for (int scope = 1; scope < planner->fn->scope_count; scope++) {
    if (planner->needed_in[scope] == FN_NONE)
      continue;
    struct plan_step step = definition_in(planner, PLAN_CHILD, scope, planner->needed_in[scope]);
    step.parent = planner->values[row_above(planner, scope)];
    step.node = planner->values[scope] = planner->plan->value_count++;
    step.site = site_of_scope(planner, scope);
    append(&planner->steps, step);
  }
}

static void collect_uses(struct planner *planner) {
  const struct fn_description *fn = planner->fn;
  planner->uses.count = 0;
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
    if (planner->use_counts[scope] < planner->survey->blocks[*block].frequency / 2)
      *block = coldest_dominator(planner, *block);
    planner->use_counts[row_above(planner, scope)] += planner->survey->blocks[*block].frequency;
    need_scope(planner, row_above(planner, scope), *block);
  }
}

static void plan_region(struct planner *planner) {
  collect_uses(planner);
  if (!has_row(planner->survey, 0) && planner->uses.count == 0)
    return;
  int caller = define_entry(planner);
  define_stages(planner);
  for (int i = 0; i < planner->uses.count; i++) {
    struct plan_step step = planner->uses.steps[i];
    step.node = step.node == CALLER ? caller : planner->values[step.node];
    if (step.action == PLAN_TAIL_CALL)
      step.parent = caller;
    append(&planner->steps, step);
  }
}

// Cleanups keep the token of whatever threw, until the function that catches sets its own.
static void find_blocks_that_set(struct planner *planner) {
  const struct fn_description *fn = planner->fn;
  const struct block_survey *blocks = planner->survey->blocks;
  for (int i = 0; i < fn->edge_count; i++) {
    const struct fn_edge *edge = &fn->edges[i];
    if (edge->abnormal && !fn->blocks[edge->to].landing &&
        blocks[edge->from].row != blocks[edge->to].row)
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
  plan->steps = planner.steps.steps;
  plan->step_count = planner.steps.count;
  plan->values_in_memory = survey->jumps;
  free(planner.uses.steps);
  free(planner.needed_in);
  free(planner.use_counts);
  free(planner.values);
  free(planner.starts_with_set);
}
