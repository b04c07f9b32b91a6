#include "process/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>

#include "base/atomic.h"
#include "base/platform.h"
#include "base/settings.h"
#include "process/report.h"
#include "process/sampler.h"
#include "process/saving.h"
#include "sampler/apart.h"

enum { SIGNALS = 32, PATIENCE_SECONDS = 3 };

static struct sigaction earlier[SIGNALS];
static uint32_t asked, served;
static bool is_dying, has_reported;

// The interrupted code may hold a lock that the report needs, so the wait has an end.
static void wait_for_report(uint32_t request) {
  uint64_t deadline_ns = platform_clock_ns(CLOCK_MONOTONIC) + (PATIENCE_SECONDS * NS_PER_SECOND);
  for (uint32_t seen; (int32_t)((seen = ACQUIRE(served)) - request) < 0 &&
                      platform_clock_ns(CLOCK_MONOTONIC) < deadline_ns;)
    platform_sleep(&served, seen, deadline_ns);
}

// It may also be called by a handler of the program's own, which passes on to the one it replaced.
static void handle(int number, siginfo_t *info, void *context) {
  int saved = errno;
  const struct sigaction *next = &earlier[number];
  bool is_fatal = next->sa_handler == SIG_DFL && number != SIGUSR1 && number != SIGUSR2;
  if (is_fatal)
    RELEASE(is_dying, true);
  uint32_t request = FETCH_ADD(asked, 1) + 1;
  sampler_wake();
  if (is_fatal) {
    wait_for_report(request);
    sigaction(number, next, NULL);
    raise(number);
  }
  errno = saved;
  if (next->sa_handler == SIG_DFL)
    return;
  if (next->sa_flags & SA_SIGINFO)
    next->sa_sigaction(number, info, context);
  else
    next->sa_handler(number);
}

void signals_install(void) {
  for (int number = 1; number < SIGNALS; number++) {
    if (!(settings.signals >> number & 1) || sigaction(number, NULL, &earlier[number]) != 0 ||
        earlier[number].sa_handler == SIG_IGN)
      continue;
    struct sigaction action = earlier[number];
    action.sa_flags |= SA_SIGINFO | (action.sa_handler == SIG_DFL ? SA_RESTART : 0);
    action.sa_sigaction = handle;
    sigaction(number, &action, NULL);
  }
}

static void report(void) {
  has_reported = report_everywhere();
}

void signals_serve(void) {
  uint32_t request = LOAD(asked);
  if (request == served)
    return;
  apart_await_background();
  if (sampler_run_apart(report, APART_STANDARD) && ACQUIRE(is_dying))
    saving_finish(!has_reported);
  RELEASE(served, request);
  platform_wake(&served);
}
