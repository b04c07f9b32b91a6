// The lists that span tables: the pipelines by time, the smaller and the idle threads, and the
// hottest functions over all threads.
#include "model/hottest.h"
#include "model/labels.h"
#include "model/text.h"
#include "model/threads.h"
#include "table/table.h"

#include <string.h>

enum { LISTED_THREADS = 12, NAMED_IDLE_THREADS = 8, HOTTEST_FUNCTIONS = 10, PLACE_COLUMNS = 24 };

// Waking up now and then takes less of a thread's life than this.
static const double WAKING_SHARE = 0.005;

static struct figure duration(uint64_t ns) {
  return figure_duration((double)ns);
}

static void put_headings(const struct table *table, const char *title, const char *note,
                         const char *columns) {
  table_set_style(table, STYLE_TITLE);
  fputs(title, table->stream);
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "%s\n%s", note, columns);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

static void end_with_name(const struct table *table, int used,
                          const struct profile_pipeline *pipeline) {
  text_put_name(table->stream, pipeline_label(pipeline),
                used < TEXT_COLUMNS ? (size_t)(TEXT_COLUMNS - used) : 0);
  fputc('\n', table->stream);
}

static void put_rest(const struct table *table, double rest_ns, size_t count, size_t most) {
  if (count > most)
    fprintf(table->stream, "  %7s  in the other %s\n", figure_duration(rest_ns).text,
            figure_count(count - most).text);
  fputc('\n', table->stream);
}

void table_put_pipeline_list(const struct table *table,
                             const struct profile_pipeline *const *pipelines, size_t count,
                             size_t most) {
  put_headings(table, figure_things(count, "pipeline", "pipelines").text,
               count > table->options->max_pipelines
                   ? ", by their time (prof report --all shows the rows of all)"
                   : ", by their time",
               "    total    a run      p50      p99         runs      queries");
  double rest_ns = 0;
  for (size_t i = 0; i < count; i++) {
    const struct profile_pipeline *each = pipelines[i];
    if (i >= most) {
      rest_ns += (double)each->wall_ns;
      continue;
    }
    double mean_ns = each->runs ? (double)each->wall_ns / (double)each->runs : 0;
    int used = fprintf(table->stream, "  %7s  %7s  %7s  %7s  %11s  %11s  ",
                       duration(each->wall_ns).text, figure_duration(mean_ns).text,
                       duration(each->p50_ns).text, duration(each->p99_ns).text,
                       figure_count(each->runs).text, figure_count(each->queries).text);
    end_with_name(table, used, each);
  }
  put_rest(table, rest_ns, count, most);
}

void table_put_thread_list(const struct table *table, const struct profile_pipeline *const *threads,
                           size_t count) {
  put_headings(table, figure_things(count, "more thread table", "more thread tables").text,
               " (prof report --all shows their rows)", "  running   in all      threads");
  double rest_ns = 0;
  for (size_t i = 0; i < count; i++) {
    double busy_ns = threads_busy_ns(threads[i]);
    if (i >= LISTED_THREADS) {
      rest_ns += busy_ns;
      continue;
    }
    int used =
        fprintf(table->stream, "  %7s  %7s  %11s  ", figure_duration(busy_ns).text,
                duration(threads[i]->wall_ns).text, figure_count(threads[i]->thread_count).text);
    end_with_name(table, used, threads[i]);
  }
  put_rest(table, rest_ns, count, LISTED_THREADS);
}

void table_put_idle_threads(const struct table *table,
                            const struct profile_pipeline *const *threads, size_t count) {
  uint64_t all = 0;
  bool has_run = false;
  for (size_t i = 0; i < count; i++) {
    all = overhead_sum(all, threads[i]->thread_count);
    has_run |= threads_busy_ns(threads[i]) > WAKING_SHARE * (double)threads[i]->wall_ns;
  }
  table_set_style(table, STYLE_TITLE);
  int used = fprintf(table->stream, "%s %s waited:", figure_things(all, "thread", "threads").text,
                     has_run ? "mostly" : "only");
  table_set_style(table, STYLE_PLAIN);
  struct paragraph line = {table->stream, 2, (size_t)used};
  for (size_t i = 0; i < count && i < NAMED_IDLE_THREADS; i++) {
    const char *comma = i + 1 < count ? "," : "";
    if (count > 1 && threads[i]->thread_count > 1)
      paragraph_phrase(&line, "%s x %s%s", figure_count(threads[i]->thread_count).text,
                       pipeline_label(threads[i]), comma);
    else
      paragraph_phrase(&line, "%s%s", pipeline_label(threads[i]), comma);
  }
  if (count > NAMED_IDLE_THREADS)
    paragraph_phrase(&line, "and others");
  fputs("\n\n", table->stream);
}

static void put_hot_function(const struct table *table, const struct hot_functions *hottest,
                             const struct hot_function *hot, size_t name_columns) {
  const struct function *function = &hot->function;
  FILE *stream = table->stream;
  size_t used = (size_t)fprintf(
      stream, "  %7s %5.1f%%  %7s %4s  ", figure_duration(hot->running_ns).text,
      100 * hot->running_ns / hottest->running_ns, duration(function->thread_ns).text,
      table_cpu_share(table->profile, function->watched_ns, function->running_ns).text);
  size_t width = labels_put(stream, function->row, name_columns);
  used += width + (size_t)fprintf(stream, "%*s", (int)(name_columns - width + 2), "");
  table_set_style(table, STYLE_FAINT);
  text_put_name(stream, hot->table->process ? "main thread" : pipeline_label(hot->table),
                TEXT_COLUMNS - used);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', stream);
}

static void put_hottest(const struct table *table, const struct hot_functions *hottest) {
  static const char figures[] = "  running  share     self  CPU  ";
  const size_t most_columns = TEXT_COLUMNS - strlen(figures) - PLACE_COLUMNS;
  size_t count = 0;
  size_t columns = strlen("function");
  for (; count < hottest->count && count < HOTTEST_FUNCTIONS; count++) {
    const struct hot_function *hot = &hottest->items[count];
    if (hot->running_ns < table->options->limits.min_share * hottest->running_ns && count)
      break;
    size_t width = text_width(row_label(hot->function.row));
    columns = width > columns ? width : columns;
  }
  columns = columns < most_columns ? columns : most_columns;
  table_put_title(table, "hottest", "functions of all threads");
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "%s%-*s  mostly in", figures, (int)columns, "function");
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
  for (size_t i = 0; i < count; i++)
    put_hot_function(table, hottest, &hottest->items[i], columns);
  fputc('\n', table->stream);
}

bool table_put_hottest_of_all(const struct table *table) {
  struct hot_functions hottest;
  bool made = hottest_find(table->profile, &hottest);
  if (made && hottest.count)
    put_hottest(table, &hottest);
  hottest_free(&hottest);
  return made;
}
