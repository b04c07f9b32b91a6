#include "calls/launch.h"

#include <pthread.h>
#include <threads.h>

#include "base/arena.h"
#include "core/task.h"

// libstdc++'s std::thread::_State, as the Itanium C++ ABI lays it out.
struct std_thread_state {
  const struct std_thread_methods {
    void (*destroy)(struct std_thread_state *);
    void (*destroy_and_free)(struct std_thread_state *);
    void (*run)(struct std_thread_state *);
  } *methods;
};

// What a new thread needs. These are reused, and not from malloc: a thread that frees gets a heap
// of its own, which the plain program may never have had.
struct launch {
  struct std_thread_state state;
  struct launch *next;
  bool is_taken;
  prof_task task;
  void (*body)(void);
  void *argument;
};

static struct launch *launches;

static struct launch *take_launch(void (*body)(void), void *argument) {
  struct launch *launch = ACQUIRE(launches);
  while (launch && (LOAD(launch->is_taken) || EXCHANGE(launch->is_taken, true)))
    launch = launch->next;
  if (!launch) {
    launch = arena_allocate(sizeof *launch);
    if (!launch)
      return NULL;
    launch->is_taken = true;
    PUSH(launches, launch);
  }
  launch->task = task_capture();
  launch->body = body;
  launch->argument = argument;
  return launch;
}

// The task is left when the thread exits, however it does.
static struct launch arrive(struct launch *launch) {
  struct launch copy = {.body = launch->body, .argument = launch->argument};
  task_enter(launch->task);
  RELEASE(launch->is_taken, false);
  return copy;
}

static void *run_pthread(void *argument) {
  struct launch launch = arrive(argument);
  return ((void *(*)(void *))launch.body)(launch.argument);
}

static int launch_pthread(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*body)(void *), void *argument) {
  __typeof__(launch_pthread) *create = (__typeof__(create))divert_take().function;
  struct launch *launch = take_launch((void (*)(void))body, argument);
  if (!launch)
    return create(thread, attributes, body, argument);
  int error = create(thread, attributes, run_pthread, launch);
  if (error)
    RELEASE(launch->is_taken, false);
  return error;
}

static int run_c11_thread(void *argument) {
  struct launch launch = arrive(argument);
  return ((thrd_start_t)launch.body)(launch.argument);
}

static int launch_c11_thread(thrd_t *thread, thrd_start_t body, void *argument) {
  __typeof__(launch_c11_thread) *create = (__typeof__(create))divert_take().function;
  struct launch *launch = take_launch((void (*)(void))body, argument);
  if (!launch)
    return create(thread, body, argument);
  int result = create(thread, run_c11_thread, launch);
  if (result != thrd_success)
    RELEASE(launch->is_taken, false);
  return result;
}

static void run_std_thread(struct std_thread_state *state) {
  struct launch *launch = (struct launch *)state;
  struct std_thread_state *own = launch->argument;
  task_enter(launch->task);
  own->methods->run(own);
}

// libstdc++ calls this when the thread ends, or when it could not be started.
static void free_std_thread(struct std_thread_state *state) {
  struct launch *launch = (struct launch *)state;
  struct std_thread_state *own = launch->argument;
  RELEASE(launch->is_taken, false);
  own->methods->destroy_and_free(own);
}

// `state` is a unique_ptr, which the real function empties on success and the caller destroys.
static void launch_std_thread(void *thread, struct std_thread_state **state,
                              void (*dependency)(void)) {
  static const struct std_thread_methods methods = {free_std_thread, free_std_thread,
                                                    run_std_thread};
  __typeof__(launch_std_thread) *start = (__typeof__(start))divert_take().function;
  struct launch *launch = take_launch(NULL, *state);
  if (launch) {
    launch->state.methods = &methods;
    *state = &launch->state;
  }
  start(thread, state, dependency);
}

const struct stand_in launch_stand_ins[] = {
    {"pthread_create", (void *)launch_pthread, NULL},
    {"thrd_create", (void *)launch_c11_thread, NULL},
    {"_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE",
     (void *)launch_std_thread, NULL},
    {0}};
