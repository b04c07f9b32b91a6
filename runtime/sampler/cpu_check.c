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
  LONGEST_NAP_NS = 150000,
  MEAN_TICKS = 64,
  FIRST_NAPS = 32, // are all taken, so that a short program has enough
  NAP_STRIDE = 8,  // a nap can cost the sampler its turn on a busy processor, and so its next ticks
};

struct cpu_clock {
  pid_t thread_id;
  uint64_t at_ns, cpu_ns;               // the last reading
  uint64_t sampler_ns;                  // the sampler's own CPU clock then
  uint64_t ran_ns;                      // when it was last found to have moved
  double recent_cpu_ns, recent_work_ns; // the second is its time outside known waits
};

static uint64_t looks, naps;
static uint64_t sampler_ns; // its CPU clock at this look

static uint64_t cpu_ns_of(const struct thread *thread) {
  return platform_clock_ns(LOAD(thread->cpu_clock));
}

// A thread that has settled since its clock last moved has run, too.
static bool is_asleep(const struct thread *thread) {
  const struct cpu_clock *clock = thread->cpu_readings;
  return clock && clock->thread_id == LOAD(thread->id) &&
         clock->at_ns >= clock->ran_ns + ASLEEP_NS && LOAD(thread->settled_ns) <= clock->ran_ns;
}

static bool is_working(const struct sample *sample) {
  return activity_of(sample->at.place.token) == WORKING;
}

// For an instant that cannot be trusted: what its work has had of a processor lately.
static float recent_share(const struct sample *sample) {
  const struct cpu_clock *clock = sample->thread->cpu_readings;
  if (!is_working(sample))
    return 0;
  return clock->recent_cpu_ns < clock->recent_work_ns
             ? (float)(clock->recent_cpu_ns / clock->recent_work_ns)
             : 1;
}

// Since the last reading.
struct window {
  uint64_t ns, cpu_ns, sampler_ns; // all 0 if there was none
};

static struct window advance(struct cpu_clock *clock, pid_t id, uint64_t now_ns, uint64_t cpu_ns) {
  if (clock->thread_id != id || cpu_ns < clock->cpu_ns)
    *clock = (struct cpu_clock){id, now_ns, cpu_ns, sampler_ns, now_ns, 0, 0};
  struct window window = {now_ns - clock->at_ns, cpu_ns - clock->cpu_ns,
                          sampler_ns > clock->sampler_ns ? sampler_ns - clock->sampler_ns : 0};
  clock->sampler_ns = sampler_ns;
  clock->at_ns = now_ns;
  clock->cpu_ns = cpu_ns;
  clock->ran_ns = window.cpu_ns ? now_ns : clock->ran_ns;
  clock->recent_cpu_ns += (double)window.cpu_ns;
  if (clock->recent_work_ns > MEAN_TICKS * (double)timeline.interval_ns) {
    clock->recent_cpu_ns /= 2;
    clock->recent_work_ns /= 2;
  }
  return window;
}

// A call that has mostly slept is not running now. A nap would only let a woken thread run.
static bool has_slept_in_call(const struct sample *sample, struct window window, uint64_t now_ns) {
  uint64_t began_ns = LOAD(sample->thread->settled_ns);
  uint64_t age_ns = now_ns > began_ns ? now_ns - began_ns : 0;
  age_ns = age_ns < window.ns ? age_ns : window.ns;
  return !is_working(sample) && age_ns > (2 * window.cpu_ns) + DISPLACEMENT_NS;
}

// False if only a nap can tell.
static bool check(struct sample *sample, uint64_t now_ns, uint32_t stride) {
  struct thread *thread = sample->thread;
  if (!thread->cpu_readings)
    thread->cpu_readings = pool_allocate(sizeof *thread->cpu_readings);
  else if (now_ns - thread->cpu_readings->at_ns <= 2 * (uint64_t)DISPLACEMENT_NS)
    return true; // too soon to tell
  uint64_t cpu_ns = thread->cpu_readings ? cpu_ns_of(thread) : 0;
  if (!cpu_ns)
    return true;
  struct window window = advance(thread->cpu_readings, LOAD(thread->id), now_ns, cpu_ns);
  sample->cpu.weight = (float)(stride * census.weight_ns / (double)timeline.interval_ns);
  bool is_telling = window.ns > 0;
  bool is_late = census.late_ns > LATE_NS;
  if (is_telling && !window.cpu_ns)
    return true;
  uint64_t taken_ns = window.sampler_ns + (DISPLACEMENT_NS / 2); // if they share a processor
  bool has_never_stopped = is_telling && window.cpu_ns + taken_ns > window.ns;
  if (!has_never_stopped && is_telling && is_late && is_working(sample))
    sample->cpu.running = recent_share(sample);
  else if (has_never_stopped || cpu_ns_of(thread) > cpu_ns)
    sample->cpu.running = 1;
  else
    return is_late || has_slept_in_call(sample, window, now_ns);
  return true;
}

// A thread that ran for much of the nap was running, as near to the look as can be told.
static void nap(struct sample **undecided, size_t count) {
  uint32_t stride = naps++ < FIRST_NAPS ? 1 : NAP_STRIDE;
  bool is_taken = timeline_hash(naps) % stride == 0;
  uint32_t never_woken = 0;
  uint64_t start_ns = platform_clock_ns(CLOCK_MONOTONIC);
  if (is_taken)
    platform_sleep(&never_woken, 0, start_ns + NAP_NS);
  uint64_t slept_ns = platform_clock_ns(CLOCK_MONOTONIC) - start_ns;
  for (size_t i = 0; i < count; i++) {
    struct sample *sample = undecided[i];
    const struct thread *thread = sample->thread;
    sample->cpu.weight *= is_taken ? (float)stride : 0;
    if (slept_ns > LONGEST_NAP_NS)
      sample->cpu.running = recent_share(sample);
    else if (is_taken && cpu_ns_of(thread) > thread->cpu_readings->cpu_ns + (slept_ns / 3))
      sample->cpu.running = 1;
  }
}

void cpu_check_census(void) {
  uint32_t counts[2] = {0}; // awake, and asleep
  for (size_t i = 0; i < census.count; i++) {
    struct sample *sample = &census.samples[i];
    if (census.is_due && is_working(sample) && sample->thread->cpu_readings)
      sample->thread->cpu_readings->recent_work_ns += census.weight_ns;
    sample->is_asleep = is_asleep(sample->thread);
    counts[sample->is_asleep]++;
  }
  if (!census.is_look)
    return;
  uint32_t strides[2] = {(counts[0] + CHECKS_AWAKE - 1) / CHECKS_AWAKE,
                         (counts[1] + CHECKS_ASLEEP - 1) / CHECKS_ASLEEP};
  uint64_t turn = timeline_hash(++looks) >> 1;
  uint64_t turns[2] = {turn, turn};
  uint64_t now_ns = timeline_now_ns();
  sampler_ns = platform_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  struct sample *undecided[CHECKS_AWAKE + CHECKS_ASLEEP];
  size_t undecided_count = 0;
  for (size_t i = 0; i < census.count; i++) {
    struct sample *sample = &census.samples[i];
    uint32_t stride = strides[sample->is_asleep];
    if (turns[sample->is_asleep]++ % stride == 0 && !check(sample, now_ns, stride))
      undecided[undecided_count++] = sample;
  }
  if (undecided_count)
    nap(undecided, undecided_count);
}
