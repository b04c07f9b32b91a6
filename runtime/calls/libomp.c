// libomp allocates a task, its private variables and its shared ones as one block, which a taskloop
// duplicates whole. The stand-in asks for a trailer between the last two, and replaces the entry.
#include "calls/libomp.h"

#include "core/frame.h"
#include "core/library_task.h"

// The start of kmp_task_t.
struct task {
  void *shareds;
  int32_t (*entry)(int32_t thread, struct task *task);
  int32_t part; // not 0 when an untied task goes on
};

struct trailer {
  int32_t (*entry)(int32_t thread, struct task *task);
  struct place place;
  uint64_t mark; // of a task with a false `if` clause
};

static struct trailer *trailer_of(const struct task *task) {
  return (struct trailer *)task->shareds - 1;
}

// Once an untied task has requeued itself, another thread may finish it and free the trailer.
static int32_t run_task(int32_t thread, struct task *task) {
  const struct trailer *trailer = trailer_of(task);
  if (!task->part)
    library_task_count(trailer->place);
  uint64_t mark = library_task_enter(trailer->place);
  int32_t result = trailer->entry(thread, task);
  frame_leave(mark);
  return result;
}

// A task with no shared variables would have no pointer to find the trailer by.
static struct task *allocate_task(void *location, int32_t thread, int32_t flags, size_t task_bytes,
                                  size_t shared_bytes, int32_t (*entry)(int32_t, struct task *)) {
  __typeof__(allocate_task) *allocate = (__typeof__(allocate))divert_take().function;
  size_t padded_bytes = (task_bytes + sizeof(void *) - 1) & -sizeof(void *);
  struct task *task = allocate(location, thread, flags, padded_bytes + sizeof(struct trailer),
                               shared_bytes ? shared_bytes : sizeof(void *), run_task);
  *trailer_of(task) = (struct trailer){entry, library_task_capture(), 0};
  task->part = 0; // Clang sets it only for an untied task
  return task;
}

// With a false `if` clause, the program calls the task's own entry between these two.
static void begin_undeferred(void *location, int32_t thread, struct task *task) {
  ((__typeof__(begin_undeferred) *)divert_take().function)(location, thread, task);
  if (task->entry != run_task)
    return;
  library_task_count(trailer_of(task)->place);
  trailer_of(task)->mark = library_task_enter(trailer_of(task)->place);
}

static void end_undeferred(void *location, int32_t thread, struct task *task) {
  __typeof__(end_undeferred) *end = (__typeof__(end))divert_take().function;
  if (task->entry == run_task)
    frame_leave(trailer_of(task)->mark);
  end(location, thread, task);
}

const struct stand_in libomp_stand_ins[] = {
    {"__kmpc_omp_task_alloc", (void *)allocate_task, NULL},
    {"__kmpc_omp_task_begin_if0", (void *)begin_undeferred, NULL},
    {"__kmpc_omp_task_complete_if0", (void *)end_undeferred, NULL},
    {0}};
