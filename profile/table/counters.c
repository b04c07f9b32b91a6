// The table's counters: what the functions with the most self time executed, and how fast.
#include "model/functions.h"
#include "model/labels.h"
#include "model/text.h"
#include "table/table.h"

#include <stdlib.h>

enum { SHOWN_FUNCTIONS = 10, SAMPLES_FOR_A_RATE = 10 };

struct counter_line {
  const struct profile_row *row;
  size_t order;
  uint64_t self_ns;
  bool is_timed; // well enough for a rate
  struct profile_counters counters;
};

// Three digits and a decimal prefix, or a dash for none.
static struct figure scaled(double value) {
  static const char prefixes[][4] = {"", " k", " M", " G", " T", " P", " E"};
  size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < sizeof prefixes / sizeof *prefixes; prefix++)
    value /= 1000;
  struct figure figure = {"-"};
  if (value > 0)
    snprintf(figure.text, sizeof figure.text, "%.*f%s",
             prefix ? (value < 99.95) + (value < 9.995) : 0, value, prefixes[prefix]);
  return figure;
}

static struct figure bytes_or_dash(uint64_t bytes) {
  return bytes ? figure_bytes(bytes) : (struct figure){"-"};
}

static struct figure part_of(uint64_t part, double whole) {
  struct figure figure = {"-"};
  if (whole > 0)
    snprintf(figure.text, sizeof figure.text, "%.0f%%", 100 * (double)part / whole);
  return figure;
}

#define COLUMNS "  %11s %7s %7s %7s %7s %8s %6s %6s  "

static void put_line(const struct table *table, const struct counter_line *line) {
  const uint64_t *of = line->counters.of;
  double flops = (double)of[COUNTER_FLOPS];
  double accesses = (double)of[COUNTER_SCALAR_ACCESSES] + (double)of[COUNTER_VECTOR_ACCESSES] +
                    (double)of[COUNTER_GATHER_ACCESSES];
  double rate = line->is_timed && line->self_ns ? flops * 1e9 / (double)line->self_ns : 0;
  int used = fprintf(
      table->stream, COLUMNS, of[COUNTER_CALLS] ? figure_count(of[COUNTER_CALLS]).text : "-",
      scaled(flops).text, scaled(rate).text, bytes_or_dash(of[COUNTER_LOADED_BYTES]).text,
      bytes_or_dash(of[COUNTER_STORED_BYTES]).text, scaled(accesses).text,
      part_of(of[COUNTER_VECTOR_ACCESSES], accesses).text,
      part_of(of[COUNTER_GATHER_ACCESSES], accesses).text);
  labels_put(table->stream, line->row, used < TEXT_COLUMNS ? (size_t)(TEXT_COLUMNS - used) : 0);
  fputc('\n', table->stream);
}

static int by_self_time(const void *left, const void *right) {
  const struct counter_line *a = left;
  const struct counter_line *b = right;
  if (a->self_ns != b->self_ns)
    return a->self_ns > b->self_ns ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

static void put_lines(const struct table *table, const struct counter_line *all,
                      struct counter_line *lines, size_t count) {
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "\n" COLUMNS "own code", "calls", "FLOP", "FLOP/s", "loaded", "stored",
          "accesses", "vector", "gather");
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
  put_line(table, all);
  qsort(lines, count, sizeof *lines, by_self_time);
  const struct view_limits *limits = &table->options->limits;
  size_t room = limits->min_share > 0 ? SHOWN_FUNCTIONS : limits->max_rows;
  size_t counted = 0;
  for (size_t i = 0; i < count; i++)
    if (profile_has_counters(&lines[i].counters) && counted++ < room)
      put_line(table, &lines[i]);
  if (counted > room)
    fprintf(table->stream, COLUMNS "%s\n", "", "", "", "", "", "", "", "",
            figure_things(counted - room, "more", "more").text);
  table_set_style(table, STYLE_FAINT);
  fputs("  Bytes are those that loads and stores issued, not memory traffic.", table->stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

static bool put_functions(const struct table *table, const struct profile_pipeline *pipeline,
                          const struct functions *functions, const struct counter_line *all) {
  struct counter_line *lines = calloc(functions->count + 1, sizeof *lines);
  if (!lines)
    return false;
  for (size_t i = 0; i < functions->count; i++) {
    const struct function *function = &functions->items[i];
    lines[i] = (struct counter_line){.row = function->row,
                                     .order = i,
                                     .self_ns = function->self_ns,
                                     .is_timed = function->samples >= SAMPLES_FOR_A_RATE};
  }
  for (size_t i = 0; i < pipeline->row_count; i++)
    profile_add_counters(&lines[functions->of_row[i]].counters, &pipeline->rows[i].counters);
  put_lines(table, all, lines, functions->count);
  free(lines);
  return true;
}

bool table_put_counters(const struct table *table, const struct profile_pipeline *pipeline) {
  struct counter_line all = {.row = &(struct profile_row){.name = "(all rows)"},
                             .self_ns = pipeline->wall_ns,
                             .is_timed = true};
  for (size_t i = 0; i < pipeline->row_count; i++)
    profile_add_counters(&all.counters, &pipeline->rows[i].counters);
  if (!profile_has_counters(&all.counters))
    return true;
  all.counters.of[COUNTER_CALLS] = 0;
  struct functions functions;
  if (!functions_collect(pipeline, &functions))
    return false;
  bool made = put_functions(table, pipeline, &functions, &all);
  functions_free(&functions);
  return made;
}
