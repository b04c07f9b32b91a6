#include "model/metrics.h"

#include "model/text.h"
#include "table/table.h"
#include "json/json_text.h"

#include <stdlib.h>
#include <string.h>

void metrics_free(struct profile_metrics *metrics) {
  for (size_t i = 0; i < metrics->count; i++) {
    free(metrics->items[i].metric);
    free(metrics->items[i].name);
    free(metrics->items[i].unit);
    free(metrics->items[i].reason);
  }
  free(metrics->items);
  *metrics = (struct profile_metrics){0};
}

static void write_total(const struct profile_metric *each, FILE *stream) {
  json_put_text(stream, "scope", each->is_shared ? "shared" : "thread");
  json_put_count(stream, "runs", each->runs);
  json_put_count(stream, "wall_ns", each->wall_ns);
  json_put_number(stream, "total", each->total);
  json_put_number(stream, "maximum", each->maximum);
}

void metrics_write_json(const struct profile_metrics *metrics, FILE *stream) {
  if (!metrics->count)
    return;
  fputs(",\n   \"metrics\": [", stream);
  for (size_t i = 0; i < metrics->count; i++) {
    const struct profile_metric *each = &metrics->items[i];
    json_open_element(stream, i, 4, "metric");
    json_put_string(stream, each->metric);
    if (*each->name)
      json_put_text(stream, "name", each->name);
    if (*each->unit)
      json_put_text(stream, "unit", each->unit);
    if (each->runs)
      write_total(each, stream);
    if (*each->reason)
      json_put_text(stream, "reason", each->reason);
    fputc('}', stream);
  }
  fputc(']', stream);
}

struct figure figure_quantity(double value, const char *unit) {
  static const char prefixes[][4] = {"p", "n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
  size_t prefix = 4;
  for (; value >= 999.5 && prefix + 1 < sizeof prefixes / sizeof *prefixes; prefix++)
    value /= 1000;
  for (; *unit && value > 0 && value < 0.9995 && prefix > 0; prefix--)
    value *= 1000;
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.3g", value);
  if (value >= 0.9995 && value < 999.5 && (*unit || prefix != 4 || value != (double)(int)value))
    snprintf(figure.text, sizeof figure.text, "%.*f", (value < 99.95) + (value < 9.995), value);
  size_t used = strlen(figure.text);
  if (*unit || prefix != 4)
    snprintf(figure.text + used, sizeof figure.text - used, " %s%.16s", prefixes[prefix], unit);
  return figure;
}

static void put_heading(const struct table *table, const char *first, const char *third,
                        const char *name) {
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "\n  %8s %8s %13s  %s", first, "a run", third, name);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

// Returns a paragraph that goes on after them.
static struct paragraph put_figures(const struct table *table, struct figure first,
                                    struct figure second, struct figure third) {
  size_t used =
      (size_t)fprintf(table->stream, "  %8s %8s %13s  ", first.text, second.text, third.text);
  return (struct paragraph){table->stream, used < TEXT_COLUMNS / 2 ? used : 0, used};
}

void metrics_put_energy_heading(const struct table *table) {
  put_heading(table, "energy", "power", "source");
}

static struct paragraph put_energy(const struct table *table, struct energy_line line) {
  struct figure none = {"-"};
  struct paragraph rest =
      put_figures(table, figure_quantity(line.joules, "J"),
                  line.runs ? figure_quantity(line.joules / (double)line.runs, "J") : none,
                  line.wall_ns > 0 ? figure_quantity(line.joules / line.wall_ns * 1e9, "W") : none);
  paragraph_phrase(&rest, line.is_measured ? "measured:" : "estimated:");
  paragraph_words(&rest, line.name);
  return rest;
}

void metrics_put_energy_line(const struct table *table, struct energy_line line) {
  put_energy(table, line);
  fputc('\n', table->stream);
}

static void end_line(struct paragraph *line, const struct profile_metric *each) {
  if (*each->reason) {
    paragraph_phrase(line, "(in %s;", figure_things(each->runs, "run", "runs").text);
    paragraph_words(line, each->reason);
    fputc(')', line->stream);
  }
  fputc('\n', line->stream);
}

bool metrics_is_energy(const struct profile_metric *each) {
  return each->runs && strcmp(each->unit, "J") == 0;
}

struct energy_line metrics_energy_line(const struct profile_metric *each) {
  return (struct energy_line){true, each->name, each->total, (double)each->wall_ns, each->runs};
}

size_t metrics_put_measured_energy(const struct table *table,
                                   const struct profile_metrics *metrics) {
  size_t count = 0;
  for (size_t i = 0; i < metrics->count; i++) {
    const struct profile_metric *each = &metrics->items[i];
    count += metrics_is_energy(each);
    if (!table || !metrics_is_energy(each))
      continue;
    struct paragraph line = put_energy(table, metrics_energy_line(each));
    end_line(&line, each);
  }
  return count;
}

// The unit is the program's text, so it stands with the name, where it is printed as such.
static void put_value(const struct table *table, const struct profile_metric *each) {
  struct paragraph line = put_figures(table, figure_quantity(each->total, ""),
                                      figure_quantity(each->total / (double)each->runs, ""),
                                      figure_quantity(each->maximum, ""));
  paragraph_phrase(&line, "%s:", each->metric);
  paragraph_words(&line, each->name);
  if (*each->unit)
    paragraph_phrase(&line, "(%s)", each->unit);
  end_line(&line, each);
}

static void put_absence(const struct table *table, const struct profile_metric *each) {
  fputs("  ", table->stream);
  struct paragraph line = {table->stream, 4, 4};
  fputs("- ", table->stream);
  paragraph_phrase(&line, *each->name ? "%s:" : "%s", each->metric);
  paragraph_words(&line, each->name);
  paragraph_words(&line, "is not available:");
  paragraph_words(&line, *each->reason ? each->reason : "no reason was given");
  fputc('\n', table->stream);
}

void metrics_put_table(const struct table *table, const struct profile_metrics *metrics) {
  for (size_t i = 0, shown = 0; i < metrics->count; i++) {
    if (!metrics->items[i].runs || metrics_is_energy(&metrics->items[i]))
      continue;
    if (!shown++)
      put_heading(table, "total", "most in a run", "metric");
    put_value(table, &metrics->items[i]);
  }
  if (metrics_put_measured_energy(NULL, metrics)) {
    metrics_put_energy_heading(table);
    metrics_put_measured_energy(table, metrics);
  }
  for (size_t i = 0, shown = 0; i < metrics->count; i++) {
    if (metrics->items[i].runs)
      continue;
    if (!shown++)
      fputc('\n', table->stream);
    put_absence(table, &metrics->items[i]);
  }
}
