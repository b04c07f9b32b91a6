// prof run: starts a program with the profiler's environment set, and reports for it if it cannot.
#include "live/child.h"
#include "live/destination.h"
#include "live/unreported.h"
#include "model/live_format.h"
#include "support/command.h"
#include "support/failure.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { RATE, OUTPUT, TRACE, REPORT, START, METRICS, FLUSH, LINES, SERIES };

static void set(const char *variable, const char *value) {
  if (value && setenv(variable, value, 1) != 0)
    fail("cannot set %s: %s", variable, strerror(errno));
}

// A mistyped folder is better found before the run than after it. The path is made absolute
// because the command may be a script that changes directory.
static void set_path(const char *variable, const char *path) {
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

static void set_destination(const char *variable, const char *value) {
  if (!value)
    return;
  char *path = NULL;
  enum destination destination = destination_parse(variable, value, &path);
  if (destination == DESTINATION_UNSET)
    fail("the path for %s is empty", variable);
  if (destination == DESTINATION_FILE)
    set_path(variable, path);
  else
    set(variable, value);
  free(path);
}

static void require_output(const char *flag_value, const char *message) {
  char *path = NULL;
  enum destination output = destination_parse("PROF_OUTPUT", getenv("PROF_OUTPUT"), &path);
  free(path);
  if (flag_value && (output == DESTINATION_UNSET || output == DESTINATION_OFF))
    fail("%s: add -o FILE", message);
}

__attribute__((unused)) static uint64_t set_runner(void) {
  uint64_t runner = 0;
  getrandom(&runner, sizeof runner, GRND_NONBLOCK);
  runner = (runner << 32) | (uint64_t)getpid();
  char text[32];
  snprintf(text, sizeof text, "%" PRIu64, runner);
  set(LIVE_RUNNER_VARIABLE, text);
  return runner;
}

static int run_program(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  set("PROF_RATE", values[RATE]);
  set("PROF_START", values[START]);
  set("PROF_METRICS", values[METRICS]);
  set("PROF_FLUSH", values[FLUSH]);
  set("PROF_LINES", values[LINES] ? "1" : NULL);
  set("PROF_SERIES", values[SERIES]);
  set_destination("PROF_OUTPUT", values[OUTPUT]);
  set_destination("PROF_TRACE", values[TRACE]);
  set_destination("PROF_REPORT", values[REPORT]);
  require_output(values[FLUSH], "--flush needs a file to save to");
  require_output(values[LINES], "--lines needs a file for `prof lines` to read");
  require_output(values[SERIES], "--series needs a file for `prof report --series` to read");
#if PROF_HAS_JANSSON && PROF_HAS_Z
  uint64_t runner = set_runner();
  struct child child = child_run(arguments->operands, destination_needs_stdout());
  unreported_report(runner, &child);
#else // this build reads no profile, so only the program itself can report
  setenv("PROF_SIGNALS", "INT,TERM", false);
  struct child child = child_run(arguments->operands, false);
#endif
  return child_end_alike(&child);
}

const struct command run_command = {
    .name = "run",
    .operands = "[FLAG...] [--] PROGRAM [ARGUMENT...]",
    .summary = "run an instrumented program, and report however it ends",
    .description =
        "Runs a program that was built with `prof flags`, passes signals on to it, and ends as it\n"
        "does. The table prints even after Ctrl-C, a crash, _exit or SIGKILL.",
    .examples = "  prof run --rate 5k -- ./app input.png\n"
                "  prof run --start 2 -o server.json -- ./server\n"
                "  prof run --lines -o app.json -- ./app\n"
                "  mpirun -n 4 prof run -o rank-%r.json -- ./solver\n",
    .flags = {[RATE] = {"rate", 'r', "RATE", "samples a second: 5000, 5k, 10kHz or 200us"},
              [OUTPUT] = {"output", 'o', "FILE", "save the profile; %p, %h and %r are expanded"},
              [TRACE] = {"trace", 0, "FILE", "log each run's events, for prof learn and export"},
              [REPORT] = {"report", 0, "FILE", "where the table goes; or stderr, stdout or off"},
              [START] = {"start", 0, "SECONDS", "skip this warm-up; off waits for prof_start()"},
              [METRICS] = {"metrics", 0, "NAMES", "also measure these: rusage, perf, energy, all"},
              [FLUSH] = {"flush", 0, "SECONDS",
                         "save the profile just this often; off: only at exit"},
              [LINES] = {"lines", 0, NULL, "also sample program counters, for prof lines"},
              [SERIES] = {"series", 0, "BIN", "also keep a time series: on, 100ms or 50runs"}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .operands_end_flags = true,
    .run = run_program};
