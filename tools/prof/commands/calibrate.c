// prof calibrate: measures this machine into a machine file.
//
// Every figure is the best of many short trials. A round has one trial of each, so that a spell of
// other work costs every figure one trial, and none all of them.
#include "machine/trial.h"
#include "support/command.h"
#include "support/failure.h"
#include "support/output.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS, THREADS, VECTORS, OUTPUT };
enum { DEFAULT_SECONDS = 12, MOST_SECONDS = 50, ROUNDS = 12, BAR_COLUMNS = 30 };
enum { MOST_MEASURES = 2 * ((2 * PRECISIONS) + 1 + (2 * LEVELS)) };
#define BUSY_SHARE 0.9

struct measure {
  struct trial trial;
  const char *name;
  struct supply *figure;
  struct trial_result best;
};

struct plan {
  const struct topology *topology;
  struct measure measures[MOST_MEASURES];
  size_t count;
};

// `level` is where its data lies, or -1 if it has next to none.
static void plan_kernel(struct plan *plan, const char *name, kernel *run, enum precision precision,
                        int level, struct supply *figure) {
  size_t all = plan->topology->cpu_count;
  for (size_t threads = 1; threads; threads = threads < all ? all : 0) {
    size_t bytes = level < 0 ? 0 : topology_working_bytes(plan->topology, level, threads);
    plan->measures[plan->count++] = (struct measure){
        .trial = {run, precision, threads, bytes, 0}, .name = name, .figure = figure};
  }
}

static void plan_machine(struct plan *plan, const struct kernels *kernels,
                         struct machine *machine) {
  for (enum precision each = SINGLE; each < PRECISIONS; each++) {
    plan_kernel(plan, "vector arithmetic", kernels->vector_flops[each], each, -1,
                &machine->vector_flops[each]);
    plan_kernel(plan, "scalar arithmetic", kernels->scalar_flops[each], each, -1,
                &machine->scalar_flops[each]);
  }
  plan_kernel(plan, "accesses", kernels->accesses, DOUBLE, LEVEL_L1, &machine->accesses);
  for (int level = 0; level < LEVELS; level++) {
    machine->size[level] = plan->topology->cache_bytes[level];
    if (level != LEVEL_MEMORY && machine->size[level].one == 0)
      continue;
    const char *name = machine_level_names[level];
    plan_kernel(plan, name, kernels->load, DOUBLE, level, &machine->bandwidth[level]);
    plan_kernel(plan, name, kernels->triad, DOUBLE, level, &machine->bandwidth[level]);
  }
}

static double now_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

// A terminal gets a bar. A log gets a line for each quarter.
static void show_progress(double before, double share, const struct measure *next) {
  if (!isatty(STDERR_FILENO)) {
    if (floor(4 * share) > floor(4 * before))
      complain("calibrating: %.0f%%", 25 * floor(4 * share));
    return;
  }
  fputs("\r\033[K", stderr);
  if (next)
    fprintf(stderr, "calibrating [%-*.*s] %3.0f%%  %s on %s", BAR_COLUMNS,
            (int)(share * BAR_COLUMNS), "==============================", 100 * share, next->name,
            figure_things(next->trial.threads, "thread", "threads").text);
}

// The time is up at the first trial past it, once each has had one.
static void run_plan(struct plan *plan, double seconds) {
  struct crew crew = crew_make(plan->topology);
  double start = now_seconds();
  double shown = -1;
  size_t next = 0;
  for (size_t done = 0; done < plan->count || now_seconds() - start < seconds; done++) {
    struct measure *measure = &plan->measures[next];
    next = next + 1 < plan->count ? next + 1 : 0;
    double share = fmin(0.99, (now_seconds() - start) / seconds);
    show_progress(shown, share, measure);
    shown = share;
    measure->trial.seconds = seconds / (double)(ROUNDS * plan->count);
    struct trial_result result = crew_run(&crew, &measure->trial);
    if (result.rate > measure->best.rate)
      measure->best = result;
  }
  show_progress(shown, 1, NULL);
  crew_free(&crew);
}

// Returns whether other work got in the way of even the best trials.
static bool take_figures(const struct plan *plan) {
  bool was_busy = false;
  for (const struct measure *each = plan->measures; each < plan->measures + plan->count; each++) {
    if (each->trial.threads == 1)
      each->figure->one = fmax(each->figure->one, each->best.rate);
    each->figure->all = fmax(each->figure->all, each->best.rate);
    was_busy |= each->best.running_share < BUSY_SHARE;
  }
  return was_busy;
}

static const struct kernels *choose_kernels(const char *name) {
  for (const struct kernels *set = kernel_sets; set->name; set++)
    if (set->is_supported() && (!name || strcasecmp(name, set->name) == 0))
      return set;
  fail("this processor has no %s", name);
}

static double choose_seconds(const char *text) {
  char *end = NULL;
  double seconds = text ? strtod(text, &end) : DEFAULT_SECONDS;
  if ((end && *end) || !(seconds > 0 && seconds <= MOST_SECONDS))
    fail("--seconds takes a number above 0 and up to %d, not '%s'", MOST_SECONDS, text);
  return seconds;
}

static char *describe_source(bool was_busy) {
  char date[32];
  time_t now = time(NULL);
  strftime(date, sizeof date, "%F", gmtime(&now));
  return must_format("prof calibrate, %s%s", date, was_busy ? ", while the machine was busy" : "");
}

// A mistyped folder is better found before the wait. Opening the output now would leave its draft
// behind after Ctrl-C.
static void check_output(const char *path) {
  char *copy = path && strcmp(path, "-") != 0 ? must_copy(path) : NULL;
  if (copy && access(path, W_OK) != 0 && access(dirname(copy), W_OK) != 0)
    fail("cannot write %s: %s", path, strerror(errno));
  free(copy);
}

static int run_calibrate(const struct arguments *arguments) {
  double seconds = choose_seconds(arguments->values[SECONDS]);
  arguments_choice(arguments, VECTORS);
  const struct kernels *kernels = choose_kernels(arguments->values[VECTORS]);
  struct topology topology = topology_find(arguments_count(arguments, THREADS, 1, SIZE_MAX));
  check_output(arguments->values[OUTPUT]);
  if (topology.cache_bytes[LEVEL_L1].one == 0)
    complain("the system does not describe its caches, so only memory is measured");

  struct machine machine = machine_empty();
  machine.name = topology.name;
  machine.vectors = must_copy(kernels->name);
  machine.threads = (double)topology.cpu_count;
  struct plan plan = {.topology = &topology};
  plan_machine(&plan, kernels, &machine);
  run_plan(&plan, seconds);
  bool was_busy = take_figures(&plan);
  if (was_busy)
    complain("other work had the processors for part of the time, so some peaks are too low");
  machine.source = describe_source(was_busy);

  FILE *stream = output_open(arguments->values[OUTPUT]);
  machine_write(&machine, stream);
  output_close(stream);
  machine_free(&machine);
  free(topology.cpus);
  return STATUS_OK;
}

const struct command calibrate_command = {
    .name = "calibrate",
    .operands = "[FLAG...]",
    .summary = "measure this machine's peaks into a machine file",
    .description =
        "Measures peak FLOP/s, and the bandwidth of each cache and of memory, on one thread and\n"
        "on all. The result is a text file that you can edit, for prof roofline and prof estimate.",
    .examples = "  prof calibrate -o here.machine\n"
                "  prof calibrate --vectors sse2 --threads 4 -o baseline.machine\n",
    .flags = {[SECONDS] = {"seconds", 0, "SECONDS", "measure for this long (default 12, up to 50)"},
              [THREADS] = {"threads", 't', "COUNT", "use at most this many processors"},
              [VECTORS] = {"vectors", 0, "sse2|avx|avx2|avx512|neon",
                           "use these instructions (default: the widest)"},
              [OUTPUT] = OUTPUT_FLAG},
    .run = run_calibrate};
