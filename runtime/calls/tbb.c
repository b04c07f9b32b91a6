// The scheduler is given a proxy for each task, which runs the task as an errand. An algorithm such
// as parallel_for is one execute_and_wait, and the tasks that it splits into share its context.
#include "calls/tbb.h"

#include <unwind.h>

#include "base/arena.h"
#include "core/errand.h"
#include "core/frame.h"
#include "core/shared_loop.h"
#include "features/trace/trace.h"

// tbb::detail::d1::task, as the Itanium C++ ABI lays it out.
struct task {
  _Alignas(64) const struct task_methods {
    void (*destructors[2])(struct task *); // the scheduler calls neither
    struct task *(*execute)(struct task *, void *execution);
    struct task *(*cancel)(struct task *, void *execution);
  } *methods;
  uint64_t traits, reserved[6];
};

struct tbb_proxy {
  struct task task;
  struct task *own;
  struct tbb_origin origin;
  struct tbb_origin outer; // of the task that its thread was running before
  uint64_t mark;
  struct thread *home; // the record that it goes back to
  struct tbb_proxy *next;
};

static void enter(struct tbb_proxy *proxy) {
  proxy->mark = shared_loop_enter(ROLE_TBB_LOOP, proxy->origin.place);
  if (proxy->mark) {
    proxy->outer = this_thread.record->tbb.running;
    this_thread.record->tbb.running = proxy->origin;
  }
}

// Not inlined: a task that suspends may go on in another thread, with other thread-local storage.
static __attribute__((noinline)) void leave(struct tbb_proxy *proxy) {
  if (proxy->mark && this_thread.record)
    this_thread.record->tbb.running = proxy->outer;
  frame_leave(proxy->mark);
  proxy->mark = 0;
}

// A task may return the next one to run, for which its proxy serves again.
static struct task *go_on(struct tbb_proxy *proxy, struct task *next) {
  proxy->own = next;
  if (next)
    return &proxy->task;
  PUSH(proxy->home->tbb.returned, proxy);
  return NULL;
}

static struct task *execute(struct task *task, void *execution) {
  struct tbb_proxy *proxy = (struct tbb_proxy *)task;
  shared_loop_count_tasks(proxy->origin.place, 1);
  enter(proxy);
  struct task *next = proxy->own->methods->execute(proxy->own, execution);
  leave(proxy);
  return go_on(proxy, next);
}

// When a task throws, the scheduler catches the exception and cancels the task on the same thread.
static struct task *cancel(struct task *task, void *execution) {
  struct tbb_proxy *proxy = (struct tbb_proxy *)task;
  leave(proxy);
  return go_on(proxy, proxy->own->methods->cancel(proxy->own, execution));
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

// The task itself, if it cannot be followed.
static struct task *wrap(struct task *task, struct tbb_origin origin) {
  static const struct task_methods methods = {.execute = execute, .cancel = cancel};
  struct thread *thread = origin.place.token ? thread_lock() : NULL;
  if (!thread)
    return task;
  struct tbb_proxy *proxy = take_proxy(thread);
  thread_unlock(thread);
  if (!proxy)
    return task;
  proxy->task = (struct task){.methods = &methods};
  proxy->own = task;
  proxy->origin = origin;
  proxy->home = thread;
  return &proxy->task;
}

// A group's task may outlive the team that its creator is in, so it names only the invocation.
static struct tbb_origin origin_of(const void *context) {
  struct tbb_origin running = this_thread.record->tbb.running;
  if (running.loop_context == context)
    return running;
  struct place place = errand_capture();
  place.job = job_invocation(place.job);
  return (struct tbb_origin){place, NULL};
}

static void spawn(struct task *task, void *context) {
  __typeof__(spawn) *real = (__typeof__(real))divert_take().function;
  real(wrap(task, origin_of(context)), context);
}

static void spawn_in_slot(struct task *task, void *context, unsigned short slot) {
  __typeof__(spawn_in_slot) *real = (__typeof__(real))divert_take().function;
  real(wrap(task, origin_of(context)), context, slot);
}

// A personality routine. A cleanup written in C would need the one in libgcc_s.
static __attribute__((used)) _Unwind_Reason_Code tbb_loop_unwinds(int version,
                                                                  _Unwind_Action actions) {
  (void)version;
  if (actions & _UA_CLEANUP_PHASE)
    shared_loop_abandon();
  return _URC_CONTINUE_UNWIND;
}

typedef void run_function(struct task *task, void *context, void *waiter, void *waiter_context);

// The scheduler throws again, from `run`, what one of the loop's tasks threw.
static __attribute__((noinline)) void run_loop(run_function *run, struct task *task, void *context,
                                               void *waiter, void *waiter_context,
                                               const struct shared_loop *loop) {
  __asm__ volatile(".cfi_personality 0x1b, tbb_loop_unwinds"); // a 4-byte relative address
  run(task, context, waiter, waiter_context);
  shared_loop_end(loop);
}

static void execute_and_wait(struct task *task, void *context, void *waiter, void *waiter_context) {
  run_function *run = (run_function *)divert_take().function;
  struct shared_loop loop = shared_loop_begin(ROLE_TBB_LOOP, UINT64_MAX);
  TRACE(trace_shared_loop(loop.mark, task->methods, 0));
  if (loop.mark)
    run_loop(run, wrap(task, (struct tbb_origin){loop.place, context}), context, waiter,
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
