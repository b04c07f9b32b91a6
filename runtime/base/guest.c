#include "base/guest.h"

#include <errno.h>
#include <pthread.h>

static const int caused_by_writes[] = {SIGPIPE, SIGXFSZ};

void guest_hold_signals(sigset_t *old) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
  sigset_t held;
  sigfillset(&held);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigdelset(&held, faults[i]);
  pthread_sigmask(SIG_BLOCK, &held, old);
}

void guest_enter(struct guest *guest) {
  guest->saved_errno = errno;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guest->cancel_state);
  platform_hold_floats(&guest->floats);
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  guest->locale = plain ? uselocale(plain) : (locale_t)0;
  sigset_t held;
  sigemptyset(&held);
  for (int i = 0; i < 2; i++)
    sigaddset(&held, caused_by_writes[i]);
  pthread_sigmask(SIG_BLOCK, &held, &guest->mask);
  sigpending(&guest->pending);
}

void guest_leave(const struct guest *guest) {
  for (int i = 0; i < 2; i++) {
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, caused_by_writes[i]);
    if (!sigismember(&guest->pending, caused_by_writes[i]))
      sigtimedwait(&ours, NULL, &(struct timespec){0});
  }
  pthread_sigmask(SIG_SETMASK, &guest->mask, NULL);
  if (guest->locale)
    freelocale(uselocale(guest->locale));
  platform_restore_floats(&guest->floats);
  pthread_setcancelstate(guest->cancel_state, NULL);
  errno = guest->saved_errno;
}
