// With -gsplit-dwarf, a binary keeps only the skeleton of each unit: its ranges and its line table.
// Its functions are in a .dwo file.
#ifndef PROF_SPLIT_UNIT_H
#define PROF_SPLIT_UNIT_H

#include "lines/dwarf_entry.h"

// All zeros is none.
struct split_unit {
  Dwarf_Die unit;
  struct dwarf_file dwarf;
  struct elf_file elf;
  Dwarf_Debug tied; // the binary again: a tie makes libdwarf take it over
};

// The other part of a skeleton. None if the unit is whole, and with a complaint in `skeletons` if
// the part is missing or of another build.
struct split_unit split_unit_open(const struct elf_file *binary, struct dwarf_file *skeletons,
                                  Dwarf_Die skeleton);
void split_unit_close(struct split_unit *split);

#endif
