#include "read/address_section.h"

#include <inttypes.h>
#include <stdlib.h>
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

static void add_to(uint64_t *sum, uint64_t more) {
  if (more > INT64_MAX - *sum)
    fail("the sums of the program-counter samples do not fit in 63 bits");
  *sum += more;
}

static int32_t add_module(struct address_sum *sum, struct address_module module) {
  struct addresses *all = sum->sum;
  size_t number = *module.build_id ? catalog_add(&sum->modules, "%s", module.build_id)
                                   : catalog_add(&sum->modules, "%" PRIu64 " %" PRIu64 " %s",
                                                 module.bytes, module.modified_unix_s, module.path);
  if (number == all->module_count) {
    module.path = must_copy(module.path);
    module.build_id = must_copy(module.build_id);
    all->modules = must_extend(all->modules, number, sizeof module);
    all->modules[all->module_count++] = module;
  }
  return (int32_t)number;
}

static size_t find_pipeline(struct address_sum *sum, const struct address_pipeline *more) {
  struct addresses *all = sum->sum;
  size_t number = catalog_add(&sum->pipelines, "%d %s" KEY_BREAK "%s" KEY_BREAK "%s", more->process,
                              more->name, more->symbol, more->file);
  if (number == all->pipeline_count) {
    sum->places = must_extend(sum->places, number, sizeof *sum->places);
    all->pipelines = must_extend(all->pipelines, number, sizeof *more);
    all->pipelines[all->pipeline_count++] = (struct address_pipeline){must_copy(more->name),
                                                                      must_copy(more->symbol),
                                                                      must_copy(more->file),
                                                                      more->process,
                                                                      NULL,
                                                                      0};
  }
  return number;
}

static void add_pipeline(struct address_sum *sum, const struct address_pipeline *more,
                         const int32_t *modules) {
  size_t number = find_pipeline(sum, more);
  struct address_pipeline *pipeline = &sum->sum->pipelines[number];
  for (const struct address_count *count = more->counts; count < more->counts + more->count;
       count++) {
    int32_t module = count->module == NO_MODULE ? NO_MODULE : modules[count->module];
    size_t at = catalog_add(&sum->places[number], "%" PRId32 " %" PRIx64, module, count->address);
    if (at == pipeline->count) {
      pipeline->counts = must_extend(pipeline->counts, at, sizeof *count);
      pipeline->counts[pipeline->count++] = (struct address_count){module, count->address, 0, 0};
    }
    add_to(&pipeline->counts[at].samples, count->samples);
    add_to(&pipeline->counts[at].ns, count->ns);
  }
}

void address_sum_add(struct address_sum *sum, const struct addresses *more) {
  if (!more)
    return;
  if (!sum->sum) {
    sum->sum = must_allocate(1, sizeof *sum->sum);
    sum->sum->rate_hz = more->rate_hz;
  }
  add_to(&sum->sum->cpu_ns, more->cpu_ns);
  for (int method = 0; method < METHODS; method++)
    add_to(&sum->sum->samples[method], more->samples[method]);
  int32_t *modules = must_allocate(more->module_count, sizeof *modules);
  for (size_t i = 0; i < more->module_count; i++)
    modules[i] = add_module(sum, more->modules[i]);
  for (size_t i = 0; i < more->pipeline_count; i++)
    add_pipeline(sum, &more->pipelines[i], modules);
  free(modules);
}

struct addresses *address_sum_finish(struct address_sum *sum) {
  struct addresses *all = sum->sum;
  for (size_t i = 0; all && i < all->pipeline_count; i++)
    catalog_free(&sum->places[i]);
  free(sum->places);
  catalog_free(&sum->modules);
  catalog_free(&sum->pipelines);
  *sum = (struct address_sum){0};
  return all;
}
