#include "process/real_time.h"

#include <sched.h>
#include <string.h>

#include "billing/collector.h"
#include "core/thread.h"
#include "sampler/tour.h"

// A search asks the kernel about every thread, and a busy machine makes the sampler late too.
enum { LATE_NS = 300000, SEARCH_EVERY_NS = 10000000, SEARCH_NS_PER_THREAD = 100000 };

static struct avoidance {
  uint64_t search_ns; // the earliest time for the next
  cpu_set_t home;     // the processors that the sampler was given
  cpu_set_t chosen;   // those that it has kept; none at first
  bool has_starved;
} avoidance;

void real_time_start(void) {
  avoidance = (struct avoidance){0};
}

// A thread that makes no calls does not say where it is. It is then likeliest to be the cause of
// the delay, on the processor where the sampler slept.
static void find_taken(int slept_on, cpu_set_t *taken) {
  CPU_ZERO(taken);
  uint64_t now_ns = timeline_now_ns();
  for (const struct thread *thread = thread_list(); thread; thread = thread->next) {
    avoidance.search_ns += SEARCH_NS_PER_THREAD;
    if (!LOAD(thread->token) || !platform_is_real_time(LOAD(thread->id)))
      continue;
    int cpu = thread_recent_cpu(thread, now_ns);
    CPU_SET(cpu < 0 ? slept_on : cpu, taken);
  }
}

void real_time_undo_move(cpu_set_t *cpus) {
  if (CPU_EQUAL(cpus, &avoidance.chosen)) // anything else was set from outside
    *cpus = avoidance.home;
}

static void move_away_from(const cpu_set_t *taken) {
  cpu_set_t now, others, left;
  tour_go_home();
  if (sched_getaffinity(0, sizeof now, &now) != 0)
    return;
  real_time_undo_move(&now);
  avoidance.home = now;
  memset(&others, 0xff, sizeof others);
  CPU_XOR(&others, &others, taken);
  CPU_AND(&left, &avoidance.home, &others);
  // With none of its own left, it takes any other that the kernel allows the process.
  if (sched_setaffinity(0, sizeof left, CPU_COUNT(&left) ? &left : &others) != 0 ||
      sched_getaffinity(0, sizeof avoidance.chosen, &avoidance.chosen) != 0)
    STORE(avoidance.has_starved, true);
}

void real_time_note_wake(int cpu, uint64_t due_ns, uint64_t system_ns) {
  if (system_ns < due_ns || system_ns - due_ns < LATE_NS || system_ns < avoidance.search_ns ||
      cpu < 0)
    return;
  avoidance.search_ns = system_ns + SEARCH_EVERY_NS;
  cpu_set_t taken;
  find_taken(cpu, &taken);
  if (!CPU_ISSET(cpu, &taken))
    return;
  collector_lock();
  move_away_from(&taken);
  collector_unlock();
}

bool real_time_has_starved_sampler(void) {
  return LOAD(avoidance.has_starved);
}
