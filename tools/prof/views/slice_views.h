// The views of `prof report` that show slices: --slow, --by and --series.
#ifndef PROF_SLICE_VIEWS_H
#define PROF_SLICE_VIEWS_H

#include "model/slices.h"
#include "support/failure.h"
#include "views/report_views.h"

#include <jansson.h>

struct slice_options {
  const struct report_view *rows; // for a group's
  struct table_options table;
  double slow_share;
  const char *parameter; // null for all
  size_t most_bins;      // of groups too; 0 for the view's default
};

struct slice_view {
  const char *name; // in JSON
  bool (*applies)(const struct profile_pipeline *, const struct slice_options *);
  void (*put)(const struct table *, const struct profile_pipeline *, const struct slice_options *);
  json_t *(*describe)(const struct profile *, const struct profile_pipeline *,
                      const struct slice_options *);
};

extern const struct slice_view slow_view, groups_view, series_view;

#define SLOW_DEFAULT_SHARE 0.01

bool slice_view_applies(const struct slice_view *view, const struct profile *profile,
                        const struct slice_options *options);
void slice_view_write_table(const struct slice_view *view, const struct profile *profile,
                            const struct slice_options *options, FILE *stream);
void slice_view_write_json(const struct slice_view *view, const struct profile *profile,
                           const struct slice_options *options, FILE *stream);
void series_write_csv(const struct profile *profile, const struct slice_options *options,
                      FILE *stream);

// For the page: an array with all three views of each pipeline, from malloc.
char *slice_views_for_page(const struct profile *profile);

// The rest is for the views themselves.

// A slice's runs, times, samples and threads.
json_t *slice_describe(const struct profile_pipeline *slice);

// The functions with most self time. The caller frees the lines.
struct view slice_top_rows(const struct profile_pipeline *slice, size_t most);

// "40%", or "?" from too few samples to say.
struct figure slice_percent(double share, uint64_t samples);

// Ends a line that has reached `column` with as many of them as fit.
void slice_put_top_rows(FILE *stream, const struct profile_pipeline *slice, size_t column);

// Each in seven columns after two spaces: the mean, p50, p99 and maximum. Returns the columns.
size_t slice_put_times(FILE *stream, const struct profile_pipeline *slice);
#define SLICE_TIMES_HEADING "    a run      p50      p99      max"

PRINTF_LIKE(2) void slice_put_heading(const struct table *table, const char *format, ...);
PRINTF_LIKE(2) void slice_put_prose(const struct table *table, const char *format, ...);

#endif
