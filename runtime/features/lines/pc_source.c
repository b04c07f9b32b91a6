#include "features/lines/pc_source.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/platform.h"

enum { TIMER_SIGNAL = SIGURG, MOST_RING_BYTES = 1 << 17 };

// A period of a round millisecond would keep step with the program's own timers.
#define PERIOD_DETUNING 0.98713

struct pc_plan pc_plan;

static struct pc_source *(*find_own_source)(void);
static bool has_handler;

// A ring holds what a busy thread gives in 0.3 s, and in 2 intervals at any rate.
void pc_source_initialize(double rate_hz, struct pc_source *(*own_source)(void)) {
  find_own_source = own_source;
  pc_plan.period_ns = (uint64_t)(PERIOD_DETUNING * 1e9 / rate_hz) | 1;
  pc_plan.ring_bytes = pc_plan.page_bytes = (size_t)sysconf(_SC_PAGESIZE);
  while (pc_plan.ring_bytes < MOST_RING_BYTES &&
         (double)pc_plan.ring_bytes < 0.3 * rate_hz * PC_RECORD_BYTES)
    pc_plan.ring_bytes *= 2;
}

static uint64_t *word_at(const struct pc_source *source, uint64_t position) {
  return (uint64_t *)((char *)source->ring + pc_plan.page_bytes +
                      (position & (pc_plan.ring_bytes - 1)));
}

static bool open_event(struct pc_source *source) {
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = PERF_ATTR_SIZE_VER0,
                                  .config = PERF_COUNT_SW_CPU_CLOCK,
                                  .sample_period = pc_plan.period_ns,
                                  .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_READ,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1};
  long descriptor = syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (descriptor < 0)
    return false;
  long ring = syscall(SYS_mmap, NULL, pc_plan.page_bytes + pc_plan.ring_bytes,
                      PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  syscall(SYS_close, descriptor);
  source->ring = ring == -1 ? NULL : (void *)ring;
  source->method = METHOD_PERF_EVENT;
  return source->ring != NULL;
}

static uint64_t program_counter(const ucontext_t *context) {
#if defined(__x86_64__)
  return (uint64_t)context->uc_mcontext.gregs[REG_RIP];
#else
  return context->uc_mcontext.pc;
#endif
}

union header {
  struct perf_event_header fields;
  uint64_t word;
};

static void on_timer(int number, siginfo_t *info, void *context) {
  (void)number;
  struct pc_source *source = find_own_source();
  if (!source || info->si_code != SI_TIMER || info->si_value.sival_ptr != source)
    return;
  uint64_t head = pc_source_head(source);
  if (head + PC_RECORD_BYTES - ACQUIRE(source->ring->data_tail) > pc_plan.ring_bytes)
    return;
  *word_at(source, head) = (union header){{PERF_RECORD_SAMPLE, 0, PC_RECORD_BYTES}}.word;
  *word_at(source, head + 8) = program_counter(context);
  *word_at(source, head + 16) = platform_clock_ns(CLOCK_THREAD_CPUTIME_ID) - source->start_cpu_ns;
  RELEASE(source->ring->data_head, head + PC_RECORD_BYTES);
}

// The signal is taken only while it has its default action, and only on a thread that does not
// block it: that thread might be waiting for it.
static bool claim_signal(void) {
  struct sigaction action;
  sigset_t blocked;
  if (pthread_sigmask(SIG_BLOCK, NULL, &blocked) != 0 || sigismember(&blocked, TIMER_SIGNAL) ||
      sigaction(TIMER_SIGNAL, NULL, &action) != 0)
    return false;
  if (action.sa_handler != SIG_DFL)
    return action.sa_sigaction == on_timer;
  action = (struct sigaction){.sa_sigaction = on_timer,
                              .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
  sigfillset(&action.sa_mask);
  if (sigaction(TIMER_SIGNAL, &action, NULL) != 0)
    return false;
  STORE(has_handler, true);
  return true;
}

static bool open_timer(struct pc_source *source) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                           .sigev_signo = TIMER_SIGNAL,
                           .sigev_value.sival_ptr = source};
  event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
  struct timespec period = {(time_t)(pc_plan.period_ns / NS_PER_SECOND),
                            (long)(pc_plan.period_ns % NS_PER_SECOND)};
  source->method = METHOD_CPU_TIMER;
  if (claim_signal() && (source->ring = platform_map(pc_plan.page_bytes + pc_plan.ring_bytes)) &&
      syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &source->timer) == 0 &&
      syscall(SYS_timer_settime, source->timer, 0, &(struct itimerspec){period, period}, NULL) == 0)
    return true;
  pc_source_close(source);
  return false;
}

bool pc_source_open(struct pc_source *source) {
  *source =
      (struct pc_source){.timer = -1, .start_cpu_ns = platform_clock_ns(CLOCK_THREAD_CPUTIME_ID)};
  return (pc_plan.may_use_events && open_event(source)) || open_timer(source);
}

bool pc_source_take(struct pc_source *source, struct pc_sample *sample) {
  uint64_t tail = source->ring->data_tail;
  union header header = {.word = *word_at(source, tail)};
  bool is_sample = header.fields.type == PERF_RECORD_SAMPLE;
  if (is_sample)
    *sample = (struct pc_sample){*word_at(source, tail + 8), *word_at(source, tail + 16)};
  RELEASE(source->ring->data_tail, tail + (header.fields.size ? header.fields.size : 8));
  return is_sample;
}

bool pc_source_is_full(const struct pc_source *source, uint64_t head) {
  return head - source->ring->data_tail + (2 * PC_RECORD_BYTES) > pc_plan.ring_bytes;
}

bool pc_source_lost_signal(void) {
  struct sigaction action;
  return LOAD(has_handler) && sigaction(TIMER_SIGNAL, NULL, &action) == 0 &&
         action.sa_sigaction != on_timer && EXCHANGE(has_handler, false);
}

void pc_source_stop_timer(struct pc_source *source) {
  if (source->timer >= 0)
    syscall(SYS_timer_delete, source->timer);
  source->timer = -1;
}

void pc_source_close(struct pc_source *source) {
  pc_source_stop_timer(source);
  if (source->ring)
    platform_unmap(source->ring, pc_plan.page_bytes + pc_plan.ring_bytes);
}

void pc_source_forget(struct pc_source *source) {
  source->timer = -1;
  if (source->method == METHOD_CPU_TIMER)
    pc_source_close(source);
}
