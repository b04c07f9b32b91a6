#include "merge/energy.h"

#include "model/slices.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct energy_input {
  struct source_range sources;
  double kept; // the part of its energy that is its own
};

struct energy_reading {
  size_t input, sum, metric;
  double total, maximum;
};

static bool is_machine_energy(const struct profile_metric *metric) {
  return metric->is_shared && metrics_is_energy(metric);
}

static size_t find_metric(const struct profile_metrics *metrics,
                          const struct profile_metric *like) {
  const struct profile_metric *each = metrics->items;
  while (strcmp(each->metric, like->metric) != 0 || strcmp(each->name, like->name) != 0 ||
         strcmp(each->unit, like->unit) != 0)
    each++;
  return (size_t)(each - metrics->items);
}

void energy_note(struct energy_shares *shares, const struct profile *input,
                 struct source_range sources, const struct pipeline_sum *sums,
                 const size_t *numbers) {
  size_t known = shares->reading_count;
  for (size_t i = 0; i < input->pipeline_count; i++) {
    const struct profile_metrics *metrics = &input->pipelines[i].metrics;
    for (size_t j = 0; j < metrics->count; j++) {
      const struct profile_metric *each = &metrics->items[j];
      if (!is_machine_energy(each))
        continue;
      shares->readings =
          must_extend(shares->readings, shares->reading_count, sizeof *shares->readings);
      shares->readings[shares->reading_count++] = (struct energy_reading){
          shares->input_count, numbers[i], find_metric(&sums[numbers[i]].pipeline.metrics, each),
          each->total, each->maximum};
    }
  }
  if (shares->reading_count == known)
    return;
  shares->inputs = must_extend(shares->inputs, shares->input_count, sizeof *shares->inputs);
  shares->inputs[shares->input_count++] = (struct energy_input){sources, 1};
}

// The start or the end of a process.
struct edge {
  const char *host;
  double ms;
  int change; // in the number of processes that are running
  size_t input;
};

static int by_host_then_time(const void *left, const void *right) {
  const struct edge *a = left;
  const struct edge *b = right;
  int order = strcmp(a->host, b->host);
  return order ? order : (a->ms > b->ms) - (a->ms < b->ms);
}

// Adds to `owned_ms` how much of their machines' time each of these inputs has, when every moment
// is split among those of them that were running. A process of no known host or start has none.
static void split_time(const struct profile *merged, const struct energy_input *inputs,
                       size_t input_count, double *owned_ms) {
  struct edge *edges = NULL;
  size_t count = 0;
  for (size_t i = 0; i < input_count; i++) {
    for (uint32_t j = 0; j < inputs[i].sources.count; j++) {
      const struct profile_source *source = &merged->sources[inputs[i].sources.first + j];
      for (int end = 0; *source->host && source->start_unix_ms && end < 2; end++) {
        double ms = (double)source->start_unix_ms + (end * floor((double)source->wall_ns / 1e6));
        edges = must_extend(edges, count, sizeof *edges);
        edges[count++] = (struct edge){source->host, ms, end ? -1 : 1, i};
      }
    }
  }
  if (edges)
    qsort(edges, count, sizeof *edges, by_host_then_time);
  double each_ms = 0; // what a process would own that had run from the first edge on
  long running = 0;
  for (size_t i = 0; i < count; i++) {
    each_ms += running > 0 ? (edges[i].ms - edges[i - 1].ms) / (double)running : 0;
    running += edges[i].change;
    owned_ms[edges[i].input] -= edges[i].change * each_ms;
  }
  free(edges);
}

// An input that is itself a merge has been split among its own processes already.
static void find_kept_parts(struct energy_shares *shares, const struct profile *merged) {
  double *together_ms = must_allocate(shares->input_count, sizeof *together_ms);
  split_time(merged, shares->inputs, shares->input_count, together_ms);
  for (size_t i = 0; i < shares->input_count; i++) {
    double alone_ms = 0;
    split_time(merged, &shares->inputs[i], 1, &alone_ms);
    if (alone_ms > 0)
      shares->inputs[i].kept = fmin(fmax(together_ms[i] / alone_ms, 0), 1);
  }
  free(together_ms);
}

static struct profile_metric *metric_of(struct pipeline_sum *sums,
                                        const struct energy_reading *reading) {
  return &sums[reading->sum].pipeline.metrics.items[reading->metric];
}

// The bins of a series have been added up already, so they lose their pipeline's share.
static void scale_series(const struct profile_slices *slices, double kept) {
  for (size_t i = 0; slices && i < slices->series.bin_count; i++)
    slices->series.bins[i].measures.energy_j *= kept;
}

void energy_settle(struct energy_shares *shares, const struct profile *merged,
                   struct pipeline_sum *sums, size_t sum_count) {
  find_kept_parts(shares, merged);
  struct {
    double all, kept;
  } *joules = must_allocate(sum_count, sizeof *joules);
  const struct energy_reading *readings = shares->readings;
  for (size_t i = 0; i < shares->reading_count; i++)
    metric_of(sums, &readings[i])->maximum = 0;
  for (size_t i = 0; i < shares->reading_count; i++) {
    struct profile_metric *metric = metric_of(sums, &readings[i]);
    double kept = shares->inputs[readings[i].input].kept;
    metric->total = fmax(metric->total - ((1 - kept) * readings[i].total), 0);
    metric->maximum = fmax(metric->maximum, kept * readings[i].maximum);
    joules[readings[i].sum].all += readings[i].total;
    joules[readings[i].sum].kept += kept * readings[i].total;
  }
  for (size_t i = 0; i < sum_count; i++)
    if (joules[i].all > 0)
      scale_series(sums[i].pipeline.slices, joules[i].kept / joules[i].all);
  free(joules);
  free(shares->inputs);
  free(shares->readings);
  *shares = (struct energy_shares){0};
}
