// The table's prose: what stands above a pipeline's rows, its advice, the warnings and the
// configuration.
#include "model/labels.h"
#include "model/text.h"
#include "model/threads.h"
#include "model/tree.h"
#include "table/table.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_PARAMETERS = 12, KEY_COLUMNS = 12, LONGEST_KEY = 30 };
enum { LEAST_WATCHED_RUN_NS = 20000000 };
static const double LEAST_SHOWN_SHARE = 0.0005;

static struct figure duration(uint64_t ns) {
  return figure_duration((double)ns);
}

static const char *or_else(const char *text, const char *otherwise) {
  return text && *text ? text : otherwise;
}

struct figure table_source_name(const struct profile_source *source) {
  struct figure name;
  bool ranked = source->rank >= 0;
  snprintf(name.text, sizeof name.text, "%s %" PRId64, ranked ? "rank" : "pid",
           ranked ? source->rank : source->pid);
  return name;
}

void table_put_title(const struct table *table, const char *kind, const char *name) {
  table_set_style(table, STYLE_TITLE);
  size_t used = (size_t)fprintf(table->stream, "%s ", kind);
  used += text_put_name(table->stream, name, TEXT_COLUMNS - used - 4);
  table_set_style(table, STYLE_FAINT);
  fputc(' ', table->stream);
  while (++used < TEXT_COLUMNS)
    fputc('-', table->stream);
  table_set_style(table, STYLE_PLAIN);
  fputc('\n', table->stream);
}

// A profile whose rows were not watched was watched in windows, and of short runs only those that
// were descheduled last through one.
static bool was_watched_enough(const struct profile *profile,
                               const struct profile_pipeline *pipeline) {
  bool is_fair = pipeline->thread_count > 0;
  for (size_t i = 0; i < pipeline->row_count; i++)
    is_fair |= pipeline->rows[i].watched_ns > 0;
  if (is_fair)
    return threads_is_watched(profile, pipeline->watched_ns);
  return pipeline->p50_ns >= LEAST_WATCHED_RUN_NS && pipeline->watched_ns > pipeline->wall_ns / 2;
}

static void put_runs(const struct table *table, const struct profile_pipeline *pipeline) {
  struct paragraph line = {table->stream, 2, 0};
  if (pipeline->process && pipeline->runs <= 1) {
    paragraph_phrase(&line, "%s of wall time,", duration(pipeline->wall_ns).text);
  } else if (pipeline->thread_count) {
    paragraph_phrase(&line, "%s,", figure_things(pipeline->thread_count, "thread", "threads").text);
    paragraph_phrase(&line, "%s in all,", duration(pipeline->wall_ns).text);
  } else if (!pipeline->runs) {
    paragraph_phrase(&line, "0 runs,");
  } else {
    paragraph_phrase(&line, "%s a run (p50 %s, p99 %s%s",
                     figure_duration((double)pipeline->wall_ns / (double)pipeline->runs).text,
                     duration(pipeline->p50_ns).text, duration(pipeline->p99_ns).text,
                     pipeline->max_ns ? "," : ")");
    if (pipeline->max_ns)
      paragraph_phrase(&line, "min %s, max %s)", duration(pipeline->min_ns).text,
                       duration(pipeline->max_ns).text);
    fputc('\n', table->stream);
    line.column = 0;
    paragraph_phrase(&line, "%s,", figure_things(pipeline->runs, "run", "runs").text);
    paragraph_phrase(&line, "%s in all,", duration(pipeline->wall_ns).text);
  }
  if (pipeline->queries)
    paragraph_phrase(&line, "%s skipped,",
                     figure_things(pipeline->queries, "query", "queries").text);
  if (pipeline->samples) {
    bool is_watched = was_watched_enough(table->profile, pipeline);
    double threads = tree_average_threads(pipeline);
    bool has_average = !pipeline->thread_count || threads >= 1.05; // by the teams that they fork
    paragraph_phrase(&line, "%s%s", figure_things(pipeline->samples, "sample", "samples").text,
                     has_average || is_watched ? "," : "");
    if (has_average)
      paragraph_phrase(&line, "%.1f threads %s%s", threads,
                       pipeline->thread_count ? "at work for each" : "on average",
                       is_watched ? "," : "");
    if (is_watched)
      paragraph_phrase(&line, "%.0f%% on a CPU",
                       100 * (double)pipeline->running_ns / (double)pipeline->watched_ns);
  } else {
    paragraph_phrase(&line, "no samples");
  }
  fputc('\n', table->stream);
}

static void put_spread(const struct table *table, const struct profile_pipeline *pipeline) {
  const struct profile *profile = table->profile;
  const struct profile_spread *spread = &pipeline->spread;
  const struct profile_source *slowest = &profile->sources[spread->slowest];
  struct paragraph line = {table->stream, 2, 0};
  paragraph_phrase(&line, "across %s %s:", figure_count(profile->source_count).text,
                   slowest->rank >= 0 ? "ranks" : "processes");
  paragraph_phrase(&line, "min %s, mean %s, max %s;", duration(spread->min_ns).text,
                   duration(spread->mean_ns).text, duration(spread->max_ns).text);
  paragraph_phrase(&line, "the slowest is %s on %s", table_source_name(slowest).text,
                   or_else(slowest->host, "an unknown host"));
  fputc('\n', table->stream);
}

static void put_parameters(const struct table *table, const struct profile_pipeline *pipeline) {
  struct paragraph line = {table->stream, 2, 0};
  size_t count = pipeline->parameter_count;
  for (size_t i = 0; i < count && i < SHOWN_PARAMETERS; i++) {
    const struct profile_parameter *parameter = &pipeline->parameters[i];
    const char *comma = i + 1 < count ? "," : "";
    if (parameter->text)
      paragraph_phrase(&line, "%s = %s (%s)%s", parameter->name, parameter->text,
                       figure_things(parameter->runs, "run", "runs").text, comma);
    else if (parameter->minimum == parameter->maximum)
      paragraph_phrase(&line, "%s = %.10g%s", parameter->name, parameter->minimum, comma);
    else
      paragraph_phrase(&line, "%s = %.10g to %.10g (mean %g)%s", parameter->name,
                       parameter->minimum, parameter->maximum, parameter->mean, comma);
  }
  if (count > SHOWN_PARAMETERS)
    paragraph_phrase(&line, "and %zu more", count - SHOWN_PARAMETERS);
  fputc('\n', table->stream);
}

void table_put_pipeline_title(const struct table *table, const struct profile_pipeline *pipeline) {
  if (pipeline->process)
    table_put_title(table, "process", or_else(table->profile->program, pipeline->name));
  else
    table_put_title(table, pipeline->thread_count ? "thread" : "pipeline",
                    pipeline_label(pipeline));
}

void table_put_summary(const struct table *table, const struct profile_pipeline *pipeline) {
  table_put_pipeline_title(table, pipeline);
  put_runs(table, pipeline);
  if (pipeline->spread.max_ns && table->profile->source_count > 1)
    put_spread(table, pipeline);
  if (pipeline->parameter_count)
    put_parameters(table, pipeline);
}

void table_put_advice(const struct table *table, const struct profile_pipeline *pipeline) {
  static const char label[] = "  advice: ";
  for (size_t i = 0; i < pipeline->advice_count; i++) {
    const struct profile_advice *advice = &pipeline->advice[i];
    table_set_style(table, STYLE_GOOD);
    fprintf(table->stream, "\n%s", label);
    table_set_style(table, STYLE_TITLE);
    size_t used = text_put_name(table->stream, advice->label, 3 * TEXT_COLUMNS / 4);
    table_set_style(table, STYLE_PLAIN);
    fputc(':', table->stream);
    struct paragraph line = {table->stream, strlen(label), strlen(label) + used + 1};
    paragraph_words(&line, advice->evidence);
    paragraph_words(&line, advice->remedy);
    fputc('\n', table->stream);
  }
}

void table_put_warning(const struct table *table, const char *text) {
  static const char label[] = "warning: ";
  table_set_style(table, STYLE_WARNING);
  fputs(label, table->stream);
  table_set_style(table, STYLE_PLAIN);
  struct paragraph line = {table->stream, strlen(label), strlen(label)};
  paragraph_words(&line, text);
  fputc('\n', table->stream);
}

// Starts a line of the configuration, and returns the paragraph for its value.
static struct paragraph put_key(const struct table *table, const char *key) {
  table_set_style(table, STYLE_FAINT);
  fputs("  ", table->stream);
  size_t column = 2 + text_put(table->stream, key, LONGEST_KEY);
  table_set_style(table, STYLE_PLAIN);
  fputc(' ', table->stream);
  return (struct paragraph){table->stream, KEY_COLUMNS, column + 1};
}

static void put_setting(const struct table *table, const char *key, const char *text) {
  struct paragraph line = put_key(table, key);
  paragraph_words(&line, text);
  fputc('\n', table->stream);
}

static void put_overhead_warning(const struct table *table) {
  char text[OVERHEAD_WARNING_BYTES];
  if (overhead_warn(&table->profile->overhead, text)) {
    table_put_warning(table, text);
    fputc('\n', table->stream);
  }
}

// One cost alone would only repeat the sum, and past 100% the sum is not told.
static void put_overhead_parts(struct paragraph *line, const struct profile_overhead *overhead) {
  const struct {
    uint64_t ns;
    const char *place;
  } parts[] = {{overhead_token_ns(overhead), "in tokens"},
               {overhead->invocation_ns, "in timing runs"},
               {overhead->sampler_ns, "in the sampler"},
               {overhead->other_ns, "elsewhere"}};
  size_t shown[sizeof parts / sizeof *parts];
  size_t count = 0;
  if (overhead_share(overhead, overhead_total_ns(overhead)) > 1)
    return;
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    if (overhead_share(overhead, parts[i].ns) >= LEAST_SHOWN_SHARE)
      shown[count++] = i;
  for (size_t i = 0; count > 1 && i < count; i++)
    paragraph_phrase(line, "%s%.1f%% %s%s", i ? "" : "(",
                     100 * overhead_share(overhead, parts[shown[i]].ns), parts[shown[i]].place,
                     i + 1 < count ? "," : ")");
}

static void put_overhead(const struct table *table) {
  const struct profile_overhead *overhead = &table->profile->overhead;
  if (!overhead->cpu_ns)
    return;
  struct paragraph line = put_key(table, "estimated overhead");
  double share = overhead_share(overhead, overhead_total_ns(overhead));
  paragraph_phrase(&line, "%s of CPU time", overhead_figure(share).text);
  put_overhead_parts(&line, overhead);
  if (overhead->dropped_count)
    paragraph_phrase(&line, "after feedback dropped %s",
                     figure_things(overhead->dropped_count, "token", "tokens").text);
  fputc('\n', table->stream);
}

void table_put_configuration(const struct table *table) {
  const struct profile *profile = table->profile;
  put_overhead_warning(table);
  table_put_title(table, "libprof", "configuration");

  struct paragraph line = put_key(table, "compiler");
  paragraph_words(&line, or_else(profile->compiler, "none: no code was built with the plugin"));
  paragraph_words(&line, or_else(profile->optimization, ""));
  fputc('\n', table->stream);

  line = put_key(table, "CPU");
  paragraph_words(&line, or_else(profile->cpu, "unknown"));
  if (profile->cpus)
    paragraph_phrase(&line, "(%s)", figure_things(profile->cpus, "processor", "processors").text);
  fputc('\n', table->stream);

  put_setting(table, "threads", figure_count(profile->threads).text);

  line = put_key(table, "rate");
  paragraph_phrase(&line, "%g Hz asked,", profile->rate_hz);
  paragraph_phrase(&line, "%.*f Hz reached", profile->reached_hz < 10, profile->reached_hz);
  fputc('\n', table->stream);

  put_overhead(table);
  for (size_t i = 0; i < profile->setting_count; i++)
    put_setting(table, profile->settings[i].key, profile->settings[i].text);
}
