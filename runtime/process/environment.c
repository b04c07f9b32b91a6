#include "process/environment.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/output.h"
#include "base/platform.h"
#include "base/settings.h"
#include "core/feature.h"
#include "model/live_folder.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

struct unit {
  char name[8];
  double scale;
};

static const struct unit frequencies[] = {{"", 1}, {"hz", 1}, {"k", 1e3}, {"khz", 1e3}};
static const struct unit durations[] = {{"", 1},      {"s", 1},     {"ms", 1e-3}, {"us", 1e-6},
                                        {"µs", 1e-6}, {"ns", 1e-9}, {"min", 60}};

// A number that is not negative, and one of the units.
static bool parse_quantity(const char *text, const struct unit *units, size_t count,
                           double *value) {
  char *unit;
  double number = strtod(text, &unit);
  if (unit == text || !(number >= 0 && number < 1e12))
    return false;
  unit += strspn(unit, " \t");
  for (size_t i = 0; i < count; i++) {
    if (strcasecmp(unit, units[i].name) == 0) {
      *value = number * units[i].scale;
      return true;
    }
  }
  return false;
}

bool settings_is_rate(double hz) {
  return hz == 0 || (__builtin_isgreaterequal(hz, 0.01) && hz <= 100000.5);
}

static bool is_off(const char *text) {
  return strcasecmp(text, "off") == 0 || strcasecmp(text, "none") == 0;
}

static bool parse_rate(const char *text) {
  double hz = 0;
  double seconds;
  if (!is_off(text) && !parse_quantity(text, frequencies, COUNT(frequencies), &hz)) {
    if (!parse_quantity(text, durations, COUNT(durations), &seconds) || seconds < 1e-9)
      return false;
    hz = 1 / seconds;
  }
  if (!settings_is_rate(hz))
    return false;
  settings.rate_hz = hz;
  return true;
}

static bool parse_delay(const char *text, uint64_t *ns) {
  double seconds;
  if (is_off(text))
    *ns = NEVER_NS;
  else if (parse_quantity(text, durations, COUNT(durations), &seconds) && seconds < 1e9)
    *ns = (uint64_t)(seconds * 1e9);
  else
    return false;
  return true;
}

static bool parse_start(const char *text) {
  return parse_delay(text, &settings.start_ns);
}

static bool parse_flush(const char *text) {
  if (!parse_delay(text, &settings.flush_ns))
    return false;
  if (!settings.flush_ns)
    settings.flush_ns = NEVER_NS;
  settings.names_flush = true;
  return true;
}

// The program may change its working directory before the first save.
static bool parse_live(const char *text) {
  settings.live_folder = NULL;
  settings.names_live_folder = true;
  char here[PATH_MAX];
  bool is_relative = *text != '/' && getcwd(here, sizeof here);
  if (!live_is_off(text) && asprintf(&settings.live_folder, "%s%s%s", is_relative ? here : "",
                                     is_relative ? "/" : "", text) < 0)
    settings.live_folder = NULL;
  return true;
}

static bool parse_runner(const char *text) {
  settings.runner = strtoull(text, NULL, 10);
  return true;
}

static bool parse_report(const char *text) {
  if (is_off(text) || strcmp(text, "0") == 0)
    text = "off";
  else if (strcmp(text, "-") == 0)
    text = "stdout";
  static const char *const names[] = {
      [REPORT_STDERR] = "stderr", [REPORT_STDOUT] = "stdout", [REPORT_OFF] = "off"};
  for (size_t i = 0; i < COUNT(names); i++) {
    if (names[i] && strcasecmp(text, names[i]) == 0) {
      settings.report = (enum report_target)i;
      return true;
    }
  }
  settings.report_path = strdup(text);
  settings.report = settings.report_path ? REPORT_FILE : REPORT_STDERR;
  return true;
}

static char *path_from(const char *text) {
  if (strcmp(text, "-") == 0 || strcasecmp(text, "stdout") == 0)
    text = "/dev/stdout";
  else if (strcasecmp(text, "stderr") == 0)
    text = "/dev/stderr";
  return is_off(text) ? NULL : strdup(text);
}

static bool parse_output(const char *text) {
  settings.output_path = path_from(text);
  return true;
}

static bool parse_trace(const char *text) {
  settings.trace_path = strcmp(text, "0") == 0 ? NULL : path_from(text);
  return true;
}

static int signal_named(const char *name, size_t length) {
  static const struct {
    char name[8];
    int number;
  } signals[] = {{"HUP", SIGHUP},   {"INT", SIGINT},   {"QUIT", SIGQUIT},
                 {"TERM", SIGTERM}, {"USR1", SIGUSR1}, {"USR2", SIGUSR2}};
  size_t prefix = strncasecmp(name, "SIG", 3) == 0 ? 3 : 0;
  for (size_t i = 0; i < COUNT(signals); i++)
    if (strlen(signals[i].name) == length - prefix &&
        strncasecmp(name + prefix, signals[i].name, length - prefix) == 0)
      return signals[i].number;
  return 0;
}

static bool parse_signals(const char *text) {
  uint64_t signals = 0;
  while (*(text += strspn(text, ", \t"))) {
    size_t length = strcspn(text, ", \t");
    int number = signal_named(text, length);
    if (!number)
      return false;
    signals |= (uint64_t)1 << number;
    text += length;
  }
  settings.signals = signals;
  return true;
}

static bool parse_lines(const char *text) {
  static const char words[][8] = {"0", "1", "off", "on", "no", "yes", "false", "true"};
  for (size_t i = 0; i < COUNT(words); i++) {
    if (strcasecmp(text, words[i]) == 0) {
      settings.has_lines = i % 2;
      return true;
    }
  }
  return false;
}

static bool parse_rank(const char *text) {
  char *end;
  long rank = strtol(text, &end, 10);
  if (settings.rank < 0 && rank >= 0 && !*end)
    settings.rank = rank;
  return true;
}

static const struct variable variables[] = {
    {"PROF_RATE", parse_rate,
     "using 1000 samples a second. Give up to 100000, as in 5000, 5k, 10kHz or 200us, or 0."},
    {"PROF_REPORT", parse_report, NULL},
    {"PROF_OUTPUT", parse_output, NULL},
    {"PROF_TRACE", parse_trace, NULL},
    {"PROF_START", parse_start, "starting now. Give seconds, as in 2.5, or off."},
    {"PROF_FLUSH", parse_flush, "ignoring it. Give seconds, as in 10, or off."},
    {"PROF_LIVE", parse_live, NULL},
    {LIVE_RUNNER_VARIABLE, parse_runner, NULL},
    {"PROF_SIGNALS", parse_signals,
     "catching none. Choose from HUP, INT, QUIT, TERM, USR1 and USR2, as in INT,TERM."},
    {"PROF_LINES", parse_lines, "sampling no program counters. Give 1 or 0."},
    {"OMPI_COMM_WORLD_RANK", parse_rank, NULL},
    {"PMIX_RANK", parse_rank, NULL},
    {"PMI_RANK", parse_rank, NULL},
    {"SLURM_PROCID", parse_rank, NULL},
};

// Space around a value, such as the carriage return of a Windows script, is not part of it.
static char *trimmed(const char *text) {
  while (isspace((unsigned char)*text))
    text++;
  size_t length = strlen(text);
  while (length && isspace((unsigned char)text[length - 1]))
    length--;
  return strndup(text, length);
}

static void read_variable(const struct variable *variable) {
  const char *value = secure_getenv(variable->name);
  char *text = value ? trimmed(value) : NULL;
  if (text && *text && !variable->parse(text))
    output_warn("bad %s \"%s\"; %s", variable->name, text, variable->help);
  free(text);
}

void settings_read(void) {
  settings.live_folder = LIVE_DEFAULT_FOLDER;
  for (size_t i = 0; i < COUNT(variables); i++)
    read_variable(&variables[i]);
  EACH_FEATURE (each, variable.name)
    read_variable(&each->variable);
  const char *wait_policy = secure_getenv("OMP_WAIT_POLICY");
  settings.wait_policy = wait_policy ? trimmed(wait_policy) : NULL;
  if (settings.flush_ns != NEVER_NS && !settings.output_path) {
    output_warn("PROF_FLUSH has nowhere to save. Set PROF_OUTPUT too.");
    settings.flush_ns = NEVER_NS;
  }
  if (settings.report_path || settings.output_path || settings.trace_path)
    settings.directory = getcwd(NULL, 0);
}
