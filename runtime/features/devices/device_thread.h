// What a thread's record holds for the devices.
#ifndef PROF_DEVICE_THREAD_H
#define PROF_DEVICE_THREAD_H

#include "core/thread.h"
#include "features/devices/device_visit.h"
#include "features/devices/round_trip.h"

struct device_thread {
  struct visit visit;
  struct round_trips round_trips;
};

extern struct feature devices_feature __attribute__((visibility("hidden")));

static inline struct device_thread *devices_of(const struct thread *thread) {
  return FEATURE_STATE(devices_feature, IN_THREAD, thread);
}

#endif
