#include "lines/resolver.h"

#include "lines/debug_info.h"
#include "lines/symbols.h"
#include "support/failure.h"

#include <stdlib.h>
#include <string.h>

struct resolver resolver_make(const struct addresses *addresses, const char *folders) {
  struct resolver resolver = {addresses, folders,
                              must_allocate(addresses->module_count, sizeof *resolver.modules),
                              must(json_object())};
  for (size_t i = 0; i < addresses->pipeline_count; i++) {
    const struct address_pipeline *pipeline = &addresses->pipelines[i];
    for (size_t j = 0; j < pipeline->count; j++)
      if (pipeline->counts[j].module != NO_MODULE)
        code_points_add(&resolver.modules[pipeline->counts[j].module].points,
                        pipeline->counts[j].address);
  }
  return resolver;
}

void resolver_free(struct resolver *resolver) {
  for (size_t i = 0; i < resolver->addresses->module_count; i++) {
    code_points_free(&resolver->modules[i].points);
    free(resolver->modules[i].problem);
  }
  free(resolver->modules);
  json_decref(resolver->pool);
}

static bool is_stub(const struct binary *binary, uint64_t address) {
  static const char *const names[] = {".plt", ".plt.sec", ".plt.got"};
  Elf *elf = binary->code.elf ? binary->code.elf : binary->debug.elf;
  GElf_Shdr header;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (gelf_getshdr(binary_section(elf, names[i]), &header) &&
        address - header.sh_addr < header.sh_size)
      return true;
  return false;
}

static void name_the_rest(struct code_point *point, const struct binary *binary,
                          const struct symbols *symbols, json_t *pool) {
  if (!point->depth)
    code_point_set_frame(point, 0, (struct code_frame){0});
  for (size_t i = 1; i < point->depth; i++)
    if (!point->frames[i].function)
      point->frames[i].function = "(inlined code)";
  if (point->frames[0].function)
    return;
  const struct symbol *symbol = symbols_find(symbols, point->address);
  char *name = symbol ? symbols_source_name(symbol->name) : NULL;
  if (name)
    point->frames[0].function = pooled(pool, name);
  else
    point->frames[0].function = is_stub(binary, point->address) ? "(PLT stubs)" : "(unnamed code)";
  free(name);
}

// It takes over libdwarf's complaint.
static char *describe_problem(const char *path, const struct binary *binary, bool has_lines,
                              char *complaint) {
  const struct elf_file *dwarf = binary_dwarf(binary);
  char *problem = NULL;
  if (binary->problem)
    problem = must_copy(binary->problem);
  else if (!has_lines && !complaint)
    problem =
        must_format("%s has no debug information for the sampled code, so no lines, and only the "
                    "functions that have symbols. Build it with -g, or install its debug package.",
                    path);
  else if (dwarf && complaint)
    problem = must_format("Not all of the debug information in %s can be read (%s). Symbols name "
                          "the rest.",
                          dwarf->path, complaint);
  free(complaint);
  return problem;
}

// The kernel's own library, which reads the clocks, has no file.
static bool is_vdso(const struct address_module *module) {
  return strncmp(module->path, "linux-vdso", strlen("linux-vdso")) == 0;
}

static void resolve_module(struct resolver *resolver, int32_t index) {
  const struct address_module *module = &resolver->addresses->modules[index];
  struct resolved_module *out = &resolver->modules[index];
  struct binary binary = binary_open(module, resolver->folders);
  struct symbols symbols = symbols_read(&binary);
  const struct elf_file *dwarf = binary_dwarf(&binary);
  code_points_sort(&out->points);
  char *complaint = dwarf ? debug_info_resolve(dwarf, &out->points, resolver->pool) : NULL;
  bool has_lines = false;
  for (size_t i = 0; i < out->points.count; i++) {
    has_lines |= out->points.list[i].depth > 0;
    name_the_rest(&out->points.list[i], &binary, &symbols, resolver->pool);
  }
  out->problem = describe_problem(module->path, &binary, has_lines, complaint);
  out->is_resolved = true;
  free(symbols.list);
  binary_close(&binary);
}

const struct code_point *resolver_find(struct resolver *resolver,
                                       const struct address_count *count) {
  static struct code_frame frames[] = {{.function = "(unknown code)"}, {.function = "(vdso)"}};
  static const struct code_point unknown = {.frames = &frames[0], .depth = 1};
  static const struct code_point vdso = {.frames = &frames[1], .depth = 1};
  if (count->module == NO_MODULE)
    return &unknown;
  if (is_vdso(&resolver->addresses->modules[count->module]))
    return &vdso;
  struct resolved_module *module = &resolver->modules[count->module];
  if (!module->is_resolved)
    resolve_module(resolver, count->module);
  return &module->points.list[code_points_from(&module->points, count->address)];
}
