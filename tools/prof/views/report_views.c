#include "views/report_views.h"

#include "model/confidence.h"
#include "model/hottest.h"
#include "model/labels.h"
#include "model/text.h"
#include "model/threads.h"
#include "model/tree.h"
#include "support/document.h"
#include "support/failure.h"
#include "views/callers.h"

#include <math.h>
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
  struct profile_pipeline yardstick = table_yardstick(table, pipeline);
  struct view lines = choose_lines(view, &yardstick, &table->options->limits);
  if (lines.count)
    table_put_view(table, pipeline, &lines, view->heading);
  else
    fputs("  no function matches\n", table->stream);
  free(lines.lines);
  return table_put_beside(table, pipeline, view->choose);
}

static void put_ranks_line(const struct table *table, const struct view_line *line) {
  const struct profile_spread *spread = &line->row->spread;
  double mean_ns = (double)line->total_ns / (double)table->profile->source_count;
  int indent = line->depth < DEEPEST_RANKS_INDENT / 2 ? 2 * (int)line->depth : DEEPEST_RANKS_INDENT;
  int used;
  if (line->is_partial) // a spread is of totals
    used = fprintf(table->stream, "  %7s  %7s  %7s  %8s  %-12s  %*s", "-", "-", "-", "-", "-",
                   indent, "");
  else
    used = fprintf(table->stream, "  %7s  %7s  %7s  %8.2f  %-12s  %*s",
                   figure_duration((double)spread->min_ns).text, figure_duration(mean_ns).text,
                   figure_duration((double)spread->max_ns).text,
                   line->total_ns ? (double)spread->max_ns / mean_ns : 1,
                   table_source_name(&table->profile->sources[spread->slowest]).text, indent, "");
  labels_put(table->stream, line->row, used < TEXT_COLUMNS ? TEXT_COLUMNS - used : 0);
  fputc('\n', table->stream);
}

// Folded rows have no line here, since their extremes need not be on the same rank.
static bool put_ranks(const struct table *table, const struct profile_pipeline *pipeline) {
  struct view_limits limits = table->options->limits;
  limits.joins_chains = false;
  struct view lines = choose_lines(&report_ranks, pipeline, &limits);
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "\n  %7s  %7s  %7s  %8s  %-12s  %s", "min", "mean", "max", "max/mean",
          "slowest", report_ranks.heading);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
  for (size_t i = 0; i < lines.count; i++)
    if (lines.lines[i].row)
      put_ranks_line(table, &lines.lines[i]);
  table_put_legend(table, &lines);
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
  if (row->label.text)
    document_set(object, "label", json_string(row->label.text));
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

static json_t *describe_cpu(uint64_t watched_ns, uint64_t running_ns) {
  return json_pack("{sI sI}", "watched_ns", (json_int_t)watched_ns, "running_ns",
                   (json_int_t)running_ns);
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
  if (line->is_partial)
    document_set(object, "partial", json_true());
  document_set(object, "self_ns", json_integer((json_int_t)line->self_ns));
  document_set(object, "share", json_real(share.value));
  document_set(object, "share_low", json_real(share.low));
  document_set(object, "share_high", json_real(share.high));
  document_set(object, "threads",
               json_real(line->share_ns ? (double)line->thread_ns / (double)line->share_ns : 0));
  if (line->watched_ns)
    document_set(object, "cpu", describe_cpu(line->watched_ns, line->running_ns));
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

// Thread time is no share of the wall time.
static void describe_beside(json_t *object, const struct profile_pipeline *pipeline,
                            const struct report_view *view, const struct view_limits *limits) {
  struct profile_pipeline beside;
  if (!view_beside(pipeline, &beside))
    fail("out of memory");
  if (!beside.row_count)
    return;
  json_t *rows = report_describe_rows(&beside, view == &report_ranks ? &report_tree : view, limits);
  for (size_t i = 0; i < json_array_size(rows); i++)
    for (const char *const *key =
             (const char *[]){"share", "share_low", "share_high", "threads", NULL};
         *key; key++)
      json_object_del(json_array_get(rows, i), *key);
  document_set(object, "beside", rows);
  free(beside.rows);
}

static json_t *describe_hottest(const struct profile *profile, const struct view_limits *limits) {
  struct hot_functions hottest;
  if (!hottest_find(profile, &hottest))
    fail("out of memory");
  json_t *list = json_array();
  for (size_t i = 0; i < hottest.count && i < limits->max_rows; i++) {
    const struct hot_function *hot = &hottest.items[i];
    if (hot->running_ns < limits->min_share * hottest.running_ns)
      break;
    json_t *object = json_object();
    describe_row(object, hot->function.row, false);
    json_object_update_new(
        object, json_pack("{sI sf sf ss}", "thread_ns", (json_int_t)hot->function.thread_ns,
                          "running_ns", round(hot->running_ns), "share",
                          hot->running_ns / hottest.running_ns, "mostly_in", hot->table->name));
    document_append(list, object);
  }
  hottest_free(&hottest);
  return list;
}

void report_write_json(const struct profile *profile, const struct report_view *view,
                       const struct view_limits *limits, FILE *stream) {
  json_t *document = document_outline(profile);
  document_set(document, "format", json_string("prof-report"));
  document_set(document, "view", json_string(view->name));
  double all_busy_ns = threads_all_busy_ns(profile);
  const struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++) {
    json_t *object =
        i < profile->pipeline_count
            ? json_array_get(json_object_get(document, "pipelines"), i)
            : json_array_get(json_object_get(document, "threads"), i - profile->pipeline_count);
    document_set(object, "threads", json_real(tree_average_threads(table)));
    if (!table->advice_count)
      document_set(object, "advice", json_array());
    if (table->thread_count) // which an outline cannot tell, having no rows
      document_set(object, "only_waited", json_boolean(threads_only_waited(table, all_busy_ns)));
    document_set(object, "rows", report_describe_rows(table, view, limits));
    describe_beside(object, table, view, limits);
  }
  document_set(document, "hottest", describe_hottest(profile, limits));
  document_write(document, stream);
}
