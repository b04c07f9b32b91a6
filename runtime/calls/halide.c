// Both calls return when all their tasks have, so what the tasks need lives on the caller's stack.
#include "calls/halide.h"

#include "core/frame.h"
#include "core/shared_loop.h"

typedef int iteration_function(void *user, int index, void *closure);
typedef int range_function(void *user, int first, int count, void *closure, void *parent);

// halide_parallel_task_t.
struct parallel_task {
  range_function *body;
  void *closure;
  const char *name;
  void *semaphores;
  int semaphore_count, first, count, least_threads;
  bool is_serial;
};

struct parcel {
  union {
    iteration_function *iteration;
    range_function *range;
  };
  void *closure;
  struct place place;
};

// A call has one task for each asynchronous stage. One with more is not followed.
enum { MOST_TASKS = 64 };

static int run_iteration(void *user, int index, void *closure) {
  const struct parcel *parcel = closure;
  uint64_t mark = shared_loop_enter(ROLE_HALIDE_LOOP, parcel->place);
  int result = parcel->iteration(user, index, parcel->closure);
  frame_leave(mark);
  return result;
}

static int run_range(void *user, int first, int count, void *closure, void *parent) {
  const struct parcel *parcel = closure;
  uint64_t mark = shared_loop_enter(ROLE_HALIDE_LOOP, parcel->place);
  int result = parcel->range(user, first, count, parcel->closure, parent);
  frame_leave(mark);
  return result;
}

static int do_loop(void *user, iteration_function *body, int first, int count, void *closure) {
  __typeof__(do_loop) *run = (__typeof__(run))divert_take().function;
  struct shared_loop loop = shared_loop_begin(ROLE_HALIDE_LOOP, count > 0 ? (uint64_t)count : 1);
  NOTIFY(shared_loop_begin, loop.mark, (void *)body, count > 0 ? (uint64_t)count : 0);
  struct parcel parcel = {.iteration = body, .closure = closure, .place = loop.place};
  shared_loop_count_tasks(loop.place, count > 0 ? (uint64_t)count : 0);
  int result = run(user, run_iteration, first, count, &parcel);
  shared_loop_end(&loop);
  return result;
}

static int do_tasks(void *user, int count, struct parallel_task *tasks, void *parent) {
  __typeof__(do_tasks) *run = (__typeof__(run))divert_take().function;
  if (count <= 0 || count > MOST_TASKS)
    return run(user, count, tasks, parent);
  uint64_t most_threads = 0;
  for (int i = 0; i < count; i++)
    most_threads += tasks[i].is_serial || tasks[i].count < 1 ? 1 : (uint64_t)tasks[i].count;
  struct shared_loop loop = shared_loop_begin(ROLE_HALIDE_LOOP, most_threads);
  shared_loop_count_tasks(loop.place, most_threads);
  NOTIFY(shared_loop_begin, loop.mark, (void *)tasks->body, most_threads);
  struct parallel_task wrapped[count];
  struct parcel parcels[count];
  for (int i = 0; i < count; i++) {
    parcels[i] =
        (struct parcel){.range = tasks[i].body, .closure = tasks[i].closure, .place = loop.place};
    wrapped[i] = tasks[i];
    wrapped[i].body = run_range;
    wrapped[i].closure = &parcels[i];
  }
  int result = run(user, count, wrapped, parent);
  shared_loop_end(&loop);
  return result;
}

const struct stand_in halide_stand_ins[] = {{"halide_do_par_for", (void *)do_loop, NULL},
                                            {"halide_do_parallel_tasks", (void *)do_tasks, NULL},
                                            {0}};
