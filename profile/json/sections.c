// Program counters, the estimated overhead and metrics, as JSON.
#include "json/sections.h"

#include "json/json_text.h"

#include <inttypes.h>

static void put_module(FILE *stream, size_t index, const struct address_module *module) {
  json_open_element(stream, index, 3, "path");
  json_put_string(stream, module->path);
  json_put_text(stream, "build_id", module->build_id);
  json_put_count(stream, "load_address", module->load_address);
  json_put_count(stream, "bytes", module->bytes);
  json_put_count(stream, "modified_unix_s", module->modified_unix_s);
  fputc('}', stream);
}

static void put_pipeline(FILE *stream, size_t index, const struct address_pipeline *pipeline) {
  json_open_element(stream, index, 3, "name");
  json_put_string(stream, pipeline->name);
  json_put_text(stream, "symbol", pipeline->symbol);
  json_put_text(stream, "file", pipeline->file);
  fprintf(stream, ", \"process\": %s, \"addresses\": [", pipeline->process ? "true" : "false");
  for (size_t i = 0; i < pipeline->count; i++) {
    const struct address_count *count = &pipeline->counts[i];
    fprintf(stream, "%s%s[%" PRId32 ", %" PRId64 ", %" PRId64 ", %" PRId64 "]", i ? "," : "",
            i % 3 ? " " : "\n    ", count->module, json_saturate(count->address),
            json_saturate(count->samples), json_saturate(count->ns));
  }
  fputs("]}", stream);
}

void addresses_put_json(FILE *stream, const struct addresses *addresses) {
  if (!addresses)
    return;
  fputs(",\n \"lines\": {\"rate_hz\": ", stream);
  json_put_double(stream, addresses->rate_hz);
  json_put_number(stream, "reached_hz", addresses_reached_hz(addresses));
  json_put_count(stream, "cpu_ns", addresses->cpu_ns);
  fputs(",\n  \"samples\": {", stream);
  for (int method = 0; method < METHODS; method++)
    fprintf(stream, "%s\"%s\": %" PRId64, method ? ", " : "", address_method_names[method],
            json_saturate(addresses->samples[method]));
  fputs("},\n  \"modules\": [", stream);
  for (size_t i = 0; i < addresses->module_count; i++)
    put_module(stream, i, &addresses->modules[i]);
  fputs("],\n  \"pipelines\": [", stream);
  for (size_t i = 0; i < addresses->pipeline_count; i++)
    put_pipeline(stream, i, &addresses->pipelines[i]);
  fputs("]}", stream);
}

void overhead_put_json(FILE *stream, const struct profile_overhead *overhead) {
  if (!overhead->cpu_ns && !overhead->dropped_count)
    return;
  fprintf(stream, ",\n \"overhead\": {\"cpu_ns\": %" PRId64, json_saturate(overhead->cpu_ns));
  json_put_count(stream, "invocation_ns", overhead->invocation_ns);
  if (overhead->sampler_ns)
    json_put_count(stream, "sampler_ns", overhead->sampler_ns);
  if (overhead->other_ns)
    json_put_count(stream, "other_ns", overhead->other_ns);
  fputs(", \"tokens\": [", stream);
  for (size_t i = 0; i < overhead->token_count; i++) {
    json_open_element(stream, i, 2, "name");
    json_put_string(stream, overhead->tokens[i].name);
    json_put_count(stream, "entries", overhead->tokens[i].entries);
    json_put_count(stream, "cost_ns", overhead->tokens[i].cost_ns);
    fputc('}', stream);
  }
  fputs("],\n  \"dropped\": [", stream);
  for (size_t i = 0; i < overhead->dropped_count; i++)
    fprintf(stream, "%s\"%016" PRIx64 "\"", i ? ", " : "", overhead->dropped[i]);
  fputs("]}", stream);
}

static void write_total(const struct profile_metric *each, FILE *stream) {
  json_put_text(stream, "scope", each->is_shared ? "shared" : "thread");
  json_put_count(stream, "runs", each->runs);
  json_put_count(stream, "wall_ns", each->wall_ns);
  json_put_number(stream, "total", each->total);
  json_put_number(stream, "maximum", each->maximum);
}

void metrics_put_json(FILE *stream, const struct profile_metrics *metrics) {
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
