// A program that slows down halfway shows the step in the right bin, and its bins add up to its
// totals, however often a full buffer has merged them.
#include <sys/wait.h>
#include <unistd.h>

#include "features/heap/heap_count.h"
#include "features/series/series.h"
#include "stage.h"

#define MS UINT64_C(1000000)

static void run_for(const char *function, uint64_t ns, void (*elapse)(uint64_t)) {
  invocation_begin("step");
  enter(function);
  bool is_lasting;
  struct count *count = heap_count_find(this_thread.record, this_thread.record->job,
                                        this_thread.token, ns / 1000, &is_lasting);
  uint64_t era = count_keep(count).era;
  heap_count_hold(count, this_thread.record, ns / 1000);
  elapse(ns);
  heap_count_release(count, this_thread.record, ns / 1000, era);
  leave();
  invocation_end();
}

// 640 ms of 250 us runs, and 640 ms of 2 ms runs. Each ends just short of a round time.
static void slow_down_halfway(void (*elapse)(uint64_t)) {
  for (int run = 0; run < 2560; run++)
    run_for("quick", (MS / 4) - (run == 0), elapse);
  for (int run = 0; run < 320; run++)
    run_for("slow", 2 * MS, elapse);
}

static const struct profile_series *series_adding_up(const char *name) {
  const struct profile_pipeline *all = figures(name);
  const struct profile_series *series = &all->slices->series;
  struct profile_pipeline sum = {0};
  for (size_t i = 0; i < series->bin_count; i++) {
    const struct profile_pipeline *bin = &series->bins[i].slice;
    CHECK_EQ(bin->rows[0].total_ns, bin->wall_ns);
    sum.runs += bin->runs;
    sum.wall_ns += bin->wall_ns;
    sum.samples += bin->samples;
    profile_add_heap(&sum.heap, bin->heap);
  }
  CHECK_EQ(sum.runs, all->process ? 0 : all->runs);
  CHECK_EQ(sum.wall_ns, all->wall_ns);
  CHECK_EQ(sum.samples, all->samples);
  CHECK_EQ(sum.heap.allocations, all->heap.allocations);
  CHECK_EQ(sum.heap.bytes, all->heap.bytes);
  CHECK_EQ(sum.heap.peak_bytes, all->heap.peak_bytes);
  return series;
}

static void check_step(size_t count, size_t step, bool is_sampled) {
  const struct profile_series *series = series_adding_up("step");
  CHECK_EQ(series->bin_count, count);
  for (size_t i = 0; i < count; i++) {
    const struct profile_pipeline *bin = &series->bins[i].slice;
    uint64_t run_ns = i < step ? MS / 4 : 2 * MS;
    CHECK_EQ(bin->max_ns, run_ns);
    CHECK_NEAR(bin->p50_ns, run_ns, 0.02 * (double)run_ns);
    CHECK_NEAR(bin->p99_ns, run_ns, 0.02 * (double)run_ns);
    CHECK_EQ(bin->heap.peak_bytes, run_ns / 1000);
    if (is_sampled)
      CHECK_SELF(bin, i < step ? "quick" : "slow", (double)bin->wall_ns / INTERVAL_NS);
  }
}

static void in_time(void) {
  slow_down_halfway(pass);
  check_step(128, 64, true);
  const struct profile_series *process = series_adding_up("(process)");
  CHECK_EQ(process->bin_count, 128);
  CHECK_EQ(process->bins[64].from_ns, 640 * MS);
  CHECK_SELF(&process->bins[64].slice, "step", 10);
}

static void merged(void) {
  slow_down_halfway(pass);
  check_step(10, 5, true);
  CHECK_EQ(series_adding_up("(process)")->width, 128 * MS);
}

static void in_runs(void) {
  slow_down_halfway(pass);
  check_step(45, 40, true);
  const struct profile_series *series = series_adding_up("step");
  CHECK(series->is_by_runs && series->width == 64);
  CHECK_EQ(series->bins[40].from_ns, (640 * MS) - 1);
  CHECK_EQ(series->bins[40].to_ns, (768 * MS) - 1);
}

static void with_no_collector(void) {
  slow_down_halfway(starve);
  check_step(10, 5, false);
}

static void after_a_reset(void) {
  run_for("long", 9000 * MS, pass);
  billing_reset();
  merged();
}

static void in_a_window(void) {
  slow_down_halfway(pass);
  const struct profile_series *series = &figures("step")->slices->series;
  CHECK_EQ(series->bin_count, 3);
  CHECK_EQ(series->bins[0].slice.runs, 160);
  CHECK_EQ(series->bins[1].slice.runs, 20);
  CHECK_EQ(series->bins[2].slice.runs, 10);
  const struct profile_pipeline *process = figures("(process)");
  CHECK_EQ(process->slices->series.bins[2].slice.wall_ns, 20 * MS);
  CHECK_NEAR(process->samples, 1280, 1);
}

static void in_a_window_of_runs(void) {
  slow_down_halfway(pass);
  const struct profile_series *series = &figures("step")->slices->series;
  CHECK_EQ(series->bin_count, 2);
  CHECK_EQ(series->bins[0].slice.wall_ns, 10 * MS / 4);
  CHECK_EQ(series->bins[1].slice.wall_ns, 10 * MS);
}

static void one_measured_run(void) {
  invocation_begin("step");
  struct frame frame = this_thread.record->frames[0];
  pass(MS);
  invocation_end();
  struct profile_measures measures = {true, 0.25, {{[COUNTER_FLOPS] = 1000}}};
  series_log_measures(frame.stats, frame.job, &measures);
  series_add_to_process(&measures);
}

static void with_energy_and_counters_on_two_threads(void) {
  static struct actor other;
  for (int run = 0; run < 128; run++) {
    one_measured_run();
    on(&other, one_measured_run);
  }
  const struct profile_series *series = series_adding_up("step");
  CHECK_EQ(series->bin_count, 4);
  for (size_t i = 0; i < 4; i++) {
    CHECK(series->bins[i].measures.has_energy && series->bins[i].measures.energy_j == 16);
    CHECK_EQ(series->bins[i].measures.counters.of[COUNTER_FLOPS], 64000);
  }
  series = series_adding_up("(process)");
  double energy_j = 0;
  for (size_t i = 0; i < series->bin_count; i++)
    energy_j += series->bins[i].measures.energy_j;
  CHECK(energy_j == 64);
}

// The plan never changes in a process.
static void with(const char *plan, void (*test)(void)) {
  pid_t child = fork();
  if (child == 0) {
    series_feature.variable.parse(plan);
    stage_begin(7);
    test();
    _exit(0);
  }
  int status;
  CHECK_EQ(waitpid(child, &status, 0), child);
  if (status)
    check_fail(__FILE__, __LINE__, plan);
}

int main(void) {
  with("1", in_time);
  with("bin=1ms,buffer=16", merged);
  with("bin=1run,buffer=64", in_runs);
  with("bin=2ms,buffer=12", with_no_collector);
  with("bin=4ms,buffer=10", after_a_reset);
  with("start=0.6s,end=700ms,bin=40ms", in_a_window);
  with("start=2550runs,end=2565runs,bin=10", in_a_window_of_runs);
  with("bin=1,buffer=4", with_energy_and_counters_on_two_threads);
}
