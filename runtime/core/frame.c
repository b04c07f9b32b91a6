#include "core/frame.h"

#include <unwind.h>

#include "base/warning.h"
#include "core/interruption.h"
#include "core/invocation.h"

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

static __attribute__((noinline)) void pop_other(struct thread *thread) {
  struct frame *frame = &thread->frames[--thread->depth];
  __atomic_signal_fence(__ATOMIC_SEQ_CST); // for interruption.c
  if (frame->kind == FRAME_PASSIVE)
    return;
  uint64_t now_ns = frame->kind == FRAME_REGION ? 0 : thread_settle(thread);
  if (frame->span.site)
    NOTIFY(span_end, thread, frame, now_ns);
  struct place outer = frame->outer;
  if (frame->kind != FRAME_TEAM && frame->kind != FRAME_MEMBER)
    outer.token = this_thread.token; // only these two changed it
  thread_move(thread, outer);
  if (frame->kind == FRAME_TEAM)
    job_retire(frame->job, job_end(frame->job, frame->handle), now_ns, &thread->spares);
}

static inline void pop(struct thread *thread, struct frame *top) {
  if (top->kind == FRAME_INVOCATION)
    invocation_pop(thread, top);
  else
    pop_other(thread);
}

// Regions and passive frames inherit from the frame below them. The first other one stops that.
void frame_rebase(struct frame *frames, uint32_t count, struct place *current, struct place base) {
  for (struct frame *frame = frames; frame < frames + count; frame++) {
    frame->outer.job = base.job;
    frame->outer.context = base.context;
    if (frame->kind == FRAME_REGION)
      base.context = context_of_region(base.context, frame->outer.token, frame->region);
    else if (frame->kind != FRAME_PASSIVE)
      return;
  }
  current->job = base.job;
  current->context = base.context;
}

void frame_end_from(struct thread *thread, uint32_t depth) {
  while (thread->depth > depth)
    pop(thread, &thread->frames[thread->depth - 1]);
}

// Not inlined, to keep its cost out of the usual end.
static __attribute__((noinline)) void remove_frame(struct thread *thread, uint32_t depth) {
  if (thread->frames[depth].span.site)
    NOTIFY(span_end, thread, &thread->frames[depth], 0);
  struct place base = thread->frames[depth].outer;
  struct place place = thread_place(thread);
  thread->depth--;
  for (uint32_t i = depth; i < thread->depth; i++)
    thread->frames[i] = thread->frames[i + 1];
  frame_rebase(&thread->frames[depth], thread->depth - depth, &place, base);
  NOTIFY(move, thread, thread->job);
  RELEASE(thread->context, place.context);
}

void frame_end(struct thread *thread, struct frame *frame) {
  uint32_t depth = (uint32_t)(frame - thread->frames);
  if (depth + 1 == thread->depth)
    pop(thread, frame);
  else if (frame->kind == FRAME_REGION || frame->kind == FRAME_PASSIVE)
    remove_frame(thread, depth);
  else
    frame_end_from(thread, depth);
}

// Ends the innermost call of a marked function. A recursive one may be only a count.
static void end_marked_call(struct thread *thread, bool is_repeat) {
  for (uint32_t i = thread->depth; i-- > 0;) {
    struct frame *frame = &thread->frames[i];
    if (!frame->is_scoped || (frame->kind != FRAME_INVOCATION && frame->kind != FRAME_PASSIVE))
      continue;
    if (frame->repeats)
      frame->repeats--;
    else if (!is_repeat)
      frame_end(thread, frame);
    return;
  }
}

// A mark that is not there belongs to a frame that something further out has ended already.
static __attribute__((noinline)) void end_marked(struct thread *thread, uint64_t mark) {
  if (mark == FRAME_REPEAT_MARK) {
    end_marked_call(thread, true);
    return;
  }
  for (uint32_t i = thread->depth; i-- > 0;) {
    if (thread->frames[i].mark == mark) {
      frame_end(thread, &thread->frames[i]);
      return;
    }
  }
}

void frame_leave(uint64_t mark) {
  struct thread *thread = mark ? thread_lock() : NULL;
  if (!thread)
    return;
  struct frame *above = thread->frames + thread->depth;
  if (thread->depth && above[-1].mark == mark)
    pop(thread, above - 1);
  else
    end_marked(thread, mark);
  thread_unlock(thread);
}

// The unwinder calls it twice for a stack frame: as it looks for a handler, and as it leaves.
int frame_unwinding(int version, int actions) {
  (void)version;
  struct thread *thread = actions & _UA_CLEANUP_PHASE ? thread_lock() : NULL;
  if (thread) {
    end_marked_call(thread, false);
    thread_unlock(thread);
  }
  return PROF_CONTINUE_UNWIND;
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
  struct thread *thread = this_thread.record;
  if (thread->is_busy) {
    interruption_mend(thread);
    thread_unlock(thread);
  }
  if (thread->last_mark == mark)
    return;
  thread_lock();
  for (uint32_t i = thread->depth; i-- > 0;)
    if (thread->frames[i].is_scoped && thread->frames[i].mark > mark)
      frame_end(thread, &thread->frames[i]);
  thread_unlock(thread);
}

void frame_end_all(void) {
  struct thread *thread = this_thread.record ? thread_lock() : NULL;
  if (!thread)
    return;
  for (uint32_t i = 0; i < thread->depth; i++) {
    const struct frame *frame = &thread->frames[i];
    if (frame->kind == FRAME_INVOCATION && !frame->is_scoped && frame->stats &&
        LOAD(frame->job->epoch) == LOAD(timeline.epoch))
      warning_raise(WARNING_NEVER_ENDED, frame->stats->pipeline->label->name);
  }
  frame_end_from(thread, 0);
  thread_unlock(thread);
}
