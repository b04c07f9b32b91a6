// The functions in a binary's symbol tables, and their names as the source has them.
#ifndef PROF_SYMBOLS_H
#define PROF_SYMBOLS_H

#include "lines/binary.h"

struct symbol {
  uint64_t address, bytes;
  const char *name; // the binary's
  bool is_local;
};

// By address. Of several names for one function, the plainest is last.
struct symbols {
  struct symbol *list; // from malloc
  size_t count;
};

struct symbols symbols_read(const struct binary *binary);

// Null if no function holds the address.
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);

// Demangled, and without parameters, a version or a clone's suffix. From malloc.
char *symbols_source_name(const char *symbol);

bool symbols_is_openmp_body(const char *symbol);

#endif
