// The option `counters`: exact calls, floating-point operations and bytes. Built to use general
// registers only, for the quick miss.
#include "features/counters/counter_array.h"

static void find_array(struct miss *miss, bool *is_served) {
  bool may_have = site_is_weights(miss->site) && this_thread.counter_cache != thread_no_counters;
  struct counter_slots *slots =
      may_have ? counter_array_find(this_thread.counter_cache, miss->parent, miss->site) : NULL;
  if (slots) {
    miss->answer = slots;
    *is_served = true;
  }
}

static void arm_array(struct miss *miss, bool *is_served) {
  if (site_is_weights(miss->site)) {
    miss->answer = counter_array_arm(miss->parent, miss->site);
    *is_served = true;
  }
}

static void withdraw(struct thread *thread) {
  (void)thread;
  counter_arrays_withdraw();
}

static void collect_at_reset(uint64_t now_ns) {
  (void)now_ns;
  counter_arrays_collect();
}

static void collect_at_clock(bool will_run) {
  (void)will_run;
  counter_arrays_collect();
}

struct feature counters_feature = {
    .bytes[IN_THREAD] = sizeof(struct counter_thread),
    .observer = &(const struct observer){.quick_miss = find_array, .slow_miss = arm_array},
    .thread_end = withdraw,
    .reset = collect_at_reset,
    .set_clock = collect_at_clock,
    .flush = counter_arrays_collect};
