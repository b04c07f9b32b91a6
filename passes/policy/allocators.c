#include "allocators.h"

#include "allocator_calls.h"

#include <string.h>

#define ROW(symbol, row, ...) {symbol, row},
static const struct stand_in allocators[] = {ALLOCATOR_CALLS(ROW)};

const struct stand_in *stand_in_under(const struct options *options, const char *symbol) {
  for (size_t i = 0; options->memory && i < sizeof allocators / sizeof *allocators; i++)
    if (strcmp(symbol, allocators[i].symbol) == 0)
      return &allocators[i];
  return stand_in_find(symbol);
}
