// What one entry of DWARF says: its code, its name and its place in the source. Damaged or missing
// attributes give nothing, and libdwarf's handler hears of the damage.
#ifndef PROF_DWARF_ENTRY_H
#define PROF_DWARF_ENTRY_H

#include "lines/code_point.h"
#include "lines/dwarf_version.h"
#include "support/catalog.h"

struct dwarf_file {
  Dwarf_Debug debug;
  char **complaint; // as for dwarf_version_open
  json_t *pool;
  struct catalog units;
  struct unit_files {
    const char **paths; // by their numbers in the unit
    size_t count;
  } *files;
  // In a split file: the binary, and the skeleton there that numbers the current unit's files.
  struct dwarf_file *skeletons;
  Dwarf_Die skeleton;
};

void dwarf_file_free(struct dwarf_file *file);

// Null at the end. The last frees the entry that it is given.
Dwarf_Die entry_next_unit(const struct dwarf_file *file);
Dwarf_Die entry_first_child(Dwarf_Die entry);
Dwarf_Die entry_next(const struct dwarf_file *file, Dwarf_Die entry);

Dwarf_Half entry_tag(Dwarf_Die entry);
const char *entry_text(Dwarf_Die entry, Dwarf_Half name); // null without that attribute

struct code_range {
  uint64_t start, end;
};

// From malloc. `base` is the lowest address of the entry's unit.
struct code_range *entry_ranges(const struct dwarf_file *file, Dwarf_Die entry, uint64_t base,
                                size_t *count);

// A source file by its number in the entry's unit; null if there is none.
const char *entry_path(struct dwarf_file *file, Dwarf_Die entry, uint64_t number);

// Of a function or an inlined call. The function's name is null if DWARF has none.
struct code_frame entry_frame(struct dwarf_file *file, Dwarf_Die entry);
struct source_position entry_call_site(struct dwarf_file *file, Dwarf_Die entry);

#endif
