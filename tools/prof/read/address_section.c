#include "read/address_section.h"

#include <string.h>

static struct address_module read_module(struct reading *reading, const json_t *object) {
  struct address_module module = {
      .path = field_text(reading, object, "path", NULL),
      .build_id = field_text(reading, object, "build_id", ""),
      .load_address = field_count(reading, object, "load_address", OPTIONAL),
      .bytes = field_count(reading, object, "bytes", OPTIONAL),
      .modified_unix_s = field_count(reading, object, "modified_unix_s", OPTIONAL)};
  size_t digits = strspn(module.build_id, "0123456789abcdef");
  if (module.build_id[digits] || digits % 2)
    reading_refuse(reading, "\"build_id\" is not pairs of lower-case hexadecimal digits");
  return module;
}

static bool read_count(const json_t *array, size_t module_count, struct address_count *count) {
  int64_t numbers[4];
  for (size_t i = 0; i < 4; i++) {
    const json_t *number = json_array_get(array, i);
    double value = json_number_value(number);
    if (!json_is_number(number) || value < (i ? 0 : NO_MODULE) ||
        (json_is_real(number) && value >= 0x1p63))
      return false;
    numbers[i] = json_is_real(number) ? (int64_t)value : json_integer_value(number);
  }
  *count = (struct address_count){(int32_t)numbers[0], (uint64_t)numbers[1], (uint64_t)numbers[2],
                                  (uint64_t)numbers[3]};
  return numbers[0] < (int64_t)module_count;
}

static struct address_pipeline read_pipeline(struct reading *reading, const json_t *object,
                                             size_t module_count, struct address_count *all) {
  const json_t *array = field_of_type(reading, object, "addresses", JSON_ARRAY, REQUIRED);
  struct address_pipeline pipeline = {
      .name = field_text(reading, object, "name", NULL),
      .symbol = field_text(reading, object, "symbol", ""),
      .file = field_text(reading, object, "file", ""),
      .process = field_flag(reading, object, "process"),
      .counts = must_allocate(json_array_size(array), sizeof *pipeline.counts)};
  for (size_t i = 0; !reading->error && i < json_array_size(array); i++) {
    struct address_count *count = &pipeline.counts[pipeline.count++];
    if (!read_count(json_array_get(array, i), module_count, count))
      reading_refuse(reading, "addresses[%zu] is not [module, address, samples, ns] in a module",
                     i);
    reading_add(reading, &all->samples, count->samples, "samples");
    reading_add(reading, &all->ns, count->ns, "ns");
  }
  return pipeline;
}

struct addresses *address_section_read(struct reading *reading, const json_t *root) {
  reading->pipeline = -1;
  reading->list = NULL;
  const json_t *object = field_of_type(reading, root, "lines", JSON_OBJECT, OPTIONAL);
  if (!object)
    return NULL;
  struct addresses *out = must_allocate(1, sizeof *out);
  out->rate_hz = field_number(reading, object, "rate_hz", 0);
  out->cpu_ns = field_count(reading, object, "cpu_ns", OPTIONAL);
  const json_t *samples = field_of_type(reading, object, "samples", JSON_OBJECT, OPTIONAL);
  for (int method = 0; method < METHODS; method++)
    out->samples[method] = field_count(reading, samples, address_method_names[method], OPTIONAL);
  const json_t *modules = field_of_type(reading, object, "modules", JSON_ARRAY, OPTIONAL);
  const json_t *pipelines = field_of_type(reading, object, "pipelines", JSON_ARRAY, OPTIONAL);
  out->modules = must_allocate(json_array_size(modules), sizeof *out->modules);
  for (size_t i = 0; !reading->error && i < json_array_size(modules); i++)
    out->modules[out->module_count++] =
        read_module(reading, reading_enter(reading, "lines.modules", modules, i));
  struct address_count all = {0};
  out->pipelines = must_allocate(json_array_size(pipelines), sizeof *out->pipelines);
  for (size_t i = 0; !reading->error && i < json_array_size(pipelines); i++)
    out->pipelines[out->pipeline_count++] = read_pipeline(
        reading, reading_enter(reading, "lines.pipelines", pipelines, i), out->module_count, &all);
  reading->list = NULL;
  return out;
}
