#include "machine/work.h"

#include "model/labels.h"
#include "model/text.h"
#include "support/document.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_CALLER_COLUMNS = 8 };

double work_flops(const struct profile_counters *counters, enum precision precision) {
  double all = (double)counters->of[COUNTER_FLOPS];
  double doubles = fmin(all, (double)counters->of[COUNTER_DOUBLE_FLOPS]);
  return precision == DOUBLE ? doubles : all - doubles;
}

double work_bytes(const struct profile_counters *counters) {
  return (double)counters->of[COUNTER_LOADED_BYTES] + (double)counters->of[COUNTER_STORED_BYTES];
}

double work_vector_share(const struct profile_counters *counters) {
  double all = (double)counters->of[COUNTER_FLOPS];
  return all > 0 ? fmin(1, (double)counters->of[COUNTER_VECTOR_FLOPS] / all) : 0;
}

bool work_is_counted(const struct profile_counters *counters) {
  return counters->of[COUNTER_FLOPS] || work_bytes(counters) > 0;
}

bool work_is_in(const struct profile_pipeline *pipeline) {
  for (size_t i = 0; i < pipeline->row_count; i++)
    if (work_is_counted(&pipeline->rows[i].counters))
      return true;
  return false;
}

void work_require(const struct profile *profile, const char *path) {
  for (size_t i = 0; i < profile->pipeline_count; i++)
    if (work_is_in(&profile->pipelines[i]))
      return;
  fail("%s: no row has counts of operations or bytes. Build the program with the counters option, "
       "as in: cc -O2 $(prof flags cc counters)",
       path);
}

double work_threads(const struct profile_pipeline *pipeline, const struct profile_row *row) {
  if (!row->self_ns && row->parent >= 0)
    row = &pipeline->rows[row->parent];
  return row->self_ns ? fmax(1, (double)row->thread_ns / (double)row->self_ns) : 1;
}

void work_put_name(const struct table *table, const struct profile_pipeline *pipeline,
                   const struct profile_row *row, int used_columns) {
  size_t room = used_columns < TEXT_COLUMNS ? (size_t)(TEXT_COLUMNS - used_columns) : 0;
  room -= labels_put(table->stream, row, room);
  if (row->parent > 0 && room >= LEAST_CALLER_COLUMNS + 3) {
    table_set_style(table, STYLE_FAINT);
    fputs(" < ", table->stream);
    labels_put(table->stream, &pipeline->rows[row->parent], room - 3);
    table_set_style(table, STYLE_PLAIN);
  }
  fputc('\n', table->stream);
}

json_t *work_describe_row(const struct profile_pipeline *pipeline, const struct profile_row *row) {
  return must(json_pack("{s:s, s:I, s:I}", "name", row->name, "row",
                        (json_int_t)(row - pipeline->rows), "self_ns", (json_int_t)row->self_ns));
}

json_t *work_describe_pipeline(const struct profile *profile,
                               const struct profile_pipeline *pipeline) {
  return must(json_pack("{s:s, s:I, s:b, s:I, s:I}", "name", pipeline->name, "index",
                        (json_int_t)(pipeline - profile->pipelines), "process", pipeline->process,
                        "runs", (json_int_t)pipeline->runs, "wall_ns",
                        (json_int_t)pipeline->wall_ns));
}

static bool is_uncounted(const struct profile_row *row) {
  return row->self_ns && row->kind != ROW_PROFILER && !work_is_counted(&row->counters);
}

double work_uncounted_ns(const struct profile_pipeline *pipeline) {
  double ns = 0;
  for (size_t i = 0; i < pipeline->row_count; i++)
    if (is_uncounted(&pipeline->rows[i]) && pipeline->rows[i].kind != ROW_UNSAMPLED)
      ns += (double)pipeline->rows[i].self_ns;
  return ns;
}

static int by_self_time(const void *left, const void *right) {
  const struct profile_row *a = *(const struct profile_row *const *)left;
  const struct profile_row *b = *(const struct profile_row *const *)right;
  if (a->self_ns != b->self_ns)
    return a->self_ns > b->self_ns ? -1 : 1;
  return (a > b) - (a < b);
}

// Ends with null.
static const struct profile_row **list_uncounted(const struct profile_pipeline *pipeline) {
  const struct profile_row **rows = must_allocate(pipeline->row_count + 1, sizeof *rows);
  size_t count = 0;
  for (size_t i = 0; i < pipeline->row_count; i++)
    if (is_uncounted(&pipeline->rows[i]))
      rows[count++] = &pipeline->rows[i];
  qsort((void *)rows, count, sizeof *rows, by_self_time);
  return rows;
}

void work_put_uncounted(const struct table *table, const struct profile_pipeline *pipeline) {
  const struct profile_row **rows = list_uncounted(pipeline);
  if (*rows) {
    table_set_style(table, STYLE_FAINT);
    fprintf(table->stream, "\n  %8s  row without counts", "measured");
    table_set_style(table, STYLE_PLAIN);
    fputc('\n', table->stream);
  }
  size_t count = 0;
  for (; rows[count]; count++)
    if (count < table->options->limits.max_rows)
      work_put_name(
          table, pipeline, rows[count],
          fprintf(table->stream, "  %8s  ", figure_duration((double)rows[count]->self_ns).text));
  if (count > table->options->limits.max_rows)
    fprintf(table->stream, "  %8s  and %s (--rows shows them)\n", "",
            figure_things(count - table->options->limits.max_rows, "more", "more").text);
  free((void *)rows);
}

json_t *work_describe_uncounted(const struct profile_pipeline *pipeline) {
  const struct profile_row **rows = list_uncounted(pipeline);
  json_t *array = must(json_array());
  for (size_t i = 0; rows[i]; i++)
    document_append(array, work_describe_row(pipeline, rows[i]));
  free((void *)rows);
  return array;
}
