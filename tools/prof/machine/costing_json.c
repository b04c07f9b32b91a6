// What prof estimate --json prints.
#include "machine/costing.h"
#include "table/metrics_table.h"

#include "machine/work.h"
#include "read/filter.h"
#include "support/document.h"
#include "support/failure.h"

#include <math.h>

static json_t *describe_amounts(json_t *object, double busy_ns, double joules, double whole_ns) {
  document_set(object, "estimated_ns", document_number(busy_ns));
  document_set(object, "estimated_joules", document_number(joules));
  document_set(object, "estimated_watts", document_number(joules / whole_ns * 1e9));
  return object;
}

void costing_describe_cost(json_t *object, const struct cost *cost) {
  describe_amounts(object, cost_ns(cost), cost_joules(cost), cost_ns(cost));
  json_t *contributors = must(json_array());
  for (int i = 0; i < CONTRIBUTORS; i++)
    document_append(contributors,
                    describe_amounts(must(json_pack("{s:s}", "name", cost_contributor_names[i])),
                                     cost->ns[i], cost->joules[i], cost_ns(cost)));
  document_set(object, "contributors", contributors);
}

static void describe_other_times(json_t *object, const struct cost *cost,
                                 const struct costing_options *options) {
  document_set(object, "cached_ns", document_number(cost->cached_ns));
  document_set(object, "scaled_ns", document_number(options->origin ? cost->scaled_ns : NAN));
}

static void describe_conditions(json_t *object, const struct costing_row *each) {
  document_set(object, "threads", document_number(each->conditions.threads));
  document_set(object, "bound",
               json_string(cost_is_compute_bound(&each->cost) ? "compute" : "memory"));
  document_set(object, "level", json_string(machine_level_names[each->conditions.level]));
}

static json_t *describe_rows(const struct costing *costing, const struct costing_options *options) {
  json_t *rows = must(json_array());
  for (size_t i = 0; i < costing->row_count; i++) {
    const struct costing_row *each = &costing->rows[i];
    json_t *object = work_describe_row(costing->pipeline, each->row);
    if (!each->is_nested)
      describe_conditions(object, each);
    costing_describe_cost(object, &each->cost);
    describe_other_times(object, &each->cost, options);
    document_append(rows, object);
  }
  return rows;
}

static json_t *describe_energy_line(struct energy_line line) {
  return json_pack("{s:s, s:s, s:o, s:o, s:I}", "kind", line.is_measured ? "measured" : "estimated",
                   "name", line.name, "joules", document_number(line.joules), "watts",
                   document_number(line.joules / line.wall_ns * 1e9), "runs",
                   (json_int_t)line.runs);
}

static json_t *describe_energy(const struct costing *costing, const struct machine *machine) {
  const struct profile_pipeline *pipeline = costing->pipeline;
  json_t *lines = must(json_array());
  if (!cost_missing_key(machine) && costing->row_count)
    document_append(lines, describe_energy_line((struct energy_line){
                               false, machine->name, cost_joules(&costing->whole),
                               cost_ns(&costing->whole), pipeline->runs}));
  for (size_t i = 0; i < pipeline->metrics.count; i++) {
    const struct profile_metric *each = &pipeline->metrics.items[i];
    if (metrics_is_energy(each))
      document_append(lines, describe_energy_line(metrics_energy_line(each)));
  }
  return lines;
}

static json_t *describe_pipeline(const struct profile *profile, const struct costing *costing,
                                 const struct costing_options *options) {
  json_t *object = work_describe_pipeline(profile, costing->pipeline);
  if (costing->row_count) {
    costing_describe_cost(object, &costing->whole);
    describe_other_times(object, &costing->whole, options);
  }
  document_set(object, "uncounted_ns", document_number(cost_ns(&costing->uncounted)));
  document_set(object, "energy", describe_energy(costing, options->machine));
  if (options->series)
    document_set(object, "series", costing_describe_series(costing));
  document_set(object, "rows", describe_rows(costing, options));
  document_set(object, "uncounted", work_describe_uncounted(costing->pipeline));
  return object;
}

json_t *costing_describe(const struct profile *profile, const struct costing_options *options) {
  struct costing *costings = costing_make(profile, options);
  json_t *pipelines = must(json_array());
  for (size_t i = 0; i < profile->pipeline_count; i++)
    if (filter_matches_pipeline(options->pipeline, &profile->pipelines[i]))
      document_append(pipelines, describe_pipeline(profile, &costings[i], options));
  costing_free(costings, profile->pipeline_count);
  return must(json_pack("{s:s, s:i, s:o, s:o}", "format", "prof-estimate", "version", 1, "machine",
                        machine_describe(options->machine), "pipelines", pipelines));
}
