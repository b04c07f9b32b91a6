// Finds buffers that a thread reads from a device and then, in the same invocation, writes back.
#ifndef PROF_ROUND_TRIP_H
#define PROF_ROUND_TRIP_H

#include <stdint.h>

#include "model/profile.h"

enum { ROUND_TRIP_READS = 8 };

// A thread's latest reads, each as a hash of its invocation and buffer.
struct round_trips {
  uint64_t reads[ROUND_TRIP_READS];
  uint32_t read_count;
};

// Notes a transfer by a thread that is in a device call. `device` is null where a directive chose
// it.
void round_trip_note(enum offload_operation operation, const void *host, const void *device,
                     uint64_t bytes);

#endif
