// Injected processors for the stage. The test's own thread is the sampler, with its real schedule.
#ifndef PROF_TEST_PROCESSORS_H
#define PROF_TEST_PROCESSORS_H

#include <sched.h>
#include <unistd.h>

#include "sampler/schedule.h"
#include "sampler/tour.h"
#include "stage.h"

enum { STAGE_CPUS = 4 };

static _Thread_local int stage_cpu;
static cpu_set_t sampler_cpus;
static bool refuses_pins;
static pid_t real_time_thread;
static uint64_t stage_wake_ns; // when the sampler is next due

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int sched_getcpu(void) {
  return stage_cpu;
}

int sched_getscheduler(pid_t thread) {
  return thread == real_time_thread ? SCHED_FIFO | SCHED_RESET_ON_FORK : SCHED_OTHER;
}

int sched_getaffinity(pid_t thread, size_t size, cpu_set_t *cpus) {
  (void)thread;
  CHECK(size == sizeof *cpus);
  *cpus = sampler_cpus;
  return 0;
}

int sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *cpus) {
  CHECK((thread ? thread : gettid()) == getpid() && size == sizeof *cpus && CPU_COUNT(cpus));
  if (refuses_pins)
    return -1;
  sampler_cpus = *cpus;
  while (!CPU_ISSET(stage_cpu, cpus))
    stage_cpu = (stage_cpu + 1) % STAGE_CPUS;
  return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static inline void serve(void) {
  stage_wake_ns = timeline_system_ns(billing_serve());
  tour_travel();
}

static inline void start_sampler(int cpu) {
  for (int each = 0; each < STAGE_CPUS; each++)
    CPU_SET(each, &sampler_cpus);
  stage_cpu = cpu;
  billing_reset();
  schedule_begin();
  serve();
}

static inline bool has_warning(const char *code) {
  struct profile profile;
  CHECK(snapshot_take(&profile));
  bool has = false;
  for (size_t i = 0; i < profile.warning_count; i++)
    has |= strcmp(profile.warnings[i].code, code) == 0;
  profile_free(&profile);
  return has;
}

#endif
