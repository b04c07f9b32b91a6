// What a thread's record holds for the devices.
#ifndef PROF_DEVICE_THREAD_H
#define PROF_DEVICE_THREAD_H

#include "features/devices/device_visit.h"
#include "features/devices/round_trip.h"

struct device_thread {
  struct visit visit;
  struct round_trips round_trips;
};

#endif
