// Runs grouped by a parameter's value have exact times and rows of their own, in bounded memory.
#include "core/parameter.h"
#include "model/slices.h"
#include "stage.h"

static void run_with(const char *pipeline, double size, const char *text, uint64_t ns) {
  invocation_begin(pipeline);
  enter(text);
  pass(ns);
  leave();
  parameter_set_number("size", size); // after the samples
  parameter_set_text("mode", text);
  invocation_end();
}

static void large_ones(void) {
  for (int run = 0; run < 10; run++)
    run_with("few", 640, "slow", 12 * INTERVAL_NS);
}

static void each_value_is_a_group(void) {
  static struct actor other;
  run_with("few", 99, "warm-up", INTERVAL_NS);
  billing_reset();
  for (int run = 0; run < 500; run++)
    run_with("few", run % 2 ? 0.0 : -0.0, "fast", INTERVAL_NS / 10);
  large_ones();
  on(&other, large_ones);
  invocation_begin("few");
  parameter_set_number("size", 7);
  invocation_query();
  pass(3 * INTERVAL_NS);
  invocation_end();

  const struct profile_slices *slices = figures("few")->slices;
  const struct profile_group *groups = slices->groups;
  CHECK_EQ(slices->group_count, 4);
  CHECK_STR(groups[0].text, "fast");
  CHECK_STR(groups[1].text, "slow");
  CHECK_STR(groups[2].parameter, "size");
  CHECK(groups[2].maximum == 0 && groups[3].minimum == 640 && groups[3].shift == 0);
  for (size_t i = 0; i < 4; i += 2) {
    CHECK_EQ(groups[i].slice.runs, 500);
    CHECK_EQ(groups[i].slice.wall_ns, 50 * INTERVAL_NS);
    CHECK_SELF(&groups[i].slice, "fast", 50);
    CHECK_EQ(groups[i + 1].slice.runs, 20);
    CHECK_EQ(groups[i + 1].slice.p99_ns, 12 * INTERVAL_NS);
    CHECK_SELF(&groups[i + 1].slice, "slow", 240);
  }
}

// The ranges are apart, and each has exactly the runs whose values are in it.
static void check_ranges(const char *pipeline, const double *sizes, int count) {
  for (int i = 0; i < count; i++)
    run_with(pipeline, sizes[i], "work", 1000 + i);
  const struct profile_slices *slices = figures(pipeline)->slices;
  CHECK(slices->group_count > 8 && slices->group_count <= 2 * (size_t)GROUP_MOST_VALUES);
  uint64_t all_runs = 0;
  for (size_t g = 1; g < slices->group_count; g++) {
    const struct profile_group *group = &slices->groups[g];
    uint64_t wall_ns = 0;
    for (int i = 0; i < count; i++)
      wall_ns += sizes[i] >= group->minimum && sizes[i] <= group->maximum ? 1000 + i : 0;
    CHECK(g == 1 || group[-1].maximum < group->minimum);
    CHECK_EQ(group->slice.wall_ns, wall_ns);
    all_runs += group->slice.runs;
  }
  CHECK_EQ(all_runs, count);
}

static void many_numbers_become_ranges(void) {
  static double sizes[20000];
  for (int i = 0; i < 20000; i++)
    sizes[i] = i * 7919 % 20000;
  check_ranges("counted", sizes, 20000);
  for (int i = 0; i < 2000; i++)
    sizes[i] = ldexp(i % 2 ? -1.5 : 1.5, i - 1000);
  check_ranges("vast", sizes, 2000);
}

static void the_rest_share_a_group(void) {
  for (int run = 0; run < 100; run++) {
    char text[16];
    snprintf(text, sizeof text, "user %d", run);
    run_with("texts", run % 2 ? NAN : INFINITY, text, 1000);
  }
  const struct profile_slices *slices = figures("texts")->slices;
  const struct profile_group *rest = &slices->groups[GROUP_MOST_VALUES];
  CHECK_EQ(slices->group_count, GROUP_MOST_VALUES + 2);
  CHECK(rest[0].kind == GROUP_REST && rest[1].kind == GROUP_REST);
  CHECK_EQ(rest[0].slice.runs, 100 - GROUP_MOST_VALUES);
  CHECK_EQ(rest[1].slice.runs, 100);
}

int main(void) {
  stage_begin(6);
  each_value_is_a_group();
  many_numbers_become_ranges();
  the_rest_share_a_group();
}
