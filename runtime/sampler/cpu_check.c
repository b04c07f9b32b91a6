#include "sampler/cpu_check.h"

#include "sampler/census.h"
#include "sampler/pool.h"

enum {
  CHECKS_AWAKE = 4,        // threads in each look
  CHECKS_ASLEEP = 1,       // likewise
  DISPLACEMENT_NS = 40000, // what a look may take from a thread that never stops
  LATE_NS = 250000,
  ASLEEP_NS = 50000000, // longer than a scheduler leaves a runnable thread, as a rule
  NAP_NS = 30000,
  FIRST_NAPS = 256, // are all taken, so that a short program has enough
  NAP_STRIDE = 8,
};

struct cpu_clock {
  pid_t thread_id;
  uint64_t at_ns, cpu_ns; // the last reading
  uint64_t ran_ns;        // when it was last found to have moved
};

static uint64_t looks, naps;

static uint64_t cpu_ns_of(const struct thread *thread) {
  return platform_clock_ns(LOAD(thread->cpu_clock));
}

// A thread that has settled since its clock last moved has run, too.
static bool is_asleep(const struct thread *thread) {
  const struct cpu_clock *clock = thread->cpu_readings;
  return clock && clock->thread_id == LOAD(thread->id) &&
         clock->at_ns >= clock->ran_ns + ASLEEP_NS && LOAD(thread->settled_ns) <= clock->ran_ns;
}

// False if only a nap can tell.
static bool check(struct sample *sample, uint64_t now_ns, uint32_t stride) {
  struct thread *thread = sample->thread;
  if (!thread->cpu_readings)
    thread->cpu_readings = pool_allocate(sizeof *thread->cpu_readings);
  struct cpu_clock *clock = thread->cpu_readings;
  uint64_t cpu_ns = clock ? cpu_ns_of(thread) : 0;
  if (!cpu_ns)
    return true;
  struct cpu_clock last = *clock;
  bool is_known = last.thread_id == LOAD(thread->id) && cpu_ns >= last.cpu_ns;
  bool has_run = !is_known || cpu_ns > last.cpu_ns;
  *clock = (struct cpu_clock){LOAD(thread->id), now_ns, cpu_ns, has_run ? now_ns : last.ran_ns};
  sample->cpu.weight = (float)(stride * census.weight_ns / (double)timeline.interval_ns);
  uint64_t window_ns = now_ns - last.at_ns;
  uint64_t ran_ns = cpu_ns - last.cpu_ns;
  if (is_known && window_ns > 2 * (uint64_t)DISPLACEMENT_NS) {
    bool has_never_stopped = ran_ns + DISPLACEMENT_NS > window_ns;
    bool is_delayed = census.late_ns > LATE_NS && activity_of(sample->at.place.token) == WORKING;
    if (has_never_stopped || !has_run || is_delayed) {
      sample->cpu.running = has_never_stopped ? 1 : (float)ran_ns / (float)window_ns;
      return true;
    }
  }
  bool is_running = cpu_ns_of(thread) > cpu_ns;
  sample->cpu.running = is_running ? 1 : 0;
  return is_running;
}

// A thread that ran for most of the nap was running, as near to the look as can be told.
static void nap(struct sample **undecided, size_t count) {
  uint32_t stride = naps++ < FIRST_NAPS ? 1 : NAP_STRIDE;
  bool is_taken = timeline_hash(naps) % stride == 0;
  uint32_t never_woken = 0;
  uint64_t start_ns = platform_clock_ns(CLOCK_MONOTONIC);
  if (is_taken)
    platform_sleep(&never_woken, 0, start_ns + NAP_NS);
  uint64_t slept_ns = platform_clock_ns(CLOCK_MONOTONIC) - start_ns;
  for (size_t i = 0; i < count; i++) {
    const struct thread *thread = undecided[i]->thread;
    undecided[i]->cpu.weight *= is_taken ? (float)stride : 0;
    undecided[i]->cpu.running =
        is_taken && cpu_ns_of(thread) > thread->cpu_readings->cpu_ns + (slept_ns / 3) ? 1 : 0;
  }
}

void cpu_check_census(void) {
  uint32_t counts[2] = {0}; // awake, and asleep
  for (size_t i = 0; i < census.count; i++) {
    census.samples[i].is_asleep = is_asleep(census.samples[i].thread);
    counts[census.samples[i].is_asleep]++;
  }
  if (!census.is_look)
    return;
  uint32_t strides[2] = {(counts[0] + CHECKS_AWAKE - 1) / CHECKS_AWAKE,
                         (counts[1] + CHECKS_ASLEEP - 1) / CHECKS_ASLEEP};
  uint64_t turn = timeline_hash(++looks) >> 1;
  uint64_t turns[2] = {turn, turn};
  uint64_t now_ns = timeline_now_ns();
  struct sample *undecided[CHECKS_AWAKE + CHECKS_ASLEEP];
  size_t undecided_count = 0;
  for (struct sample *sample = census.samples; sample < census.samples + census.count; sample++) {
    uint32_t stride = strides[sample->is_asleep];
    if (turns[sample->is_asleep]++ % stride == 0 && !check(sample, now_ns, stride))
      undecided[undecided_count++] = sample;
  }
  if (undecided_count)
    nap(undecided, undecided_count);
}
