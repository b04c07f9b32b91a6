// Kernels that have been launched, and whose time on the device is not yet known. Nothing waits
// for one: the program's own threads ask about them after their later device calls. Lock-free.
//
// For the kernels that no such call follows, each API sets an exit handler at its first launch. The
// report comes too late to ask: by then the driver has shut down. Exit handlers run newest first,
// so ours comes before the driver's.
#ifndef PROF_KERNEL_H
#define PROF_KERNEL_H

#include "core/count.h"

// The device's own record of one launch.
struct kernel_events {
  // Must not block. False while the kernel runs; otherwise it gives the time, 0 if that is unknown.
  bool (*read)(const struct kernel_events *events, uint64_t *ns);
  void (*release)(const struct kernel_events *events);
  void *start, *end;
  void *owner; // for the two functions
};

// Counts a launch for the calling thread's invocation. It takes over the events, which may be null.
void kernel_launched(const char *name, const char *device, const struct kernel_events *events);

// How long a finished kernel was queued before it started. False if it is not OpenCL's.
bool opencl_queued_ns(const struct kernel_events *events, uint64_t *ns);

bool kernel_any_is_pending(void);

// Credits those that have finished. Unless `is_thorough` it gives up after a few that have not.
void kernel_collect(bool is_thorough);

// In the child of a fork, to which the events mean nothing.
void kernel_forget_all(void);

#endif
