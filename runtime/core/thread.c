#include "core/thread.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "abi/counter_abi.h"
#include "base/arena.h"
#include "core/launch.h"
#include "core/thread_group.h"

intptr_t thread_no_counters[(PROF_COUNTER_CACHE_MASK / sizeof(intptr_t)) + 1];
_Thread_local struct this_thread this_thread = {.token = &tree_nowhere,
                                                .counter_cache = thread_no_counters};
uint64_t thread_billed_ns;
uint32_t thread_pool_sizes[ROLES];

static struct thread *threads;
static uint32_t record_count, live_count, most_at_once;
static pid_t process_id;
static pthread_key_t exit_key;
static void (*exit_callback)(void);

static void give_back(struct thread *thread) {
  FETCH_ADD(live_count, -1U);
  RELEASE(thread->is_taken, false);
}

void thread_sleep_until_zero(uint32_t *readers) {
  enum { PAUSE_NS = 20000 };
  int saved = errno;
  for (uint32_t seen; (seen = ACQUIRE(*readers));)
    platform_sleep(readers, seen, platform_clock_ns(CLOCK_MONOTONIC) + PAUSE_NS);
  errno = saved;
}

// The token is in storage that goes away with the thread. Its end is the signal for a join.
static void withdraw(void *record) {
  struct thread *thread = record;
  STORE(thread->is_busy, false);
  struct node *token = this_thread.token;
  if (token == &tree_root && thread->first_token) // a late tick fell in there, and not out here
    RELEASE(this_thread.token, thread->first_token);
  thread_settle(thread);
  RELEASE(this_thread.token, token);
  exit_callback();
  CALL_FEATURES(thread_end, thread);
  thread_group_count_end(thread);
  if (thread->pool != ROLE_OWN)
    FETCH_ADD(thread_pool_sizes[thread->pool], -1U);
  this_thread.is_excluded = true;
  this_thread.record = NULL;
  wait_signal(thread, thread->self);
  thread_name_set(thread->self, "");
  __atomic_store_n(&thread->token, NULL, __ATOMIC_SEQ_CST);
  thread_await_reader(thread);
  platform_unwatch_life(&thread->life);
  give_back(thread);
}

// A program may unmap a lock that a thread will wait on for ever, so the kernel tries the address.
static const pid_t *lock_to_read(const struct thread *thread) {
  const pid_t *lock = LOAD(thread->wait.holder);
  uintptr_t condition = LOAD(thread->wait.condition);
  if (!lock || (condition && !wait_was_signalled(condition, LOAD(thread->wait.start_ns))))
    return NULL;
  long result = platform_system_call(SYS_futex, (long)lock, FUTEX_WAIT_PRIVATE, -1,
                                     (long)&(struct timespec){0}, 0, 0);
  return result == -EFAULT ? NULL : lock;
}

// The word belongs with a token that was there both before and after it.
static struct node *read_with_word(const struct thread *thread, struct node **address,
                                   struct thread_reading *reading) {
  struct node *token = ACQUIRE(*address);
  for (int attempt = 0; attempt < 4; attempt++) {
    uint32_t word = ACQUIRE(*leaf_word_of(LOAD(thread->thread_pointer)));
    struct node *before = token;
    if ((token = ACQUIRE(*address)) == before) {
      reading->word = LOAD(thread->is_busy) && address != &this_thread.token ? LEAF_PROFILER : word;
      break;
    }
  }
  return token;
}

// A thread may first run instrumented code after its last destructor, as when libc calls the
// program's own free. It then never withdraws, and the collector does that for it.
static struct node *read_token(struct thread *thread, struct thread_reading *reading) {
  const pid_t *lock = lock_to_read(thread);
  __atomic_store_n(&thread->is_being_read, true, __ATOMIC_SEQ_CST);
  struct node **address = __atomic_load_n(&thread->token, __ATOMIC_SEQ_CST);
  bool has_died = address && platform_has_died(&thread->life);
  struct node *token = address && !has_died ? read_with_word(thread, address, reading) : NULL;
  bool is_there = lock && lock == __atomic_load_n(&thread->wait.holder, __ATOMIC_SEQ_CST);
  reading->holder = is_there && token && token == LOAD(thread->wait.row) ? LOAD(*lock) : 0;
  RELEASE(thread->is_being_read, false);
  if (has_died) {
    STORE(thread->token, NULL);
    give_back(thread);
  }
  return token == &tree_nowhere ? &tree_root : token;
}

bool thread_initialize(void (*on_exit)(void)) {
  exit_callback = on_exit;
  process_id = getpid();
  leaf_word_offset = (char *)&this_thread.word - (char *)__builtin_thread_pointer();
  platform_prepare_watches();
  return features_prepare() && pthread_key_create(&exit_key, withdraw) == 0;
}

static void count_arrival(void) {
  uint32_t live = FETCH_ADD(live_count, 1) + 1;
  for (uint32_t most = LOAD(most_at_once);
       most < live && !COMPARE_SWAP(most_at_once, most, live);) {
  }
}

static struct thread *take_record(void) {
  struct thread *thread = thread_list();
  for (; thread; thread = thread->next)
    if (!LOAD(thread->is_taken) && !EXCHANGE(thread->is_taken, true))
      return thread;
  thread = arena_allocate(sizeof *thread);
  if (!thread)
    return NULL;
  thread->is_taken = true;
  thread->last_mark = (uint64_t)(FETCH_ADD(record_count, 1) + 1) << 44;
  PUSH(threads, thread);
  return thread;
}

static void note_names(struct thread *thread) {
  clockid_t clock;
  STORE(thread->id, (pid_t)syscall(SYS_gettid));
  STORE(thread->self, pthread_self());
  STORE(thread->is_main, thread->id == process_id);
  STORE(thread->group, NULL);
  thread->first_token = NULL;
  if (pthread_getcpuclockid(pthread_self(), &clock) == 0)
    STORE(thread->cpu_clock, clock);
}

struct thread *thread_register(void) {
  if (this_thread.token == &tree_nowhere)
    this_thread.token = &tree_root;
  if (this_thread.record || this_thread.is_excluded)
    return this_thread.record;
  this_thread.is_excluded = true; // against a signal handler, and for good if this fails
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  int saved = errno;
  struct thread *thread = take_record();
  bool is_watched = thread && pthread_setspecific(exit_key, thread) == 0;
  errno = saved;
  if (!is_watched)
    return NULL;
  count_arrival();
  platform_watch_life(&thread->life);
  thread->depth = 0;
  thread->fibers.base = NULL;
  STORE(thread->wait.row, NULL);
  thread->pool = ROLE_OWN;
  STORE(thread->team_part, TEAM_NONE);
  STORE(thread->cpu, -1);
  thread->tbb.running.loop_context = NULL;
  for (int kind = 0; kind < FRAME_KINDS; kind++)
    thread->ignored[kind] = 0;
  thread_settle(thread); // it was not there for the ticks so far
  thread_move(thread, (struct place){.token = this_thread.token});
  note_names(thread);
  STORE(thread->thread_pointer, __builtin_thread_pointer());
  RELEASE(thread->token, &this_thread.token);
  CALL_FEATURES(thread_begin, thread);
  this_thread.record = thread;
  this_thread.is_excluded = false;
  launch_arrive();
  return thread;
}

void thread_settle_due(struct thread *thread, uint64_t now_ns) {
  STORE(thread->cpu, platform_cpu());
  thread->interval_ns = LOAD(timeline.interval_ns);
  uint64_t ticks = timeline_ticks_by(thread->interval_ns, now_ns);
  uint64_t until_ns = timeline_tick_ns(thread->interval_ns, ticks);
  thread->next_tick_ns = timeline_tick_ns(thread->interval_ns, ticks + 1);
  if (until_ns <= LOAD(thread_billed_ns))
    return;
  uint32_t count = thread->settled_count;
  if (count - ACQUIRE(thread->billed_count) == THREAD_SETTLEMENTS) {
    STORE(thread->lost_ns, until_ns);
    return;
  }
  struct place place = thread->token ? thread_place(thread) : (struct place){0};
  for (const struct job *job = job_mark(place.job, JOB_KEPT); job;)
    job = job_mark(LOAD(job->parent), JOB_KEPT);
  uint64_t wait_ns = place.token && place.token == thread->wait.row ? thread->wait.start_ns : 0;
  thread->settlements[count % THREAD_SETTLEMENTS] =
      (struct settlement){place, thread->lost_ns, until_ns, thread->id, thread->group, wait_ns};
  RELEASE(thread->settled_count, count + 1);
}

struct thread *thread_list(void) {
  return ACQUIRE(threads);
}

uint32_t thread_most_at_once(void) {
  return LOAD(most_at_once);
}

// The version is a sequence lock. A thread that was descheduled in mid-move is left out of this
// one tick.
struct thread_reading thread_read(struct thread *thread) {
  for (int attempt = 0; attempt < 4 && LOAD(thread->token); attempt++) {
    struct thread_reading reading = {.id = LOAD(thread->id), .group = ACQUIRE(thread->group)};
    uint32_t version = ACQUIRE(thread->version);
    struct node *token = read_token(thread, &reading);
    reading.place = (struct place){token, ACQUIRE(thread->job), ACQUIRE(thread->context)};
    if (token && token == LOAD(thread->wait.row)) {
      reading.wait_ns = LOAD(thread->wait.start_ns);
      reading.is_condition = LOAD(thread->wait.condition) != 0;
      reading.joined = LOAD(thread->wait.joined);
      STORE(thread->wait_results.seen_start_ns, reading.wait_ns);
    }
    if (version % 2 == 0 && version == LOAD(thread->version))
      return reading;
  }
  return (struct thread_reading){0};
}

int thread_recent_cpu(const struct thread *thread, uint64_t now_ns) {
  enum { RECENT_NS = 100000000 };
  return LOAD(thread->token) && thread_settled_within(thread, now_ns, RECENT_NS) ? LOAD(thread->cpu)
                                                                                 : -1;
}

struct settlement thread_read_settlement(struct thread *thread, uint64_t after_ns) {
  for (uint32_t count = ACQUIRE(thread->settled_count); thread->billed_count != count;) {
    const struct settlement *first =
        &thread->settlements[thread->billed_count % THREAD_SETTLEMENTS];
    if (first->until_ns > after_ns)
      return *first;
    RELEASE(thread->billed_count, thread->billed_count + 1);
  }
  return (struct settlement){.lost_ns = LOAD(thread->lost_ns)};
}

void thread_forget_others(void) {
  process_id = getpid();
  for (int pool = 0; pool < ROLES; pool++)
    thread_pool_sizes[pool] =
        this_thread.record && this_thread.record->pool == (enum label_role)pool;
  live_count = most_at_once = this_thread.record != NULL;
  if (this_thread.record) {
    platform_watch_life(&this_thread.record->life);
    note_names(this_thread.record);
  }
  for (struct thread *thread = threads; thread; thread = thread->next) {
    if (thread == this_thread.record)
      continue;
    thread->token = NULL;
    thread->version = 0;
    thread->is_taken = thread->is_busy = false;
    thread->spares = (struct spare_jobs){0}; // it may have been changing them
  }
}
