#include "features/devices/device_visit.h"

#include <string.h>

#include "features/devices/device_count.h"
#include "features/devices/device_thread.h"
#include "features/devices/device_trace.h"
#include "model/profile.h"

// For the rows of directives, until a stand-in knows better.
static enum offload_operation operation_of(const char *row) {
  if (strstr(row, " wait"))
    return OFFLOAD_WAIT;
  if (strstr(row, " data") || strstr(row, " update"))
    return OFFLOAD_WRITE;
  return strstr(row, "_memcpy") ? OFFLOAD_COPY : OFFLOAD_LAUNCH;
}

void visit_begin(struct thread *thread, const struct node *call, uint64_t now_ns) {
  const struct node *caller = this_thread.token;
  for (const struct node *node = caller; node->head.depth; node = node_parent(node))
    if (node->label->kind == PROF_SITE_OFFLOAD)
      return;
  devices_of(thread)->visit =
      (struct visit){.caller = caller, .call = call, .calls = 1, .start_ns = now_ns};
}

struct visit *visit_claim(void) {
  struct visit *visit = &devices_of(this_thread.record)->visit;
  if (visit->call != this_thread.token || visit->is_claimed)
    return NULL;
  visit->is_claimed = true;
  return visit;
}

void visit_end(struct thread *thread, const struct node *caller, uint64_t now_ns) {
  struct visit visit = devices_of(thread)->visit;
  if (visit.caller != caller)
    return;
  devices_of(thread)->visit = (struct visit){0};
  TRACE(trace_call_end(thread, &visit, now_ns));
  uint64_t ns = now_ns > visit.start_ns ? now_ns - visit.start_ns : 0;
  uint64_t waited_ns = visit.waited_ns < ns ? visit.waited_ns : ns;
  device_count_operation(
      visit.is_claimed ? visit.operation : operation_of(visit.call->label->name),
      (struct profile_operation){.calls = visit.calls, .ns = ns - waited_ns, .bytes = visit.bytes});
  if (waited_ns)
    device_count_operation(OFFLOAD_WAIT, (struct profile_operation){.ns = waited_ns});
}
