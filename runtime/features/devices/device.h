// The one stand-in for all the calls of device_calls.h, and what their handlers share. The runtime
// has no header or library of any device API, so a call is a list of words. These functions call
// into drivers, and are as signal-safe as those are.
#ifndef PROF_DEVICE_H
#define PROF_DEVICE_H

#include "abi/device_calls.h"
#include "core/count.h"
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

// The first three are for calls that give 0 for success, a null pointer for failure, and no result.
// A call that fails has moved no bytes.
#define DEVICE_HANDLERS(X)                                                                         \
  X(device_returns_status)                                                                         \
  X(device_returns_handle)                                                                         \
  X(device_returns_nothing)                                                                        \
  X(opencl_create_queue)                                                                           \
  X(opencl_create_queue_from_list)                                                                 \
  X(opencl_create_buffer)                                                                          \
  X(opencl_transfer)                                                                               \
  X(opencl_transfer_region)                                                                        \
  X(opencl_transfer_image)                                                                         \
  X(opencl_map)                                                                                    \
  X(opencl_launch)                                                                                 \
  X(cuda_on_stream)                                                                                \
  X(cuda_read_on_stream)                                                                           \
  X(cuda_blocking_copy)                                                                            \
  X(cuda_copy)                                                                                     \
  X(cuda_copy_rows)                                                                                \
  X(cuda_allocate_rows)                                                                            \
  X(cuda_register)                                                                                 \
  X(cuda_launch_stub)                                                                              \
  X(cuda_launch_kernel)                                                                            \
  X(cuda_launch_configured)                                                                        \
  X(cuda_launch_function)                                                                          \
  X(cuda_launch_configured_function)                                                               \
  X(cuda_launch_graph)                                                                             \
  X(target_kernel)                                                                                 \
  X(target_enter)                                                                                  \
  X(target_exit)                                                                                   \
  X(target_update)                                                                                 \
  X(target_copy)                                                                                   \
  X(gomp_kernel)                                                                                   \
  X(gomp_begin_data)                                                                               \
  X(gomp_end_data)                                                                                 \
  X(gomp_enter)                                                                                    \
  X(gomp_exit)                                                                                     \
  X(gomp_enter_or_exit)                                                                            \
  X(gomp_update)

#define DEVICE_DECLARE(handler) device_handler handler;
DEVICE_HANDLERS(DEVICE_DECLARE)

#define DEVICE_NUMBER(handler) HANDLER_##handler,
enum device_handler_number { DEVICE_HANDLERS(DEVICE_NUMBER) };

// There are many, so none holds a pointer, which would take a relocation of 24 bytes.
struct device_call {
  uint8_t operation, arity;
  int8_t bytes_argument;
  uint8_t handler; // enum device_handler_number
  char symbol[];
};

// Its function is null if the symbol is no device call.
struct stand_in device_stand_in(uint64_t symbol);

// Counts one more operation that the current call performs, with no time of its own.
void device_add(enum offload_operation operation, uint64_t bytes);

// Fills in a function pointer from the program's libraries, or from that one if it is loaded.
// Nothing is loaded for it. False if there is no such function.
#define DEVICE_FIND(pointer, library, name) device_find((void **)&(pointer), library, name)
bool device_find(void **function, const char *library, const char *name);

#endif
