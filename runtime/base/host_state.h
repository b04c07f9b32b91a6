// Manners for the runtime's slow paths, which run on the host's threads. In between, the locale is
// C, floating-point traps are off, the thread cannot be cancelled, and a broken pipe or a file size
// limit is an error and not a signal. Afterwards all that, and errno, is as it was.
#ifndef PROF_HOST_STATE_H
#define PROF_HOST_STATE_H

#include <locale.h>
#include <signal.h>

#include "base/platform.h"

struct host_state {
  int saved_errno, cancel_state;
  locale_t locale;
  struct platform_float_state floats;
  sigset_t mask, pending;
};

// Keeps the program's signal handlers off this thread, as one might jump out while the runtime has
// a lock. Faults still get through. Restore the mask before anything that may block for long.
void host_hold_signals(sigset_t *old);

void host_state_save(struct host_state *host_state);
void host_state_restore(const struct host_state *host_state);

#endif
