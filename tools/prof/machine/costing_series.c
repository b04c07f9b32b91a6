// prof estimate --series: estimated energy by contributor, in each bin of a time series.
//
// A bin has counts but no rows' counts, so it is priced at its pipeline's mean unit costs. Bins
// that cover all the runs therefore add up to the pipeline's estimate.
#include "machine/costing.h"

#include "machine/work.h"
#include "model/slices.h"
#include "read/filter.h"
#include "support/document.h"
#include "support/failure.h"

#include <math.h>

// Null unless it has one with counts.
static const struct profile_series *series_of(const struct profile_pipeline *pipeline) {
  const struct profile_series *series = pipeline->slices ? &pipeline->slices->series : NULL;
  for (size_t i = 0; series && i < series->bin_count; i++)
    if (work_is_counted(&series->bins[i].measures.counters))
      return series;
  return NULL;
}

void costing_require_series(const struct profile *profile, const struct costing_options *options,
                            const char *path) {
  for (size_t i = 0; i < profile->pipeline_count; i++)
    if (filter_matches_pipeline(options->pipeline, &profile->pipelines[i]) &&
        series_of(&profile->pipelines[i]))
      return;
  fail("%s: no pipeline has a time series with counts. Run the program with PROF_SERIES set", path);
}

static double count_of(const struct profile_counters *counters, enum contributor contributor) {
  if (contributor == COST_SINGLE || contributor == COST_DOUBLE)
    return work_flops(counters, contributor == COST_DOUBLE ? DOUBLE : SINGLE);
  return (double)
      counters->of[contributor == COST_LOADS ? COUNTER_LOADED_BYTES : COUNTER_STORED_BYTES];
}

static double share_of(double some, double all) {
  return all > 0 ? some / all : 0;
}

// A bin's time follows how busy it keeps the contributors, and that of the rows without counts
// follows its wall time.
static struct cost price_bin(const struct costing *costing, const struct profile_bin *bin) {
  struct cost counted = costing->whole;
  cost_add(&counted, &costing->uncounted, -1);
  struct cost cost = {0};
  double busy_ns = 0;
  double all_busy_ns = 0;
  for (enum contributor i = 0; i < CONTRIBUTORS; i++) {
    double share = i == COST_STATIC ? share_of(busy_ns, all_busy_ns)
                                    : share_of(count_of(&bin->measures.counters, i),
                                               count_of(&costing->counters, i));
    cost.ns[i] = share * counted.ns[i];
    cost.joules[i] = share * counted.joules[i];
    busy_ns += cost.ns[i];
    all_busy_ns += counted.ns[i];
  }
  cost_add(&cost, &costing->uncounted,
           share_of((double)bin->slice.wall_ns, (double)costing->pipeline->wall_ns));
  return cost;
}

static void put_bin(const struct table *table, const struct costing *costing,
                    const struct profile_bin *bin) {
  struct cost cost = price_bin(costing, bin);
  fprintf(table->stream, "  %7s %7s  %7s", figure_duration((double)bin->from_ns).text,
          costing->pipeline->process ? "-" : figure_count(bin->slice.runs).text,
          figure_duration(cost_ns(&cost)).text);
  for (int i = 0; i < CONTRIBUTORS; i++)
    fprintf(table->stream, " %8s", figure_if_known(cost.joules[i], "J").text);
  fprintf(table->stream, " %8s %8s  %8s\n", figure_if_known(cost_joules(&cost), "J").text,
          figure_if_known(cost_joules(&cost) / cost_ns(&cost) * 1e9, "W").text,
          figure_if_known(bin->measures.has_energy ? bin->measures.energy_j : NAN, "J").text);
}

void costing_put_series(const struct table *table, const struct costing *costing) {
  const struct profile_series *series = series_of(costing->pipeline);
  if (!series)
    return;
  table_set_style(table, STYLE_FAINT);
  fputs("\n                   ------------------------------ estimated "
        "-----------------------------  measured\n"
        "     from    runs     time   single   double    loads   stores   static   energy    power "
        "   energy",
        table->stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
  for (size_t i = 0; i < series->bin_count; i++)
    put_bin(table, costing, &series->bins[i]);
}

json_t *costing_describe_series(const struct costing *costing) {
  const struct profile_series *series = series_of(costing->pipeline);
  json_t *bins = must(json_array());
  for (size_t i = 0; series && i < series->bin_count; i++) {
    const struct profile_bin *bin = &series->bins[i];
    json_t *object =
        must(json_pack("{s:I, s:I, s:I, s:I, s:o}", "from_ns", (json_int_t)bin->from_ns, "to_ns",
                       (json_int_t)bin->to_ns, "runs", (json_int_t)bin->slice.runs, "wall_ns",
                       (json_int_t)bin->slice.wall_ns, "measured_joules",
                       document_number(bin->measures.has_energy ? bin->measures.energy_j : NAN)));
    struct cost cost = price_bin(costing, bin);
    costing_describe_cost(object, &cost);
    document_append(bins, object);
  }
  return bins;
}
