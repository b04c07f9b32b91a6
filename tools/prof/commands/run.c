// prof run: starts a program with the profiler's environment set.
#include "support/command.h"
#include "support/failure.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RATE, OUTPUT, TRACE, REPORT, START, METRICS, FLUSH, LINES, SERIES };

static void set(const char *variable, const char *value) {
  if (value && setenv(variable, value, 1) != 0)
    fail("cannot set %s: %s", variable, strerror(errno));
}

// A mistyped folder is better found before the run than after it. The path is made absolute
// because the command may be a script that changes directory.
static void set_path(const char *variable, const char *path) {
  if (!path)
    return;
  if (!*path)
    fail("the path for %s is empty", variable);
  char *here = path[0] == '/' ? NULL : realpath(".", NULL);
  bool literal = here && !strchr(here, '%'); // the runtime expands %p, %h and %r
  char *absolute = literal ? must_format("%s/%s", here, path) : must_copy(path);
  set(variable, absolute);
  const char *folder = dirname(absolute);
  if (!strchr(folder, '%') && access(path, W_OK) != 0 && access(folder, W_OK) != 0)
    fail("cannot write %s: %s", path, strerror(errno));
  free(absolute);
  free(here);
}

static bool names_a_stream(const char *report) {
  return strcmp(report, "stderr") == 0 || strcmp(report, "stdout") == 0 ||
         strcmp(report, "off") == 0;
}

// The program takes this process's place, so its signals and its exit status are its own.
static int run_program(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  set("PROF_RATE", values[RATE]);
  set("PROF_START", values[START]);
  set("PROF_METRICS", values[METRICS]);
  set("PROF_FLUSH", values[FLUSH]);
  set("PROF_LINES", values[LINES] ? "1" : NULL);
  set("PROF_SERIES", values[SERIES]);
  set_path("PROF_OUTPUT", values[OUTPUT]);
  set_path("PROF_TRACE", values[TRACE]);
  if (values[REPORT] && names_a_stream(values[REPORT]))
    set("PROF_REPORT", values[REPORT]);
  else
    set_path("PROF_REPORT", values[REPORT]);
  if (values[FLUSH] && !getenv("PROF_OUTPUT"))
    fail("--flush needs a file to save to: add -o FILE");
  if (values[LINES] && !getenv("PROF_OUTPUT"))
    fail("--lines needs a file for `prof lines` to read: add -o FILE");
  if (values[SERIES] && !getenv("PROF_OUTPUT"))
    fail("--series needs a file for `prof report --series` to read: add -o FILE");
  if (!getenv("PROF_SIGNALS"))
    set("PROF_SIGNALS", "INT,TERM");
  execvp(arguments->operands[0], arguments->operands);
  fail("cannot run '%s': %s", arguments->operands[0], strerror(errno));
}

const struct command run_command = {
    .name = "run",
    .operands = "[FLAG...] [--] PROGRAM [ARGUMENT...]",
    .summary = "run an instrumented program, and report even on Ctrl-C",
    .description =
        "Runs a program that was built with `prof flags`, and exits with its status. The\n"
        "table prints when the program exits, is interrupted or is terminated.",
    .examples = "  prof run --rate 5k -- ./app input.png\n"
                "  prof run --start 2 --flush 1 -o server.json -- ./server\n"
                "  prof run --lines -o app.json -- ./app\n"
                "  mpirun -n 4 prof run -o rank-%r.json -- ./solver\n",
    .flags = {[RATE] = {"rate", 'r', "RATE", "samples a second: 5000, 5k, 10kHz or 200us"},
              [OUTPUT] = {"output", 'o', "FILE", "save the profile; %p, %h and %r are expanded"},
              [TRACE] = {"trace", 0, "FILE", "log each run's events, for prof learn and export"},
              [REPORT] = {"report", 0, "FILE", "where the table goes; or stderr, stdout or off"},
              [START] = {"start", 0, "SECONDS", "skip this warm-up; off waits for prof_start()"},
              [METRICS] = {"metrics", 0, "NAMES", "also measure these: rusage, perf, energy, all"},
              [FLUSH] = {"flush", 0, "SECONDS", "also save the profile this often"},
              [LINES] = {"lines", 0, NULL, "also sample program counters, for prof lines"},
              [SERIES] = {"series", 0, "BIN", "also keep a time series: on, 100ms or 50runs"}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .operands_end_flags = true,
    .run = run_program};
