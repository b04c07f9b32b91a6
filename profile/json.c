// Writes a profile as JSON, a row to a line. docs/profile-format.md describes the fields.
#include "confidence.h"
#include "histogram.h"
#include "profile.h"
#include "text.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

// Bytes that are not UTF-8 become U+FFFD. Control characters are escaped, DEL and the C1 set too,
// so the file is safe to print on a terminal.
static void put_characters(FILE *stream, const char *text) {
  const char *pending = text;
  while (*text) {
    uint32_t code = 0;
    size_t length = text_decode(text, &code);
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    if (length && !control && code != '"' && code != '\\') {
      text += length;
      continue;
    }
    fwrite(pending, 1, (size_t)(text - pending), stream);
    if (length && !control)
      fprintf(stream, "\\%c", *text);
    else
      fprintf(stream, "\\u%04x", length ? code : 0xfffd);
    text += length ? length : 1;
    pending = text;
  }
  fputs(pending, stream);
}

static void put_string(FILE *stream, const char *text) {
  fputc('"', stream);
  put_characters(stream, text ? text : "");
  fputc('"', stream);
}

// The field writers follow an earlier field of the same object.
static void put_text(FILE *stream, const char *key, const char *text) {
  fprintf(stream, ", \"%s\": ", key);
  put_string(stream, text);
}

static void put_integer(FILE *stream, const char *key, int64_t value) {
  fprintf(stream, ", \"%s\": %" PRId64, key, value);
}

// Many readers refuse integers past 63 bits.
static int64_t saturate(uint64_t value) {
  return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

static void put_count(FILE *stream, const char *key, uint64_t value) {
  put_integer(stream, key, saturate(value));
}

// JSON has no infinities and no NaN: they become null.
static void put_double(FILE *stream, double value) {
  char digits[32] = "null";
  if (value >= -DBL_MAX && value <= DBL_MAX) {
    snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value)
      snprintf(digits, sizeof digits, "%.17g", value);
  }
  fputs(digits, stream);
}

static void put_number(FILE *stream, const char *key, double value) {
  fprintf(stream, ", \"%s\": ", key);
  put_double(stream, value);
}

// Opens element `index` of an array of objects on a line of its own, up to its first value.
static void open_element(FILE *stream, size_t index, int indent, const char *key) {
  fprintf(stream, "%s\n%*s{\"%s\": ", index ? "," : "", indent, "", key);
}

static void put_spread(FILE *stream, const struct profile_spread *spread) {
  if (!spread->max_ns)
    return;
  fprintf(stream, ", \"spread\": {\"slowest\": %" PRIu32, spread->slowest);
  put_count(stream, "min_ns", spread->min_ns);
  put_count(stream, "mean_ns", spread->mean_ns);
  put_count(stream, "max_ns", spread->max_ns);
  put_count(stream, "deviation_ns", spread->deviation_ns);
  fputc('}', stream);
}

static void put_heap(FILE *stream, const struct profile_heap *heap) {
  if (!heap->allocations)
    return;
  fprintf(stream, ", \"heap\": {\"allocations\": %" PRId64, saturate(heap->allocations));
  put_count(stream, "bytes", heap->bytes);
  put_count(stream, "peak_bytes", heap->peak_bytes);
  fputc('}', stream);
}

static void put_cpu(FILE *stream, const struct profile_pipeline *pipeline) {
  if (!pipeline->watched_ns)
    return;
  fprintf(stream, ", \"cpu\": {\"watched_ns\": %" PRId64, saturate(pipeline->watched_ns));
  put_count(stream, "running_ns", pipeline->running_ns);
  fputc('}', stream);
}

static void put_offload(FILE *stream, const struct profile_pipeline *pipeline) {
  if (!profile_offloads(pipeline))
    return;
  fprintf(stream, ",\n   \"offload\": {\"host_ns\": %" PRId64, saturate(profile_host_ns(pipeline)));
  for (int i = 0; i < OFFLOAD_OPERATIONS; i++) {
    const struct profile_operation *operation = &pipeline->offload[i];
    fprintf(stream, ",\n    \"%s\": {\"calls\": %" PRId64, profile_operation_names[i],
            saturate(operation->calls));
    put_count(stream, "ns", operation->ns);
    put_count(stream, "bytes", operation->bytes);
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
    open_element(stream, i, 4, "name");
    put_string(stream, kernel->name);
    put_text(stream, "device", kernel->device);
    put_count(stream, "calls", kernel->calls);
    put_count(stream, "device_ns", kernel->device_ns);
    fputc('}', stream);
  }
  fputc(']', stream);
}

static void put_rows(FILE *stream, const struct profile_pipeline *pipeline) {
  fputs(",\n   \"rows\": [", stream);
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct profile_row *row = &pipeline->rows[i];
    open_element(stream, i, 4, "name");
    put_string(stream, row->name);
    put_text(stream, "symbol", row->symbol);
    put_text(stream, "kind", profile_kind_names[row->kind]);
    put_integer(stream, "parent", row->parent);
    put_count(stream, "samples", row->samples);
    put_count(stream, "self_ns", row->self_ns);
    put_count(stream, "total_ns", row->total_ns);
    put_count(stream, "thread_ns", row->thread_ns);
    if (row->file)
      put_text(stream, "file", row->file);
    if (row->line)
      put_count(stream, "line", row->line);
    put_spread(stream, &row->spread);
    put_heap(stream, &row->heap);
    if (row->loops) {
      put_count(stream, "loops", row->loops);
      put_count(stream, "team_threads", row->team_threads);
    }
    fputc('}', stream);
  }
  fputc(']', stream);
}

static void put_histogram(FILE *stream, const struct profile_pipeline *pipeline) {
  fputs(",\n   \"histogram\": [", stream);
  for (size_t i = 0; i < pipeline->bucket_count; i++) {
    const struct profile_bucket *bucket = &pipeline->buckets[i];
    open_element(stream, i, 4, "from_ns");
    fprintf(stream, "%" PRId64, saturate(histogram_floor_ns(bucket->index)));
    put_count(stream, "to_ns", histogram_ceiling_ns(bucket->index));
    put_count(stream, "runs", bucket->runs);
    fputc('}', stream);
  }
  fputc(']', stream);
}

static void put_parameters(FILE *stream, const struct profile_pipeline *pipeline) {
  fputs(",\n   \"parameters\": [", stream);
  for (size_t i = 0; i < pipeline->parameter_count; i++) {
    const struct profile_parameter *parameter = &pipeline->parameters[i];
    open_element(stream, i, 4, "name");
    put_string(stream, parameter->name);
    put_count(stream, "runs", parameter->runs);
    if (parameter->text) {
      put_text(stream, "text", parameter->text);
    } else {
      put_number(stream, "minimum", parameter->minimum);
      put_number(stream, "maximum", parameter->maximum);
      put_number(stream, "mean", parameter->mean);
    }
    fputc('}', stream);
  }
  fputc(']', stream);
}

static void put_pipelines(FILE *stream, const struct profile *profile) {
  fputs(",\n \"pipelines\": [", stream);
  for (size_t i = 0; i < profile->pipeline_count; i++) {
    const struct profile_pipeline *pipeline = &profile->pipelines[i];
    open_element(stream, i, 2, "name");
    put_string(stream, pipeline->name);
    fprintf(stream, ", \"process\": %s", pipeline->process ? "true" : "false");
    put_count(stream, "runs", pipeline->runs);
    put_count(stream, "queries", pipeline->queries);
    put_count(stream, "samples", pipeline->samples);
    put_count(stream, "effective_samples", pipeline->effective_samples);
    put_count(stream, "wall_ns", pipeline->wall_ns);
    put_count(stream, "min_ns", pipeline->min_ns);
    put_count(stream, "max_ns", pipeline->max_ns);
    put_count(stream, "p50_ns", pipeline->p50_ns);
    put_count(stream, "p99_ns", pipeline->p99_ns);
    if (pipeline->source_count) {
      put_count(stream, "sources", pipeline->source_count);
      put_count(stream, "run_deviation_ns", pipeline->run_deviation_ns);
    }
    put_spread(stream, &pipeline->spread);
    put_cpu(stream, pipeline);
    put_heap(stream, &pipeline->heap);
    put_offload(stream, pipeline);
    put_kernels(stream, pipeline);
    put_histogram(stream, pipeline);
    put_parameters(stream, pipeline);
    put_rows(stream, pipeline);
    fputc('}', stream);
  }
  fputc(']', stream);
}

static void put_configuration(FILE *stream, const struct profile *profile) {
  fputs(",\n \"configuration\": {\"rate_hz\": ", stream);
  put_double(stream, profile->rate_hz);
  put_number(stream, "reached_hz", profile->reached_hz);
  put_text(stream, "compiler", profile->compiler);
  put_text(stream, "optimization", profile->optimization);
  put_text(stream, "cpu", profile->cpu);
  put_count(stream, "cpus", profile->cpus);
  put_count(stream, "threads", profile->threads);
  for (size_t i = 0; i < profile->setting_count; i++) {
    const struct profile_setting *setting = &profile->settings[i];
    fprintf(stream, ",\n  \"%s",
            profile_key_is_reserved(setting->key) ? PROFILE_SETTING_PREFIX : "");
    put_characters(stream, setting->key);
    fputs("\": ", stream);
    put_string(stream, setting->text);
  }
  fputc('}', stream);
}

static void put_warning(FILE *stream, size_t index, const char *code, const char *text) {
  open_element(stream, index, 2, "code");
  put_string(stream, code);
  put_text(stream, "text", text);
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
    open_element(stream, i, 2, "host");
    put_string(stream, source->host);
    put_integer(stream, "pid", source->pid);
    if (source->rank >= 0)
      put_integer(stream, "rank", source->rank);
    put_count(stream, "wall_ns", source->wall_ns);
    fputc('}', stream);
  }
  fputc(']', stream);
}

int profile_write_json(const struct profile *profile, FILE *stream) {
  fprintf(stream, "{\"format\": \"prof\", \"version\": %d", PROFILE_FORMAT_VERSION);
  put_text(stream, "program", profile->program);
  put_text(stream, "host", profile->host);
  put_integer(stream, "pid", profile->pid);
  if (profile->rank >= 0)
    put_integer(stream, "rank", profile->rank);
  put_integer(stream, "start_unix_ms", profile->start_unix_ms);
  put_configuration(stream, profile);
  put_warnings(stream, profile);
  if (profile->source_count)
    put_sources(stream, profile);
  put_pipelines(stream, profile);
  fputs("}\n", stream);
  return fflush(stream) || ferror(stream) ? -1 : 0;
}
