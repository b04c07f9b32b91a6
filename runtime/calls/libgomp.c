// libgomp copies a task's data, bytewise or by a function, and calls the body on the copy. The
// stand-ins put a parcel in front of the data, and wrap both functions.
//
// libomp has the same entry points, for GCC's objects, and differs in three ways. It writes a
// taskloop's bounds before it calls the copy function, not after. It writes no event for `detach`.
// And with a false `if` clause it runs the body on the data itself, copy function or not.
#include "calls/libgomp.h"

#include <alloca.h>

#include "core/frame.h"
#include "core/library_task.h"

// From gomp-constants.h.
enum { FLAG_UP = 1 << 8, FLAG_GRAINSIZE = 1 << 9, FLAG_REDUCTION = 1 << 12 };
enum { FLAG_DETACH = 1 << 13, FLAG_STRICT = 1 << 14 };

enum { EVENT_WORDS = 1, BOUNDS_WORDS = 2, MOST_PARCELS_ON_STACK = 2048 };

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
  // The library takes these for the data's own first words. It writes a detached task's event to
  // the first, and a taskloop's bounds to the first two; it reads the reductions from the third.
  uint64_t words[3];
  struct wrapped {
    struct task own; // its data lasts only as long as the call that creates the task
    struct place place;
    const struct parcel *original; // differs from the parcel's address in a copy
    uint32_t data_offset, written_words;
  } wrapped;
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
  const struct wrapped *task = &parcel->wrapped;
  char *data = parcel == task->original ? task->own.data : (char *)parcel + task->data_offset;
  copy_bytes(data, parcel->words, task->written_words * sizeof *parcel->words);
  library_task_count(task->place);
  uint64_t mark = library_task_enter(task->place);
  task->own.body(data);
  frame_leave(mark);
}

// The copy's first words are left alone, as they may hold its bounds already. An event is written
// to the original, and goes through the copy function.
static void copy_parcel(void *to, void *from) {
  const struct parcel *source = from;
  struct wrapped *task = &((struct parcel *)to)->wrapped;
  *task = source->wrapped;
  if (task->written_words == EVENT_WORDS) {
    copy_bytes(task->own.data, source->words, sizeof *source->words);
    task->written_words = 0;
  }
  task->own.copy((char *)to + task->data_offset, task->own.data);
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
static struct task wrap(struct task own, char *room, uint32_t written_words) {
  struct parcel *parcel = (struct parcel *)(room + (-(uintptr_t)room & (alignment_of(own) - 1)));
  size_t data_offset = data_offset_of(own);
  *parcel = (struct parcel){
      .wrapped = {own, library_task_capture(), parcel, (uint32_t)data_offset, written_words}};
  copy_bytes(parcel->words, own.data, written_words * sizeof *parcel->words);
  if (!own.copy)
    copy_bytes((char *)parcel + data_offset, own.data, (size_t)own.bytes);
  return (struct task){run_parcel, parcel, own.copy ? copy_parcel : NULL,
                       (long)data_offset + own.bytes, (long)alignment_of(own)};
}

static void create_task(body_function *body, void *data, copy_function *copy, long bytes,
                        long alignment, bool may_defer, unsigned flags, void **dependences,
                        int priority, void *event) {
  __typeof__(create_task) *create = (__typeof__(create))divert_take().function;
  struct task task = {body, data, copy, bytes, alignment};
  char *room = alloca(room_for(task));
  task = wrap(task, room, (flags & FLAG_DETACH) && data ? EVENT_WORDS : 0);
  create(task.body, task.data, task.copy, task.bytes, task.alignment, may_defer, flags, dependences,
         priority, event);
}

// How many tasks a loop that is not empty gets, as the OpenMP specification has it; 0 if the
// library chooses. The arithmetic holds for signed and unsigned bounds alike.
static uint64_t tasks_of_loop(unsigned flags, uint64_t asked, uint64_t start, uint64_t end,
                              uint64_t step) {
  uint64_t span = flags & FLAG_UP ? end - start : start - end;
  uint64_t stride = flags & FLAG_UP ? step : -step;
  if (!asked || !stride || (int64_t)span <= 0)
    return 0;
  uint64_t iterations = ((span - 1) / stride) + 1;
  if (!(flags & FLAG_GRAINSIZE))
    return asked < iterations ? asked : iterations;
  return flags & FLAG_STRICT ? ((iterations - 1) / asked) + 1 : iterations / asked;
}

// When a loop has too many tasks to queue, libgomp runs them on the spot. Given a copy function, it
// first puts the data of them all on the stack, which their parcels could overflow. So such a loop
// is followed as a whole.
static void create_taskloop(body_function *body, void *data, copy_function *copy, long bytes,
                            long alignment, unsigned flags, unsigned long tasks, int priority,
                            long start, long end, long step) {
  __typeof__(create_taskloop) *create = (__typeof__(create))divert_take().function;
  struct task task = {body, data, copy, bytes, alignment};
  uint64_t count = copy ? tasks_of_loop(flags, tasks, start, end, step) : 0;
  if (count > MOST_PARCELS_ON_STACK) {
    struct place place = library_task_capture();
    uint64_t mark = library_task_enter(place);
    create(body, data, copy, bytes, alignment, flags, tasks, priority, start, end, step);
    while (count--)
      library_task_count(place);
    frame_leave(mark);
    return;
  }
  char *room = alloca(room_for(task));
  task = wrap(task, room, BOUNDS_WORDS);
  if (flags & FLAG_REDUCTION)
    copy_bytes(task.data, data, 3 * sizeof(uint64_t));
  create(task.body, task.data, task.copy, task.bytes, task.alignment, flags, tasks, priority, start,
         end, step);
}

const struct stand_in libgomp_stand_ins[] = {{"GOMP_task", (void *)create_task, NULL},
                                             {"GOMP_taskloop", (void *)create_taskloop, NULL},
                                             {"GOMP_taskloop_ull", (void *)create_taskloop, NULL},
                                             {0}};
