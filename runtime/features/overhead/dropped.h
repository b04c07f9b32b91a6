// The tokens that feedback left out of the loaded code. A profile lists them, so that feeding it
// back in its turn does not restore them.
#ifndef PROF_DROPPED_H
#define PROF_DROPPED_H

#include "base/registry.h"

struct dropped {
  struct entry entry;
  struct dropped *next;
  uint64_t name_hash;
};

void dropped_add(uint64_t name_hash);

const struct dropped *dropped_list(void);

#endif
