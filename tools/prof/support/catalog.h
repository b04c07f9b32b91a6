// Numbers distinct keys from 0, in the order in which they are first seen.
#ifndef PROF_CATALOG_H
#define PROF_CATALOG_H

#include "model/profile.h"
#include "support/failure.h"

#include <jansson.h>

// All zeros is empty.
struct catalog {
  json_t *numbers;
};

#define CATALOG_ABSENT SIZE_MAX

// Keys are made as by printf. Join their parts with this, a byte that UTF-8 never holds.
#define KEY_BREAK "\xff"

// A new key gets the number catalog_size() had.
PRINTF_LIKE(2) size_t catalog_add(struct catalog *catalog, const char *format, ...);
PRINTF_LIKE(2) size_t catalog_find(const struct catalog *catalog, const char *format, ...);

// Adds a row's kind, symbol, name and file, within a scope such as its parent.
size_t catalog_add_row(struct catalog *catalog, int64_t scope, const struct profile_row *row);

// Adds a profile's pipelines, and returns their numbers for the caller to free. They match by name,
// and the process whatever its name. Several of one name, such as overloads, match in their order.
size_t *catalog_add_pipelines(struct catalog *catalog, const struct profile *profile);

// The same for its thread tables, which match by the symbol of their root.
size_t *catalog_add_threads(struct catalog *catalog, const struct profile *profile);

size_t catalog_size(const struct catalog *catalog);
void catalog_free(struct catalog *catalog);

#endif
