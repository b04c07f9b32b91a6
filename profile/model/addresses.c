#include "model/addresses.h"

#include "json/json_text.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const address_method_names[METHODS] = {
    [METHOD_PERF_EVENT] = "perf_event", [METHOD_CPU_TIMER] = "cpu_timer"};

double addresses_reached_hz(const struct addresses *addresses) {
  double samples = 0;
  for (int method = 0; method < METHODS; method++)
    samples += (double)addresses->samples[method];
  return addresses->cpu_ns ? samples * 1e9 / (double)addresses->cpu_ns : 0;
}

void addresses_free(struct addresses *addresses) {
  if (!addresses)
    return;
  for (size_t i = 0; i < addresses->module_count; i++) {
    free(addresses->modules[i].path);
    free(addresses->modules[i].build_id);
  }
  for (size_t i = 0; i < addresses->pipeline_count; i++) {
    free(addresses->pipelines[i].name);
    free(addresses->pipelines[i].symbol);
    free(addresses->pipelines[i].file);
    free(addresses->pipelines[i].counts);
  }
  free(addresses->modules);
  free(addresses->pipelines);
  free(addresses);
}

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
