// System calls, made directly. Programs and preloaded libraries replace these names to mock, count
// or redirect them, and such a library may have run its destructor before the report is written.
// None is a cancellation point.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <termios.h>

#include "base/libc/own.h"
#include "base/platform.h"

DECLARE_HOST(sched_getcpu);

enum { MOST_ERROR = 4095, KERNEL_SIGSET_BYTES = 8 };

// Both ABIs pass these arguments in general registers, whether the caller thinks the function
// variadic or not. The kernel ignores those that a call does not have, and the upper half of an
// int.
long OWN(syscall)(long number, long a, long b, long c, long d, long e, long f) {
  long result = platform_system_call(number, a, b, c, d, e, f);
  if (result >= 0 || result < -MOST_ERROR)
    return result;
  errno = (int)-result;
  return -1;
}

#define PAD(number, a, b, c, d, e, f, ...)                                                         \
  OWN(syscall)(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define CALL(...) PAD(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

// A function that is one system call, with arguments made of its own: a, b, c, d and e.
#define DIRECT(function, ...)                                                                      \
  long function(long a, long b, long c, long d, long e) {                                          \
    (void)a, (void)b, (void)c, (void)d, (void)e;                                                   \
    return CALL(__VA_ARGS__);                                                                      \
  }

DIRECT(OWN(open), SYS_openat, AT_FDCWD, a, b, c)
DIRECT(OWN(openat), SYS_openat, a, b, c, d)
DIRECT(OWN(close), SYS_close, a)
DIRECT(OWN(read), SYS_read, a, b, c)
DIRECT(OWN(pread), SYS_pread64, a, b, c, d)
DIRECT(OWN(write), SYS_write, a, b, c)
DIRECT(OWN(writev), SYS_writev, a, b, c)
DIRECT(OWN(lseek), SYS_lseek, a, b, c)
DIRECT(OWN(fcntl), SYS_fcntl, a, b, c)
DIRECT(OWN(ioctl), SYS_ioctl, a, b, c)
DIRECT(OWN(stat), SYS_newfstatat, AT_FDCWD, a, b, 0)
DIRECT(OWN(lstat), SYS_newfstatat, AT_FDCWD, a, b, AT_SYMLINK_NOFOLLOW)
DIRECT(OWN(fstat), SYS_newfstatat, a, "", b, AT_EMPTY_PATH)
DIRECT(OWN(access), SYS_faccessat, AT_FDCWD, a, b)
DIRECT(OWN(readlink), SYS_readlinkat, AT_FDCWD, a, b, c)
DIRECT(OWN(mkdir), SYS_mkdirat, AT_FDCWD, a, b)
DIRECT(OWN(rename), SYS_renameat, AT_FDCWD, a, AT_FDCWD, b)
DIRECT(OWN(unlink), SYS_unlinkat, AT_FDCWD, a, 0)
DIRECT(OWN(fstatat), SYS_newfstatat, a, b, c, d)
DIRECT(OWN(fchmodat), SYS_fchmodat, a, b, c)
DIRECT(OWN(mkdirat), SYS_mkdirat, a, b, c)
DIRECT(OWN(renameat), SYS_renameat, a, b, c, d)
DIRECT(OWN(unlinkat), SYS_unlinkat, a, b, c)
DIRECT(OWN(getpid), SYS_getpid)
DIRECT(OWN(geteuid), SYS_geteuid)
DIRECT(OWN(kill), SYS_kill, a, b)
DIRECT(OWN(uname), SYS_uname, a)
DIRECT(OWN(prctl), SYS_prctl, a, b, c, d, e)
DIRECT(OWN(madvise), SYS_madvise, a, b, c)
DIRECT(OWN(getrlimit), SYS_prlimit64, 0, a, NULL, b)
DIRECT(OWN(getrusage), SYS_getrusage, a, b)
DIRECT(OWN(sched_yield), SYS_sched_yield)
DIRECT(OWN(sched_getscheduler), SYS_sched_getscheduler, a)
DIRECT(OWN(sigpending), SYS_rt_sigpending, a, KERNEL_SIGSET_BYTES)
DIRECT(OWN(sigtimedwait), SYS_rt_sigtimedwait, a, b, c, KERNEL_SIGSET_BYTES)

// What glibc's headers made of the stat calls before 2.33.
DIRECT(OWN(__xstat), SYS_newfstatat, AT_FDCWD, b, c, 0)
DIRECT(OWN(__lxstat), SYS_newfstatat, AT_FDCWD, b, c, AT_SYMLINK_NOFOLLOW)
DIRECT(OWN(__fxstatat), SYS_newfstatat, b, c, d, e)
DIRECT(OWN(__fxstat), SYS_newfstatat, b, "", c, AT_EMPTY_PATH)

// sigfillset leaves out libc's own signals, which must never be blocked.
int OWN(pthread_sigmask)(int how, const sigset_t *set, sigset_t *old) {
  return (int)-platform_system_call(SYS_rt_sigprocmask, how, (long)set, (long)old,
                                    KERNEL_SIGSET_BYTES, 0, 0);
}

int OWN(sched_getaffinity)(pid_t thread, size_t size, cpu_set_t *cpus) {
  memset(cpus, 0, size);
  return CALL(SYS_sched_getaffinity, thread, size, cpus) < 0 ? -1 : 0;
}

int OWN(sched_setaffinity)(pid_t thread, size_t size, const cpu_set_t *cpus) {
  return platform_may_reschedule() ? (int)CALL(SYS_sched_setaffinity, thread, size, cpus) : -1;
}

// libc's is quicker than a system call where it can be.
int OWN(sched_getcpu)(void) {
  return platform_is_shut_out() ? -1 : HOST(sched_getcpu)();
}

char *OWN(getcwd)(char *path, size_t size) {
  char *room = path ? path : malloc(size = PATH_MAX);
  if (room && CALL(SYS_getcwd, room, size) > 0 && *room == '/')
    return room;
  if (!path)
    free(room);
  return NULL;
}

int OWN(isatty)(int descriptor) {
  struct termios modes;
  return CALL(SYS_ioctl, descriptor, TCGETS, &modes) == 0;
}

int OWN(gethostname)(char *name, size_t size) {
  struct utsname system;
  if (CALL(SYS_uname, &system) != 0)
    return -1;
  return memccpy(name, system.nodename, '\0', size) ? 0 : -1;
}
