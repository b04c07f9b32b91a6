// The one stand-in for all the calls of device_calls.h, and what their handlers share. The runtime
// has no header or library of any device API, so a call is a list of words. These functions call
// into drivers, and are as signal-safe as those are.
#ifndef PROF_DEVICE_H
#define PROF_DEVICE_H

#include "abi/device_calls.h"
#include "calls/divert.h"
#include "features/devices/device_count.h"
#include "features/devices/device_visit.h"
#include "features/devices/round_trip.h"
#include "model/profile.h"

// Only the low half of a word that holds an `int` is defined.
union word {
  uint64_t number;
  void *pointer;
};

struct request {
  const struct device_call *call;
  void (*function)(void);
  union word arguments[DEVICE_MOST_WORDS];
  struct visit *visit; // has the row's operation and bytes; null only where that is NONE
};

// Makes the real call, notes what it did, and returns its result.
typedef union word device_handler(struct request *request);

struct device_call {
  const char *symbol;
  enum offload_operation operation;
  const char *parameters;
  device_handler *handler;
};

// For calls that give 0 for success, a null pointer for failure, and no result. A call that fails
// has moved no bytes.
device_handler device_returns_status, device_returns_handle, device_returns_nothing;

device_handler opencl_create_queue, opencl_create_queue_from_list, opencl_release_queue,
    opencl_queue_info, opencl_event_time, opencl_create_buffer, opencl_transfer,
    opencl_transfer_region, opencl_transfer_image, opencl_map, opencl_launch;
device_handler gpu_call, gpu_reset, gpu_copy, gpu_copy_3d, gpu_copy_3d_peer, gpu_driver_copy_2d,
    gpu_driver_copy_3d, gpu_copy_batch, gpu_copy_3d_batch, gpu_allocate_array, gpu_create_array_2d,
    gpu_create_array_3d;
device_handler gpu_register, gpu_launch_stub, gpu_launch_kernel, gpu_launch_configured,
    gpu_launch_function, gpu_launch_configured_function, gpu_launch_graph;
device_handler target_kernel, target_enter, target_exit, target_update, target_copy;
device_handler gomp_kernel, gomp_begin_data, gomp_end_data, gomp_enter, gomp_exit,
    gomp_enter_or_exit, gomp_update;

// The first word of the first parameter with that letter; null if the call has none.
const union word *device_argument(const struct request *request, char letter);

// Its function is null if the symbol is no device call.
struct stand_in device_stand_in(uint64_t symbol);

// Counts one more operation that the current call performs, with no time of its own.
void device_add(enum offload_operation operation, uint64_t bytes);

// The file that an address is in, or null. A request's function may be in its caller's, as a stub.
const char *device_module_of(const void *function);

// Fills in a function pointer from the program's libraries, or from that one and those it needs.
// Nothing is loaded for it. False if there is no such function.
#define DEVICE_FIND(pointer, library, name) device_find((void **)&(pointer), library, name)
bool device_find(void **function, const char *library, const char *name);

#endif
