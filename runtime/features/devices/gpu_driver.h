// What the profiler itself asks of CUDA and HIP. Nothing here waits for the device, or changes the
// last error that the program would read.
//
// For CUDA all of it goes through the driver API: the runtime is usually linked statically, out of
// reach, and the driver keeps no last error. HIP has one library, with like functions, whose every
// call sets the last error. So it is asked only while that is clear, and it is left clear.
#ifndef PROF_GPU_DRIVER_H
#define PROF_GPU_DRIVER_H

#include "features/devices/device.h"
#include "features/devices/gpu_types.h"
#include "features/devices/kernel.h"

// The driver that serves a call.
struct gpu_driver *gpu_driver_of(const struct request *request);

// The stream that a call means by this argument.
void *gpu_stream_of(const struct request *request, void *stream);

// The driver cannot tell before the thread has a context.
enum capture { NOT_CAPTURING, CAPTURING, CANNOT_TELL };
enum capture gpu_capture_of(struct gpu_driver *driver, void *stream);

// What kind of memory an address is in, and one end of a copy that the driver API describes.
enum gpu_memory { GPU_PAGEABLE, GPU_HOST, GPU_DEVICE };
enum gpu_memory gpu_memory_at(struct gpu_driver *driver, const void *address);
enum gpu_memory gpu_memory_of_end(struct gpu_driver *driver, const struct gpu_driver_end *end);

// 0 if it is not known.
uint64_t gpu_element_bytes(struct gpu_driver *driver, void *array);

// Null if the driver has no name for a kernel's or a function's handle.
const char *gpu_symbol_of(struct gpu_driver *driver, void *handle, bool may_be_function);

// Of the thread's current context. Never null.
const char *gpu_device_name(struct gpu_driver *driver);

// These record an event each, on a stream that is not capturing. If the first succeeds, the caller
// must have the events released.
bool gpu_begin_events(struct gpu_driver *driver, void *stream, struct kernel_events *events);
bool gpu_end_events(void *stream, const struct kernel_events *events);

// Records events that span the time from now until a stream has finished what it has queued. False,
// with nothing to release, if it has nothing queued.
bool gpu_mark_wait(struct gpu_driver *driver, void *stream, struct kernel_events *events);

// Call it when the program is about to destroy a context.
void gpu_note_reset(struct gpu_driver *driver);

#endif
