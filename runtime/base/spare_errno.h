// A thread that libc did not make shares its maker's thread-local storage, and so its errno. The
// runtime's code uses this errno instead while it runs on this stack; see libc/errno.c.
#ifndef PROF_SPARE_ERRNO_H
#define PROF_SPARE_ERRNO_H

#include <stdint.h>

enum { SPARE_ERRNO_STACK_BYTES = 256 << 10 };

extern struct spare_errno {
  uintptr_t stack; // its lowest address, or 0
  int value;
} spare_errno __attribute__((visibility("hidden")));

#endif
