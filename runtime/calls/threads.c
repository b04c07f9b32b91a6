#include "calls/threads.h"

#include "calls/cleanup.h"
#include "core/launch.h"
#include "core/thread_group.h"

// thrd_create has one argument less, and the same result on success.
static int create_thread(pthread_t *id, void *second, void *third, void *fourth) {
  __typeof__(create_thread) *create = (__typeof__(create))divert_take().function;
  launch_begin(id);
  int error = create(id, second, third, fourth);
  launch_end(!error);
  return error;
}

static void give_up_launch(void) {
  launch_end(false);
}
UNWIND_ROUTINE(launch_unwinds, give_up_launch)

// A std::thread holds only its id. The real function throws if it fails.
static void start_std_thread(pthread_t *id, void *state, void (*dependency)(void)) {
  ON_UNWIND(launch_unwinds);
  __typeof__(start_std_thread) *start = (__typeof__(start))divert_take().function;
  launch_begin(id);
  start(id, state, dependency);
  launch_end(true);
  struct thread *thread = thread_lock();
  if (thread)
    wait_signal(thread, launch_note(*id));
}

static int name_thread(pthread_t thread, const char *name) {
  int error = ((__typeof__(name_thread) *)divert_take().function)(thread, name);
  if (!error)
    thread_name_set(thread, name);
  return error;
}

const struct stand_in thread_stand_ins[] = {
    {"pthread_create", (void *)create_thread, NULL},
    {"thrd_create", (void *)create_thread, NULL},
    {"_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE",
     (void *)start_std_thread, NULL},
    {"pthread_setname_np", (void *)name_thread, NULL},
    {0}};
