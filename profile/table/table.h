// The table: what a program prints at exit, and `prof report` with other options.
//
//   table.c    which pipelines are shown, and what each is made of
//   summary.c  the prose: a pipeline's runs, the warnings, the configuration
//   view.c     which rows are shown
//   columns.c  a row as one line
//   counts.c   device operations, kernels and the heap
//   counters.c calls, operations and bytes
//   overview.c the lists that span tables: pipelines, idle threads, the hottest functions
#ifndef PROF_TABLE_H
#define PROF_TABLE_H

#include "model/profile.h"
#include "model/units.h"
#include "table/view.h"

#include <stdio.h>

struct table;

// Prints the rows of a pipeline that has samples. Returns false without memory.
typedef bool table_body(const struct table *table, const struct profile_pipeline *pipeline);

struct table_options {
  table_body *body;
  const void *context; // for the body
  struct view_limits limits;
  size_t max_pipelines; // marked ones, and thread tables, past this many get a line each
  bool per_run;         // times in rows are means over the runs
  bool color;
  bool looks_past_sleep; // a table that mostly sleeps measures its small rows against the rest
  bool is_brief;         // where there are several tables, each tree is kept short
  bool *wants_hottest;   // if not null, a tree sets this instead of listing its hottest functions
  bool *has_legend;      // table_write's own: whether a missing total has been explained
};

struct table {
  FILE *stream;
  const struct profile *profile;
  const struct table_options *options;
};

// The options of the at-exit table, for that stream.
struct table_options table_defaults(FILE *stream);

// For a profile with labels. Returns 0, or -1 when memory or the stream fails.
int table_write(const struct profile *profile, const struct table_options *options, FILE *stream);

// The at-exit table: it labels a copy of the rows, folds their plumbing, and writes that. It uses
// colour if the stream is a terminal and NO_COLOR is unset or empty. It expects the C locale.
int profile_write_table(const struct profile *profile, FILE *stream);

// The default body: the call tree and, where that is hard to scan, the hottest functions.
bool table_put_tree(const struct table *table, const struct profile_pipeline *pipeline);

// The pipeline to choose lines from: the same rows, with the wall time that their sizes are judged
// against.
struct profile_pipeline table_yardstick(const struct table *table,
                                        const struct profile_pipeline *pipeline);

// The work beside the owner, if there is enough of it, as the view that `choose` makes.
typedef bool view_maker(const struct profile_pipeline *, const struct view_limits *, struct view *);
bool table_put_beside(const struct table *table, const struct profile_pipeline *pipeline,
                      view_maker *choose);

// The marked pipelines by wall time, then the process. The caller frees it; null without memory.
const struct profile_pipeline **table_order(const struct profile *profile);

// The same with the thread tables, busiest first. A process that mostly waited comes after those
// that were busier. Both lists end with null.
const struct profile_pipeline **table_order_all(const struct profile *profile);

enum table_style {
  STYLE_PLAIN,
  STYLE_TITLE,
  STYLE_FAINT,
  STYLE_HOT,
  STYLE_GOOD,
  STYLE_WAIT,
  STYLE_WARNING
};

// Styles what follows, where the table has colour.
void table_set_style(const struct table *table, enum table_style style);

// A line's row, or its chain. One that does not fit loses its middle, then the scopes of its ends,
// and then its head. Returns the columns used.
size_t table_put_names(FILE *stream, const struct profile_pipeline *pipeline,
                       const struct view_line *line, size_t room);

// Prints a view in columns. `heading` stands over the names.
void table_put_view(const struct table *table, const struct profile_pipeline *pipeline,
                    const struct view *view, const char *heading);

// Explains a missing total, unless that has been done.
#define TABLE_PARTIAL_LEGEND                                                                       \
  "A row with no total may have callees beside it, not under it. Its share is of self time."
void table_put_legend(const struct table *table, const struct view *view);

// Whether a line's own code, which is no known wait, was next to never on a CPU.
bool table_is_asleep(const struct profile *profile, const struct view_line *line);

// "62%", or nothing from too few samples.
struct figure table_cpu_share(const struct profile *profile, uint64_t watched_ns,
                              uint64_t running_ns);

// A rule across the page, with a name in it.
void table_put_title(const struct table *table, const char *kind, const char *name);

// One line each, and one for those past `most`.
void table_put_pipeline_list(const struct table *table,
                             const struct profile_pipeline *const *pipelines, size_t count,
                             size_t most);
void table_put_thread_list(const struct table *table, const struct profile_pipeline *const *threads,
                           size_t count);
void table_put_idle_threads(const struct table *table,
                            const struct profile_pipeline *const *threads, size_t count);
bool table_put_hottest_of_all(const struct table *table);

// A summary starts with the title.
void table_put_pipeline_title(const struct table *table, const struct profile_pipeline *pipeline);
void table_put_summary(const struct table *table, const struct profile_pipeline *pipeline);
void table_put_counts(const struct table *table, const struct profile_pipeline *pipeline);
bool table_put_counters(const struct table *table, const struct profile_pipeline *pipeline);
void table_put_advice(const struct table *table, const struct profile_pipeline *pipeline);
void table_put_warning(const struct table *table, const char *text);
void table_put_configuration(const struct table *table);

// Names one of a merged profile's processes: "rank 3", "pid 812".
struct figure table_source_name(const struct profile_source *source);

#endif
