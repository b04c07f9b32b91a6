#include "divert.h"

#include "fiber.h"
#include "launch.h"
#include "thread.h"

static void *const stand_ins[PROF_STAND_INS] = {
    [PROF_STAND_IN_PTHREAD_CREATE] = (void *)launch_pthread,
    [PROF_STAND_IN_THRD_CREATE] = (void *)launch_c11_thread,
    [PROF_STAND_IN_STD_THREAD] = (void *)launch_std_thread,
    [PROF_STAND_IN_SWAPCONTEXT] = (void *)fiber_swap,
};

// The thread stays locked until the stand-in starts, so a signal handler that comes in between
// makes its own calls directly and cannot overwrite this one.
void *divert(const struct prof_site *site, void *function, uint64_t stand_in) {
  struct thread *thread = stand_in && stand_in < PROF_STAND_INS ? thread_lock() : NULL;
  if (!thread)
    return NULL;
  thread->diversion = (struct diversion){site, (void (*)(void))function};
  return stand_ins[stand_in];
}

struct diversion divert_take(void) {
  struct diversion diversion = this_thread.record->diversion;
  thread_unlock(this_thread.record);
  return diversion;
}
