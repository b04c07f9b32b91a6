#include "lines/split_unit.h"

#include "lines/search.h"

#include <stdlib.h>
#include <string.h>

static Dwarf_Sig8 *signature_of(Dwarf_Die unit) {
  Dwarf_Sig8 *signature = NULL;
  dwarf_cu_header_basics(unit, NULL, NULL, NULL, NULL, NULL, NULL, &signature, NULL, NULL, NULL);
  return signature;
}

static Dwarf_Die find_unit(const struct dwarf_file *file, const Dwarf_Sig8 *signature) {
  for (Dwarf_Die unit; (unit = entry_next_unit(file)); dwarf_dealloc_die(unit))
    if (signature_of(unit) && memcmp(signature_of(unit), signature, sizeof *signature) == 0)
      return unit;
  return NULL;
}

// The tie lets libdwarf find the addresses and ranges, which stay in the binary.
static struct split_unit open_at(const char *path, const struct elf_file *binary,
                                 struct dwarf_file *skeletons, Dwarf_Die skeleton) {
  struct split_unit split = {.elf = binary_open_file(path),
                             .dwarf = {.pool = skeletons->pool,
                                       .complaint = skeletons->complaint,
                                       .skeletons = skeletons,
                                       .skeleton = skeleton}};
  if (split.elf.elf && (split.dwarf.debug = dwarf_version_open(&split.elf, skeletons->complaint)) &&
      (split.tied = dwarf_version_open(binary, skeletons->complaint)) &&
      dwarf_set_tied_dbg(split.dwarf.debug, split.tied, NULL) == DW_DLV_OK)
    split.unit = find_unit(&split.dwarf, signature_of(skeleton));
  if (!split.unit)
    split_unit_close(&split);
  return split;
}

// Where it was compiled, or else beside the binary, as after a build folder is copied.
static struct search object_places(const char *binary, const char *folder, const char *name) {
  struct search search = {0};
  search_add(&search,
             *name == '/' || !folder ? must_copy(name) : must_format("%s/%s", folder, name));
  char *beside = must_format("%.*s.", (int)(basename(binary) - binary), binary);
  search_add_tails(&search, beside, search.paths[0]);
  free(beside);
  return search;
}

struct split_unit split_unit_open(const struct elf_file *binary, struct dwarf_file *skeletons,
                                  Dwarf_Die skeleton) {
  struct split_unit split = {0};
  const char *name = entry_text(skeleton, DW_AT_dwo_name);
  name = name ? name : entry_text(skeleton, DW_AT_GNU_dwo_name);
  if (!name || !signature_of(skeleton))
    return split;
  struct search search = object_places(binary->path, entry_text(skeleton, DW_AT_comp_dir), name);
  for (size_t i = 0; dwarf_version_reads_split_units && !split.unit && i < search.count; i++)
    split = open_at(search.paths[i], binary, skeletons, skeleton);
  if (!split.unit && !*skeletons->complaint)
    *skeletons->complaint =
        must_format(dwarf_version_reads_split_units ? "%s is missing, or of another build"
                                                    : "%s needs a newer libdwarf",
                    search.paths[0]);
  search_free(&search);
  return split;
}

void split_unit_close(struct split_unit *split) {
  dwarf_dealloc_die(split->unit);
  if (split->dwarf.debug)
    dwarf_file_free(&split->dwarf);
  if (split->tied)
    dwarf_version_close(split->tied);
  binary_close_file(&split->elf);
  *split = (struct split_unit){0};
}
