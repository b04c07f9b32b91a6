// The slowest runs are listed exactly, sampled or not, and every run and sample is in one band.
// With a seed as its argument, this instead prints a profile for test/prof/report/slow-*.test.
#include "core/parameter.h"
#include "core/task.h"
#include "model/slices.h"
#include "stage.h"
#include "json/json.h"

enum { US = 1000, SAMPLER_DELAY_NS = 30 * US };

// As with no free core: the program waits for the sampler after each look.
static void work(const char *function, uint64_t ns) {
  uint64_t looks = round_totals.looks;
  enter(function);
  pass(ns);
  pass((round_totals.looks - looks) * SAMPLER_DELAY_NS);
  leave();
}

// In one run of a hundred the stages are `factor` times longer, and one more takes `rare_ns`.
static void serve(const char *name, int runs, uint64_t usual_ns, uint64_t factor,
                  uint64_t rare_ns) {
  for (int run = 0; run < runs; run++) {
    bool is_rare = run % 100 == 99;
    uint64_t ns = (usual_ns + (usual_ns * (run * 37 % 101) / 500)) * (is_rare ? factor : 1);
    invocation_begin(name);
    parameter_set_number("run", run);
    work("parse", ns * 3 / 5);
    enter("store");
    work("write", ns * 2 / 5);
    if (is_rare && rare_ns)
      work("compact", rare_ns);
    leave();
    invocation_end();
  }
}

// Requests come in batches, wait for 4 to 40 ms with a long tail, and are then served alike.
static void queue(void) {
  enum { BATCH = 200 };
  for (int batch = 0; batch < 1000; batch++) {
    prof_task requests[BATCH];
    for (int i = 0; i < BATCH; i++)
      requests[i] = invocation_open("queued");
    pass(INTERVAL_NS * (batch % 10 ? 4 : 4 + (batch % 370 / 10)));
    for (int i = 0; i < BATCH; i++) {
      task_enter(requests[i]);
      enter("reply");
      pass(10 * (uint64_t)US);
      leave();
      task_leave();
      invocation_close(requests[i]);
    }
  }
}

static void print_profile(void) {
  serve("3ms", 2000, 3000000, 1, 9000000);
  serve("100us", 10000, 100000, 1, 300000);
  serve("20us", 50000, 20000, 1, 40000);
  serve("even", 50000, 20000, 1, 0);
  serve("larger", 10000, 100000, 8, 0);
  queue();
  struct profile profile;
  CHECK(snapshot_take(&profile));
  CHECK_EQ(profile_write_json(&profile, stdout), 0);
  profile_free(&profile);
}

static void run_for(int run, uint64_t ns, bool is_query) {
  invocation_begin("listed");
  parameter_set_number("run", run);
  parameter_set_text("parity", run % 2 ? "odd" : "even");
  if (is_query)
    invocation_query();
  enter("work");
  pass(ns);
  leave();
  invocation_end();
}

static void one_on_another_thread(void) {
  run_for(-1, 20 * INTERVAL_NS, false);
}

// Run r takes 1 us and r * 7 % 1000 ns, so run 857 is the slowest, and few have a sample.
static void the_list_is_exact(void) {
  static struct actor other;
  uint64_t starts_ns[1000];
  run_for(0, 50 * INTERVAL_NS, false);
  billing_reset();
  uint64_t origin_ns = stage_clock_ns;
  for (int run = 0; run < 1000; run++) {
    starts_ns[run] = stage_clock_ns;
    run_for(run, US + (run * 7 % 1000), false);
  }
  run_for(0, 30 * INTERVAL_NS, true);
  on(&other, one_on_another_thread);
  const struct profile_slices *slices = figures("listed")->slices;
  CHECK_EQ(slices->slowest_count, SLOWEST_RUNS);
  CHECK_EQ(slices->slowest[0].wall_ns, 20 * INTERVAL_NS);
  CHECK_STR(slices->slowest[0].hottest, "work");
  for (int i = 1; i < SLOWEST_RUNS; i++) {
    const struct profile_slow_run *slow = &slices->slowest[i];
    int run = (1000 - i) * 143 % 1000; // 143 is the inverse of 7
    CHECK_EQ(slow->wall_ns, US + 1000 - i);
    CHECK_EQ(slow->start_ns, starts_ns[run] - origin_ns);
    CHECK_EQ(slow->start_unix_us, starts_ns[run] / US);
    CHECK_EQ(slow->parameter_count, 2);
    CHECK_EQ(slow->parameters[0].number, run);
    CHECK_STR(slow->parameters[1].text, run % 2 ? "odd" : "even");
  }
}

static void bands_add_up(void) {
  serve("banded", 5000, 100000, 1, 30 * INTERVAL_NS);
  const struct profile_pipeline *all = figures("banded");
  struct profile_pipeline sum = {0};
  for (size_t i = 0; i < all->slices->band_count; i++) {
    const struct profile_pipeline *band = &all->slices->bands[i];
    CHECK_EQ(slices_band(band->min_ns), slices_band(band->max_ns));
    sum.runs += band->runs;
    sum.wall_ns += band->wall_ns;
    sum.samples += band->samples;
  }
  CHECK_EQ(sum.runs, 5000);
  CHECK_EQ(sum.wall_ns, all->wall_ns);
  CHECK_EQ(sum.samples, all->samples);
}

// A third of each run is in one function, and the rest is spread over 3,600 paths under another.
static void rows_are_bounded(void) {
  for (int run = 0; run < 3600; run++) {
    char names[2][16];
    snprintf(names[0], sizeof names[0], "outer%d", run / 60);
    snprintf(names[1], sizeof names[1], "inner%d", run % 60);
    invocation_begin("wide");
    work("hot", INTERVAL_NS);
    enter("scattered");
    enter(names[0]);
    work(names[1], 2 * INTERVAL_NS);
    leave();
    leave();
    invocation_end();
  }
  const struct profile_pipeline *all = figures("wide");
  CHECK(all->row_count > 3000);
  double hot = 0;
  double scattered = 0;
  for (size_t i = 0; i < all->slices->band_count; i++) {
    const struct profile_pipeline *band = &all->slices->bands[i];
    CHECK(band->row_count <= 200);
    hot += self(band, "hot");
    for (size_t row = 0; row < band->row_count; row++)
      if (strcmp(band->rows[row].name, "scattered") == 0)
        scattered += (double)band->rows[row].total_ns / INTERVAL_NS;
  }
  CHECK_NEAR(hot + scattered, all->samples, 1e-3);
  CHECK_NEAR(hot / (hot + scattered), self(all, "hot") * INTERVAL_NS / (double)all->wall_ns, 1e-6);
}

int main(int count, char **words) {
  stage_begin(count > 1 ? strtoull(words[1], NULL, 10) << 32 : 5);
  if (count > 1) {
    print_profile();
    return 0;
  }
  the_list_is_exact();
  bands_add_up();
  rows_are_bounded();
}
