#include "live/prometheus.h"

#include "model/functions.h"
#include "model/histogram.h"
#include "model/text.h"
#include "read/filter.h"
#include "read/live_profile.h"
#include "support/catalog.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Of one scrape. What does not fit is counted. The oldest processes and the first pipelines to run
// come first, so that the same ones fit each time.
enum { MOST_TABLES = 256, MOST_HISTOGRAMS = 64, MOST_ROWS = 16, MOST_LABEL_COLUMNS = 200 };

// Every histogram has the same buckets, so that any can be added. There are eight to a doubling,
// from 64 ns to 69 s. Each is about 9% wide, and a quantile is interpolated within one.
enum { FIRST_EDGE_LOG = 6, LAST_EDGE_LOG = 36, EDGES_TO_A_DOUBLING = 8 };

enum family { WALL, RUNS, QUERIES, SECONDS, DURATION, ROWS, OMITTED, FAMILIES };

static const struct {
  const char *name, *type, *help;
} families[FAMILIES] = {
    [WALL] = {"prof_process_seconds_total", "counter", "Time for which a process was profiled."},
    [RUNS] = {"prof_runs_total", "counter", "Finished runs of a pipeline."},
    [QUERIES] = {"prof_queries_total", "counter", "Bounds queries of a pipeline."},
    [SECONDS] = {"prof_pipeline_seconds_total", "counter", "Wall time of a pipeline or thread."},
    [DURATION] = {"prof_run_duration_seconds", "histogram", "Wall time of a pipeline's runs."},
    [ROWS] = {"prof_row_seconds_total", "counter", "Self time of a pipeline's largest rows."},
    [OMITTED] = {"prof_omitted", "gauge", "What was unreadable, or past the limits on series."}};

// A family's lines must stand together, so each is gathered apart.
struct scrape {
  FILE *lines[FAMILIES];
  char *texts[FAMILIES];
  size_t lengths[FAMILIES];
  size_t processes, tables, histograms, omitted_processes;
  const json_t *earlier;
  json_t *highest;
};

// From malloc. It is short, valid UTF-8 and free of control characters, and then escaped.
static char *label_value(const char *name) {
  char *text = NULL;
  size_t length = 0;
  FILE *stream = must(open_memstream(&text, &length));
  text_put_name(stream, name, MOST_LABEL_COLUMNS);
  must(fclose(stream) == 0 ? text : NULL);
  char *escaped = must_allocate((2 * length) + 1, 1);
  char *out = escaped;
  for (const char *in = text; *in; *out++ = *in++)
    if (*in == '"' || *in == '\\')
      *out++ = '\\';
  free(text);
  return escaped;
}

// Adds a label to others. Two series must never have the same labels, so a name that `seen` has
// gets a number.
static char *with_label(const char *labels, const char *key, const char *name,
                        struct catalog *seen) {
  char *value = label_value(name);
  char *longer = must_format("%s,%s=\"%s\"", labels, key, value);
  for (int twin = 2; catalog_find(seen, "%s", longer) != CATALOG_ABSENT; twin++) {
    free(longer);
    longer = must_format("%s,%s=\"%s #%d\"", labels, key, value, twin);
  }
  catalog_add(seen, "%s", longer);
  free(value);
  return longer;
}

static void put_value(struct scrape *scrape, enum family family, const char *labels, double value) {
  fprintf(scrape->lines[family], "%s{%s} %.15g\n", families[family].name, labels, value);
}

// The edges are those of histogram.h's buckets that lie nearest to equal ratios, 9.1% apart.
static uint32_t edge_bucket(int edge) {
  double step =
      HISTOGRAM_STEPS * (exp2((double)(edge % EDGES_TO_A_DOUBLING) / EDGES_TO_A_DOUBLING) - 1);
  return histogram_bucket(UINT64_C(1) << (edge / EDGES_TO_A_DOUBLING)) + (uint32_t)lround(step);
}

static void put_histogram(struct scrape *scrape, const char *labels,
                          const struct profile_pipeline *pipeline) {
  FILE *lines = scrape->lines[DURATION];
  const char *name = families[DURATION].name;
  uint64_t runs = 0;
  size_t next = 0;
  for (int edge = FIRST_EDGE_LOG * EDGES_TO_A_DOUBLING; edge <= LAST_EDGE_LOG * EDGES_TO_A_DOUBLING;
       edge++) {
    uint32_t end = edge_bucket(edge);
    for (; next < pipeline->bucket_count && pipeline->buckets[next].index < end; next++)
      runs += pipeline->buckets[next].runs;
    fprintf(lines, "%s_bucket{%s,le=\"%.4g\"} %" PRIu64 "\n", name, labels,
            (double)histogram_floor_ns(end) / 1e9, runs);
  }
  for (; next < pipeline->bucket_count; next++)
    runs += pipeline->buckets[next].runs;
  fprintf(lines, "%s_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", name, labels, runs);
  fprintf(lines, "%s_sum{%s} %.15g\n", name, labels, (double)pipeline->wall_ns / 1e9);
  fprintf(lines, "%s_count{%s} %" PRIu64 "\n", name, labels, runs);
}

static int by_self_time(const void *left, const void *right) {
  const struct function *a = left;
  const struct function *b = right;
  return (a->self_ns < b->self_ns) - (a->self_ns > b->self_ns);
}

// A sampled time can dip a little from one save to the next, and Prometheus would take any dip for
// a restart from zero. So a series stays at its highest until the figure passes that.
static double keep_rising(struct scrape *scrape, const struct live_file *file, const char *labels,
                          double seconds) {
  char *key = must_format("%s %" PRIu64 " %s", file->name, file->header.epoch, labels);
  seconds = fmax(seconds, json_real_value(json_object_get(scrape->earlier, key)));
  json_object_set_new_nocheck(scrape->highest, key, json_real(seconds));
  free(key);
  return seconds;
}

static void put_rows(struct scrape *scrape, const struct live_file *file, const char *labels,
                     const struct profile_pipeline *table) {
  struct functions functions;
  if (!functions_collect(table, &functions))
    fail("out of memory");
  // Rows of one name, such as overloads, are one series.
  struct catalog names = {0};
  for (size_t i = 0; i < functions.count; i++) {
    struct function function = functions.items[i];
    size_t known = catalog_size(&names);
    size_t number = catalog_add(&names, "%d %s", (int)function.row->kind, function.row->name);
    function.self_ns += number < known ? functions.items[number].self_ns : 0;
    functions.items[number] = function;
  }
  size_t count = catalog_size(&names);
  catalog_free(&names);
  qsort(functions.items, count, sizeof *functions.items, by_self_time);
  for (size_t i = 0; i < count && i < MOST_ROWS && functions.items[i].self_ns; i++) {
    const struct function *function = &functions.items[i];
    char *kind = must_format("%s,kind=\"%s\"", labels, profile_kind_names[function->row->kind]);
    char *all = with_label(kind, "row", function->row->name, &names);
    put_value(scrape, ROWS, all, keep_rising(scrape, file, all, (double)function->self_ns / 1e9));
    free(all);
    free(kind);
  }
  catalog_free(&names);
  functions_free(&functions);
}

static void put_table(struct scrape *scrape, const struct live_file *file, const char *labels,
                      const struct profile_pipeline *table) {
  if (!table->process && !table->thread_count) {
    put_value(scrape, RUNS, labels, (double)table->runs);
    put_value(scrape, QUERIES, labels, (double)table->queries);
    if (scrape->histograms++ < MOST_HISTOGRAMS)
      put_histogram(scrape, labels, table);
  }
  put_value(scrape, SECONDS, labels, (double)table->wall_ns / 1e9);
  put_rows(scrape, file, labels, table);
}

static void put_profile(struct scrape *scrape, const struct live_file *file,
                        const struct profile *profile, struct catalog *seen) {
  char *pid = must_format("pid=\"%" PRIu64 "\"", file->header.identity.pid);
  char *process = with_label(pid, "program", file->header.program, seen);
  put_value(scrape, WALL, process, (double)profile->pipelines[0].wall_ns / 1e9);
  const struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++) {
    if (scrape->tables++ >= MOST_TABLES)
      continue;
    char *name = must_format("%s%s", table->thread_count ? "thread " : "",
                             table->process ? "(process)" : table->name);
    char *labels = with_label(process, "pipeline", name, seen);
    put_table(scrape, file, labels, table);
    free(labels);
    free(name);
  }
  free(process);
  free(pid);
}

static void put_process(struct scrape *scrape, const char *name, struct catalog *seen) {
  struct live_file file;
  if (scrape->processes >= LIVE_MOST_WATCHED) {
    scrape->omitted_processes++;
  } else if (live_file_open(name, &file)) {
    struct profile profile;
    char *error = live_profile_read(&file, &profile);
    if (!error) {
      filter_apply(&(struct filter){0}, &profile);
      put_profile(scrape, &file, &profile, seen);
    }
    ++*(error ? &scrape->omitted_processes : &scrape->processes);
    free(error);
    profile_free(&profile);
    live_file_close(&file);
  }
}

static double excess(size_t count, size_t most) {
  return count > most ? (double)(count - most) : 0;
}

void prometheus_write(struct prometheus *memory, const struct live_choice *choice, FILE *stream) {
  struct scrape scrape = {.earlier = memory->highest, .highest = must(json_object())};
  for (int i = 0; i < FAMILIES; i++)
    scrape.lines[i] = must(open_memstream(&scrape.texts[i], &scrape.lengths[i]));
  struct live_list list = live_files_list();
  struct catalog seen = {0};
  for (size_t i = 0; i < list.count; i++)
    if (list.files[i].state == LIVE_RUNNING && live_is_chosen(choice, &list.files[i]))
      put_process(&scrape, list.files[i].name, &seen);
  catalog_free(&seen);
  free(list.files);
  put_value(&scrape, OMITTED, "what=\"processes\"", (double)scrape.omitted_processes);
  put_value(&scrape, OMITTED, "what=\"pipelines\"", excess(scrape.tables, MOST_TABLES));
  put_value(&scrape, OMITTED, "what=\"histograms\"", excess(scrape.histograms, MOST_HISTOGRAMS));
  for (int i = 0; i < FAMILIES; i++) {
    must(fclose(scrape.lines[i]) == 0 ? scrape.texts[i] : NULL);
    if (scrape.lengths[i])
      fprintf(stream, "# HELP %s %s\n# TYPE %s %s\n%s", families[i].name, families[i].help,
              families[i].name, families[i].type, scrape.texts[i]);
    free(scrape.texts[i]);
  }
  // Scrapes of other choices may come in between, so their series are kept too, within a bound.
  if (memory->highest && json_object_size(memory->highest) < (size_t)4 * MOST_TABLES * MOST_ROWS)
    json_object_update_missing(scrape.highest, memory->highest);
  json_decref(memory->highest);
  memory->highest = scrape.highest;
}
