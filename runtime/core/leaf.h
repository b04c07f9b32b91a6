// The leaf word, and the arrays of leaves in the executable and its libraries; see abi.h.
// Every function is lock-free, except that leaves_detach waits for a reader to finish.
#ifndef PROF_LEAF_H
#define PROF_LEAF_H

#include <stdbool.h>

#include "abi/abi.h"
#include "base/atomic.h"

// In the word while the runtime does slow work on the program's thread.
enum { LEAF_PROFILER = 2 };

// From the thread pointer. It changes once, if the executable has a word of its own.
extern intptr_t leaf_word_offset __attribute__((visibility("hidden")));

static inline uint32_t *leaf_word_of(const void *thread_pointer) {
  uintptr_t address = (uintptr_t)thread_pointer + (uintptr_t)LOAD(leaf_word_offset);
  return (uint32_t *)address; // NOLINT(performance-no-int-to-ptr)
}

static inline uint32_t *leaf_word(void) {
  return leaf_word_of(__builtin_thread_pointer());
}

// What a field points to that holds a distance, or null.
static inline void *field_target(const int32_t *field) {
  uintptr_t address = (uintptr_t)field + (uintptr_t)(intptr_t)*field;
  return *field ? (void *)address : NULL; // NOLINT(performance-no-int-to-ptr)
}

static inline const struct prof_site *leaf_site(const struct prof_leaf *leaf) {
  return field_target(&leaf->site);
}

static inline void leaf_set_gate(const struct prof_leaf *leaf, bool is_open) {
  RELEASE(*(uintptr_t *)field_target(&leaf->gate), is_open ? ~(uintptr_t)leaf : 0);
}

// One array. A record is used again once its library has been unloaded.
struct leaf_array {
  struct leaf_array *next;
  const struct prof_leaf *start, *end;
  struct prof_module *modules, *modules_end;
  uint32_t generation; // odd while the library is there
  uint32_t readers;
  bool is_taken, is_executable;
  struct leaf_index *index; // the collector's
};

struct leaf_array *leaf_arrays(void);

// Keeps the library of that generation mapped, until the release. False if it has gone.
bool leaf_array_hold(struct leaf_array *array, uint32_t generation);
void leaf_array_release(struct leaf_array *array);

// Gives the modules the word, and opens their gates.
void leaves_attach(const struct prof_leaves *leaves, struct prof_module *modules,
                   struct prof_module *end);
void leaves_detach(const struct prof_leaves *leaves);

#endif
