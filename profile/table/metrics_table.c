#include "table/metrics_table.h"

#include "model/text.h"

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
