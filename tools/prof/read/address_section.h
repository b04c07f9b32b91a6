// Reading and merging the "lines" section of a profile.
#ifndef PROF_ADDRESS_SECTION_H
#define PROF_ADDRESS_SECTION_H

#include "model/addresses.h"
#include "support/catalog.h"
#include "support/fields.h"

// Null if the profile has none.
struct addresses *address_section_read(struct reading *reading, const json_t *root);

// Modules match by build-id, wherever they were loaded. All zeros is empty.
struct address_sum {
  struct addresses *sum;
  struct catalog modules, pipelines;
  struct catalog *places; // of each pipeline
};

// `more` may be null.
void address_sum_add(struct address_sum *sum, const struct addresses *more);

// Hands over the sum, which is null if nothing was added, and frees the rest.
struct addresses *address_sum_finish(struct address_sum *sum);

#endif
