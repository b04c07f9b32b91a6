#include "calls/waits.h"

#include <linux/futex.h>
#include <sys/syscall.h>

#include "abi/wait_calls.h"
#include "calls/cleanup.h"
#include "calls/threads.h"
#include "core/thread.h"

// Every one of these calls takes at most six integers or pointers, and returns at most one. So one
// signature serves all, at the price of passing on some registers that mean nothing.
#define WORDS long first, long second, long third, long fourth, long fifth, long sixth
#define SAME_WORDS first, second, third, fourth, fifth, sixth
typedef long any_function(WORDS);

// Where a call's object is: an argument, or the word AT it. A STATE is the shared state of libc++'s
// futures, whose inline code signals the condition variable inside it.
enum locator { NOWHERE, FIRST, SECOND, THIRD, AT_FIRST, STATE, AT_STATE };
enum timeout { NEVER, NOT_ZERO, IS_FALSE };

struct wait_kind {
  enum locator locator;
  enum timeout timeout;
  uint32_t site_kind;
  const char *row;
  const struct label *label; // once it has been needed
};

// A stand-in's call. Its thread is locked at first.
struct call {
  struct thread *thread;
  any_function *real;
  struct wait_kind *kind;
  uintptr_t object;
};

static inline void *address_of(uintptr_t object) {
  return (void *)object; // NOLINT(performance-no-int-to-ptr)
}

static inline uintptr_t object_of(enum locator locator, long first, long second, long third) {
  enum { CONDITION_IN_STATE = (3 * sizeof(void *)) + sizeof(pthread_mutex_t) };
  if (locator == FIRST)
    return first;
  if (locator == SECOND || locator == THIRD)
    return locator == SECOND ? second : third;
  if (locator == NOWHERE)
    return 1;
  uintptr_t object =
      locator == STATE || !first ? (uintptr_t)first : *(uintptr_t *)address_of(first);
  return locator == AT_FIRST ? object : object + CONDITION_IN_STATE;
}

static inline struct call take_call(long first, long second, long third) {
  struct thread *thread = this_thread.record;
  struct wait_kind *kind = (struct wait_kind *)thread->diversion.detail;
  return (struct call){thread, (any_function *)thread->diversion.function, kind,
                       object_of(kind->locator, first, second, third)};
}

static inline const struct label *label_of(struct wait_kind *kind) {
  const struct label *label = ACQUIRE(kind->label);
  if (!label)
    RELEASE(kind->label, label = label_of_name(kind->site_kind, kind->row));
  return label;
}

static inline __attribute__((always_inline)) long wait_in(struct call call,
                                                          struct wait_target target, WORDS) {
  struct wait_call wait = {.target = target};
  wait_begin(call.thread, label_of(call.kind), &wait);
  long result = call.real(SAME_WORDS);
  enum timeout timeout = call.kind->timeout;
  wait_end(&wait, timeout == NEVER || (timeout == NOT_ZERO ? !(int)result : (char)result));
  return result;
}

static long await(WORDS) {
  struct call call = take_call(first, second, third);
  return wait_in(call, (struct wait_target){.object = call.object}, SAME_WORDS);
}

UNWIND_ROUTINE(condition_unwinds, wait_abandon)

// After the signal, the waiter needs its mutex again.
static __attribute__((noinline)) long await_under(pthread_mutex_t *mutex, WORDS) {
  ON_UNWIND(condition_unwinds);
  struct call call = take_call(first, second, third);
  const pid_t *holder = mutex ? &mutex->__data.__owner : NULL;
  return wait_in(call, (struct wait_target){call.object, holder, .is_condition = true}, SAME_WORDS);
}

static long await_condition(WORDS) {
  return await_under(address_of(second), SAME_WORDS);
}

// A std::unique_lock starts with the address of its mutex.
static long await_std_condition(WORDS) {
  return await_under(*(pthread_mutex_t **)address_of(second), SAME_WORDS);
}

static long wake(WORDS) {
  struct call call = take_call(first, second, third);
  wait_signal(call.thread, call.object);
  return call.real(SAME_WORDS);
}

// At a barrier every arrival signals, so the last to arrive is the one that the others find.
static long meet(WORDS) {
  struct call call = take_call(first, second, third);
  wait_signal(call.thread, call.object);
  thread_lock();
  return wait_in(call, (struct wait_target){.object = call.object}, SAME_WORDS);
}

static long join(WORDS) {
  struct call call = take_call(first, second, third);
  return wait_in(call, (struct wait_target){call.object, .joined = call.object}, SAME_WORDS);
}

// libstdc++'s std::async joins its thread inside pthread_once, through a pointer that no pass can
// follow. But its shared state ends like this, and the thread's launch has left a note of the id.
struct async_state {
  uint32_t status; // 0 or 1, and a top bit for waiters
  bool is_retrieved;
  uint64_t result_flag;
  pthread_t thread;
  pthread_once_t join_flag;
};

// It reads what may be other objects, but only in the flag's own page.
__attribute__((no_sanitize("address", "thread"))) static pthread_t async_thread(uintptr_t flag) {
  enum { ONCE_IS_DONE = 2, SMALLEST_PAGE = 4096 };
  size_t offset = offsetof(struct async_state, join_flag);
  const volatile struct async_state *state = address_of(flag - offset);
  if (flag % SMALLEST_PAGE == 0 || flag % sizeof(pthread_t) || state->join_flag == ONCE_IS_DONE ||
      !wait_was_signalled(launch_note(state->thread), 0))
    return 0;
  bool is_async = flag % SMALLEST_PAGE < offset ||
                  (state->status << 1 <= 2 && *(const volatile char *)&state->is_retrieved == 1);
  return is_async ? state->thread : 0;
}

static long call_once(WORDS) {
  static struct wait_kind future = {.site_kind = PROF_SITE_JOIN, .row = "std::future::wait"};
  struct call call = take_call(first, second, third);
  pthread_t id = async_thread(call.object);
  if (id) {
    call.kind = &future;
    return wait_in(call, (struct wait_target){id, .joined = id}, SAME_WORDS);
  }
  thread_unlock(call.thread);
  return call.real(SAME_WORDS);
}

// A lock that looks free is taken with no row and no clock. Another thread may still get there
// first, so once a lock has been found busy, the next calls on it count as waits whatever they
// find.
static inline long lock(struct call call, bool is_busy, const pid_t *holder, WORDS) {
  enum { WARY_CALLS = 32 };
  struct contention *contention = &call.thread->contention;
  if (UNLIKELY(is_busy)) {
    *contention = (struct contention){call.object, WARY_CALLS};
  } else if (contention->lock != call.object || !contention->calls_left) {
    thread_unlock(call.thread);
    return call.real(SAME_WORDS);
  }
  contention->calls_left--;
  return wait_in(call, (struct wait_target){call.object, .holder = holder}, SAME_WORDS);
}

static long lock_mutex(WORDS) {
  struct call call = take_call(first, second, third);
  pthread_mutex_t *mutex = address_of(call.object);
  bool is_busy =
      mutex && LOAD(mutex->__data.__lock) && LOAD(mutex->__data.__owner) != call.thread->id;
  return lock(call, is_busy, mutex ? &mutex->__data.__owner : NULL, SAME_WORDS);
}

// glibc's state of a read-write lock: whose turn it is, whether a writer has it or waits for it,
// and above those the number of readers.
enum { WRITERS_TURN = 1, HAS_WRITER = 2, ONE_READER = 8 };

static inline long lock_rwlock(unsigned busy_bits, WORDS) {
  struct call call = take_call(first, second, third);
  pthread_rwlock_t *rwlock = address_of(call.object);
  return lock(call, rwlock && (LOAD(rwlock->__data.__readers) & busy_bits),
              rwlock ? &rwlock->__data.__cur_writer : NULL, SAME_WORDS);
}

static long lock_to_read(WORDS) {
  return lock_rwlock(HAS_WRITER, SAME_WORDS);
}

static long lock_to_write(WORDS) {
  return lock_rwlock(HAS_WRITER | -ONE_READER, SAME_WORDS);
}

// The lock does not name its readers, so a writer blames the last of them to leave.
static long unlock_rwlock(WORDS) {
  struct call call = take_call(first, second, third);
  pthread_rwlock_t *rwlock = address_of(call.object);
  if (rwlock && (LOAD(rwlock->__data.__readers) & (WRITERS_TURN | HAS_WRITER)) == HAS_WRITER)
    wait_signal(call.thread, call.object);
  else
    thread_unlock(call.thread);
  return call.real(SAME_WORDS);
}

// The holders of locks that do not name theirs, by a hash of the lock's address.
static struct holder {
  _Alignas(64) pid_t id;
  uint32_t depth;
} holders[1 << 10];

static struct holder *holder_of(uintptr_t lock) {
  return &holders[(lock * 0x9e3779b97f4a7c15U) >> (64 - 10)];
}

static void hold(struct holder *holder, pid_t id) {
  STORE(holder->depth, LOAD(holder->id) == id ? LOAD(holder->depth) + 1 : 1);
  STORE(holder->id, id);
}

static long acquire(WORDS) {
  struct call call = take_call(first, second, third);
  struct holder *holder = holder_of(call.object);
  long result = wait_in(call, (struct wait_target){.holder = &holder->id}, SAME_WORDS);
  hold(holder, call.thread->id);
  return result;
}

static long try_to_acquire(WORDS) {
  struct call call = take_call(first, second, third);
  thread_unlock(call.thread);
  long result = call.real(SAME_WORDS);
  if ((int)result)
    hold(holder_of(call.object), call.thread->id);
  return result;
}

static long release(WORDS) {
  struct call call = take_call(first, second, third);
  struct holder *holder = holder_of(call.object);
  if (LOAD(holder->id) == call.thread->id) {
    STORE(holder->depth, LOAD(holder->depth) - 1);
    if (!LOAD(holder->depth))
      STORE(holder->id, 0);
  }
  thread_unlock(call.thread);
  return call.real(SAME_WORDS);
}

// Any other system call has a row as a blocking call, which no thread explains.
static long system_call(WORDS, long seventh) {
  static struct wait_kind futex = {.site_kind = PROF_SITE_BLOCKED, .row = "futex wait"};
  struct call call = take_call(first, second, third);
  long (*real)(long, ...) = (long (*)(long, ...))(void (*)(void))call.real;
  int operation = first == SYS_futex ? (int)third & FUTEX_CMD_MASK : -1;
  if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET) {
    wait_signal(call.thread, call.object);
    return real(SAME_WORDS, seventh);
  }
  bool is_wait = operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET;
  struct wait_call wait = {.target.object = is_wait ? call.object : 0};
  wait_begin(call.thread, label_of(is_wait ? &futex : call.kind), &wait);
  long result = real(SAME_WORDS, seventh);
  wait_end(&wait, result == 0);
  return result;
}

#define WAIT(symbol, row, site_kind, function, locator, timeout)                                   \
  {symbol, (void *)(function),                                                                     \
   &(struct wait_kind){locator, timeout, PROF_SITE_##site_kind, row, 0}},
#define WAKE(symbol, function, place)                                                              \
  {symbol, (void *)(function), &(struct wait_kind){.locator = (place)}},

const struct stand_in wait_stand_ins[] = {WAIT_CALLS(WAIT, WAKE){0}};
