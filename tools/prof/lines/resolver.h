// Turns a profile's sampled addresses into source: by DWARF, else by symbol, else by module alone.
// A module is read when it is first asked about.
#ifndef PROF_RESOLVER_H
#define PROF_RESOLVER_H

#include "lines/code_point.h"
#include "model/addresses.h"

struct resolved_module {
  struct code_points points;
  bool is_resolved;
  char *problem; // a sentence on what is missing, with the remedy; or null
};

struct resolver {
  const struct addresses *addresses;
  const char *folders; // to search, joined by colons; may be null
  struct resolved_module *modules;
  json_t *pool;
};

struct resolver resolver_make(const struct addresses *addresses, const char *folders);
void resolver_free(struct resolver *resolver);

// For one of the profile's own counts. The point has at least one frame, and every frame a name.
const struct code_point *resolver_find(struct resolver *resolver,
                                       const struct address_count *count);

#endif
