#include "core/call.h"

#include "core/fiber.h"
#include "features/trace/trace.h"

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
  if (call->label->kind == PROF_SITE_OFFLOAD) {
    visit_begin(thread, call, thread_settle(thread));
    TRACE(trace_call_begin(thread, site));
  } else if (call->label->kind != PROF_SITE_LIBRARY) {
    thread_settle(thread);
  }
  RELEASE(this_thread.token, call);
  thread_unlock(thread);
  return caller;
}

void call_end(void *token) {
  if (!token)
    return;
  struct thread *thread = thread_lock();
  if (fiber_is_ticket(token))
    token = fiber_resume(thread, token);
  else if (thread && this_thread.token->label->kind == PROF_SITE_OFFLOAD)
    visit_end(thread, token, thread_settle(thread));
  else if (thread && this_thread.token->label->kind != PROF_SITE_LIBRARY)
    thread_settle(thread);
  RELEASE(this_thread.token, token);
  if (thread)
    thread_unlock(thread);
}
