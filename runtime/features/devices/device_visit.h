// The time, calls and bytes of a thread's calls to devices. The hooks around a known call open and
// close a visit, and the call's stand-in, if it has one, says in between what the call did. A call
// inside another is no visit, so no time is counted twice.
#ifndef PROF_DEVICE_VISIT_H
#define PROF_DEVICE_VISIT_H

#include <stdbool.h>

#include "core/call_tree.h"

struct visit {
  const struct node *caller, *call; // null between visits
  bool is_claimed;
  uint32_t operation; // enum offload_operation
  uint64_t calls, bytes;
  uint64_t start_ns;
  uint64_t waited_ns; // the part of a transfer that went to earlier work on the device
};

struct thread;

// For a locked thread that enters an offload row, or returns to `caller` from one. Signal-safe.
void visit_begin(struct thread *thread, const struct node *call, uint64_t now_ns);
void visit_end(struct thread *thread, const struct node *caller, uint64_t now_ns);

// For a stand-in: the visit that its call is, or null.
struct visit *visit_claim(void);

#endif
