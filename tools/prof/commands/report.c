// prof report: the table of a saved profile.
#include "lines/row_sources.h"
#include "read/filter.h"
#include "read/reader.h"
#include "support/catalog.h"
#include "support/command.h"
#include "support/failure.h"
#include "support/output.h"
#include "support/process.h"
#include "views/report_views.h"
#include "views/slice_views.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  FLAT,
  CALLERS,
  RANKS,
  SLOW,
  SLOWEST,
  BY,
  SERIES,
  BINS,
  FUNCTION,
  SORT,
  PIPELINE,
  FOCUS,
  HIDE,
  MIN_SHARE,
  ROWS,
  DEPTH,
  ALL,
  PER_RUN,
  FOLLOW,
  CSV,
  JSON,
  OUTPUT
};

enum { POLL_INTERVAL_US = 100000 };

static const struct report_view *choose_view(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  bool callers = values[CALLERS] || (values[FUNCTION] && !values[FLAT]);
  if ((values[FLAT] != NULL) + callers + (values[RANKS] != NULL) > 1)
    fail("choose one of --flat, --callers and --ranks; --function goes with the first two");
  if (values[RANKS] && (values[FOCUS] || values[HIDE] || values[PER_RUN]))
    fail("--ranks cannot be combined with --focus, --hide or --per-run");
  if (values[FLAT])
    return &report_flat;
  if (callers)
    return &report_callers;
  return values[RANKS] ? &report_ranks : &report_tree;
}

static struct table_options choose_options(const struct arguments *arguments, FILE *stream) {
  struct table_options options = table_defaults(stream);
  const struct report_view *view = choose_view(arguments);
  options.body = view->put;
  options.context = view;
  options.per_run = arguments->values[PER_RUN];
  struct view_limits *limits = &options.limits;
  // Asking for smaller rows means more rows. A script wants them all unless it says otherwise.
  bool all = arguments->values[ALL] || arguments->values[JSON];
  limits->joins_chains = !all;
  options.looks_past_sleep = !arguments->values[MIN_SHARE];
  options.is_brief = !all && !arguments->values[PIPELINE] && !arguments->values[MIN_SHARE] &&
                     !arguments->values[ROWS];
  if (all || arguments->values[PIPELINE])
    options.max_pipelines = SIZE_MAX;
  if (all || arguments->values[MIN_SHARE])
    limits->max_rows = SIZE_MAX;
  if (all || arguments->values[ROWS])
    limits->min_share = 0;
  limits->min_share = arguments_percent(arguments, MIN_SHARE, 100 * limits->min_share) / 100;
  limits->max_rows = arguments_count(arguments, ROWS, 1, limits->max_rows);
  limits->max_depth = (uint32_t)arguments_count(arguments, DEPTH, 0, limits->max_depth);
  limits->order = (enum view_order)(VIEW_BY_TOTAL + arguments_choice(arguments, SORT));
  limits->glob = arguments->values[FUNCTION];
  return options;
}

// Null for a view of whole pipelines.
static const struct slice_view *choose_slices(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  bool slow = values[SLOW] || values[SLOWEST];
  if (slow + (values[BY] != NULL) + (values[SERIES] != NULL) + (values[RANKS] != NULL) > 1)
    fail("choose one of --slow, --by, --series and --ranks");
  if ((slow || values[SERIES]) && (values[FLAT] || values[CALLERS] || values[FUNCTION]))
    fail("--flat, --callers and --function do not go with --%s", slow ? "slow" : "series");
  if (values[CSV] && (!values[SERIES] || values[JSON]))
    fail("--csv goes with --series, and not with --json; for rows, see `prof export`");
  if (values[BINS] && !values[SERIES] && !values[BY])
    fail("--bins goes with --series or --by");
  if (slow)
    return &slow_view;
  if (values[BY])
    return &groups_view;
  return values[SERIES] ? &series_view : NULL;
}

static struct slice_options choose_slice_options(const struct arguments *arguments) {
  struct slice_options options = {
      .rows = choose_view(arguments),
      .slow_share = arguments_percent(arguments, SLOWEST, 100 * SLOW_DEFAULT_SHARE) / 100,
      .parameter = arguments->values[BY],
      .most_bins = arguments_count(arguments, BINS, 1, arguments->values[ALL] ? SIZE_MAX : 0)};
  if (options.slow_share <= 0 || options.slow_share > 0.5)
    fail("--slowest takes a percentage above 0 and up to 50, not '%s'", arguments->values[SLOWEST]);
  return options;
}

// From malloc; null if there are none.
static char *list_parameters(const struct profile *profile) {
  enum { MOST_LISTED = 20 };
  struct catalog names = {0};
  char *list = NULL;
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    const struct profile_slices *slices = profile->pipelines[i].slices;
    for (size_t j = 0; slices && j < slices->group_count; j++) {
      size_t known = catalog_size(&names);
      const char *name = slices->groups[j].parameter;
      if (known == MOST_LISTED || catalog_add(&names, "%s", name) < known)
        continue;
      char *longer = must_format("%s%s%s", list ? list : "", list ? ", " : "", name);
      free(list);
      list = longer;
    }
  }
  catalog_free(&names);
  return list;
}

static _Noreturn void refuse_slices(const struct slice_view *view, const struct profile *profile,
                                    const struct arguments *arguments) {
  const char *path = arguments->operands[0];
  if (view == &slow_view)
    fail("%s has no runs to compare; --slow needs a marked pipeline, profiled by this libprof",
         path);
  if (view == &series_view)
    fail("%s has no time series; run the program with PROF_SERIES=1, and for longer than the "
         "series' start",
         path);
  char *others = list_parameters(profile);
  fail("%s has no runs grouped by '%s'; %s%s", path, arguments->values[BY],
       others ? "there are groups by " : "call prof_param inside a pipeline", others ? others : "");
}

static void write_slices(const struct slice_view *view, const struct profile *profile,
                         const struct arguments *arguments, FILE *stream) {
  struct slice_options options = choose_slice_options(arguments);
  options.table = choose_options(arguments, stream);
  // A program that is being followed may have them at its next save.
  if (!slice_view_applies(view, profile, &options) && !arguments->values[FOLLOW])
    refuse_slices(view, profile, arguments);
  if (arguments->values[CSV])
    series_write_csv(profile, &options, stream);
  else if (arguments->values[JSON])
    slice_view_write_json(view, profile, &options, stream);
  else
    slice_view_write_table(view, profile, &options, stream);
}

// Returns the process that wrote the profile if that ran on this host, and otherwise 0.
static pid_t report_once(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  const struct slice_view *slices = choose_slices(arguments);
  struct profile profile = reader_load(arguments->operands[0]);
  if (values[RANKS] && !profile.source_count)
    fail("%s is of one process; --ranks needs a profile from `prof merge`", arguments->operands[0]);
  row_sources_fill(&profile);
  // Rows that join have no spread, so --ranks keeps its plumbing too.
  const char *kept = values[ALL] || values[JSON] || values[RANKS] ? "*" : values[FUNCTION];
  filter_apply_keeping(&(struct filter){values[PIPELINE], values[FOCUS], values[HIDE]}, kept,
                       &profile);

  FILE *stream = output_open(values[OUTPUT]);
  struct table_options options = choose_options(arguments, stream);
  if (values[FOLLOW] && !values[JSON] && !values[CSV] && isatty(fileno(stream)))
    fputs("\033[H\033[2J", stream);
  if (slices)
    write_slices(slices, &profile, arguments, stream);
  else if (values[JSON])
    report_write_json(&profile, options.context, &options.limits, stream);
  else if (table_write(&profile, &options, stream) != 0 && !ferror(stream))
    fail("out of memory");
  output_close(stream);

  char host[HOST_NAME_MAX + 1] = "";
  gethostname(host, sizeof host - 1);
  pid_t writer = strcmp(host, profile.host) == 0 ? (pid_t)profile.pid : 0;
  profile_free(&profile);
  return writer;
}

static bool same_version(const struct stat *a, const struct stat *b) {
  return a->st_ino == b->st_ino && a->st_size == b->st_size &&
         a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

// The runtime replaces its file whole, so there is never half of one to read. Whether the writer
// lives is asked before looking at the file, so that its last save is always shown.
static void follow(const struct arguments *arguments) {
  const char *path = arguments->operands[0];
  struct stat shown = {0};
  struct stat current;
  if (arguments_is_process(path))
    fail("--follow needs a file; prof top follows a process");
  if (strcmp(path, "-") == 0)
    fail("--follow needs a file, not standard input");
  if (stat(path, &current) != 0 && errno == ENOENT)
    complain("waiting for %s", path);
  for (pid_t writer = 0;; usleep(POLL_INTERVAL_US)) {
    bool ended = writer && process_has_ended(writer);
    bool exists = stat(path, &current) == 0;
    if (!exists && errno != ENOENT)
      fail("%s: %s", path, strerror(errno));
    if (exists && !same_version(&current, &shown)) {
      shown = current;
      writer = report_once(arguments);
    } else if (ended) {
      return;
    }
  }
}

static int run_report(const struct arguments *arguments) {
  if (arguments->values[FOLLOW])
    follow(arguments);
  else
    report_once(arguments);
  return STATUS_OK;
}

const struct command report_command = {
    .name = "report",
    .operands = "[FLAG...] FILE",
    .summary = "print a saved profile as a table",
    .description = "Prints the table that the program printed at exit, or another view of it.\n"
                   "A glob for rows matches their name or label, or their source as file:GLOB.",
    .examples = "  prof report app.json\n"
                "  prof report --flat --rows 10 --pipeline render app.json\n"
                "  prof report --function 'pthread_*' app.json\n"
                "  prof report --hide 'std::*' --focus decode --per-run app.json\n"
                "  prof report --slow app.json\n"
                "  prof report --by width --per-run app.json\n"
                "  prof report --series --csv -o series.csv app.json\n"
                "  prof report --follow server.json\n",
    .flags = {[FLAT] = {"flat", 0, NULL, "list functions, whoever called them"},
              [CALLERS] = {"callers", 0, NULL, "list functions, each with its callers"},
              [RANKS] = {"ranks", 0, NULL, "show how a merged profile varies across its processes"},
              [SLOW] = {"slow", 0, NULL, "set the slowest runs beside the typical, and list them"},
              [SLOWEST] = {"slowest", 0, "PERCENT", "how many runs count as slow (default 1)"},
              [BY] = {"by", 0, "PARAMETER", "group the runs by the value of a prof_param"},
              [SERIES] = {"series", 0, NULL, "show the time series that PROF_SERIES recorded"},
              [BINS] = {"bins", 0, "COUNT", "join bins or groups until there are at most COUNT"},
              [FUNCTION] = {"function", 0, "GLOB",
                            "list only these; implies --callers without --flat"},
              [SORT] = {"sort", 's', "total|self|name",
                        "order of a list, or of siblings in the tree"},
              [PIPELINE] = PIPELINE_FLAG,
              [FOCUS] = FOCUS_FLAG,
              [HIDE] = HIDE_FLAG,
              [MIN_SHARE] = {"min-share", 0, "PERCENT",
                             "fold smaller rows (default 1, or less if idle)"},
              [ROWS] = {"rows", 'n', "COUNT", "show the largest COUNT rows (default at most 40)"},
              [DEPTH] = {"depth", 0, "LEVELS", "fold the tree below this depth"},
              [ALL] = {"all", 'a', NULL, "fold nothing, and show every pipeline and thread"},
              [PER_RUN] = {"per-run", 0, NULL, "give the rows' times as means over the runs"},
              [FOLLOW] = {"follow", 'f', NULL, "print again at each save, until the program ends"},
              [CSV] = {"csv", 0, NULL, "print the time series as CSV"},
              [JSON] = JSON_FLAG,
              [OUTPUT] = OUTPUT_FLAG},
    .takes_profiles = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_report};
