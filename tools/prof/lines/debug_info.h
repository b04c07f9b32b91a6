// Resolves addresses by a file's DWARF. Only the units that hold one of them are read.
#ifndef PROF_DEBUG_INFO_H
#define PROF_DEBUG_INFO_H

#include "lines/binary.h"
#include "lines/code_point.h"

// Gives frames to those of the sorted points that it can. A frame's function may be null. Returns
// libdwarf's first complaint, from malloc, or null.
char *debug_info_resolve(const struct elf_file *file, struct code_points *points, json_t *pool);

#endif
