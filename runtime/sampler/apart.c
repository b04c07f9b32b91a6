// pthread_create would call the program's allocator, so the thread is a bare clone. libc knows
// nothing of it. It borrows the sampler's thread-local storage, while the sampler is asleep or, in
// the background, for work that uses none of it but errno and the locale.
#include "sampler/apart.h"

#include <linux/futex.h>
#include <locale.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/atomic.h"
#include "base/platform.h"
#include "base/spare_errno.h"
#include "sampler/tour.h"

enum { STACK_BYTES = SPARE_ERRNO_STACK_BYTES, GUARD_BYTES = 64 << 10 };

// glibc's other name for clone. ThreadSanitizer takes any call to `clone` for a fork.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __clone(int (*body)(void *), void *stack, int flags, void *argument, ...);

struct request {
  void (*work)(void);
  enum apart_descriptors descriptors;
  bool is_done;
  pid_t running; // the kernel stores the thread's id here, and 0 when it has ended
};

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern void __sanitizer_set_report_path(const char *path) __attribute__((weak));

static pid_t last_thread, last_background_thread;
static struct request background;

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

// Returns its lowest address, or null.
static char *map_stack(void) {
  char *guard = platform_map(GUARD_BYTES + STACK_BYTES);
  if (guard)
    syscall(SYS_mprotect, guard, GUARD_BYTES, PROT_NONE);
  return guard ? guard + GUARD_BYTES : NULL;
}

static bool start(struct request *request, char *stack, pid_t *id) {
  enum {
    FLAGS = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
            CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID
  };
  pid_t *running = &request->running;
  tour_go_home();
  pid_t thread =
      stack ? __clone(run, stack + STACK_BYTES, FLAGS, request, running, NULL, running) : -1;
  if (thread > 0)
    STORE(*id, thread);
  return thread > 0;
}

static void await(struct request *request) {
  for (pid_t thread; (thread = ACQUIRE(request->running));)
    platform_system_call(SYS_futex, (long)&request->running, FUTEX_WAIT, thread, 0, 0, 0);
}

bool sampler_run_apart(void (*work)(void), enum apart_descriptors descriptors) {
  static char *stack;
  struct request request = {work, descriptors, false, 0};
  stack = stack ? stack : map_stack();
  if (start(&request, stack, &last_thread))
    await(&request);
  return request.is_done;
}

// A sanitizer keeps each thread's state in thread-local storage, so under one the sampler waits.
void apart_start_background(void (*work)(void)) {
  static char *stack;
  stack = stack ? stack : map_stack();
  STORE(spare_errno.stack, (uintptr_t)stack);
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); // for good, since both threads have it
  background = (struct request){work, APART_NONE, false, 0};
  if (plain && uselocale(plain) && start(&background, stack, &last_background_thread) &&
      __sanitizer_set_report_path)
    await(&background);
}

bool apart_is_background_busy(void) {
  return ACQUIRE(background.running);
}

void apart_await_background(void) {
  await(&background);
}

void apart_note_fork(void) {
  background.running = 0;
}

pid_t apart_last_thread(void) {
  return LOAD(last_thread);
}

pid_t apart_last_background_thread(void) {
  return LOAD(last_background_thread);
}
