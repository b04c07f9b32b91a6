// Calls to devices, and their kernels.
#include "features/devices/device.h"
#include "features/devices/device_thread.h"
#include "features/devices/device_trace.h"
#include "features/devices/kernel.h"

static void begin_call(struct thread *thread, const struct prof_site *site, const struct node *call,
                       uint64_t now_ns) {
  visit_begin(thread, call, now_ns);
  TRACE(trace_call_begin(thread, site));
}

struct feature devices_feature = {
    .bytes[IN_THREAD] = sizeof(struct device_thread),
    .observer = &(const struct observer){.offload_begin = begin_call, .offload_end = visit_end},
    .stand_in = device_stand_in,
    .fork = kernel_forget_all};
