#include "core/fiber.h"

#include "base/arena.h"
#include "core/frame.h"

// A ticket is an address plus one of these. Most fibers have no frames, and one that ends never
// comes back for its ticket, so only frames take a record.
enum { HOST_TOKEN = 1, FIBER_TOKEN = 2, PARKED_FRAMES = 4 };

enum { RECORD_FRAMES = 8 };

// A fiber with more frames has a chain of these. The first has its place and the count of all.
struct parked {
  struct parked *next; // in a list of free ones
  struct parked *more;
  struct place place;
  uint32_t count;
  struct frame frames[RECORD_FRAMES];
};

// Fibers may move one way between threads, so records go back to one list. A thread takes that
// whole, which leaves no room for the ABA problem.
static struct parked *returned;

static struct parked *take_record(struct thread *thread) {
  struct parked *parked = thread->fibers.spares ? thread->fibers.spares : EXCHANGE(returned, NULL);
  if (!parked)
    return arena_allocate(sizeof *parked);
  thread->fibers.spares = parked->next;
  return parked;
}

// Returns how many frames the chain holds, which is fewer than wanted only without memory.
static uint32_t lengthen(struct thread *thread, struct parked *last, uint32_t wanted) {
  uint32_t room = RECORD_FRAMES;
  for (; room < wanted && (last->more = take_record(thread)); last = last->more)
    room += RECORD_FRAMES;
  last->more = NULL;
  return room;
}

static struct frame *parked_frame(struct parked *parked, uint32_t index) {
  for (; index >= RECORD_FRAMES; index -= RECORD_FRAMES)
    parked = parked->more;
  return &parked->frames[index];
}

static void park_frames(struct thread *thread, struct parked *parked) {
  uint32_t host_depth = thread->fibers.host_depth;
  frame_end_from(thread, host_depth + lengthen(thread, parked, thread->depth - host_depth));
  parked->place = thread_place(thread);
  parked->count = 0;
  thread_settle(thread);
  for (uint32_t i = host_depth; i < thread->depth; i++) {
    *parked_frame(parked, parked->count++) = thread->frames[i];
    if (thread->frames[i].kind == FRAME_INVOCATION)
      job_mark(thread->frames[i].handle, JOB_DETACHED);
  }
  thread->depth = host_depth;
  thread_move(thread, parked->frames[0].outer);
}

static void become_host(struct thread *thread) {
  struct node *start = this_thread.token->start;
  thread->fibers.base = start ? start : &tree_root;
  thread->fibers.host_context = thread->context;
  thread->fibers.host_depth = thread->depth;
}

// A fiber keeps the tokens that it began with, whoever resumes it later. So all begin at the
// thread's start function, and a context moves their rows to wherever the host has given way.
void *fiber_park(struct thread *thread) {
  char *token = (char *)this_thread.token;
  if (!thread->fibers.base) {
    become_host(thread);
    const struct context *context =
        context_of_task(thread->context, thread->fibers.base, this_thread.token, TASK_FIBER);
    thread_move(thread, (struct place){thread->fibers.base, thread->job, context});
    return token + HOST_TOKEN;
  }
  struct parked *parked = thread->depth > thread->fibers.host_depth ? take_record(thread) : NULL;
  if (parked)
    park_frames(thread, parked);
  thread_set_token(thread->fibers.base);
  return parked ? (char *)parked + PARKED_FRAMES : token + FIBER_TOKEN;
}

// Statistics belong to one thread, so the frames get the new thread's.
static void resume_frames(struct thread *thread, struct parked *parked) {
  struct place outer = thread_place(thread);
  struct frame *first = &thread->frames[thread->depth];
  thread_settle(thread);
  for (uint32_t i = 0; i < parked->count; i++) {
    struct frame *frame = &thread->frames[thread->depth++];
    *frame = *parked_frame(parked, i);
    if ((frame->kind == FRAME_INVOCATION || frame->kind == FRAME_PASSIVE) && frame->stats)
      frame->stats = run_stats_of(thread, frame->stats->pipeline->label);
    if (frame->kind == FRAME_INVOCATION)
      STORE(frame->job->owner, thread);
  }
  struct place place = parked->place;
  frame_rebase(first, parked->count, &place, outer);
  thread_move(thread, place);
}

struct node *fiber_resume(struct thread *thread, void *ticket) {
  uintptr_t kind = (uintptr_t)ticket % 8;
  void *address = (char *)ticket - kind;
  if (kind == HOST_TOKEN && thread && thread->fibers.base) {
    frame_end_from(thread, thread->fibers.host_depth); // of a fiber that left by setcontext
    thread_move(thread, (struct place){address, thread->job, thread->fibers.host_context});
    thread->fibers.base = NULL;
  } else if (kind != HOST_TOKEN && thread && !thread->fibers.base) {
    become_host(thread); // it gave way in code without the plugin, as a scheduler's thread does
  }
  if (kind != PARKED_FRAMES)
    return address;
  struct parked *parked = address;
  struct node *token = parked->place.token;
  if (thread && thread->depth + parked->count <= THREAD_MOST_FRAMES)
    resume_frames(thread, parked);
  for (struct parked *more; parked; parked = more) {
    more = parked->more;
    PUSH(returned, parked);
  }
  return token;
}
