#include "calls/fiber.h"

#include <ucontext.h>

#include "core/frame.h"

// They are kept on the fiber's stack, which may be small. Any further ones are ended.
enum { MOST_PARKED_FRAMES = 8 };

struct parked {
  struct place place;
  uint32_t count;
  struct frame frames[MOST_PARKED_FRAMES];
};

static void park(struct thread *thread, struct parked *parked) {
  if (!thread->host) {
    thread->host = parked;
    thread->host_depth = thread->depth;
  }
  if (thread->depth > thread->host_depth + MOST_PARKED_FRAMES)
    frame_end_from(thread, thread->host_depth + MOST_PARKED_FRAMES);
  parked->place = thread_place(thread);
  if (thread->depth <= thread->host_depth)
    return;
  thread_settle(thread);
  for (uint32_t i = thread->host_depth; i < thread->depth; i++) {
    parked->frames[parked->count++] = thread->frames[i];
    if (thread->frames[i].kind == FRAME_INVOCATION)
      job_mark(thread->frames[i].handle, JOB_DETACHED);
  }
  thread->depth = thread->host_depth;
  thread_move(thread, parked->frames[0].outer);
}

// A tally belongs to one thread, so the frames get the new thread's.
static void resume(struct thread *thread, const struct parked *parked) {
  if (thread->host == parked) { // a fiber that left by setcontext or uc_link may have left frames
    frame_end_from(thread, thread->host_depth);
    thread->host = NULL;
  }
  if (!parked->count || thread->depth + parked->count > THREAD_MOST_FRAMES)
    return;
  struct place outer = thread_place(thread);
  struct frame *first = &thread->frames[thread->depth];
  for (uint32_t i = 0; i < parked->count; i++) {
    struct frame *frame = &thread->frames[thread->depth++];
    *frame = parked->frames[i];
    if ((frame->kind == FRAME_INVOCATION || frame->kind == FRAME_PASSIVE) && frame->tally)
      frame->tally = tally_of(thread, frame->tally->pipeline->label);
  }
  struct place place = parked->place;
  frame_rebase(first, parked->count, &place, outer);
  thread_settle(thread);
  thread_move(thread, place);
}

// Not inlined, so that the address of thread-local storage is worked out afresh after the swap.
static __attribute__((noinline)) void arrive(const struct parked *parked) {
  struct thread *thread = thread_lock();
  if (thread) {
    resume(thread, parked);
    thread_unlock(thread);
  }
  RELEASE(this_thread.token, parked->place.token);
}

static int fiber_swap(ucontext_t *from, const ucontext_t *to) {
  __typeof__(fiber_swap) *swap = (__typeof__(swap))divert_take().function;
  struct parked parked;
  parked.count = 0;
  struct thread *thread = thread_lock();
  park(thread, &parked);
  thread_unlock(thread);
  int result = swap(from, to);
  arrive(&parked);
  return result;
}

const struct stand_in fiber_stand_ins[] = {{"swapcontext", (void *)fiber_swap, NULL}, {0}};
