// How many bytes are held, and the most that ever were. One thread, the owner, changes a level with
// plain stores, and all others with atomic additions to words of their own. Signal-safe, provided
// that a handler never acts as the owner while its thread does.
//
// The sums only grow, and what came in is read before what went out, so no reading is too high. A
// level peaks just before a release or at its end, and is read at both, so none is missed.
#ifndef PROF_LEVEL_H
#define PROF_LEVEL_H

#include <stdbool.h>
#include <stdint.h>

#include "base/atomic.h"

struct level {
  struct level_side {
    uint64_t in, out;
    int64_t peak;
  } own, shared;
};

static inline uint64_t level_all_in(const struct level *level) {
  return ACQUIRE(level->own.in) + ACQUIRE(level->shared.in);
}

static inline int64_t level_held(const struct level *level) {
  uint64_t in = level_all_in(level);
  return (int64_t)(in - ACQUIRE(level->own.out) - ACQUIRE(level->shared.out));
}

static inline void level_raise_peak(struct level *level, int64_t bytes) {
  int64_t seen = LOAD(level->shared.peak);
  while (bytes > seen && !COMPARE_SWAP(level->shared.peak, seen, bytes)) {
  }
}

static inline void level_hold(struct level *level, bool is_owner, uint64_t bytes) {
  if (is_owner)
    RELEASE(level->own.in, LOAD(level->own.in) + bytes);
  else
    __atomic_fetch_add(&level->shared.in, bytes, __ATOMIC_ACQ_REL);
}

static inline void level_release(struct level *level, bool is_owner, uint64_t bytes) {
  int64_t held = level_held(level);
  if (is_owner) {
    if (held > LOAD(level->own.peak))
      STORE(level->own.peak, held);
    RELEASE(level->own.out, LOAD(level->own.out) + bytes);
  } else {
    level_raise_peak(level, held);
    __atomic_fetch_add(&level->shared.out, bytes, __ATOMIC_ACQ_REL);
  }
}

static inline int64_t level_peak(const struct level *level) {
  int64_t held = level_held(level);
  int64_t own = LOAD(level->own.peak);
  int64_t shared = LOAD(level->shared.peak);
  int64_t peak = own > shared ? own : shared;
  return held > peak ? held : peak;
}

// Any thread may do this: it leaves the owner's sums alone. Returns the peak until then.
static inline int64_t level_empty(struct level *level) {
  int64_t peak = level_peak(level);
  uint64_t own_out = ACQUIRE(level->own.out);
  STORE(level->shared.out, level_all_in(level) - own_out);
  STORE(level->own.peak, 0);
  STORE(level->shared.peak, 0);
  return peak;
}

#endif
