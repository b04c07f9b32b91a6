// Cleans up when an exception or a cancellation leaves a stand-in. A cleanup written in C would
// need the personality routine of libgcc_s, so the function gets one of ours instead.
#ifndef PROF_CLEANUP_H
#define PROF_CLEANUP_H

#include <unwind.h>

// Defines a routine that calls `cleanup`.
#define UNWIND_ROUTINE(name, cleanup)                                                              \
  static __attribute__((used)) _Unwind_Reason_Code name(int version, _Unwind_Action actions) {     \
    (void)version;                                                                                 \
    if (actions & _UA_CLEANUP_PHASE)                                                               \
      (cleanup)();                                                                                 \
    return _URC_CONTINUE_UNWIND;                                                                   \
  }

// In a function that is never inlined. The routine's address is 4 bytes, and relative.
#define ON_UNWIND(name) __asm__ volatile(".cfi_personality 0x1b, " #name)

#endif
