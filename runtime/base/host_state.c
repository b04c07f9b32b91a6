#include "base/host_state.h"

#include <errno.h>
#include <pthread.h>

static const int caused_by_writes[] = {SIGPIPE, SIGXFSZ};

void host_hold_signals(sigset_t *old) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
  sigset_t held;
  sigfillset(&held);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigdelset(&held, faults[i]);
  pthread_sigmask(SIG_BLOCK, &held, old);
}

void host_state_save(struct host_state *host_state) {
  host_state->saved_errno = errno;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &host_state->cancel_state);
  platform_hold_floats(&host_state->floats);
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  host_state->locale = plain ? uselocale(plain) : (locale_t)0;
  sigset_t held;
  sigemptyset(&held);
  for (int i = 0; i < 2; i++)
    sigaddset(&held, caused_by_writes[i]);
  pthread_sigmask(SIG_BLOCK, &held, &host_state->mask);
  sigpending(&host_state->pending);
}

void host_state_restore(const struct host_state *host_state) {
  for (int i = 0; i < 2; i++) {
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, caused_by_writes[i]);
    if (!sigismember(&host_state->pending, caused_by_writes[i]))
      sigtimedwait(&ours, NULL, &(struct timespec){0});
  }
  pthread_sigmask(SIG_SETMASK, &host_state->mask, NULL);
  if (host_state->locale)
    freelocale(uselocale(host_state->locale));
  platform_restore_floats(&host_state->floats);
  pthread_setcancelstate(host_state->cancel_state, NULL);
  errno = host_state->saved_errno;
}
