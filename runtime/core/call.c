#include "core/call.h"

#include "core/thread.h"
#include "features/trace/trace.h"

void *call_begin(const struct prof_site *site) {
  struct thread *thread = thread_lock();
  if (!thread)
    return NULL;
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
  if (thread && this_thread.token->label->kind == PROF_SITE_OFFLOAD)
    visit_end(thread, token, thread_settle(thread));
  else if (thread && this_thread.token->label->kind != PROF_SITE_LIBRARY)
    thread_settle(thread);
  RELEASE(this_thread.token, token);
  if (thread)
    thread_unlock(thread);
}
