// All that differs between libdwarf 20210528, which Debian 12 has, and its numbered releases, 0.11
// to 2.x.
#ifndef PROF_DWARF_VERSION_H
#define PROF_DWARF_VERSION_H

#include "lines/binary.h"

#include <dwarf.h>
#include <libdwarf.h>

// Debian 12's misplaces the code of every split unit but the first.
extern const bool dwarf_version_reads_split_units;

// Null if it cannot be read. Now and later, the first complaint is left in `*complaint`, from
// malloc.
Dwarf_Debug dwarf_version_open(const struct elf_file *file, char **complaint);
void dwarf_version_close(Dwarf_Debug debug);
void dwarf_version_free_ranges(Dwarf_Debug debug, Dwarf_Ranges *list, Dwarf_Signed count);

// From malloc: the number of the file that each of a line table's rows is in.
Dwarf_Unsigned *dwarf_version_row_files(Elf *elf, Dwarf_Line_Context table, Dwarf_Line *rows,
                                        size_t count);

#endif
