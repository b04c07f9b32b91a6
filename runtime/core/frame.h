// A thread's stack of what it has begun and not ended. Only the thread itself touches it, between
// thread_lock and thread_unlock; the hooks at the end take that lock themselves.
#ifndef PROF_FRAME_H
#define PROF_FRAME_H

#include "core/thread.h"

// A frame that remembers where the thread is. Null when the stack is full.
static inline struct frame *frame_push(struct thread *thread, enum frame_kind kind,
                                       bool is_scoped) {
  if (thread->depth == THREAD_MOST_FRAMES)
    return NULL;
  struct frame *frame = &thread->frames[thread->depth];
  frame->kind = kind;
  frame->is_scoped = is_scoped;
  frame->repeats = 0;
  frame->span.site = NULL;
  frame->mark = ++thread->last_mark;
  frame->outer = thread_place(thread);
  frame->job = NULL;
  __atomic_signal_fence(__ATOMIC_SEQ_CST); // for interruption.c
  thread->depth++;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return frame;
}

// The topmost frame that is not a region, or null.
static inline struct frame *frame_under_regions(struct thread *thread) {
  for (uint32_t i = thread->depth; i-- > 0;)
    if (thread->frames[i].kind != FRAME_REGION)
      return &thread->frames[i];
  return NULL;
}

// An explicit begin that got no frame must still use up its end. The second is true if it did.
void frame_ignore_begin(struct thread *thread, enum frame_kind kind);
bool frame_ignore_end(struct thread *thread, enum frame_kind kind);

// Ends a frame. What was begun inside it ends too, unless it is a region: those may overlap.
void frame_end(struct thread *thread, struct frame *frame);
void frame_end_from(struct thread *thread, uint32_t depth);

// Makes the topmost frames, and the place above them, what they would be if begun at `base`.
void frame_rebase(struct frame *frames, uint32_t count, struct place *current, struct place base);

// The mark of a scoped begin that was only counted in the `repeats` of a passive frame.
#define FRAME_REPEAT_MARK UINT64_MAX

void frame_leave(uint64_t mark);
int frame_unwinding(int version, int actions);
uint64_t frame_jump_mark(void);
void frame_jump_landed(uint64_t mark);
void frame_end_all(void);

#endif
