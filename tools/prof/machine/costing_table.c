// The table of prof estimate.
#include "machine/costing.h"
#include "table/metrics_table.h"

#include "machine/work.h"
#include "read/filter.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>

#define ROW_LINE "  %8s  %9s %9s %8s %8s %7s  %-12s "
#define CONTRIBUTOR_LINE "  %9s %8s %8s %6s  %s"

struct figure figure_if_known(double value, const char *unit) {
  return isfinite(value) ? figure_quantity(value, unit) : (struct figure){"-"};
}

static struct figure figure_power(double joules, double ns) {
  return figure_if_known(joules / ns * 1e9, "W");
}

static void end_heading(const struct table *table) {
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

static int put_cost(const struct table *table, const struct costing_options *options,
                    double measured_ns, const struct cost *cost, const char *threads,
                    const char *bound) {
  return fprintf(table->stream, ROW_LINE, measured_ns > 0 ? figure_duration(measured_ns).text : "-",
                 figure_duration(cost_ns(cost)).text,
                 figure_duration(options->origin ? cost->scaled_ns : cost->cached_ns).text,
                 figure_if_known(cost_joules(cost), "J").text,
                 figure_power(cost_joules(cost), cost_ns(cost)).text, threads, bound);
}

static void put_row(const struct table *table, const struct costing_options *options,
                    const struct costing *costing, const struct costing_row *each) {
  struct figure threads;
  snprintf(threads.text, sizeof threads.text, "%.1f", each->conditions.threads);
  struct figure bound =
      machine_name_bound(cost_is_compute_bound(&each->cost), each->conditions.level);
  int used =
      put_cost(table, options, (double)each->row->self_ns, &each->cost,
               each->is_nested ? "" : threads.text, each->is_nested ? "(pipeline)" : bound.text);
  work_put_name(table, costing->pipeline, each->row, used);
}

static void put_rows(const struct table *table, const struct costing_options *options,
                     const struct costing *costing) {
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "\n  %8s  %s\n" ROW_LINE "row", "measured",
          "------------- estimated -------------", "time", "at peaks",
          options->origin ? "scaled" : "if cached", "energy", "power", "threads", "bound by");
  end_heading(table);
  size_t most = table->options->limits.max_rows;
  struct cost rest = {0};
  double rest_ns = 0;
  for (size_t i = 0; i < costing->row_count; i++) {
    if (i < most) {
      put_row(table, options, costing, &costing->rows[i]);
    } else {
      cost_add(&rest, &costing->rows[i].cost, 1);
      rest_ns += (double)costing->rows[i].row->self_ns;
    }
  }
  if (costing->row_count > most) {
    put_cost(table, options, rest_ns, &rest, "", "");
    fprintf(table->stream, "(%s)\n",
            figure_things(costing->row_count - most, "more row", "more rows").text);
  }
  if (cost_ns(&costing->uncounted) > 0) {
    put_cost(table, options, cost_ns(&costing->uncounted), &costing->uncounted, "", "");
    fputs("(no counts: as measured)\n", table->stream);
  }
  put_cost(table, options, (double)costing->pipeline->wall_ns, &costing->whole, "", "");
  fputs("(all rows)\n", table->stream);
}

static void put_contributors(const struct table *table, const struct cost *cost) {
  table_set_style(table, STYLE_FAINT);
  fprintf(table->stream, "\n" CONTRIBUTOR_LINE, "busy", "energy", "power", "share",
          "contributor, estimated");
  end_heading(table);
  for (int i = 0; i < CONTRIBUTORS; i++) {
    struct figure share = {"-"};
    if (cost_joules(cost) > 0)
      snprintf(share.text, sizeof share.text, "%.1f%%", 100 * cost->joules[i] / cost_joules(cost));
    if (cost->ns[i] > 0 && (i != COST_STATIC || isfinite(cost->joules[i])))
      fprintf(table->stream, CONTRIBUTOR_LINE "\n", figure_duration(cost->ns[i]).text,
              figure_if_known(cost->joules[i], "J").text,
              figure_power(cost->joules[i], cost_ns(cost)).text, share.text,
              cost_contributor_names[i]);
  }
}

static void put_energy(const struct table *table, const struct costing *costing,
                       const struct machine *machine) {
  const struct profile_pipeline *pipeline = costing->pipeline;
  bool is_estimated = costing->row_count && !cost_missing_key(machine);
  if (is_estimated || metrics_put_measured_energy(NULL, &pipeline->metrics))
    metrics_put_energy_heading(table);
  if (is_estimated)
    metrics_put_energy_line(table,
                            (struct energy_line){false, machine->name, cost_joules(&costing->whole),
                                                 cost_ns(&costing->whole), pipeline->runs});
  metrics_put_measured_energy(table, &pipeline->metrics);
}

static void put_pipeline(const struct table *table, const struct costing *costing,
                         const struct costing_options *options) {
  table_put_summary(table, costing->pipeline);
  if (costing->row_count) {
    put_rows(table, options, costing);
    put_contributors(table, &costing->whole);
  }
  put_energy(table, costing, options->machine);
  if (options->series)
    costing_put_series(table, costing);
  work_put_uncounted(table, costing->pipeline);
  fputc('\n', table->stream);
}

static void put_limits(FILE *stream, const struct costing_options *options) {
  fputs("at peaks   the counted operations and bytes at the machine's peaks; energy and power "
        "follow it.\n"
        "           Latency, branches, integer work and code without counters cost nothing in it, "
        "so\n"
        "           a row that waits on those takes many times longer.\n",
        stream);
  fputs(options->origin ? "scaled     the same, if each row stays as far from the peaks as on the "
                          "--from machine.\n\n"
                        : "if cached  the same, with all data in the fastest cache. Counts cannot "
                          "show reuse, so a row that\n"
                          "           reuses its data lies between the two. --from lets the "
                          "measured time settle both.\n\n",
        stream);
}

static void put_missing_costs(const struct table *table, const struct machine *machine) {
  if (cost_fastest_level(machine) == LEVEL_MEMORY) {
    table_put_warning(table, "the machine file has no caches, so every byte is priced as one from "
                             "memory. That is far too much for code that reuses its data.");
    fputc('\n', table->stream);
  }
  const char *missing = cost_missing_key(machine);
  if (missing) {
    char *text = must_format("no energy is estimated, since the machine file has no \"%s\". "
                             "prof-estimate(1) says what it needs.",
                             missing);
    table_put_warning(table, text);
    fputc('\n', table->stream);
    free(text);
  }
}

void costing_put_table(const struct table *table, const struct costing_options *options) {
  const struct profile *profile = table->profile;
  struct costing *costings = costing_make(profile, options);
  const struct profile_pipeline **order = must((void *)table_order(profile));
  for (size_t i = 0; order[i]; i++)
    if (filter_matches_pipeline(options->pipeline, order[i]))
      put_pipeline(table, &costings[order[i] - profile->pipelines], options);
  free((void *)order);
  costing_free(costings, profile->pipeline_count);
  put_limits(table->stream, options);
  put_missing_costs(table, options->machine);
  machine_put_table(table, options->machine);
}
