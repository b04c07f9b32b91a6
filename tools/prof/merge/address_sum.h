// Adds up the "lines" sections of profiles.
#ifndef PROF_ADDRESS_SUM_H
#define PROF_ADDRESS_SUM_H

#include "model/addresses.h"
#include "support/catalog.h"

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
