#include "merge/merger.h"

#include "merge/configuration.h"
#include "table/table.h"

#include <stdlib.h>
#include <string.h>

static void copy_configuration(struct profile *to, const struct profile *from) {
  *to = (struct profile){.program = must_copy(from->program),
                         .host = must_copy(from->host),
                         .cpu = must_copy(from->cpu),
                         .compiler = must_copy(from->compiler),
                         .optimization = must_copy(from->optimization),
                         .wait_policy = must_copy(from->wait_policy),
                         .rank = -1,
                         .start_unix_ms = from->start_unix_ms,
                         .threads = from->threads,
                         .cpus = from->cpus,
                         .rate_hz = from->rate_hz,
                         .settings = must_allocate(from->setting_count, sizeof *to->settings),
                         .setting_count = from->setting_count};
  for (size_t i = 0; i < from->setting_count; i++)
    to->settings[i] = (struct profile_setting){must_copy(from->settings[i].key),
                                               must_copy(from->settings[i].text)};
}

static void add_warning(struct profile *profile, const char *code, char *text) {
  profile->warnings =
      must_extend(profile->warnings, profile->warning_count, sizeof *profile->warnings);
  profile->warnings[profile->warning_count++] = (struct profile_warning){must_copy(code), text};
}

// A thousand ranks would give a thousand variants of one warning: the first to have it speaks.
static void add_warnings(struct merger *merger, const struct profile *input) {
  size_t known = catalog_size(&merger->warning_codes);
  for (size_t i = 0; i < input->warning_count; i++) {
    const struct profile_warning *warning = &input->warnings[i];
    if (catalog_add(&merger->warning_codes, "%s", warning->code) >= known)
      add_warning(&merger->profile, warning->code, must_copy(warning->text));
  }
}

static void warn_of_differences(struct merger *merger, const struct profile *input,
                                const char *path) {
  json_t *differences = configuration_differences(&merger->profile, input);
  for (size_t i = 0; i < json_array_size(differences); i++) {
    const json_t *difference = json_array_get(differences, i);
    const char *key = json_string_value(json_object_get(difference, "key"));
    size_t known = catalog_size(&merger->differences);
    if (strcmp(key, "threads") == 0 || catalog_add(&merger->differences, "%s", key) < known)
      continue;
    char *text = must_format("The merged profiles differ in %s: %s in the first, %s in %s. Merge "
                             "only like runs, or read the sum as a mixture.",
                             key, json_string_value(json_object_get(difference, "old")),
                             json_string_value(json_object_get(difference, "new")), path);
    complain("warning: %s", text);
    add_warning(&merger->profile, "mixed_configurations", text);
  }
  json_decref(differences);
}

static void overhead_merge(struct profile_overhead *sum, const struct profile_overhead *more) {
  sum->cpu_ns = overhead_sum(sum->cpu_ns, more->cpu_ns);
  sum->invocation_ns = overhead_sum(sum->invocation_ns, more->invocation_ns);
  sum->sampler_ns = overhead_sum(sum->sampler_ns, more->sampler_ns);
  sum->other_ns = overhead_sum(sum->other_ns, more->other_ns);
  sum->tokens = must(
      reallocarray(sum->tokens, sum->token_count + more->token_count + 1, sizeof *sum->tokens));
  for (size_t i = 0; i < more->token_count; i++) {
    struct overhead_token token = more->tokens[i];
    token.name = must_copy(token.name);
    sum->tokens[sum->token_count++] = token;
  }
  sum->dropped = must(reallocarray(sum->dropped, sum->dropped_count + more->dropped_count + 1,
                                   sizeof *sum->dropped));
  for (size_t i = 0; i < more->dropped_count; i++)
    sum->dropped[sum->dropped_count++] = more->dropped[i];
  overhead_tidy(sum);
}

static void add_source(struct profile *profile, struct profile_source source) {
  source.host = must_copy(source.host);
  profile->sources = must_extend(profile->sources, profile->source_count, sizeof source);
  profile->sources[profile->source_count++] = source;
}

static struct source_range add_sources(struct profile *profile, const struct profile *input) {
  uint32_t first = (uint32_t)profile->source_count;
  for (size_t i = 0; i < input->source_count; i++)
    add_source(profile, input->sources[i]);
  bool timed = input->pipeline_count && input->pipelines[0].process;
  if (!input->source_count)
    add_source(profile, (struct profile_source){input->host, input->pid, input->rank,
                                                timed ? input->pipelines[0].wall_ns : 0,
                                                input->start_unix_ms});
  return (struct source_range){first, (uint32_t)profile->source_count - first,
                               input->source_count > 0};
}

static void add_pipelines(struct merger *merger, const struct profile *input,
                          struct source_range sources) {
  size_t count = catalog_size(&merger->pipelines);
  size_t *numbers = catalog_add_pipelines(&merger->pipelines, input);
  for (; count < catalog_size(&merger->pipelines); count++)
    merger->sums = must_extend(merger->sums, count, sizeof *merger->sums);
  for (size_t i = 0; i < input->pipeline_count; i++)
    pipeline_sum_add(&merger->sums[numbers[i]], &input->pipelines[i], sources);
  energy_note(&merger->energy, input, sources, merger->sums, numbers);
  free(numbers);
}

static void add_threads(struct merger *merger, const struct profile *input,
                        struct source_range sources) {
  size_t count = catalog_size(&merger->threads);
  size_t *numbers = catalog_add_threads(&merger->threads, input);
  for (; count < catalog_size(&merger->threads); count++)
    merger->thread_sums = must_extend(merger->thread_sums, count, sizeof *merger->thread_sums);
  for (size_t i = 0; i < input->thread_table_count; i++)
    pipeline_sum_add(&merger->thread_sums[numbers[i]], &input->thread_tables[i], sources);
  free(numbers);
}

static void finish_threads(struct merger *merger, struct profile *profile) {
  struct profile threads = {.thread_table_count = catalog_size(&merger->threads)};
  threads.thread_tables = must_allocate(threads.thread_table_count, sizeof *threads.thread_tables);
  for (size_t i = 0; i < threads.thread_table_count; i++)
    threads.thread_tables[i] = pipeline_sum_finish(&merger->thread_sums[i], profile->source_count);
  const struct profile_pipeline **busiest = must(table_order_all(&threads));
  profile->thread_tables = must_allocate(threads.thread_table_count, sizeof *threads.thread_tables);
  for (size_t i = 0; busiest[i]; i++)
    profile->thread_tables[profile->thread_table_count++] = *busiest[i];
  free(busiest);
  free(threads.thread_tables);
  free(merger->thread_sums);
  catalog_free(&merger->threads);
}

void merger_add(struct merger *merger, const struct profile *input, const char *path) {
  struct profile *profile = &merger->profile;
  if (!profile->source_count)
    copy_configuration(profile, input);
  warn_of_differences(merger, input, path);
  add_warnings(merger, input);
  overhead_merge(&profile->overhead, &input->overhead);
  schema_add(usage_schema, &profile->usage, &input->usage, 0);
  address_sum_add(&merger->addresses, input->addresses);
  if (strcmp(profile->host, input->host) != 0)
    profile->host[0] = '\0';
  if (input->threads > profile->threads)
    profile->threads = input->threads;
  if (input->start_unix_ms < profile->start_unix_ms)
    profile->start_unix_ms = input->start_unix_ms;
  struct source_range sources = add_sources(profile, input);
  merger->reached_sum_hz += input->reached_hz * sources.count;
  add_pipelines(merger, input, sources);
  add_threads(merger, input, sources);
}

struct profile merger_finish(struct merger *merger) {
  struct profile profile = merger->profile;
  profile.reached_hz = merger->reached_sum_hz / (double)profile.source_count;
  size_t count = catalog_size(&merger->pipelines);
  energy_settle(&merger->energy, &profile, merger->sums, count);
  finish_threads(merger, &profile);
  profile.pipelines = must_allocate(count, sizeof *profile.pipelines);
  for (size_t i = 0; i < count; i++)
    profile.pipeline_count += merger->sums[i].pipeline.process;
  for (size_t i = 0; i < count; i++) {
    struct profile_pipeline pipeline = pipeline_sum_finish(&merger->sums[i], profile.source_count);
    profile.pipelines[pipeline.process ? 0 : profile.pipeline_count++] = pipeline;
  }
  profile.addresses = address_sum_finish(&merger->addresses);
  free(merger->sums);
  catalog_free(&merger->pipelines);
  catalog_free(&merger->warning_codes);
  catalog_free(&merger->differences);
  *merger = (struct merger){0};
  return profile;
}
