#include "features/metrics/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/atomic.h"

static rlim_t kept;

// By system call, because close is a point at which the thread can be cancelled.
void descriptor_release(int descriptor) {
  if (descriptor < 0)
    return;
  syscall(SYS_close, descriptor);
  FETCH_ADD(kept, (rlim_t)-1);
}

int descriptor_keep(int descriptor) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_NOFILE, &limit);
  rlim_t most = limit.rlim_cur / 4;
  rlim_t lowest = 3 * most < FD_SETSIZE ? 3 * most : FD_SETSIZE;
  int moved = LOAD(kept) < most ? fcntl(descriptor, F_DUPFD_CLOEXEC, (int)lowest) : -1;
  syscall(SYS_close, descriptor);
  if (moved < 0)
    errno = EMFILE;
  else
    FETCH_ADD(kept, 1);
  return moved;
}
