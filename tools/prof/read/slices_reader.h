// Reads the slices of a pipeline: "slowest", "bands", "groups" and "series".
#ifndef PROF_SLICES_READER_H
#define PROF_SLICES_READER_H

#include "model/slices.h"
#include "support/fields.h"

// Null if it has none. The caller frees the result, even after an error.
struct profile_slices *slices_read(struct reading *reading, const json_t *pipeline,
                                   size_t source_count);

#endif
