#include "table/table.h"

#include "model/confidence.h"
#include "model/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  DEFAULT_ROWS = 40,
  DEFAULT_PIPELINES = 8,
  BRIEF_PIPELINES = 20,
  HOTTEST_FUNCTIONS = 8,
  SCANNABLE_LINES = 16,
  SCANNABLE_DEPTH = 5
};

struct table_options table_defaults(FILE *stream) {
  const char *no_color = getenv("NO_COLOR");
  const char *terminal = getenv("TERM");
  bool dumb = terminal && strcmp(terminal, "dumb") == 0;
  return (struct table_options){
      .body = table_put_tree,
      .limits = {.min_share = 0.01, .max_rows = DEFAULT_ROWS, .max_depth = UINT32_MAX},
      .max_pipelines = DEFAULT_PIPELINES,
      .color = !(no_color && *no_color) && !dumb && isatty(fileno(stream))};
}

void table_set_style(const struct table *table, enum table_style style) {
  static const char codes[][8] = {
      [STYLE_PLAIN] = "0",       [STYLE_TITLE] = "0;1",   [STYLE_FAINT] = "0;2",
      [STYLE_HOT] = "0;1;31",    [STYLE_GOOD] = "0;1;32", [STYLE_WAIT] = "0;36",
      [STYLE_WARNING] = "0;1;33"};
  if (table->options->color)
    fprintf(table->stream, "\033[%sm", codes[style]);
}

static int by_wall_time(const void *left, const void *right) {
  const struct profile_pipeline *a = *(const struct profile_pipeline *const *)left;
  const struct profile_pipeline *b = *(const struct profile_pipeline *const *)right;
  if (a->process != b->process)
    return a->process ? 1 : -1;
  if (a->wall_ns != b->wall_ns)
    return a->wall_ns > b->wall_ns ? -1 : 1;
  return (a > b) - (a < b);
}

const struct profile_pipeline **table_order(const struct profile *profile) {
  const size_t size = sizeof(const struct profile_pipeline *);
  const struct profile_pipeline **order =
      (const struct profile_pipeline **)calloc(profile->pipeline_count + 1, size);
  if (!order)
    return NULL;
  for (size_t i = 0; i < profile->pipeline_count; i++)
    order[i] = &profile->pipelines[i];
  qsort((void *)order, profile->pipeline_count, size, by_wall_time);
  return order;
}

// A long or deep tree hides its hot functions, and so does one that folds much of its time.
static bool is_hard_to_scan(const struct profile_pipeline *pipeline, const struct view *tree) {
  uint64_t folded_ns = 0;
  for (size_t i = 0; i < tree->count; i++) {
    if (tree->lines[i].depth > SCANNABLE_DEPTH)
      return true;
    if (!tree->lines[i].row)
      folded_ns += tree->lines[i].total_ns;
  }
  return tree->count > SCANNABLE_LINES || folded_ns > pipeline->wall_ns / 10;
}

static bool put_hottest(const struct table *table, const struct profile_pipeline *pipeline) {
  struct view_limits limits = {.min_share = table->options->limits.min_share,
                               .max_rows = HOTTEST_FUNCTIONS};
  struct view flat;
  bool made = view_flat(pipeline, &limits, &flat);
  if (made && flat.count && !flat.lines[flat.count - 1].row)
    flat.count--;
  if (made && flat.count)
    table_put_view(table, pipeline, &flat, "hottest, by self time");
  free(flat.lines);
  return made;
}

bool table_put_tree(const struct table *table, const struct profile_pipeline *pipeline) {
  struct view tree;
  bool made = view_tree(pipeline, &table->options->limits, &tree);
  if (made)
    table_put_view(table, pipeline, &tree, "call tree");
  if (made && is_hard_to_scan(pipeline, &tree))
    made = put_hottest(table, pipeline);
  free(tree.lines);
  return made;
}

static bool put_pipeline(const struct table *table, const struct profile_pipeline *pipeline) {
  table_put_summary(table, pipeline);
  bool made = !pipeline->samples || !pipeline->wall_ns || table->options->body(table, pipeline);
  table_put_counts(table, pipeline);
  metrics_put_table(table, &pipeline->metrics);
  made = made && table_put_counters(table, pipeline);
  table_put_advice(table, pipeline);
  fputc('\n', table->stream);
  return made;
}

static void put_brief_pipeline(const struct table *table, const struct profile_pipeline *pipeline) {
  double mean_ns = pipeline->runs ? (double)pipeline->wall_ns / (double)pipeline->runs : 0;
  size_t used =
      (size_t)fprintf(table->stream, "  %7s  %7s  %7s  %7s  %11s  %11s  ",
                      figure_duration((double)pipeline->wall_ns).text,
                      figure_duration(mean_ns).text, figure_duration((double)pipeline->p50_ns).text,
                      figure_duration((double)pipeline->p99_ns).text,
                      figure_count(pipeline->runs).text, figure_count(pipeline->queries).text);
  text_put_name(table->stream, pipeline->name, used < TEXT_COLUMNS ? TEXT_COLUMNS - used : 0);
  fputc('\n', table->stream);
}

static void put_brief_pipelines(const struct table *table,
                                const struct profile_pipeline *const *pipelines, size_t count) {
  table_set_style(table, STYLE_TITLE);
  fputs(figure_things(count, "more pipeline", "more pipelines").text, table->stream);
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, " (prof report --all shows their rows)\n  %7s  %7s  %7s  %7s  %11s  %11s",
          "total", "a run", "p50", "p99", "runs", "queries");
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
  double rest_ns = 0;
  for (size_t i = 0; i < count; i++) {
    if (i < BRIEF_PIPELINES)
      put_brief_pipeline(table, pipelines[i]);
    else
      rest_ns += (double)pipelines[i]->wall_ns;
  }
  if (count > BRIEF_PIPELINES)
    fprintf(table->stream, "  %7s  in the other %s\n", figure_duration(rest_ns).text,
            figure_count(count - BRIEF_PIPELINES).text);
  fputc('\n', table->stream);
}

static bool put_pipelines(const struct table *table) {
  const struct profile_pipeline **order = table_order(table->profile);
  if (!order)
    return false;
  size_t marked = 0;
  while (order[marked] && !order[marked]->process)
    marked++;
  size_t full = marked < table->options->max_pipelines ? marked : table->options->max_pipelines;
  bool made = true;
  for (size_t i = 0; made && i < full; i++)
    made = put_pipeline(table, order[i]);
  if (full < marked)
    put_brief_pipelines(table, order + full, marked - full);
  for (size_t i = marked; made && order[i]; i++)
    made = put_pipeline(table, order[i]);
  for (size_t i = 0; made && i < table->profile->thread_table_count; i++)
    made = put_pipeline(table, &table->profile->thread_tables[i]);
  free((void *)order);
  return made;
}

static void put_warnings(const struct table *table) {
  const struct profile *profile = table->profile;
  for (size_t i = 0; i < profile->warning_count; i++)
    table_put_warning(table, profile->warnings[i].text);
  struct confidence_warning few;
  bool too_few = confidence_warn(profile, &few);
  if (too_few)
    table_put_warning(table, few.text);
  if (too_few || profile->warning_count)
    fputc('\n', table->stream);
}

static bool put_profile(const struct table *table) {
  const struct profile *profile = table->profile;
  bool sampled = false;
  uint64_t longest_ns = 0;
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    sampled |= profile->pipelines[i].samples > 0;
    if (profile->pipelines[i].wall_ns > longest_ns)
      longest_ns = profile->pipelines[i].wall_ns;
  }
  if (!sampled && !longest_ns) {
    fputs("libprof: no samples: profiling never started. See PROF_START and prof_start().\n",
          table->stream);
    return true;
  }
  if (!sampled) {
    fprintf(table->stream,
            "libprof: no samples: ended before the first sample, after %s. "
            "Run longer or raise PROF_RATE.\n",
            figure_duration((double)longest_ns).text);
    return true;
  }
  if (!put_pipelines(table))
    return false;
  put_warnings(table);
  table_put_configuration(table);
  return true;
}

// The table is made in memory and written at once: stderr is unbuffered, and other processes may
// be writing to it.
int table_write(const struct profile *profile, const struct table_options *options, FILE *stream) {
  char *text = NULL;
  size_t length = 0;
  struct table table = {open_memstream(&text, &length), profile, options};
  if (!table.stream)
    return -1;
  locale_t previous = text_enter_locale();
  bool made = put_profile(&table) && !ferror(table.stream);
  text_leave_locale(previous);
  made = fclose(table.stream) == 0 && made && text;
  bool written = made && fwrite(text, 1, length, stream) == length && fflush(stream) == 0;
  free(text);
  return written ? 0 : -1;
}

int profile_write_table(const struct profile *profile, FILE *stream) {
  struct table_options options = table_defaults(stream);
  return table_write(profile, &options, stream);
}
