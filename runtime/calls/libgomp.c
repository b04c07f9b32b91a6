// libgomp copies a task's data, bytewise or by a function, and calls the body on the copy. The
// stand-ins put a parcel in front of the data, and wrap both functions.
#include "calls/libgomp.h"

#include <alloca.h>

#include "core/errand.h"
#include "core/frame.h"

enum { FLAG_REDUCTION = 1 << 12, FLAG_DETACH = 1 << 13 };

typedef void body_function(void *data);
typedef void copy_function(void *to, void *from);

// A task as libgomp is told of it.
struct task {
  body_function *body;
  void *data;
  copy_function *copy;
  long bytes, alignment;
};

struct parcel {
  // libgomp takes these for the data's own first words. It writes a detached task's event to the
  // first, and a taskloop's bounds to the first two; it reads the reductions from the third.
  uint64_t words[3];
  struct task own; // its data lasts only as long as the call that creates the task
  struct place place;
  size_t data_offset;
  size_t written_words;
};

// Not memcpy, whose writes a sanitizer would see without the ordering that libgomp gives them.
static inline void copy_bytes(void *to, const void *from, size_t bytes) {
  typedef uint64_t any_word __attribute__((may_alias, aligned(1)));
  size_t done = 0;
  for (; done + sizeof(any_word) <= bytes; done += sizeof(any_word))
    *(volatile any_word *)((char *)to + done) = *(const any_word *)((const char *)from + done);
  for (; done < bytes; done++)
    ((volatile char *)to)[done] = ((const char *)from)[done];
}

static void run_parcel(void *argument) {
  struct parcel *parcel = argument;
  char *data = (char *)parcel + parcel->data_offset;
  copy_bytes(data, parcel->words, parcel->written_words * sizeof *parcel->words);
  errand_count(parcel->place);
  uint64_t mark = errand_enter(parcel->place);
  parcel->own.body(data);
  frame_leave(mark);
}

// An event, the only single word, is written before the copy and goes through the copy function.
static void copy_parcel(void *to, void *from) {
  struct parcel *parcel = to;
  *parcel = *(const struct parcel *)from;
  if (parcel->written_words == 1) {
    copy_bytes(parcel->own.data, parcel->words, sizeof *parcel->words);
    parcel->written_words = 0;
  }
  parcel->own.copy((char *)to + parcel->data_offset, parcel->own.data);
}

static size_t alignment_of(struct task task) {
  size_t least = _Alignof(struct parcel);
  return (size_t)task.alignment > least ? (size_t)task.alignment : least;
}

static size_t data_offset_of(struct task task) {
  return (sizeof(struct parcel) + alignment_of(task) - 1) & -alignment_of(task);
}

// GCC gives a task with arrays or structures a copy function, so data without one is small.
static size_t room_for(struct task task) {
  return alignment_of(task) + data_offset_of(task) + (task.copy ? 0 : (size_t)task.bytes);
}

// A task with no copy function must not gain one: libgomp would run it even when cancelled.
static struct task wrap(struct task own, char *room, size_t written_words) {
  struct parcel *parcel = (struct parcel *)(room + (-(uintptr_t)room & (alignment_of(own) - 1)));
  *parcel = (struct parcel){.own = own,
                            .place = errand_capture(),
                            .data_offset = data_offset_of(own),
                            .written_words = written_words};
  if (!own.copy)
    copy_bytes((char *)parcel + parcel->data_offset, own.data, (size_t)own.bytes);
  return (struct task){run_parcel, parcel, own.copy ? copy_parcel : NULL,
                       (long)parcel->data_offset + own.bytes, (long)alignment_of(own)};
}

static void create_task(body_function *body, void *data, copy_function *copy, long bytes,
                        long alignment, bool may_defer, unsigned flags, void **dependences,
                        int priority, void *event) {
  __typeof__(create_task) *create = (__typeof__(create))divert_take().function;
  struct task task = {body, data, copy, bytes, alignment};
  char *room = alloca(room_for(task));
  task = wrap(task, room, (flags & FLAG_DETACH) && data ? 1 : 0);
  create(task.body, task.data, task.copy, task.bytes, task.alignment, may_defer, flags, dependences,
         priority, event);
}

static void create_taskloop(body_function *body, void *data, copy_function *copy, long bytes,
                            long alignment, unsigned flags, unsigned long tasks, int priority,
                            long start, long end, long step) {
  __typeof__(create_taskloop) *create = (__typeof__(create))divert_take().function;
  struct task task = {body, data, copy, bytes, alignment};
  char *room = alloca(room_for(task));
  task = wrap(task, room, 2);
  if (flags & FLAG_REDUCTION)
    copy_bytes(task.data, data, 3 * sizeof(uint64_t));
  create(task.body, task.data, task.copy, task.bytes, task.alignment, flags, tasks, priority, start,
         end, step);
}

const struct stand_in libgomp_stand_ins[] = {{"GOMP_task", (void *)create_task, NULL},
                                             {"GOMP_taskloop", (void *)create_taskloop, NULL},
                                             {"GOMP_taskloop_ull", (void *)create_taskloop, NULL},
                                             {0}};
