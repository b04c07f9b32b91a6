#include "merge/address_sum.h"

#include <inttypes.h>
#include <stdlib.h>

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
