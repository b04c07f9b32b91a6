#include "process/sandbox.h"

#include <errno.h>
#include <linux/nsfs.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "abi/host_calls.h"
#include "base/host_state.h"
#include "calls/waits.h"
#include "core/thread.h"
#include "core/thread_group.h"
#include "process/filter_probe.h"
#include "process/lifecycle.h"
#include "process/sampler.h"

enum change { NO_CHANGE, PRIVILEGES, FILTER };

// Both ABIs pass these arguments in general registers, so one type serves every function here.
typedef long any_function(long, long, long, long, long, long, long);
struct call {
  any_function *function;
  long arguments[7];
};

// A pool's threads often confine themselves all at once, and any of them may shut the runtime out,
// after which another could not even restore its signal mask. So they take turns. This is not a
// mutex, as nobody may wait for it or wake anybody once the runtime is shut out.
static uint64_t turn; // the ids of its holder's process and thread, or 0

// False if there is none to end: profiling is over, or a signal handler interrupted the holder.
static bool take_turn(void) {
  int saved = errno;
  bool is_taken = false;
  while (!is_taken && lifecycle_is_profiling()) {
    uint64_t self = (uint64_t)getpid() << 32 | (uint32_t)syscall(SYS_gettid);
    uint64_t holder = ACQUIRE(turn);
    if (holder == self)
      break;
    if (holder >> 32 == self >> 32)
      platform_pause();
    else // it is free, or a fork copied it
      is_taken = COMPARE_SWAP(turn, holder, self);
  }
  errno = saved;
  return is_taken;
}

static void end_turn(bool is_taken) {
  if (is_taken)
    RELEASE(turn, 0);
}

static void with_signals_held(void (*step)(void)) {
  bool is_taken = take_turn();
  if (lifecycle_is_profiling()) {
    struct host_state host_state;
    host_state_save(&host_state);
    host_hold_signals(NULL);
    step();
    host_state_restore(&host_state);
  }
  end_turn(is_taken);
}

void sandbox_step_aside(void) {
  with_signals_held(sampler_step_aside);
}

void sandbox_come_back(void) {
  with_signals_held(sampler_come_back);
}

static long make(const struct call *call) {
  const long *each = call->arguments;
  return call->function(each[0], each[1], each[2], each[3], each[4], each[5], each[6]);
}

static bool is_trial; // this is the child that tries a filter

static bool installs_filter(const void *call) {
  is_trial = true;
  return (int)make(call) >= 0;
}

// Where nothing is being profiled, there is nothing to gain from a trial.
static void prepare_for_filter(const struct call *call) {
  bool is_taken = take_turn();
  if (!lifecycle_is_profiling() || filter_probe_is_fatal(installs_filter, call))
    lifecycle_shut_out();
  end_turn(is_taken);
}

static long make_aside(const struct call *call, enum change change) {
  if (change == NO_CHANGE)
    return make(call);
  sandbox_step_aside();
  if (change == FILTER && !is_trial)
    prepare_for_filter(call);
  long result = make(call);
  sandbox_come_back();
  return result;
}

static enum change change_by_prctl(int option, const long *rest) {
  switch (option) {
  case PR_SET_SECCOMP:
    return rest[0] == SECCOMP_MODE_STRICT || rest[1] ? FILTER : NO_CHANGE;
  case PR_CAP_AMBIENT:
    return rest[0] == PR_CAP_AMBIENT_IS_SET ? NO_CHANGE : PRIVILEGES;
  case PR_SET_KEEPCAPS:
  case PR_SET_SECUREBITS:
  case PR_SET_NO_NEW_PRIVS:
  case PR_CAPBSET_DROP:
    return PRIVILEGES;
  default:
    return NO_CHANGE;
  }
}

// A thread whose children are to have another PID namespace can start no thread. So the sampler
// stays for that, unless the call would then fail.
static enum change change_by_namespaces(int flags, int needing_one_thread) {
  bool stays = !flags || ((flags & CLONE_NEWPID) && !(flags & needing_one_thread));
  return stays ? NO_CHANGE : PRIVILEGES;
}

static int namespace_type(int descriptor) {
  int saved = errno;
  int type = ioctl(descriptor, NS_GET_NSTYPE);
  errno = saved;
  return type;
}

static enum change change_by(long number, const long *arguments) {
  enum { LANDLOCK_RESTRICT_SELF = 446, NEW_TIME = 0x80 }; // older headers lack them
  int first = (int)arguments[0];
  int second = (int)arguments[1];
  switch (number) {
  case SYS_prctl:
    return change_by_prctl(first, arguments + 1);
  case SYS_seccomp:
    return first == SECCOMP_SET_MODE_STRICT || (first == SECCOMP_SET_MODE_FILTER && arguments[2])
               ? FILTER
               : NO_CHANGE;
  case SYS_unshare:
    return change_by_namespaces(first, CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM);
  case SYS_setns:
    return change_by_namespaces(second ? second : namespace_type(first),
                                CLONE_NEWUSER | CLONE_NEWNS | NEW_TIME);
  case SYS_chroot:
  case SYS_pivot_root:
  case SYS_capset:
  case SYS_setuid:
  case SYS_setgid:
  case SYS_setreuid:
  case SYS_setregid:
  case SYS_setresuid:
  case SYS_setresgid:
  case SYS_setfsuid:
  case SYS_setfsgid:
  case SYS_setgroups:
  case LANDLOCK_RESTRICT_SELF:
    return PRIVILEGES;
  default:
    return NO_CHANGE;
  }
}

static long change_privileges(long a, long b, long c, long d, long e, long f) {
  struct call call = {(any_function *)divert_take().function, {a, b, c, d, e, f}};
  return make_aside(&call, PRIVILEGES);
}

static long load_filter(long filter) {
  struct call call = {(any_function *)divert_take().function, {filter}};
  return make_aside(&call, FILTER);
}

static long make_system_call(const struct call *call, long number, const long *arguments) {
  long result = make_aside(call, change_by(number, arguments));
  if (number == SYS_prctl && (int)arguments[0] == PR_SET_NAME && result == 0)
    thread_name_set(pthread_self(),
                    (const char *)arguments[1]); // NOLINT(performance-no-int-to-ptr)
  return result;
}

static long call_by_name(long a, long b, long c, long d, long e) {
  struct diversion diversion = divert_take();
  struct call call = {(any_function *)diversion.function, {a, b, c, d, e}};
  return make_system_call(&call, *(const long *)diversion.detail, call.arguments);
}

static const struct stand_in *waiting_system_call(void) {
  static const struct stand_in *found;
  for (const struct stand_in *each = wait_stand_ins; !LOAD(found); each++)
    if (strcmp(each->symbol, "syscall") == 0)
      STORE(found, each);
  return LOAD(found);
}

// Most numbers are no concern of this file's, and go to the stand-in that gives them a row.
static long call_by_number(long number, long a, long b, long c, long d, long e, long f) {
  struct diversion *diversion = &this_thread.record->diversion;
  struct call call = {(any_function *)diversion->function, {number, a, b, c, d, e, f}};
  if (number != SYS_prctl && change_by(number, call.arguments + 1) == NO_CHANGE) {
    const struct stand_in *other = waiting_system_call();
    diversion->detail = other->detail;
    return ((any_function *)other->function)(number, a, b, c, d, e, f);
  }
  divert_take();
  return make_system_call(&call, number, call.arguments + 1);
}

#define PRIVILEGE_CALL(name) {#name, (void *)change_privileges, NULL},
#define SANDBOX_CALL(name) {#name, (void *)call_by_name, &(const long){SYS_##name}},

const struct stand_in sandbox_stand_ins[] = {{"seccomp_load", (void *)load_filter, NULL},
                                             {"syscall", (void *)call_by_number, NULL},
                                             PROF_PRIVILEGE_CALLS(PRIVILEGE_CALL)
                                                 PROF_SANDBOX_CALLS(SANDBOX_CALL){0}};
