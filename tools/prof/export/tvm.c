// The report JSON of TVM's profiler: a call for each function of each table, with its self
// time. Every value is an object whose one key gives its unit.
#include "export/formats.h"
#include "model/functions.h"
#include "model/labels.h"
#include "support/document.h"
#include "support/failure.h"

#include <stdlib.h>

static const char device[] = "cpu0";

// TVM's reader knows no \u escape. So text is UTF-8, and control characters are spelled out.
static json_t *text(const char *value) {
  char *printable = formats_printable(value);
  json_t *object = json_pack("{ss}", "string", printable);
  free(printable);
  return object;
}

static json_t *count(uint64_t value) {
  return json_pack("{sI}", "count", (json_int_t)value);
}

static json_t *describe_call(const char *name, uint64_t ns, uint64_t all_ns, uint64_t calls) {
  return must(json_pack("{so s{sf} s{sf} so so}", "Name", text(name), "Duration (us)",
                        "microseconds", (double)ns / 1e3, "Percent", "percent",
                        all_ns ? 100 * (double)ns / (double)all_ns : 0, "Device", text(device),
                        "Count", count(calls)));
}

// "Count" is a function's calls where `counters` counted them, and otherwise the pipeline's runs.
static void add_calls(json_t *calls, const struct profile_pipeline *pipeline, uint64_t all_ns) {
  struct functions functions;
  if (!functions_collect(pipeline, &functions))
    fail("out of memory");
  struct profile_counters *counted = must_allocate(functions.count, sizeof *counted);
  for (size_t i = 0; i < pipeline->row_count; i++)
    profile_add_counters(&counted[functions.of_row[i]], &pipeline->rows[i].counters);
  for (size_t i = 0; i < functions.count; i++) {
    const struct function *function = &functions.items[i];
    if (!function->self_ns)
      continue;
    uint64_t exact = counted[i].of[COUNTER_CALLS];
    json_t *call = describe_call(row_label(function->row), function->self_ns, all_ns,
                                 exact ? exact : pipeline->runs);
    document_set(
        call, "Pipeline",
        text(pipeline->thread_count ? row_label(pipeline->rows) : pipeline_label(pipeline)));
    document_set(call, "Samples", count(function->samples));
    document_append(calls, call);
  }
  free(counted);
  functions_free(&functions);
}

static json_t *describe_configuration(const struct profile *profile) {
  json_t *outline = document_outline(profile);
  json_t *configuration = json_pack("{so}", "Executor", text("libprof"));
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(outline, "configuration"), key, value) {
    const char *unit = json_is_integer(value) ? "count" : "ratio";
    char *name = formats_printable(key);
    document_set(configuration, name,
                 json_is_string(value) ? text(json_string_value(value))
                                       : json_pack("{sO}", unit, value));
    free(name);
  }
  json_decref(outline);
  return configuration;
}

void tvm_write(const struct profile *profile, FILE *stream) {
  const struct profile_pipeline *table;
  uint64_t all_ns = 0;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++)
    all_ns = overhead_sum(all_ns, table->rows[0].total_ns);
  json_t *calls = json_array();
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++)
    add_calls(calls, table, all_ns);
  json_t *document = must(json_pack("{so s{so} so}", "calls", calls, "device_metrics", device,
                                    describe_call("Total", all_ns, all_ns, 1), "configuration",
                                    describe_configuration(profile)));
  if (json_dumpf(document, stream, JSON_REAL_PRECISION(15)) != 0 && !ferror(stream))
    fail("out of memory");
  fputc('\n', stream);
  json_decref(document);
}
