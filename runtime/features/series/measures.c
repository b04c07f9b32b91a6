#include "features/series/measures.h"

#include "features/counters/counter_array.h"
#include "features/counters/counters.h"
#include "features/metrics/metric.h"
#include "features/series/series_log.h"

void measures_log_energy(struct run_stats *stats, const struct job *job) {
  uint64_t uj;
  if (!series_plan.is_on || !metric_energy_uj(job, &uj))
    return;
  struct platform_float_state floats; // a product must not raise the program's flags or traps
  platform_hold_floats(&floats);
  series_log_measures(
      stats, job, &(struct profile_measures){.has_energy = true, .energy_j = (double)uj * 1e-6});
  platform_restore_floats(&floats);
}

void measures_log_counters(struct run_stats *stats, const struct job *job) {
  if (series_plan.is_on)
    series_log_measures(
        stats, job, &(struct profile_measures){.counters = counters_totals(ACQUIRE(job->counts))});
}

static struct profile_counters count_process(void) {
  counter_arrays_collect();
  return counters_totals(count_set_of_pipeline(&pipeline_process));
}

struct profile_measures measures_take_process(void) {
  static struct taken {
    uint64_t epoch, energy_uj;
    struct profile_counters counters;
  } before;
  struct taken now = {.epoch = timeline.epoch, .counters = count_process()};
  if (before.epoch != now.epoch)
    before = (struct taken){0};
  struct profile_measures measures = {.has_energy = metric_process_energy_uj(&now.energy_uj)};
  measures.energy_j = (double)(now.energy_uj - before.energy_uj) * 1e-6;
  for (int i = 0; i < COUNTERS; i++)
    measures.counters.of[i] = now.counters.of[i] - before.counters.of[i];
  before = now;
  return measures;
}
