// What code that was built with the `counters` option shares with the runtime.
//
// Such code does not add up operations. It counts how often its stretches run, in the slots of a
// plate, and a table of weights says what one run of each stands for. A thread has a plate for each
// pair of a token and a table, so a stretch costs one addition to memory that is the thread's own:
//
//   cache = the thread's word after its token
//   plate = cache + *(cache + ((token + (int32_t)key_top) & PROF_PLATE_CACHE_MASK))
//   if (plate->tag != (token ^ (key_top << 32 | key))) plate = module.miss(token, weights)
//   plate->slots[3] += 1
//
// A plate is good until the next call or token write.
#ifndef PROF_COUNTER_ABI_H
#define PROF_COUNTER_ABI_H

#include "abi/abi.h"

// As in `enum counter` of the profile.
enum prof_counter {
  PROF_CALLS,
  PROF_FLOPS,
  PROF_VECTOR_FLOPS,
  PROF_DOUBLE_FLOPS,
  PROF_LOADED_BYTES,
  PROF_STORED_BYTES,
  PROF_SCALAR_ACCESSES,
  PROF_VECTOR_ACCESSES,
  PROF_GATHER_ACCESSES,
  PROF_COUNTERS
};

enum {
  PROF_SITE_WEIGHTS = 0xff, // in place of a site's kind
  PROF_MOST_SLOTS = 128,
  PROF_PLATE_CACHE_OFFSET = 8, // from the token
  PROF_PLATE_CACHE_MASK = 1023 * 8,
  PROF_PLATE_SLOTS_OFFSET = 8, // the tag comes first
};

// Its site has no texts. The identity is a hash of the weights, and the line is the number of
// slots.
// Its key is even and not 0, so that no node is ever taken for its plate.
struct prof_weights {
  struct prof_site site;
  uint32_t of[][PROF_COUNTERS];
};

#endif
