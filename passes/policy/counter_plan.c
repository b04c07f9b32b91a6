#include "counter_survey.h"

#include <stdlib.h>
#include <string.h>

void *counter_array(int count, size_t size) {
  void *array = calloc((size_t)count + 1, size);
  if (!array)
    abort();
  return array;
}

static void add_step(struct counter_plan *plan, struct counter_step step) {
  if ((plan->step_count & (plan->step_count - 1)) == 0) {
    struct counter_step *steps =
        realloc(plan->steps, ((2 * (size_t)plan->step_count) + 1) * sizeof step);
    if (!steps)
      abort();
    plan->steps = steps;
  }
  plan->steps[plan->step_count++] = step;
}

enum counter_start counter_start_after(const char *callee) {
  if (callee && strcmp(callee, PROF_ABI_PREFIX "call_begin") == 0)
    return COUNTER_STARTS_ROW;
  if (callee && (strcmp(callee, PROF_ABI_PREFIX "team_begin") == 0 ||
                 strcmp(callee, PROF_ABI_PREFIX "team_closure") == 0))
    return COUNTER_STARTS_FORK;
  bool ends_run = callee && strcmp(callee, PROF_ABI_PREFIX "leave") == 0;
  return ends_run ? COUNTER_STARTS_EXIT : COUNTER_STARTS_NOTHING;
}

static void index_graph(struct counter_survey *survey) {
  const struct counter_function *fn = survey->fn;
  for (int i = 0; i < fn->piece_count; i++)
    survey->first_piece[fn->pieces[i].block + 1]++;
  for (int i = 0; i < fn->edge_count; i++) {
    survey->first_exit[fn->edges[i].from + 1]++;
    survey->first_arrival[fn->edges[i].to]++;
  }
  for (int i = 1; i <= fn->block_count; i++) {
    survey->first_piece[i] += survey->first_piece[i - 1];
    survey->first_exit[i] += survey->first_exit[i - 1];
    survey->first_arrival[i] += survey->first_arrival[i - 1];
  }
  for (int i = fn->edge_count; i-- > 0;)
    survey->arrivals[--survey->first_arrival[fn->edges[i].to]] = fn->edges[i].from;
}

static uint64_t largest(const struct counter_weights *weights) {
  uint64_t most = 0;
  for (int i = 0; i < PROF_COUNTERS; i++)
    most = weights->of[i] > most ? weights->of[i] : most;
  return most;
}

// FN_NONE if the table has none, and is `room` slots long already.
static int slot_for(struct counter_table *table, const struct counter_weights *weights, int room) {
  for (int i = 0; i < table->slot_count; i++)
    if (memcmp(&table->slots[i], weights, sizeof *weights) == 0)
      return i;
  if (table->slot_count >= room)
    return FN_NONE;
  table->slots[table->slot_count] = *weights;
  return table->slot_count++;
}

// Weights that the table cannot hold are added counter by counter, in slots that are kept for that.
void counter_add_count(struct counter_plan *plan, struct counter_step step,
                       const struct counter_weights *weights) {
  if (counter_is_nothing(weights))
    return;
  step.times = 1;
  step.slot = largest(weights) <= UINT32_MAX
                  ? slot_for(&plan->table, weights, PROF_MOST_SLOTS - PROF_COUNTERS)
                  : FN_NONE;
  if (step.slot != FN_NONE) {
    add_step(plan, step);
    return;
  }
  for (int i = 0; i < PROF_COUNTERS; i++) {
    if (!weights->of[i])
      continue;
    struct counter_weights unit = {0};
    unit.of[i] = 1;
    step.times = weights->of[i];
    step.slot = slot_for(&plan->table, &unit, PROF_MOST_SLOTS);
    add_step(plan, step);
  }
}

// Marks the pieces from which a count is reached with no fresh piece on the way.
static void spread_need(const struct counter_survey *survey, bool *needs_array) {
  const struct counter_function *fn = survey->fn;
  int *pending = counter_array(fn->piece_count, sizeof *pending);
  int count = 0;
  for (int i = 0; i < fn->piece_count; i++)
    if (needs_array[i])
      pending[count++] = i;
  while (count) {
    const struct counter_piece *piece = &fn->pieces[pending[--count]];
    const int *first = &survey->first_arrival[piece->block];
    for (int i = first[0]; !piece->is_fresh && i < first[1]; i++) {
      int before = survey->first_piece[survey->arrivals[i] + 1] - 1;
      if (!needs_array[before])
        pending[count++] = before;
      needs_array[before] = true;
    }
  }
  free(pending);
}

static void plan_finds(const struct counter_survey *survey) {
  const struct counter_function *fn = survey->fn;
  bool *needs_array = counter_array(fn->piece_count, sizeof *needs_array);
  for (int i = 0; i < fn->piece_count; i++)
    needs_array[i] = !counter_is_nothing(&survey->weights[i]);
  for (int i = 0; i < fn->amount_count; i++)
    needs_array[fn->amounts[i].piece] = true;
  spread_need(survey, needs_array);
  for (int i = 0; i < fn->piece_count; i++)
    if (needs_array[i] && fn->pieces[i].is_fresh)
      add_step(survey->plan, (struct counter_step){.action = COUNTER_FIND, .piece = i});
  free(needs_array);
}

static void plan_counts(const struct counter_survey *survey, const bool *by_trips) {
  const struct counter_function *fn = survey->fn;
  for (int i = 0; i < fn->piece_count; i++) {
    int block = fn->pieces[i].block;
    int loop = fn->blocks[block].loop;
    bool is_trips = loop != FN_NONE && by_trips[loop] && fn->loops[loop].header == block;
    struct counter_step step = {
        .action = is_trips ? COUNTER_ADD_TRIPS : COUNTER_ADD, .piece = i, .of = loop};
    counter_add_count(survey->plan, step, &survey->weights[i]);
  }
  for (int i = 0; i < fn->amount_count; i++) {
    struct counter_step step = {
        .action = COUNTER_ADD_AMOUNT, .piece = fn->amounts[i].piece, .of = i};
    counter_add_count(survey->plan, step, &fn->amounts[i].weights);
  }
}

void counter_plan(const struct counter_function *function, struct counter_plan *plan) {
  plan->steps = NULL;
  plan->step_count = plan->table.slot_count = 0;
  struct counter_survey survey = {
      .fn = function,
      .plan = plan,
      .weights = counter_array(function->piece_count, sizeof *survey.weights),
      .stages = counter_array(function->piece_count, sizeof(int)),
      .enters_stage = counter_array(function->loop_count, sizeof(bool)),
      .first_piece = counter_array(function->block_count, sizeof(int)),
      .first_exit = counter_array(function->block_count, sizeof(int)),
      .first_arrival = counter_array(function->block_count, sizeof(int)),
      .arrivals = counter_array(function->edge_count, sizeof(int))};
  bool *by_trips = counter_array(function->loop_count, sizeof *by_trips);
  for (int i = 0; i < function->piece_count; i++)
    survey.weights[i].of[PROF_CALLS] = function->pieces[i].start == COUNTER_STARTS_ROW;
  index_graph(&survey);
  counter_plan_stages(&survey);
  counter_plan_parts(&survey);
  counter_merge_pieces(&survey, by_trips);
  plan_finds(&survey);
  plan_counts(&survey, by_trips);
  free(by_trips);
  free(survey.weights);
  free(survey.stages);
  free(survey.enters_stage);
  free(survey.first_piece);
  free(survey.first_exit);
  free(survey.first_arrival);
  free(survey.arrivals);
}
