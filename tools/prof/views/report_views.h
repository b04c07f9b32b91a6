// The views of `prof report`, as tables and as JSON.
#ifndef PROF_REPORT_VIEWS_H
#define PROF_REPORT_VIEWS_H

#include "table/table.h"

#include <jansson.h>

struct report_view {
  const char *name; // in JSON
  const char *heading;
  bool (*choose)(const struct profile_pipeline *, const struct view_limits *, struct view *);
  table_body *put; // expects the view as the table's context
};

extern const struct report_view report_tree, report_flat, report_callers, report_ranks;

json_t *report_describe_rows(const struct profile_pipeline *pipeline,
                             const struct report_view *view, const struct view_limits *limits);
void report_write_json(const struct profile *profile, const struct report_view *view,
                       const struct view_limits *limits, FILE *stream);

#endif
