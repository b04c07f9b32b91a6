#include "machine/costing.h"

#include "machine/bounds.h"
#include "machine/thread_work.h"
#include "machine/work.h"
#include "support/catalog.h"

#include <math.h>
#include <stdlib.h>

// A row with more threads than this ran in parallel.
#define SERIAL_THREADS 1.05

enum { MOST_NESTING = 256 };

// How many times a thread went through each row. An inlined stage has no calls of its own.
static double *count_passes(const struct profile_pipeline *pipeline) {
  double *passes = must_allocate(pipeline->row_count, sizeof *passes);
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    uint64_t own = row->team_threads ? row->team_threads : row->counters.of[COUNTER_CALLS];
    double inherited = i ? passes[row->parent] : fmax(1, (double)pipeline->runs);
    passes[i] = own ? (double)own : inherited;
  }
  return passes;
}

static enum level origin_level(const struct machine *origin, const struct profile_row *row,
                               double had) {
  return bounds_level(origin, work_bytes(&row->counters) / (double)row->self_ns * 1e9, had);
}

// Counts cannot show reuse, so without the machine that ran it a row is taken to touch new data
// throughout each call.
static enum level choose_level(const struct costing_options *options, const struct profile_row *row,
                               double passes, double had, double threads) {
  if (options->level >= 0)
    return (enum level)options->level;
  if (!options->origin || !row->self_ns)
    return cost_level(options->machine, work_bytes(&row->counters) / passes * had / threads,
                      threads);
  enum level level = origin_level(options->origin, row, had);
  while (options->machine->bandwidth[level].all == 0)
    level++;
  return level;
}

// How many times longer a row took than the model gives for the machine that ran it.
static double shortfall(const struct machine *origin, const struct profile_row *row, double had) {
  struct conditions conditions = {fmin(had, origin->threads), origin_level(origin, row, had)};
  struct cost there = cost_of(origin, &row->counters, 0, conditions);
  return (double)row->self_ns / cost_ns(&there);
}

static struct costing_row price_row(const struct costing_options *options,
                                    const struct profile_pipeline *pipeline,
                                    const struct profile_row *row, double passes) {
  double had = work_threads(pipeline, row);
  double wanted = options->threads && had > SERIAL_THREADS ? (double)options->threads : had;
  double threads = fmin(wanted, options->machine->threads);
  struct conditions conditions = {threads, choose_level(options, row, passes, had, threads)};
  struct cost cost = cost_of(options->machine, &row->counters, 0, conditions);
  if (options->origin && row->self_ns)
    cost.scaled_ns *= shortfall(options->origin, row, had);
  return (struct costing_row){row, conditions, cost, false};
}

static double size_of(const struct profile_counters *counters) {
  return (double)counters->of[COUNTER_FLOPS] + work_bytes(counters);
}

// A nested pipeline's row hides that pipeline's rows, so it gets its part of what they cost.
static struct costing_row price_nested(const struct profile_row *row,
                                       const struct costing *nested) {
  struct costing_row priced = {.row = row, .is_nested = true};
  cost_add(&priced.cost, &nested->whole, size_of(&row->counters) / size_of(&nested->counters));
  return priced;
}

// Work beside the owner uses energy, and does not make the run longer.
static struct cost without_time(struct cost cost) {
  struct cost energy = {0};
  for (int i = 0; i < COST_STATIC; i++)
    energy.joules[i] = cost.joules[i];
  return energy;
}

// A row that is long by either clock matters.
static int by_time(const void *left, const void *right) {
  const struct costing_row *a = left;
  const struct costing_row *b = right;
  double a_ns = fmax(cost_ns(&a->cost), (double)a->row->self_ns);
  double b_ns = fmax(cost_ns(&b->cost), (double)b->row->self_ns);
  if (a_ns != b_ns)
    return a_ns > b_ns ? -1 : 1;
  return (a->row > b->row) - (a->row < b->row);
}

struct making {
  const struct profile *profile;
  const struct costing_options *options;
  struct catalog names;
  size_t *pipeline_of_name;
  struct costing *costings;
};

static void make(struct making *making, size_t index, int depth);

// Null unless the row stands for a pipeline that has been priced. Two may be nested in each other.
static const struct costing *find_nested(struct making *making, const struct profile_row *row,
                                         int depth) {
  size_t name =
      row->kind == ROW_PIPELINE ? catalog_find(&making->names, "%s", row->name) : CATALOG_ABSENT;
  if (name == CATALOG_ABSENT || depth == MOST_NESTING)
    return NULL;
  size_t index = making->pipeline_of_name[name];
  make(making, index, depth + 1);
  return work_is_counted(&making->costings[index].counters) ? &making->costings[index] : NULL;
}

static void make(struct making *making, size_t index, int depth) {
  struct costing *costing = &making->costings[index];
  if (costing->pipeline)
    return;
  const struct profile_pipeline *pipeline = costing->pipeline = &making->profile->pipelines[index];
  costing->rows = must_allocate(pipeline->row_count, sizeof *costing->rows);
  double *passes = count_passes(pipeline);
  struct profile_counters counters = {0};
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    if (!work_is_counted(&row->counters))
      continue;
    const struct costing *nested = find_nested(making, row, depth);
    struct costing_row *priced = &costing->rows[costing->row_count++];
    *priced =
        nested ? price_nested(row, nested) : price_row(making->options, pipeline, row, passes[i]);
    struct cost added =
        thread_work_is_beside(pipeline, row) ? without_time(priced->cost) : priced->cost;
    cost_add(&costing->whole, &added, 1);
    profile_add_counters(&counters, &row->counters);
  }
  free(passes);
  qsort(costing->rows, costing->row_count, sizeof *costing->rows, by_time);
  costing->uncounted = cost_of(making->options->machine, &(struct profile_counters){0},
                               work_uncounted_ns(pipeline), (struct conditions){1, LEVEL_MEMORY});
  cost_add(&costing->whole, &costing->uncounted, 1);
  costing->counters = counters;
}

struct costing *costing_make(const struct profile *profile, const struct costing_options *options) {
  size_t count = profile->pipeline_count;
  struct making making = {.profile = profile,
                          .options = options,
                          .pipeline_of_name = must_allocate(count, sizeof(size_t)),
                          .costings = must_allocate(count, sizeof(struct costing))};
  for (size_t i = 0; i < count; i++)
    if (!profile->pipelines[i].process && !profile->pipelines[i].thread_count)
      making.pipeline_of_name[catalog_add(&making.names, "%s", profile->pipelines[i].name)] = i;
  for (size_t i = 0; i < count; i++)
    make(&making, i, 0);
  catalog_free(&making.names);
  free(making.pipeline_of_name);
  return making.costings;
}

void costing_free(struct costing *costings, size_t count) {
  for (size_t i = 0; i < count; i++)
    free(costings[i].rows);
  free(costings);
}
