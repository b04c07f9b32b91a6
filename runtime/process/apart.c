// pthread_create would call the program's allocator, so the thread is a bare clone. libc knows
// nothing of it. It borrows the sampler's thread-local storage, while the sampler is asleep.
#include "process/apart.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/atomic.h"
#include "base/platform.h"
#include "sampler/tour.h"

enum { STACK_BYTES = 256 << 10, GUARD_BYTES = 64 << 10 };

// glibc's other name for clone. ThreadSanitizer takes any call to `clone` for a fork.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __clone(int (*body)(void *), void *stack, int flags, void *argument, ...);

struct request {
  void (*work)(void);
  enum apart_descriptors descriptors;
  bool is_done;
};

static pid_t last_thread;

// A copy would keep open a socket or pipe that the program closes meanwhile, so as few are made as
// the kernel allows. Before Linux 5.9 that is all of them.
static bool own_descriptors(enum apart_descriptors descriptors) {
  enum { CLOSE_RANGE = 436, UNSHARE = 2 }; // on every architecture; older headers lack them
  if (descriptors == APART_NONE)
    return syscall(CLOSE_RANGE, 0, ~0U, UNSHARE) == 0;
  if (syscall(CLOSE_RANGE, STDERR_FILENO + 1, ~0U, UNSHARE) != 0)
    syscall(SYS_unshare, CLONE_FILES);
  return true;
}

static int run(void *argument) {
  struct request *request = argument;
  request->is_done = own_descriptors(request->descriptors);
  if (request->is_done)
    request->work();
  return 0;
}

static char *stack_top(void) {
  static char *stack;
  if (!stack && (stack = platform_map(GUARD_BYTES + STACK_BYTES)))
    syscall(SYS_mprotect, stack, GUARD_BYTES, PROT_NONE);
  return stack ? stack + GUARD_BYTES + STACK_BYTES : NULL;
}

bool sampler_run_apart(void (*work)(void), enum apart_descriptors descriptors) {
  enum {
    FLAGS = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
            CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID
  };
  struct request request = {work, descriptors, false};
  pid_t running = 0; // the kernel stores the thread's id here, and 0 when it has ended
  char *stack = stack_top();
  tour_go_home();
  pid_t thread = stack ? __clone(run, stack, FLAGS, &request, &running, NULL, &running) : -1;
  if (thread < 0)
    return false;
  STORE(last_thread, thread);
  while (ACQUIRE(running))
    platform_system_call(SYS_futex, (long)&running, FUTEX_WAIT, thread, 0, 0, 0);
  return request.is_done;
}

pid_t apart_last_thread(void) {
  return LOAD(last_thread);
}
