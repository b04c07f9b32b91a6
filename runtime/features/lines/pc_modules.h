// The executable and the libraries that the process has had loaded. Samples are placed as they are
// drained, so a library that is unloaded later keeps its own. Call with the collector's lock held.
#ifndef PROF_PC_MODULES_H
#define PROF_PC_MODULES_H

#include "model/addresses.h"

struct pc_place {
  int32_t module; // or NO_MODULE, with an address of 0
  uint64_t address;
};

// False without memory.
bool pc_modules_initialize(void);

// A round is one drain of all the rings. The loader is asked what has changed just before it, and
// again at its first placing.
void pc_modules_begin_round(void);
struct pc_place pc_modules_place(uint64_t program_counter);

bool pc_modules_take(struct addresses *out);

#endif
