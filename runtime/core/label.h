// What a row is called. Labels are unique, never freed, and own copies of their texts, so they
// outlive the library or the buffer that named them. Every function is signal-safe and lock-free.
#ifndef PROF_LABEL_H
#define PROF_LABEL_H

#include <stdbool.h>

#include "abi/abi.h"
#include "base/registry.h"

// Kinds of label beyond those of sites: a parameter's name and text, and five rows.
enum {
  LABEL_KEY = PROF_SITE_KINDS,
  LABEL_TEXT,
  LABEL_SUSPENDED,
  LABEL_UNSAMPLED,
  LABEL_POOL_BUSY,
  LABEL_THREAD,
  LABEL_PROFILER,
  LABEL_KINDS
};

// A row may be named after the function that started it. The role of a loop also names its pool.
enum label_role { ROLE_OWN, ROLE_TASK, ROLE_HALIDE_LOOP, ROLE_TBB_LOOP, ROLES };

enum { LABEL_MOST_NAME_BYTES = 1024 };

struct label {
  struct entry entry;
  uint64_t identity;
  const char *name, *symbol;
  const char *file, *signature; // may be null
  uint32_t line;
  uint32_t kind;
  enum label_role role;

  // Only the label of a site has these. See core/gate.h, call_tree.c and sampler/trunk.c.
  bool has_gate, is_folded_over;
  bool lacks_token;         // some leaf with this row has callees and never takes one
  uint32_t closed_gates;    // now
  const struct label *host; // if it has callees: itself, or the function that it was inlined into
  uint64_t earned, paid_round, found_ns, closed_since_ns, closed_for_ns;
};

extern const struct label label_process, label_idle, label_suspended, label_unsampled,
    label_other_calls, label_pool_busy, label_unnamed, label_profiler;

static inline uint64_t site_identity(const struct prof_site *site) {
  return (uint64_t)site->key_top << 32 | site->key;
}

static inline bool label_is_function(const struct label *label) {
  return label->kind == PROF_SITE_FUNCTION || label->kind == PROF_SITE_PIPELINE ||
         label->kind == PROF_SITE_SPIN || label->kind == PROF_SITE_WORKER;
}

// Null without memory.
const struct label *label_of_site(const struct prof_site *site);

// A region, pipeline or text named at run time. Never null: past the limit on names of its kind,
// or without memory, it is a label that stands for all the rest.
const struct label *label_of_name(uint32_t kind, const char *name);

// "NAME (task)" or "NAME (parallel loop)". Null without memory.
const struct label *label_in_role(const struct label *function, enum label_role role);

// Fills in "thread NAME", for the threads that start in a function. False without memory.
bool label_make_thread(struct label *label, const struct label *start);

// The distinct compiler and optimisation settings of the instrumented code.
struct build {
  struct build *next;
  char text[];
};
void label_note_build(const char *text);
const struct build *label_builds(void);

#endif
