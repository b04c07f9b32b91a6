#include "json/json.h"

#include "model/confidence.h"
#include "model/histogram.h"
#include "model/threads.h"
#include "json/json_text.h"
#include "json/sections.h"

#include <inttypes.h>

static void put_spread(FILE *stream, const struct profile_spread *spread) {
  if (!spread->max_ns)
    return;
  fprintf(stream, ", \"spread\": {\"slowest\": %" PRIu32, spread->slowest);
  json_put_count(stream, "min_ns", spread->min_ns);
  json_put_count(stream, "mean_ns", spread->mean_ns);
  json_put_count(stream, "max_ns", spread->max_ns);
  json_put_count(stream, "deviation_ns", spread->deviation_ns);
  fputc('}', stream);
}

static void put_part(FILE *stream, const void *record, const struct field *first,
                     const struct field *end) {
  const char *object = schema_object_of(first);
  if (object)
    fprintf(stream, ", \"%s\": {\"%s\": %" PRId64, object, first->key,
            json_saturate(schema_get(record, first)));
  for (const struct field *field = first + (object != NULL); field < end; field++)
    json_put_count(stream, field->key, schema_get(record, field));
  if (object)
    fputc('}', stream);
}

static void put_fields(FILE *stream, const struct field *schema, const void *record) {
  for (const struct field *first = schema, *end; first->key; first = end) {
    bool has_any = schema_get(record, first);
    bool is_alone = first->part == PART_ALONE || first->part == PART_FLAG;
    for (end = first + 1; !is_alone && end->key && end->part == first->part; end++)
      has_any |= schema_get(record, end) != 0;
    if (has_any && first->part == PART_FLAG)
      fprintf(stream, ", \"%s\": true", first->key);
    else if (has_any || first->part == PART_ALWAYS)
      put_part(stream, record, first, end);
  }
}

static void put_optional(FILE *stream, const char *key, const char *text) {
  if (text)
    json_put_text(stream, key, text);
}

static void put_offload(FILE *stream, const struct profile_pipeline *pipeline) {
  if (!profile_offloads(pipeline))
    return;
  fprintf(stream, ",\n   \"offload\": {\"host_ns\": %" PRId64,
          json_saturate(profile_host_ns(pipeline)));
  for (int i = 0; i < OFFLOAD_OPERATIONS; i++) {
    const struct profile_operation *operation = &pipeline->offload[i];
    fprintf(stream, ",\n    \"%s\": {\"calls\": %" PRId64, profile_operation_names[i],
            json_saturate(operation->calls));
    json_put_count(stream, "ns", operation->ns);
    json_put_count(stream, "bytes", operation->bytes);
    fputc('}', stream);
  }
  fputc('}', stream);
}

static void put_kernels(FILE *stream, const struct profile_pipeline *pipeline) {
  if (!pipeline->kernel_count && !profile_offloads(pipeline))
    return;
  fputs(",\n   \"kernels\": [", stream);
  for (size_t i = 0; i < pipeline->kernel_count; i++) {
    const struct profile_kernel *kernel = &pipeline->kernels[i];
    json_open_element(stream, i, 4, "name");
    json_put_string(stream, kernel->name);
    json_put_text(stream, "device", kernel->device);
    json_put_count(stream, "calls", kernel->calls);
    json_put_count(stream, "device_ns", kernel->device_ns);
    fputc('}', stream);
  }
  fputc(']', stream);
}

static void put_rows(FILE *stream, const struct profile_pipeline *pipeline) {
  fputs(",\n   \"rows\": [", stream);
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    json_open_element(stream, i, 4, "name");
    json_put_string(stream, row->name);
    json_put_text(stream, "symbol", row->symbol);
    json_put_text(stream, "kind", profile_kind_names[row->kind]);
    json_put_integer(stream, "parent", row->parent);
    put_fields(stream, row_schema, row);
    put_optional(stream, "signature", row->signature);
    put_optional(stream, "label", row->label.text);
    put_optional(stream, "file", row->file);
    if (row->line)
      json_put_count(stream, "line", row->line);
    put_spread(stream, &row->spread);
    fputc('}', stream);
  }
  fputc(']', stream);
}

static void put_histogram(FILE *stream, const struct profile_pipeline *pipeline) {
  fputs(",\n   \"histogram\": [", stream);
  for (size_t i = 0; i < pipeline->bucket_count; i++) {
    const struct profile_bucket *bucket = &pipeline->buckets[i];
    json_open_element(stream, i, 4, "from_ns");
    fprintf(stream, "%" PRId64, json_saturate(histogram_floor_ns(bucket->index)));
    json_put_count(stream, "to_ns", histogram_ceiling_ns(bucket->index));
    json_put_count(stream, "runs", bucket->runs);
    fputc('}', stream);
  }
  fputc(']', stream);
}

static void put_parameters(FILE *stream, const struct profile_pipeline *pipeline) {
  fputs(",\n   \"parameters\": [", stream);
  for (size_t i = 0; i < pipeline->parameter_count; i++) {
    const struct profile_parameter *parameter = &pipeline->parameters[i];
    json_open_element(stream, i, 4, "name");
    json_put_string(stream, parameter->name);
    json_put_count(stream, "runs", parameter->runs);
    if (parameter->text) {
      json_put_text(stream, "text", parameter->text);
    } else {
      json_put_number(stream, "minimum", parameter->minimum);
      json_put_number(stream, "maximum", parameter->maximum);
      json_put_number(stream, "mean", parameter->mean);
    }
    fputc('}', stream);
  }
  fputc(']', stream);
}

void slices_put_figures(FILE *stream, const struct profile_pipeline *slice) {
  put_fields(stream, pipeline_schema, slice);
  put_histogram(stream, slice);
  put_rows(stream, slice);
}

static void put_advice(FILE *stream, const struct profile_pipeline *pipeline) {
  for (size_t i = 0; i < pipeline->advice_count; i++) {
    const struct profile_advice *advice = &pipeline->advice[i];
    fputs(i ? "" : ",\n   \"advice\": [", stream);
    json_open_element(stream, i, 4, "code");
    json_put_string(stream, advice->code);
    json_put_text(stream, "row", advice->row);
    json_put_text(stream, "label", advice->label);
    json_put_count(stream, "stake_ns", advice->stake_ns);
    json_put_text(stream, "evidence", advice->evidence);
    json_put_text(stream, "remedy", advice->remedy);
    fputs(i + 1 < pipeline->advice_count ? "}" : "}]", stream);
  }
}

static void put_tables(FILE *stream, const struct profile *profile, const char *key,
                       const struct profile_pipeline *tables, size_t count) {
  double busy_ns = profile->thread_table_count ? threads_all_busy_ns(profile) : 0;
  fprintf(stream, ",\n \"%s\": [", key);
  for (size_t i = 0; i < count; i++) {
    const struct profile_pipeline *pipeline = &tables[i];
    json_open_element(stream, i, 2, "name");
    json_put_string(stream, pipeline->name);
    fprintf(stream, ", \"process\": %s", pipeline->process ? "true" : "false");
    put_optional(stream, "label", pipeline->label);
    put_fields(stream, pipeline_schema, pipeline);
    if (pipeline->thread_count && threads_only_waited(pipeline, busy_ns))
      fputs(", \"only_waited\": true", stream);
    if (pipeline->source_count) {
      json_put_count(stream, "sources", pipeline->source_count);
      json_put_count(stream, "run_deviation_ns", pipeline->run_deviation_ns);
    }
    put_spread(stream, &pipeline->spread);
    put_offload(stream, pipeline);
    put_kernels(stream, pipeline);
    metrics_put_json(stream, &pipeline->metrics);
    put_histogram(stream, pipeline);
    put_parameters(stream, pipeline);
    put_rows(stream, pipeline);
    put_advice(stream, pipeline);
    slices_put_json(stream, pipeline->slices);
    fputc('}', stream);
  }
  fputc(']', stream);
}

static void put_configuration(FILE *stream, const struct profile *profile) {
  fputs(",\n \"configuration\": {\"rate_hz\": ", stream);
  json_put_double(stream, profile->rate_hz);
  json_put_number(stream, "reached_hz", profile->reached_hz);
  json_put_text(stream, "compiler", profile->compiler);
  json_put_text(stream, "optimization", profile->optimization);
  json_put_text(stream, "cpu", profile->cpu);
  json_put_count(stream, "cpus", profile->cpus);
  json_put_count(stream, "threads", profile->threads);
  for (size_t i = 0; i < profile->setting_count; i++) {
    const struct profile_setting *setting = &profile->settings[i];
    fprintf(stream, ",\n  \"%s",
            profile_key_is_reserved(setting->key) ? PROFILE_SETTING_PREFIX : "");
    json_put_characters(stream, setting->key);
    fputs("\": ", stream);
    json_put_string(stream, setting->text);
  }
  fputc('}', stream);
}

static void put_warning(FILE *stream, size_t index, const char *code, const char *text) {
  json_open_element(stream, index, 2, "code");
  json_put_string(stream, code);
  json_put_text(stream, "text", text);
  fputc('}', stream);
}

static void put_warnings(FILE *stream, const struct profile *profile) {
  fputs(",\n \"warnings\": [", stream);
  for (size_t i = 0; i < profile->warning_count; i++)
    put_warning(stream, i, profile->warnings[i].code, profile->warnings[i].text);
  struct confidence_warning few;
  if (confidence_warn(profile, &few))
    put_warning(stream, profile->warning_count, CONFIDENCE_WARNING_CODE, few.text);
  fputc(']', stream);
}

static void put_sources(FILE *stream, const struct profile *profile) {
  fputs(",\n \"sources\": [", stream);
  for (size_t i = 0; i < profile->source_count; i++) {
    const struct profile_source *source = &profile->sources[i];
    json_open_element(stream, i, 2, "host");
    json_put_string(stream, source->host);
    json_put_integer(stream, "pid", source->pid);
    if (source->rank >= 0)
      json_put_integer(stream, "rank", source->rank);
    json_put_count(stream, "wall_ns", source->wall_ns);
    if (source->start_unix_ms)
      json_put_integer(stream, "start_unix_ms", source->start_unix_ms);
    fputc('}', stream);
  }
  fputc(']', stream);
}

int profile_write_json(const struct profile *profile, FILE *stream) {
  fprintf(stream, "{\"format\": \"prof\", \"version\": %d", PROFILE_FORMAT_VERSION);
  json_put_text(stream, "program", profile->program);
  json_put_text(stream, "host", profile->host);
  json_put_integer(stream, "pid", profile->pid);
  if (profile->rank >= 0)
    json_put_integer(stream, "rank", profile->rank);
  json_put_integer(stream, "start_unix_ms", profile->start_unix_ms);
  put_optional(stream, "omp_wait_policy", profile->wait_policy);
  put_fields(stream, usage_schema, &profile->usage);
  put_configuration(stream, profile);
  put_warnings(stream, profile);
  overhead_put_json(stream, &profile->overhead);
  if (profile->source_count)
    put_sources(stream, profile);
  put_tables(stream, profile, "pipelines", profile->pipelines, profile->pipeline_count);
  if (profile->thread_table_count)
    put_tables(stream, profile, "threads", profile->thread_tables, profile->thread_table_count);
  addresses_put_json(stream, profile->addresses);
  fputs("}\n", stream);
  return fflush(stream) || ferror(stream) ? -1 : 0;
}
