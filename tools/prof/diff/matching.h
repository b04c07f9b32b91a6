// Finds which rows of two pipelines are the same.
#ifndef PROF_MATCHING_H
#define PROF_MATCHING_H

#include "support/catalog.h"

// Returns the index of the old row for each new one, or CATALOG_ABSENT, for the caller to free.
// Marks those old rows in `taken`. The two roots always match.
size_t *matching_find(const struct profile_pipeline *old, const struct profile_pipeline *new,
                      bool *taken);

#endif
