#include "frame.h"

#include "invocation.h"
#include "warning.h"

void frame_ignore_begin(struct thread *thread, enum frame_kind kind) {
  thread->ignored[kind]++;
  warning_raise(WARNING_NESTING_LIMIT, NULL);
}

bool frame_ignore_end(struct thread *thread, enum frame_kind kind) {
  if (!thread->ignored[kind])
    return false;
  thread->ignored[kind]--;
  return true;
}

static void pop(struct thread *thread) {
  struct frame *frame = &thread->frames[--thread->depth];
  if (frame->kind == FRAME_PASSIVE)
    return;
  uint64_t now_ns = frame->kind == FRAME_REGION ? 0 : thread_settle(thread);
  struct place outer = frame->outer;
  if (frame->kind != FRAME_TEAM && frame->kind != FRAME_MEMBER)
    outer.token = this_thread.token; // only these two changed it
  thread_move(thread, outer);
  if (frame->kind == FRAME_INVOCATION)
    invocation_finish(thread, frame->job, frame->handle, frame->tally, now_ns);
  else if (frame->kind == FRAME_TEAM)
    job_retire(frame->job, job_end(frame->job, frame->handle), now_ns, &thread->spares);
}

// Takes a region out from under the frames above it, and gives them the contexts that they would
// have had without it.
static void remove_region(struct thread *thread, struct frame *frame) {
  const struct context *context = frame->outer.context;
  bool is_inherited = true;
  for (struct frame *top = frame_top(thread); frame < top; frame++) {
    *frame = frame[1];
    if (!is_inherited)
      continue;
    frame->outer.context = context;
    if (frame->kind == FRAME_REGION)
      context = context_of_region(context, frame->outer.token, frame->region);
    else
      is_inherited = frame->kind == FRAME_PASSIVE;
  }
  thread->depth--;
  if (is_inherited)
    RELEASE(thread->context, context);
}

void frame_end(struct thread *thread, struct frame *frame) {
  if (frame->kind == FRAME_REGION) {
    remove_region(thread, frame);
    return;
  }
  if (frame->kind == FRAME_PASSIVE) { // it stands for nothing, so it ends nothing else
    for (struct frame *top = frame_top(thread); frame < top; frame++)
      *frame = frame[1];
    thread->depth--;
    return;
  }
  while (&thread->frames[thread->depth] > frame)
    pop(thread);
}

// A mark that is not there belongs to a frame that something further out has ended already.
void frame_leave(uint64_t mark) {
  struct thread *thread = mark ? thread_lock() : NULL;
  if (!thread)
    return;
  for (uint32_t i = thread->depth; i-- > 0;) {
    if (thread->frames[i].mark == mark) {
      frame_end(thread, &thread->frames[i]);
      break;
    }
  }
  thread_unlock(thread);
}

uint64_t frame_jump_mark(void) {
  struct thread *thread = thread_lock();
  if (!thread)
    return 0;
  uint64_t mark = thread->last_mark;
  thread_unlock(thread);
  return mark;
}

// The thread was not in the runtime at setjmp. If it seems to be now, a signal handler jumped out.
void frame_jump_landed(uint64_t mark) {
  if (!mark || !this_thread.record)
    return;
  this_thread.record->is_busy = false;
  struct thread *thread = thread_lock();
  if (thread->version % 2)
    STORE(thread->version, thread->version + 1);
  for (uint32_t i = thread->depth; i-- > 0 && thread->frames[i].mark > mark;)
    if (thread->frames[i].is_scoped)
      frame_end(thread, &thread->frames[i]);
  thread_unlock(thread);
}

void frame_end_all(void) {
  struct thread *thread = this_thread.record ? thread_lock() : NULL;
  if (!thread)
    return;
  while (thread->depth)
    pop(thread);
  thread_unlock(thread);
}
