// Device calls and kernels in the event log. Call these through TRACE. All are signal-safe and
// lock-free, and those that take a thread need it locked.
#ifndef PROF_DEVICE_TRACE_H
#define PROF_DEVICE_TRACE_H

#include "features/devices/device_visit.h"
#include "features/trace/trace.h"

struct request;

// Around a visit to a device; and, from its stand-in, what it asks for and what its maps move.
void trace_call_begin(struct thread *thread, const struct prof_site *site);
void trace_call_end(struct thread *thread, const struct visit *visit, uint64_t now_ns);
void trace_request(const struct request *request);
void trace_transfer(uint32_t operation, uint64_t bytes);

// A run is not written until each kernel that it launched has finished.
struct subject;
struct kernel_events;
void trace_kernel_launched(struct trace_kernel *kernel, const struct subject *subject);
void trace_kernel_finished(const struct trace_kernel *kernel, const struct kernel_events *events,
                           uint64_t ns);

#endif
