#include "views/report_views.h"

#include "model/confidence.h"
#include "model/text.h"
#include "model/tree.h"
#include "support/document.h"
#include "support/failure.h"
#include "views/callers.h"

#include <stdlib.h>

enum { DEEPEST_RANKS_INDENT = 16 };

static struct view choose_lines(const struct report_view *view,
                                const struct profile_pipeline *pipeline,
                                const struct view_limits *limits) {
  struct view lines;
  if (!view->choose(pipeline, limits, &lines))
    fail("out of memory");
  return lines;
}

static bool put_list(const struct table *table, const struct profile_pipeline *pipeline) {
  const struct report_view *view = table->options->context;
  struct view lines = choose_lines(view, pipeline, &table->options->limits);
  if (lines.count)
    table_put_view(table, pipeline, &lines, view->heading);
  else
    fputs("  no function matches\n", table->stream);
  free(lines.lines);
  return true;
}

static void put_ranks_line(const struct table *table, const struct view_line *line) {
  const struct profile_spread *spread = &line->row->spread;
  double mean_ns = (double)line->total_ns / (double)table->profile->source_count;
  int indent = line->depth < DEEPEST_RANKS_INDENT / 2 ? 2 * (int)line->depth : DEEPEST_RANKS_INDENT;
  int used = fprintf(table->stream, "  %7s  %7s  %7s  %8.2f  %-12s  %*s",
                     figure_duration((double)spread->min_ns).text, figure_duration(mean_ns).text,
                     figure_duration((double)spread->max_ns).text,
                     line->total_ns ? (double)spread->max_ns / mean_ns : 1,
                     table_source_name(&table->profile->sources[spread->slowest]).text, indent, "");
  text_put_name(table->stream, line->row->name, used < TEXT_COLUMNS ? TEXT_COLUMNS - used : 0);
  fputc('\n', table->stream);
}

// Folded rows have no line here, since their extremes need not be on the same rank.
static bool put_ranks(const struct table *table, const struct profile_pipeline *pipeline) {
  struct view lines = choose_lines(&report_ranks, pipeline, &table->options->limits);
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "\n  %7s  %7s  %7s  %8s  %-12s  %s", "min", "mean", "max", "max/mean",
          "slowest", report_ranks.heading);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
  for (size_t i = 0; i < lines.count; i++)
    if (lines.lines[i].row)
      put_ranks_line(table, &lines.lines[i]);
  free(lines.lines);
  return true;
}

const struct report_view report_tree = {"tree", NULL, view_tree, table_put_tree};
const struct report_view report_flat = {"flat", "functions", view_flat, put_list};
const struct report_view report_callers = {"callers", "function, and callers", callers_view,
                                           put_list};
const struct report_view report_ranks = {"ranks", "call tree, by total time", view_tree, put_ranks};

static void describe_row(json_t *object, const struct profile_row *row, bool with_spread) {
  document_set(object, "name", json_string(row->name));
  document_set(object, "symbol", json_string(row->symbol));
  document_set(object, "kind", json_string(profile_kind_names[row->kind]));
  if (row->file)
    document_set(object, "file", json_string(row->file));
  if (row->line)
    document_set(object, "line", json_integer(row->line));
  const struct profile_spread *spread = &row->spread;
  if (with_spread)
    document_set(object, "spread",
                 json_pack("{sI sI sI sI}", "min_ns", (json_int_t)spread->min_ns, "mean_ns",
                           (json_int_t)spread->mean_ns, "max_ns", (json_int_t)spread->max_ns,
                           "slowest", (json_int_t)spread->slowest));
}

static json_t *describe_line(const struct profile_pipeline *pipeline, const struct view_line *line,
                             bool with_spread) {
  json_t *object = json_object();
  if (line->row)
    describe_row(object, line->row, with_spread);
  else
    document_set(object, "folded_rows", json_integer((json_int_t)line->folded));
  struct share share = confidence_share(pipeline, line->share_ns);
  document_set(object, "depth", json_integer(line->depth));
  document_set(object, "total_ns", json_integer((json_int_t)line->total_ns));
  document_set(object, "self_ns", json_integer((json_int_t)line->self_ns));
  document_set(object, "share", json_real(share.value));
  document_set(object, "share_low", json_real(share.low));
  document_set(object, "share_high", json_real(share.high));
  document_set(object, "threads",
               json_real(line->share_ns ? (double)line->thread_ns / (double)line->share_ns : 0));
  return object;
}

json_t *report_describe_rows(const struct profile_pipeline *pipeline,
                             const struct report_view *view, const struct view_limits *limits) {
  json_t *rows = json_array();
  struct view lines = choose_lines(view, pipeline, limits);
  for (size_t i = 0; i < lines.count; i++)
    document_append(rows, describe_line(pipeline, &lines.lines[i], view == &report_ranks));
  free(lines.lines);
  return rows;
}

void report_write_json(const struct profile *profile, const struct report_view *view,
                       const struct view_limits *limits, FILE *stream) {
  json_t *document = document_outline(profile);
  document_set(document, "format", json_string("prof-report"));
  document_set(document, "view", json_string(view->name));
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    const struct profile_pipeline *pipeline = &profile->pipelines[i];
    json_t *object = json_array_get(json_object_get(document, "pipelines"), i);
    document_set(object, "threads", json_real(tree_average_threads(pipeline)));
    if (!pipeline->advice_count)
      document_set(object, "advice", json_array());
    document_set(object, "rows", report_describe_rows(pipeline, view, limits));
  }
  document_write(document, stream);
}
