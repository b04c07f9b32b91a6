// RAPL on a made-up powercap tree: which zones count, wrap-around, and how invocations share it.
#include <sys/stat.h>
#include <unistd.h>

#include "features/metrics/metric.h"
#include "features/metrics/metric_list.h"
#include "stage.h"

enum { RANGE_UJ = 100000000 };

static char root[] = "/tmp/powercap-XXXXXX";
static const char *const zones[][2] = {
    {"intel-rapl:0", "package-0"}, {"intel-rapl:1", "package-1"},
    {"intel-rapl:0:0", "dram"},    {"intel-rapl:0:1", "core"},
    {"intel-rapl:2", "psys"},      {"intel-rapl-mmio:0", "package-0"}};
static const char *const files[] = {"name", "max_energy_range_uj", "energy_uj", ""};
enum { ZONES = sizeof zones / sizeof *zones };

static const char *path_of(int zone, int file) {
  static char path[128];
  snprintf(path, sizeof path, "%s/%s/%s", root, zones[zone][0], files[file]);
  return path;
}

static void put(int zone, int file, const char *text, long number) {
  FILE *stream = fopen(path_of(zone, file), "w");
  CHECK(stream);
  CHECK((text ? fprintf(stream, "%s\n", text) : fprintf(stream, "%ld\n", number)) > 0);
  fclose(stream);
}

// Every zone uses so much, so the two packages use twice that.
static void use(long joules) {
  static long uj = RANGE_UJ - 3000000;
  uj = (uj + (joules * 1000000)) % RANGE_UJ;
  for (int zone = 0; zone < ZONES; zone++)
    put(zone, 2, NULL, uj);
  pass(INTERVAL_NS);
}

static void remove_tree(void) {
  for (int i = 0; i < 4 * ZONES; i++)
    remove(path_of(i / 4, i % 4));
  remove(root);
}

static void make_tree(void) {
  CHECK(mkdtemp(root));
  atexit(remove_tree);
  for (int zone = 0; zone < ZONES; zone++) {
    CHECK_EQ(mkdir(path_of(zone, 3), 0700), 0);
    put(zone, 0, zones[zone][1], 0);
    put(zone, 1, NULL, RANGE_UJ - 1);
  }
  use(0);
  setenv("PROF_POWERCAP", root, 1);
  setenv("PROF_METRICS", "energy", 1);
  metric_list_start();
}

static const struct profile_metric *package(const char *pipeline) {
  return &figures(pipeline)->metrics.items[0];
}

static void check_wrapping(void) {
  invocation_begin("wraps");
  const struct job *job = job_find(this_thread.record->job);
  use(5);
  invocation_end();
  uint64_t uj = 0;
  CHECK(metric_energy_uj(job, &uj));
  CHECK_EQ(uj, 15000000);
  CHECK_NEAR(package("wraps")->total, 10, 1e-9);
  CHECK_NEAR(package("wraps")[1].total, 5, 1e-9);

  invocation_begin("wraps often");
  for (int second = 1; second <= 5; second++) {
    use(70);
    CALL_FEATURES(sample, second * NS_PER_SECOND);
  }
  invocation_end();
  CHECK_NEAR(package("wraps often")->total, 700, 1e-9);
}

static void check_sharing(void) {
  billing_reset();
  use(1);
  invocation_begin("outer");
  use(2);
  prof_task request = invocation_open("request");
  invocation_begin("inner");
  use(4);
  invocation_end();
  invocation_end();
  use(8);
  collector_stop();
  use(16);
  collector_start();
  invocation_close(request);
  CHECK_NEAR(package("outer")->total, 4 + 4, 1e-9);
  CHECK_NEAR(package("inner")->total, 4, 1e-9);
  CHECK_NEAR(package("request")->total, 4 + 16, 1e-9);
  CHECK_NEAR(package(label_process.name)->total, 30, 1e-9);
}

static void check_no_zeros(void) {
  invocation_begin("short");
  invocation_end();
  CHECK_EQ(package("short")->runs, 0);
  CHECK(strstr(package("short")->reason, "did not advance"));

  invocation_begin("garbled");
  use(1);
  put(1, 2, "soon", 0);
  invocation_end();
  CHECK_EQ(package("garbled")->runs, 0);
  CHECK(strstr(package("garbled")->reason, "could not be read"));
}

int main(void) {
  stage_begin(1);
  make_tree();
  check_wrapping();
  check_sharing();
  check_no_zeros();
  return 0;
}
