#include "sampler/schedule.h"

#include <sched.h>

#include "sampler/census.h"
#include "sampler/gauge.h"
#include "sampler/tour.h"
#include "sampler/wake.h"

// A hypervisor can stop a processor some microseconds before its timer is due. If that were the
// tick's own time, every tick would find one thread stalled and its team waiting for it.
enum { WAKE_DELAY_NS = 15000 };

uint32_t sampler_wakes;

static struct gauge crowding;
static uint64_t draws;
static struct {
  uint64_t due_ns;
  uint64_t interval_ns; // that it was drawn for; 0 while looks go with the ticks
} apart;

void schedule_begin(void) {
  crowding = (struct gauge){0};
  apart.interval_ns = 0;
  tour_begin();
}

static uint32_t draw(void) {
  return (uint32_t)timeline_hash(--draws); // the ticks count upwards
}

// Von Neumann's method, which needs no logarithm: a falling run of draws that starts at x has an
// odd length with probability exp(-x).
static uint64_t exponential_ns(uint64_t mean_ns) {
  for (uint64_t whole = 0;; whole++) {
    uint32_t first = draw();
    bool is_odd = true;
    for (uint32_t last = first, next; (next = draw()) < last; last = next)
      is_odd = !is_odd;
    if (is_odd)
      return (whole * mean_ns) + (uint64_t)((double)mean_ns * first / 0x1p32);
  }
}

// Over a fifth of the working threads must be waiting for a processor that another has.
static bool is_crowded(uint64_t now_ns) {
  if (census.count < 2)
    return false;
  cpu_set_t taken;
  CPU_ZERO(&taken);
  uint32_t working = 0;
  uint32_t waiting = 0;
  for (size_t i = 0; i < census.count; i++) {
    const struct sample *sample = &census.samples[i];
    int cpu = sample->thread && sample->threads ? thread_recent_cpu(sample->thread, now_ns) : -1;
    if (cpu < 0 || activity_of(sample->at.place.token) != WORKING)
      continue;
    working++;
    waiting += CPU_ISSET(cpu, &taken);
    CPU_SET(cpu, &taken);
  }
  return 5 * waiting > working;
}

uint64_t schedule_apart_ns(void) {
  return apart.interval_ns ? apart.due_ns : 0;
}

uint64_t schedule_next_ns(uint64_t now_ns, bool has_looked) {
  if (has_looked) {
    gauge_read(&crowding, is_crowded(now_ns));
    tour_count_look(now_ns);
  }
  uint64_t interval_ns = timeline.interval_ns;
  if (!interval_ns)
    return NEVER_NS;
  if (!crowding.is_high && !tour_is_on()) {
    apart.interval_ns = 0;
    return timeline_next_tick_ns(now_ns) +
           (interval_ns / 8 < WAKE_DELAY_NS ? interval_ns / 8 : WAKE_DELAY_NS);
  }
  if (has_looked || apart.interval_ns != interval_ns) {
    apart.interval_ns = interval_ns;
    apart.due_ns = now_ns + 1 + exponential_ns(interval_ns);
  }
  return apart.due_ns;
}
