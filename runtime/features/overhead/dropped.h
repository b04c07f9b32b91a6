// The tokens that feedback left out of the loaded code. A profile lists them, so that feeding it
// back in its turn does not restore them.
#ifndef PROF_DROPPED_H
#define PROF_DROPPED_H

#include "abi/abi.h"
#include "base/registry.h"

struct dropped {
  struct entry entry;
  struct dropped *next;
  uint64_t name_hash;
};

// Reads the notes of the executable or library that holds the module. Not signal-safe.
void dropped_read_notes(const struct prof_module *module);

const struct dropped *dropped_list(void);

#endif
