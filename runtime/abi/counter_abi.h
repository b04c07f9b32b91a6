// What code that was built with the `counters` option shares with the runtime.
//
// Such code does not add up operations. It counts how often its stretches run, in the slots of an
// array, and a table of weights says what one run of each stands for. A thread has an array for
// each pair of a token and a table, so a stretch costs one addition to memory that is the thread's
// own:
//
//   cache = the thread's word after its token
//   array = cache + *(cache + ((token + (int32_t)key_top) & PROF_COUNTER_CACHE_MASK))
//   if (array->tag != (token ^ (key_top << 32 | key))) array = module.miss(token, weights)
//   array->runs[3] += 1
//
// An array is good until the next call or token write.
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
  PROF_COUNTER_CACHE_OFFSET = 8, // from the token
  PROF_COUNTER_CACHE_MASK = 1023 * 8,
  PROF_COUNTER_SLOTS_OFFSET = 8, // the tag comes first
};

// Its site has no texts. The identity is a hash of the weights, and the line is the number of
// slots.
// Its key is even and not 0, so that no node is ever taken for its array.
struct prof_weights {
  struct prof_site site;
  uint32_t of[][PROF_COUNTERS];
};

#endif
