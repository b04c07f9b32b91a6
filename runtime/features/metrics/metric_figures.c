// A pipeline's metrics, as the profile has them: each value with a total, or with why it has none.
#include <stdlib.h>
#include <string.h>

#include "features/metrics/built_in.h"
#include "features/metrics/metric.h"
#include "features/metrics/metric_totals.h"
#include "model/profile.h"

// Its texts are copied.
static bool put(struct profile_metric figure, struct profile_pipeline *out) {
  struct profile_metrics *metrics = &out->metrics;
  struct profile_metric *items = realloc(metrics->items, (metrics->count + 1) * sizeof *items);
  if (!items)
    return false;
  metrics->items = items;
  figure.metric = strdup(figure.metric);
  figure.name = strdup(figure.name);
  figure.unit = strdup(figure.unit);
  figure.reason = strdup(figure.reason);
  items[metrics->count++] = figure;
  return figure.metric && figure.name && figure.unit && figure.reason;
}

static bool put_absent(const char *metric, const char *reason, struct profile_pipeline *out) {
  return put((struct profile_metric){(char *)metric, "", "", (char *)reason, .runs = 0}, out);
}

static const char *reason_for(const struct metric *metric, uint32_t slot, uint64_t runs,
                              const struct profile_pipeline *pipeline) {
  bool has_gaps = pipeline->process && metric->description.scope == PROF_METRIC_THREAD;
  const char *gap = has_gaps ? metric_process_gap(slot) : NULL;
  if (runs >= pipeline->runs && runs)
    return gap ? gap : "";
  if (ACQUIRE(metric->has_reason))
    return metric->reason;
  if (gap)
    return gap;
  return runs ? "the other runs lack a reading at one end" : "no run has a reading at both ends";
}

static bool put_value(const struct metric *metric, uint32_t index, const struct metric_total *total,
                      struct profile_pipeline *out) {
  const struct prof_metric_value *value = &metric->description.values[index];
  double count = (double)LOAD(total->count) + ((double)LOAD(total->parts) / METRIC_PARTS);
  struct profile_metric figure = {
      .metric = (char *)metric->description.name,
      .name = (char *)value->name,
      .unit = (char *)value->unit,
      .is_shared = metric->description.scope == PROF_METRIC_SHARED,
      .runs = LOAD(total->runs),
      .wall_ns = out->process ? out->wall_ns : LOAD(total->wall_ns),
      .total = count * value->scale,
      .maximum = (out->process ? count : (double)LOAD(total->most_count)) * value->scale};
  figure.reason = (char *)reason_for(metric, metric->first_slot + index, figure.runs, out);
  if (figure.runs && count == 0 && metric->description.read == rapl_metric.read) {
    figure.runs = 0;
    figure.reason = "the counter did not advance: the runs are too short, or it does not work";
  }
  return put(figure, out);
}

bool metric_figures(const struct pipeline *pipeline, struct profile_pipeline *out) {
  static const struct metric_total none;
  const struct metric_totals *totals = METRIC_IS_ON() ? metric_totals(pipeline) : NULL;
  bool is_whole = true;
  for (const struct metric *metric = metric_list(); metric; metric = ACQUIRE(metric->next)) {
    if (!metric->slot_count)
      is_whole &= put_absent(metric->description.name, metric->reason, out);
    for (uint32_t i = 0; i < metric->slot_count; i++)
      is_whole &= put_value(metric, i, totals ? &totals->of[metric->first_slot + i] : &none, out);
  }
  for (const char *const *name = metric_list_asked(); *name; name++)
    if (!metric_list_find(*name))
      is_whole &= put_absent(
          *name, "the program added no such metric, and those built in are rusage, perf and energy",
          out);
  return is_whole;
}
