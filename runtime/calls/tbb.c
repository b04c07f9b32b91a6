// The scheduler must be given the program's own task objects: oneTBB's headers ask it for the
// current task, and cast that to their classes. So while a task is queued, when the scheduler alone
// may touch it, it points to a proxy for its virtual table. The proxy puts the real table back
// before it runs it as a library task.
//
// An algorithm such as parallel_for is one execute_and_wait, and the tasks that it splits into
// share its context.
#include "calls/tbb.h"

#include "base/arena.h"
#include "calls/cleanup.h"
#include "core/frame.h"
#include "core/library_task.h"
#include "core/shared_loop.h"

// tbb::detail::d1::task and its virtual table, as the Itanium C++ ABI lays them out.
struct task {
  const struct task_methods *methods;
};

struct task_methods {
  void (*destructors[2])(struct task *);
  struct task *(*execute)(struct task *, void *execution);
  struct task *(*cancel)(struct task *, void *execution);
};

struct virtual_table {
  intptr_t offset_to_top;
  const void *type_info;
  struct task_methods methods; // an object points here
};

// The virtual table of one queued task.
struct tbb_proxy {
  _Alignas(CACHE_LINE) struct virtual_table table;
  const struct task_methods *own;
  struct tbb_origin origin;
  struct thread *home; // the record that it goes back to
  struct tbb_proxy *next;
};

static const struct virtual_table *table_of(const struct task *task) {
  return (const void *)((const char *)task->methods - offsetof(struct virtual_table, methods));
}

// Proxies go back to the thread that made them, so their number is bounded by its pending tasks.
static struct tbb_proxy *take_proxy(struct thread *thread) {
  struct tbb_proxy *proxy = thread->tbb.spares;
  if (!proxy)
    proxy = EXCHANGE(thread->tbb.returned, NULL);
  if (!proxy)
    return arena_allocate(sizeof *proxy);
  thread->tbb.spares = proxy->next;
  return proxy;
}

static struct task *execute(struct task *task, void *execution);
static struct task *cancel(struct task *task, void *execution);

// Takes null. A task that cannot be followed is left as it is.
static struct task *follow(struct task *task, struct tbb_origin origin) {
  struct thread *thread = task && origin.place.token ? thread_lock() : NULL;
  if (!thread)
    return task;
  struct tbb_proxy *proxy = take_proxy(thread);
  thread_unlock(thread);
  if (!proxy)
    return task;
  *proxy = (struct tbb_proxy){*table_of(task), task->methods, origin, thread, NULL};
  proxy->table.methods.execute = execute;
  proxy->table.methods.cancel = cancel;
  task->methods = &proxy->table.methods;
  return task;
}

// Gives a task its own table back.
static struct tbb_origin restore(struct task *task) {
  struct tbb_proxy *proxy = (struct tbb_proxy *)table_of(task);
  struct tbb_origin origin = proxy->origin;
  task->methods = proxy->own;
  PUSH(proxy->home->tbb.returned, proxy);
  return origin;
}

// Not inlined: a task that suspends may go on in another thread, with other thread-local storage.
static __attribute__((noinline)) void set_running(struct tbb_origin origin) {
  if (this_thread.record)
    this_thread.record->tbb.running = origin;
}

// For an exception that leaves a task or a loop.
static void abandon(void) {
  shared_loop_abandon();
  set_running((struct tbb_origin){0});
}
UNWIND_ROUTINE(tbb_unwinds, abandon)

static __attribute__((noinline)) struct task *run_task(struct task *task, void *execution,
                                                       struct tbb_origin origin, uint64_t mark) {
  ON_UNWIND(tbb_unwinds);
  struct tbb_origin outer = this_thread.record->tbb.running;
  set_running(origin);
  struct task *next = task->methods->execute(task, execution);
  set_running(outer);
  frame_leave(mark);
  return next;
}

// A task may return the next one to run, which belongs where it does.
static struct task *execute(struct task *task, void *execution) {
  struct tbb_origin origin = restore(task);
  shared_loop_count_tasks(origin.place, 1);
  uint64_t mark = shared_loop_enter(ROLE_TBB_LOOP, origin.place);
  return follow(mark ? run_task(task, execution, origin, mark)
                     : task->methods->execute(task, execution),
                origin);
}

static struct task *cancel(struct task *task, void *execution) {
  struct tbb_origin origin = restore(task);
  return follow(task->methods->cancel(task, execution), origin);
}

// A group's task may outlive the team that its creator is in, so it names only the invocation.
static struct tbb_origin origin_of(const void *context) {
  struct tbb_origin running = this_thread.record->tbb.running;
  if (running.loop_context == context)
    return running;
  struct place place = library_task_capture();
  place.job = job_invocation(place.job);
  return (struct tbb_origin){place, NULL};
}

static void spawn(struct task *task, void *context) {
  __typeof__(spawn) *real = (__typeof__(real))divert_take().function;
  real(follow(task, origin_of(context)), context);
}

static void spawn_in_slot(struct task *task, void *context, unsigned short slot) {
  __typeof__(spawn_in_slot) *real = (__typeof__(real))divert_take().function;
  real(follow(task, origin_of(context)), context, slot);
}

typedef void run_function(struct task *task, void *context, void *waiter, void *waiter_context);

// The scheduler throws again, from `run`, what one of the loop's tasks threw.
static __attribute__((noinline)) void run_loop(run_function *run, struct task *task, void *context,
                                               void *waiter, void *waiter_context,
                                               const struct shared_loop *loop) {
  ON_UNWIND(tbb_unwinds);
  run(task, context, waiter, waiter_context);
  shared_loop_end(loop);
}

static void execute_and_wait(struct task *task, void *context, void *waiter, void *waiter_context) {
  run_function *run = (run_function *)divert_take().function;
  struct shared_loop loop = shared_loop_begin(ROLE_TBB_LOOP, UINT64_MAX);
  NOTIFY(shared_loop_begin, loop.mark, task->methods, 0);
  if (loop.mark)
    run_loop(run, follow(task, (struct tbb_origin){loop.place, context}), context, waiter,
             waiter_context, &loop);
  else
    run(task, context, waiter, waiter_context);
}

const struct stand_in tbb_stand_ins[] = {
    {"_ZN3tbb6detail2r15spawnERNS0_2d14taskERNS2_18task_group_contextE", (void *)spawn, NULL},
    {"_ZN3tbb6detail2r15spawnERNS0_2d14taskERNS2_18task_group_contextEt", (void *)spawn_in_slot,
     NULL},
    {"_ZN3tbb6detail2r116execute_and_waitERNS0_2d14taskERNS2_18task_group_contextERNS2_"
     "12wait_contextES6_",
     (void *)execute_and_wait, NULL},
    {0}};
