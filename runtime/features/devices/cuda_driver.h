// What the profiler itself asks of CUDA. All of it goes through the driver: the runtime is usually
// linked statically, out of reach, and its last error belongs to the program. Nothing here waits
// for the device.
#ifndef PROF_CUDA_DRIVER_H
#define PROF_CUDA_DRIVER_H

#include "features/devices/device.h"
#include "features/devices/kernel.h"

// The stream that a call means by this argument.
void *cuda_stream_of(const struct request *request, union word stream);

// The driver cannot tell before the thread has a context.
enum capture { NOT_CAPTURING, CAPTURING, CANNOT_TELL };
enum capture cuda_capture_of(void *stream);

// A CUmemorytype, or 0 for pageable memory, which the driver does not know.
unsigned cuda_memory_type(union word address);

// Null if the driver has no name for a kernel's or a function's handle.
const char *cuda_symbol_of(void *handle, bool may_be_function);

// Of the thread's current context. Never null.
const char *cuda_device_name(void);

// These record an event each, on a stream that is not capturing. If the first succeeds, the caller
// must have the events released.
bool cuda_begin_events(void *stream, struct kernel_events *events);
bool cuda_end_events(void *stream, const struct kernel_events *events);

// Records events that span the time from now until a stream has finished what it has queued. False,
// with nothing to release, if it has nothing queued.
bool cuda_mark_wait(void *stream, struct kernel_events *events);

#endif
