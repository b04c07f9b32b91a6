#include "views/slice_views.h"

#include "model/confidence.h"
#include "model/labels.h"
#include "model/text.h"
#include "model/tree.h"
#include "support/document.h"

#include <stdarg.h>
#include <stdlib.h>

enum { TOP_ROWS_IN_A_LINE = 3, LEAST_NAME_COLUMNS = 12, PAGE_ROWS = 24, PAGE_BINS = 256 };

bool slice_view_applies(const struct slice_view *view, const struct profile *profile,
                        const struct slice_options *options) {
  for (size_t i = 0; i < profile->pipeline_count; i++)
    if (view->applies(&profile->pipelines[i], options))
      return true;
  return false;
}

void slice_view_write_table(const struct slice_view *view, const struct profile *profile,
                            const struct slice_options *options, FILE *stream) {
  struct table table = {stream, profile, &options->table};
  const struct profile_pipeline **order =
      (const struct profile_pipeline **)must((void *)table_order(profile));
  locale_t previous = text_enter_locale();
  size_t count = 0;
  for (size_t i = 0; order[i]; i++) {
    if (!view->applies(order[i], options) ||
        (!order[i]->process && count++ >= options->table.max_pipelines))
      continue;
    table_put_summary(&table, order[i]);
    view->put(&table, order[i], options);
    fputc('\n', stream);
  }
  if (count > options->table.max_pipelines)
    fprintf(stream, "--all shows %s.\n",
            figure_things(count - options->table.max_pipelines, "more pipeline", "more pipelines")
                .text);
  for (size_t i = 0; i < profile->warning_count; i++)
    table_put_warning(&table, profile->warnings[i].text);
  text_leave_locale(previous);
  free((void *)order);
}

static void describe_into(json_t *object, const struct slice_view *view,
                          const struct profile *profile, size_t index,
                          const struct slice_options *options) {
  if (view->applies(&profile->pipelines[index], options))
    document_set(object, view->name, view->describe(profile, &profile->pipelines[index], options));
}

void slice_view_write_json(const struct slice_view *view, const struct profile *profile,
                           const struct slice_options *options, FILE *stream) {
  json_t *document = document_outline(profile);
  document_set(document, "format", json_string("prof-report"));
  document_set(document, "view", json_string(view->name));
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    json_t *object = json_array_get(json_object_get(document, "pipelines"), i);
    json_object_del(object, "rows");
    describe_into(object, view, profile, i, options);
  }
  json_object_del(document, "threads"); // they have no slices
  document_write(document, stream);
}

char *slice_views_for_page(const struct profile *profile) {
  struct slice_options options = {
      .rows = &report_flat,
      .table.limits = {.min_share = 0.01, .max_rows = PAGE_ROWS, .max_depth = UINT32_MAX},
      .slow_share = SLOW_DEFAULT_SHARE};
  struct slice_options for_series = {.most_bins = PAGE_BINS};
  json_t *array = json_array();
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    json_t *object = json_object();
    describe_into(object, &slow_view, profile, i, &options);
    describe_into(object, &groups_view, profile, i, &options);
    describe_into(object, &series_view, profile, i, &for_series);
    document_append(array, object);
  }
  char *text = must(json_dumps(array, JSON_COMPACT | JSON_REAL_PRECISION(10)));
  json_decref(array);
  return text;
}

json_t *slice_describe(const struct profile_pipeline *slice) {
  json_t *object =
      must(json_pack("{sI sI sI}", "runs", (json_int_t)slice->runs, "wall_ns",
                     (json_int_t)slice->wall_ns, "samples", (json_int_t)slice->samples));
  if (slice->runs)
    json_object_update_new(
        object,
        json_pack("{sf sI sI sI sI}", "mean_ns", (double)slice->wall_ns / (double)slice->runs,
                  "min_ns", (json_int_t)slice->min_ns, "p50_ns", (json_int_t)slice->p50_ns,
                  "p99_ns", (json_int_t)slice->p99_ns, "max_ns", (json_int_t)slice->max_ns));
  if (slice->samples)
    document_set(object, "threads", document_number(tree_average_threads(slice)));
  return object;
}

struct view slice_top_rows(const struct profile_pipeline *slice, size_t most) {
  struct view top = {0};
  if (slice->samples && slice->wall_ns &&
      !view_flat(slice, &(struct view_limits){.min_share = 0.005, .max_rows = most + 1}, &top))
    fail("out of memory");
  while (top.count &&
         (top.count > most || !top.lines[top.count - 1].row || !top.lines[top.count - 1].self_ns))
    top.count--;
  return top;
}

struct figure slice_percent(double share, uint64_t samples) {
  enum { LEAST_SAMPLES = 5 };
  struct figure figure = {"?"};
  if (samples >= LEAST_SAMPLES)
    snprintf(figure.text, sizeof figure.text, "%.0f%%", 100 * share);
  return figure;
}

void slice_put_top_rows(FILE *stream, const struct profile_pipeline *slice, size_t column) {
  struct view top = slice_top_rows(slice, TOP_ROWS_IN_A_LINE);
  for (size_t i = 0; i < top.count; i++) {
    const char *name = row_label(top.lines[i].row);
    size_t used = column + sizeof ", 100% " - 1;
    size_t room =
        used + LEAST_NAME_COLUMNS < TEXT_COLUMNS ? TEXT_COLUMNS - used : LEAST_NAME_COLUMNS;
    if (i && used + text_width(name) > TEXT_COLUMNS)
      break;
    double share = confidence_share(slice, top.lines[i].self_ns).value;
    column +=
        (size_t)fprintf(stream, i ? ", %s " : "  %4s ", slice_percent(share, slice->samples).text);
    column += labels_put(stream, top.lines[i].row, room);
  }
  free(top.lines);
  fputc('\n', stream);
}

size_t slice_put_times(FILE *stream, const struct profile_pipeline *slice) {
  const double times_ns[] = {slice->runs ? (double)slice->wall_ns / (double)slice->runs : 0,
                             (double)slice->p50_ns, (double)slice->p99_ns, (double)slice->max_ns};
  for (int i = 0; i < 4; i++)
    fprintf(stream, "  %7s", slice->runs ? figure_duration(times_ns[i]).text : "-");
  return sizeof SLICE_TIMES_HEADING - 1;
}

void slice_put_heading(const struct table *table, const char *format, ...) {
  va_list values;
  va_start(values, format);
  fputc('\n', table->stream);
  table_set_style(table, STYLE_FAINT);
  vfprintf(table->stream, format, values);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
  va_end(values);
}

void slice_put_prose(const struct table *table, const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *text = NULL;
  must(vasprintf(&text, format, values) < 0 ? NULL : text);
  va_end(values);
  paragraph_words(&(struct paragraph){table->stream, 2, 0}, text);
  fputc('\n', table->stream);
  free(text);
}
