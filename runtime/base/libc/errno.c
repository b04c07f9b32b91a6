#include <errno.h>
#include <stdbool.h>

#include "base/atomic.h"
#include "base/libc/own.h"
#include "base/spare_errno.h"

DECLARE_HOST(__errno_location);

int *OWN(__errno_location)(void) {
  uintptr_t stack = LOAD(spare_errno.stack);
  bool is_on_it = stack && (uintptr_t)__builtin_frame_address(0) - stack < SPARE_ERRNO_STACK_BYTES;
  return is_on_it ? &spare_errno.value : HOST(__errno_location)();
}
