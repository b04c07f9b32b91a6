#include "table/table.h"

#include "model/confidence.h"
#include "model/labels.h"
#include "model/plumbing.h"
#include "model/rows.h"
#include "model/text.h"
#include "model/threads.h"
#include "table/metrics_table.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  DEFAULT_ROWS = 40,
  DEFAULT_PIPELINES = 8,
  // With its heading, a parallel loop and its advice, a brief table fills 30 lines.
  BRIEF_LINES = 22,
  ADVICE_LINES = 4,
  MOST_COUNTED_ADVICE = 3,
  UNLISTED_PIPELINES = 4,
  LISTED_PIPELINES = 20,
  HOTTEST_FUNCTIONS = 8,
  SCANNABLE_LINES = 16,
  SCANNABLE_DEPTH = 5
};

// A main thread that ran for less of its time mostly waited.
static const double WORKING_SHARE = 0.25;

struct table_options table_defaults(FILE *stream) {
  const char *no_color = getenv("NO_COLOR");
  const char *terminal = getenv("TERM");
  bool dumb = terminal && strcmp(terminal, "dumb") == 0;
  return (struct table_options){.body = table_put_tree,
                                .limits = {.min_share = 0.01,
                                           .max_rows = DEFAULT_ROWS,
                                           .max_depth = UINT32_MAX,
                                           .joins_chains = true},
                                .looks_past_sleep = true,
                                .is_brief = true,
                                .max_pipelines = DEFAULT_PIPELINES,
                                .color =
                                    !(no_color && *no_color) && !dumb && isatty(fileno(stream))};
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

struct busy_table {
  const struct profile_pipeline *table;
  double busy_ns;
};

static int by_busy_time(const void *left, const void *right) {
  const struct busy_table *a = left;
  const struct busy_table *b = right;
  if (a->busy_ns != b->busy_ns)
    return a->busy_ns > b->busy_ns ? -1 : 1;
  if (a->table->process != b->table->process)
    return a->table->process ? -1 : 1;
  return (a->table > b->table) - (a->table < b->table);
}

const struct profile_pipeline **table_order_all(const struct profile *profile) {
  const size_t size = sizeof(const struct profile_pipeline *);
  size_t total = profile->pipeline_count + profile->thread_table_count;
  const struct profile_pipeline **order = (const struct profile_pipeline **)calloc(total + 1, size);
  struct busy_table *threads = calloc(total + 1, sizeof *threads);
  size_t marked = 0;
  size_t count = 0;
  for (size_t i = 0; order && threads && i < total; i++) {
    const struct profile_pipeline *table = profile_table_at(profile, i);
    if (i < profile->pipeline_count && !table->process) {
      order[marked++] = table;
      continue;
    }
    double busy_ns = threads_busy_ns(table);
    bool leads = table->process && busy_ns >= WORKING_SHARE * (double)table->wall_ns;
    threads[count++] = (struct busy_table){table, leads ? DBL_MAX : busy_ns};
  }
  if (order && threads) {
    qsort((void *)order, marked, size, by_wall_time);
    qsort(threads, count, sizeof *threads, by_busy_time);
    for (size_t i = 0; i < count; i++)
      order[marked + i] = threads[i].table;
  } else {
    free((void *)order);
    order = NULL;
  }
  free(threads);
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

static bool mostly_sleeps(const struct profile *profile, const struct profile_row *row) {
  return row->kind == ROW_SUSPENDED ||
         (threads_is_watched(profile, row->watched_ns) && row->running_ns < row->watched_ns / 5);
}

// A server at low load sleeps for most of its life, and all its work would fold into a line or two.
// A row of a few samples folds even so.
struct profile_pipeline table_yardstick(const struct table *table,
                                        const struct profile_pipeline *pipeline) {
  enum { SAMPLES_FOR_FULL_DETAIL = 1000 };
  struct profile_pipeline awake = *pipeline;
  for (size_t i = 0; i < pipeline->row_count; i++)
    awake.wall_ns -=
        mostly_sleeps(table->profile, &pipeline->rows[i]) ? pipeline->rows[i].self_ns : 0;
  if (!table->options->looks_past_sleep || awake.wall_ns > pipeline->wall_ns / 2 ||
      pipeline->samples <= SAMPLES_FOR_FULL_DETAIL)
    return *pipeline;
  uint64_t least_ns = pipeline->wall_ns / pipeline->samples * SAMPLES_FOR_FULL_DETAIL;
  awake.wall_ns = awake.wall_ns > least_ns ? awake.wall_ns : least_ns;
  return awake;
}

static bool put_hottest(const struct table *table, const struct profile_pipeline *pipeline) {
  struct view_limits limits = {.min_share = table->options->limits.min_share,
                               .max_rows = HOTTEST_FUNCTIONS};
  struct view flat;
  struct profile_pipeline yardstick = table_yardstick(table, pipeline);
  bool made = view_flat(&yardstick, &limits, &flat);
  if (made && flat.count && !flat.lines[flat.count - 1].row)
    flat.count--;
  if (made && flat.count)
    table_put_view(table, pipeline, &flat, "hottest, by self time");
  free(flat.lines);
  return made;
}

bool table_put_beside(const struct table *table, const struct profile_pipeline *pipeline,
                      view_maker *choose) {
  const struct view_limits *limits = &table->options->limits;
  struct profile_pipeline beside;
  struct view view = {0};
  bool made = view_beside(pipeline, &beside);
  if (beside.row_count &&
      (double)beside.rows[0].total_ns >= limits->min_share * (double)pipeline->wall_ns)
    made = choose(&beside, limits, &view);
  view.is_beside = true;
  if (made && view.count)
    table_put_view(table, &beside, &view, "beside the owner, in thread time");
  free(view.lines);
  free(beside.rows);
  return made;
}

// An event loop in another library looks like a function that does all the work.
static void put_sleeper(const struct table *table, const struct profile_pipeline *pipeline,
                        const struct view *tree) {
  const struct view_line *sleeper = NULL;
  for (const struct view_line *line = tree->lines; line < tree->lines + tree->count; line++)
    if (table_is_asleep(table->profile, line) &&
        line->self_ns > (sleeper ? sleeper->self_ns : pipeline->wall_ns / 4))
      sleeper = line;
  if (!sleeper)
    return;
  struct paragraph note = {table->stream, 2, 0};
  table_set_style(table, STYLE_FAINT);
  paragraph_words(&note, row_label(sleeper->row));
  paragraph_words(&note, "hardly runs: it sleeps in a call that has no row, or lacks a processor.");
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

bool table_put_tree(const struct table *table, const struct profile_pipeline *pipeline) {
  struct view_limits limits = table->options->limits;
  size_t advice = pipeline->advice_count;
  if (limits.max_lines)
    limits.max_lines -=
        ADVICE_LINES * (advice < MOST_COUNTED_ADVICE ? advice : MOST_COUNTED_ADVICE);
  struct profile_pipeline yardstick = table_yardstick(table, pipeline);
  struct view tree;
  bool made = view_tree(&yardstick, &limits, &tree);
  if (made) {
    table_put_view(table, pipeline, &tree, "call tree");
    put_sleeper(table, pipeline, &tree);
  }
  made = made && table_put_beside(table, pipeline, view_tree);
  if (made && is_hard_to_scan(pipeline, &tree)) {
    if (table->options->wants_hottest)
      *table->options->wants_hottest = true;
    else
      made = put_hottest(table, pipeline);
  }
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

static bool put_marked(const struct table *table, const struct profile_pipeline **marked,
                       size_t count) {
  size_t most = table->options->max_pipelines;
  if (count > UNLISTED_PIPELINES)
    table_put_pipeline_list(table, marked, count,
                            most > LISTED_PIPELINES ? most : LISTED_PIPELINES);
  bool made = true;
  for (size_t i = 0; made && i < count && i < most; i++)
    made = put_pipeline(table, marked[i]);
  return made;
}

// Prints the process and the busiest thread tables, and lists the others. Reorders `threads`.
static bool put_threads(const struct table *table, const struct profile_pipeline **threads) {
  const struct table_options *options = table->options;
  const size_t size = sizeof(const struct profile_pipeline *);
  const struct profile_pipeline **idle =
      (const struct profile_pipeline **)calloc(table->profile->thread_table_count + 1, size);
  double all_busy_ns = threads_all_busy_ns(table->profile);
  bool shows_all = options->max_pipelines == SIZE_MAX;
  size_t shown = 0;
  size_t listed = 0;
  size_t idle_count = 0;
  bool made = idle != NULL;
  for (size_t i = 0; made && threads[i]; i++) {
    const struct profile_pipeline *each = threads[i];
    bool is_large = threads_busy_ns(each) >= options->limits.min_share * all_busy_ns;
    if (!each->process && !shows_all && threads_only_waited(each, all_busy_ns)) {
      idle[idle_count++] = each;
      continue;
    }
    if (!each->process && options->wants_hottest)
      *options->wants_hottest = true;
    if (each->process || shows_all || (is_large && shown++ < options->max_pipelines))
      made = put_pipeline(table, each);
    else
      threads[listed++] = each;
  }
  if (made && listed)
    table_put_thread_list(table, threads, listed);
  if (made && idle_count)
    table_put_idle_threads(table, idle, idle_count);
  free((void *)idle);
  return made;
}

// Several tables are each kept short, and share one list of the hottest functions.
static bool put_tables(const struct table *whole) {
  const struct profile *profile = whole->profile;
  const struct profile_pipeline **order = table_order_all(profile);
  if (!order)
    return false;
  size_t marked = 0;
  while (order[marked] && !order[marked]->process && !order[marked]->thread_count)
    marked++;
  bool wants_hottest = false;
  struct table_options options = *whole->options;
  if (profile->pipeline_count + profile->thread_table_count > 1) {
    options.wants_hottest = &wants_hottest;
    options.limits.max_lines = options.is_brief ? BRIEF_LINES : 0;
  }
  struct table table = {whole->stream, profile, &options};
  bool made = put_marked(&table, order, marked) && put_threads(&table, order + marked) &&
              (!wants_hottest || table_put_hottest_of_all(&table));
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
  bool sampled = confidence_had_no_sampler(profile); // its run times are still measured
  uint64_t longest_ns = 0;
  const struct profile_pipeline *each;
  for (size_t i = 0; (each = profile_table_at(profile, i)); i++) {
    sampled |= each->samples > 0;
    longest_ns = each->wall_ns > longest_ns ? each->wall_ns : longest_ns;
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
  if (!put_tables(table))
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
  bool has_legend = false;
  struct table_options own = *options;
  own.has_legend = &has_legend;
  struct table table = {open_memstream(&text, &length), profile, &own};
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
  struct profile copy;
  bool is_ready = rows_copy_profile(profile, &copy) && labels_fill(&copy);
  for (size_t i = 0; is_ready && profile_table_at(&copy, i); i++)
    is_ready = rows_fold(profile_table_at(&copy, i), plumbing_is_row, NULL);
  int result = is_ready ? table_write(&copy, &options, stream) : -1;
  rows_free_copy(&copy);
  return result;
}
