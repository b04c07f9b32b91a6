#include "devices.h"

#include "abi/device_calls.h"
#include "prefix.h"

#include <stdio.h>
#include <string.h>

enum operation { NONE, ALLOC, FREE, WRITE, READ, COPY, LAUNCH, WAIT };

static const struct device_call {
  struct stand_in stand_in;
  enum operation operation;
} calls[] = {
#define ROW(symbol, operation, ...) {{symbol, symbol}, operation},
    DEVICE_CALLS(ROW)
#undef ROW
};

static const struct device_call *find(const char *symbol) {
  for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
    if (strcmp(symbol, calls[i].stand_in.symbol) == 0)
      return &calls[i];
  return NULL;
}

// A row has the name that the source uses: cuMemcpyHtoD for cuMemcpyHtoD_v2_ptds.
bool device_call_find(const char *symbol, struct known_call *call) {
  const struct device_call *found = find(symbol);
  if (!found || found->operation == NONE)
    return false;
  const char *name = symbol + strspn(symbol, "_");
  bool has_suffixes = starts_with(name, "cu") || starts_with(name, "hip");
  size_t length = has_suffixes ? strcspn(name, "_") : strlen(name);
  call->kind = PROF_SITE_OFFLOAD;
  (void)snprintf(call->name, sizeof call->name, "%.*s", (int)length, name);
  return true;
}

const struct stand_in *device_stand_in_find(const char *symbol) {
  const struct device_call *found = find(symbol);
  return found ? &found->stand_in : NULL;
}
