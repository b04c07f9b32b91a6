#include "core/call.h"

#include "core/fiber.h"
#include "core/gate.h"

void *call_begin(const struct prof_site *site) {
  struct thread *thread = thread_lock();
  if (!thread)
    return NULL;
  if ((site->line_and_kind & 0xff) == PROF_SITE_SWITCH) {
    void *ticket = fiber_park(thread);
    thread_unlock(thread);
    return ticket;
  }
  struct node *caller = this_thread.token;
  struct node *call = tree_child_at(caller, site);
  uint64_t now_ns = call->label->kind == PROF_SITE_LIBRARY ? 0 : thread_settle(thread);
  if (UNLIKELY(call->label->kind == PROF_SITE_OFFLOAD))
    NOTIFY(offload_begin, thread, site, call, now_ns);
  thread_set_token(call);
  thread_unlock(thread);
  return caller;
}

void *call_begin_at(uintptr_t gate) {
  const struct prof_leaf *call =
      (const struct prof_leaf *)~gate; // NOLINT(performance-no-int-to-ptr)
  struct node *caller = this_thread.token;
  if (!(call->flags & PROF_LEAF_PINNED) && --this_thread.entries_left < 0 &&
      !gate_count_quickly(call, caller))
    gate_count(call, caller);
  return call_begin(leaf_site(call));
}

void call_end(void *token) {
  if (!token)
    return;
  struct thread *thread = thread_lock();
  if (fiber_is_ticket(token)) {
    token = fiber_resume(thread, token);
  } else if (thread && this_thread.token->label->kind != PROF_SITE_LIBRARY) {
    uint64_t now_ns = thread_settle(thread);
    if (UNLIKELY(this_thread.token->label->kind == PROF_SITE_OFFLOAD))
      NOTIFY(offload_end, thread, token, now_ns);
  }
  thread_set_token(token);
  if (thread)
    thread_unlock(thread);
}
