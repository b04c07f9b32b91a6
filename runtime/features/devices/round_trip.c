#include "features/devices/round_trip.h"

#include "features/devices/device_count.h"
#include "features/devices/device_thread.h"

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 32);
}

void round_trip_note(enum offload_operation operation, const void *host, const void *device,
                     uint64_t bytes) {
  struct thread *thread = this_thread.record;
  struct round_trips *trips = &devices_of(thread)->round_trips;
  uint64_t buffer = mix(mix(mix(1, (uintptr_t)host), (uintptr_t)device), bytes);
  uint64_t key = mix(buffer, job_invocation(thread->job)) | 1;
  uint64_t *read = NULL;
  for (int i = 0; i < ROUND_TRIP_READS; i++)
    read = trips->reads[i] == key ? &trips->reads[i] : read;
  if (operation == OFFLOAD_READ && bytes && !read) {
    trips->reads[trips->read_count++ % ROUND_TRIP_READS] = key;
  } else if (operation == OFFLOAD_WRITE && read) {
    *read = 0;
    device_count_round_trip(bytes);
  }
}
