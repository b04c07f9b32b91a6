// Until a sequence of line rows names a file, its rows are in file 1. In DWARF 5, libdwarf 20210528
// reports them in file 0, which is another file, and which a sequence may also name. Only the line
// program itself tells the two apart.
#ifndef PROF_FIRST_FILE_H
#define PROF_FIRST_FILE_H

#include "lines/binary.h"

// Sets the flag of each such row, among the first `row_count` of the DWARF 5 table at `offset`.
void first_file_find_rows(Elf *elf, uint64_t offset, bool *flags, size_t row_count);

#endif
