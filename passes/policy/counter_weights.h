// What each kind of operation counts for. A pass says what an instruction does and to what; the
// rules, which docs/reference/counts.md gives, are here.
#ifndef PROF_POLICY_COUNTER_WEIGHTS_H
#define PROF_POLICY_COUNTER_WEIGHTS_H

#include "abi/counter_abi.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct counter_weights {
  uint64_t of[PROF_COUNTERS];
};

enum counter_operation {
  COUNTED_NOT,
  COUNTED_ARITHMETIC, // add, subtract, multiply, divide, square root
  COUNTED_FUSED,
  COUNTED_COMPLEX_PRODUCT, // on pairs of lanes
  COUNTED_COMPLEX_FUSED,
  COUNTED_REDUCTION,    // of the lanes to one value
  COUNTED_ACCUMULATION, // the same, from a starting value
  COUNTED_LOAD,
  COUNTED_STORE,
  COUNTED_UPDATE, // an atomic load and store
  COUNTED_GATHER,
  COUNTED_SCATTER,
  COUNTED_BLOCK_LOAD, // these three are of bytes, in any number of accesses
  COUNTED_BLOCK_STORE,
  COUNTED_BLOCK_COPY,
};

// What is operated on. Of a scalable vector, the part for each 128 bits of a register.
struct counter_shape {
  uint64_t bytes;
  uint64_t lanes;
  bool is_vector, is_floating;
};

void counter_weigh(struct counter_weights *sum, enum counter_operation operation,
                   struct counter_shape shape);

bool counter_is_nothing(const struct counter_weights *weights);

// Adds an instruction's weights to those of its piece, and of one unit of its amount if it has one;
// if not, the two are the same. An access is one however long its vector.
void counter_add_work(struct counter_weights *piece, struct counter_weights *unit,
                      const struct counter_weights *work);

// An intrinsic, built-in or internal function of either compiler.
struct counter_intrinsic {
  enum counter_operation operation;
  bool is_on_argument; // its shape is that of its widest argument, and not of its result
  bool is_one_lane;    // it works on the first lane of a vector
};
struct counter_intrinsic counter_intrinsic_named(const char *name);

// A function of the C library that stands for an operation. The size of a block is argument 2.
enum counter_operation counter_library_operation(const char *symbol);

#ifdef __cplusplus
}
#endif

#endif
