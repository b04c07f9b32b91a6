// What is counted of devices, for the calling thread's invocation. Signal-safe and lock-free.
#ifndef PROF_DEVICE_COUNT_H
#define PROF_DEVICE_COUNT_H

#include "core/count.h"

void device_count_operation(enum offload_operation operation, struct profile_operation more);
void device_count_round_trip(uint64_t bytes);

// Counts a launch. Returns its count, or null; the subject's names are the kernel's and the
// device's.
struct count *device_count_launch(const char *kernel, const char *device);
void device_count_kernel_time(struct count *count, uint64_t ns);

#endif
