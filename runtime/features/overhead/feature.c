// The profiler's estimate of its own cost. Entries of gates and invocations are counted, the
// sampler's time is measured, and the rest is sampled.
#include <stdlib.h>
#include <string.h>

#include "core/feature.h"
#include "features/overhead/dropped.h"
#include "features/overhead/speed.h"
#include "model/profile.h"
#include "sampler/census.h"
#include "sampler/trunk.h"

// In additions, with the register that a token takes. Code that makes many short calls runs at
// about 60% of the speed of bare additions.
static const double TAKEN_ADDITIONS = 90, MISSED_ADDITIONS = 9;
static const double INVOCATION_CLOCK_READS = 2.5;

enum { LEAST_ROUNDS = 32 };

// Since the last reset, while profiling was running.
static struct {
  uint64_t epoch, rounds;
  bool is_running;
  uint64_t earlier_process_ns, start_process_ns;
  uint64_t sampler_ns, sampler_clock_ns;
} watch;

static uint64_t process_ns(void) {
  uint64_t now_ns = platform_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  return watch.earlier_process_ns + (watch.is_running ? now_ns - watch.start_process_ns : 0);
}

// A new sampler, as after a fork or a change of user, starts its clock again.
static void read_sampler(void) {
  uint64_t now_ns = platform_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  if (watch.is_running && now_ns > watch.sampler_clock_ns)
    watch.sampler_ns += now_ns - watch.sampler_clock_ns;
  watch.sampler_clock_ns = now_ns;
}

static void step(uint64_t system_ns) {
  (void)system_ns;
  if (watch.epoch != timeline.epoch) {
    watch = (__typeof__(watch)){.epoch = timeline.epoch};
    census_costs = (struct census_costs){0};
  }
  if (watch.is_running == timeline_is_stopped()) {
    read_sampler();
    watch.earlier_process_ns = process_ns();
    watch.start_process_ns = platform_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    watch.is_running = !watch.is_running;
  } else if (watch.is_running && ++watch.rounds % LEAST_ROUNDS == LEAST_ROUNDS / 2) {
    read_sampler();
    speed_probe();
  }
}

// Feedback can drop only the token of a function that would keep its row.
static bool put_tokens(struct profile_overhead *out, double addition_ns) {
  size_t count = 0;
  struct gate *first = gate_list();
  for (const struct gate *gate = first; gate; gate = gate->next)
    count++;
  out->tokens = calloc(count + 1, sizeof *out->tokens);
  uint64_t now_ns = platform_clock_ns(CLOCK_MONOTONIC);
  for (const struct gate *gate = first; out->tokens && gate; gate = gate->next) {
    double taken = (double)(LOAD(gate->entries) - gate->record.first_entries);
    double missed = trunk_missed_entries(gate, now_ns);
    uint64_t cost_ns =
        (uint64_t)(((taken * TAKEN_ADDITIONS) + (missed * MISSED_ADDITIONS)) * addition_ns);
    if (gate->is_call || LOAD(gate->is_outermost) || taken <= GATE_PERIOD) {
      out->other_ns += cost_ns;
      continue;
    }
    char *name = strdup(gate->label->name);
    if (!name)
      return false;
    out->tokens[out->token_count++] =
        (struct overhead_token){name, (uint64_t)(taken + missed), cost_ns};
  }
  return out->tokens != NULL;
}

static bool put_dropped(struct profile_overhead *out) {
  const struct dropped *first = dropped_list();
  size_t count = 0;
  for (const struct dropped *at = first; at; at = at->next)
    count++;
  out->dropped = calloc(count + 1, sizeof *out->dropped);
  for (const struct dropped *at = first; out->dropped && at; at = at->next)
    out->dropped[out->dropped_count++] = at->name_hash;
  return out->dropped != NULL;
}

// libc skips the locks in these while a process has one thread, which ours has put an end to. The
// parts of each call that they take are rough.
static double part_in_locks(const struct profile_row *row) {
  static const struct {
    const char *name;
    double part;
  } calls[] = {{"getc", 0.7},   {"fgetc", 0.7},   {"getchar", 0.7},      {"putc", 0.7},
               {"fputc", 0.7},  {"putchar", 0.7}, {"malloc", 0.1},       {"realloc", 0.1},
               {"calloc", 0.1}, {"free", 0.1},    {"operator new", 0.1}, {"operator delete", 0.1}};
  for (size_t i = 0; row->kind != ROW_FUNCTION && i < sizeof calls / sizeof *calls; i++)
    if (strcmp(row->name, calls[i].name) == 0)
      return calls[i].part;
  return 0;
}

static double lock_ns(const struct profile *profile) {
  double ns = 0;
  for (size_t i = 0; thread_most_at_once() == 1 && i < profile->pipeline_count; i++) {
    const struct profile_pipeline *pipeline = &profile->pipelines[i];
    for (const struct profile_row *row = pipeline->rows; row < pipeline->rows + pipeline->row_count;
         row++)
      ns += row->running_ns ? (double)row->self_ns * part_in_locks(row) * (double)row->running_ns /
                                  (double)row->watched_ns
                            : 0;
  }
  return ns;
}

// The samples in the runtime include those in invocations' hooks.
static bool put_overhead(struct profile *profile) {
  struct profile_overhead *out = &profile->overhead;
  bool is_enough = watch.epoch == timeline.epoch && watch.rounds >= LEAST_ROUNDS;
  out->cpu_ns = is_enough ? process_ns() : 0;
  struct speed speed = speed_mean();
  double invocations = 0;
  for (size_t i = 1; i < profile->pipeline_count; i++)
    invocations += (double)(profile->pipelines[i].runs + profile->pipelines[i].queries);
  double invocation_ns = invocations * INVOCATION_CLOCK_READS * speed.clock_read_ns;
  double running = census_costs.working_ns > (double)out->cpu_ns
                       ? (double)out->cpu_ns / census_costs.working_ns
                       : 1;
  double runtime_ns = running * census_costs.runtime_ns;
  double hooks_ns = runtime_ns > invocation_ns ? runtime_ns - invocation_ns : 0;
  out->invocation_ns = (uint64_t)invocation_ns;
  if (out->cpu_ns) {
    out->sampler_ns = watch.sampler_ns;
    out->other_ns = (uint64_t)(hooks_ns + (running * census_costs.marks_ns) + lock_ns(profile));
  }
  if (!put_dropped(out) || (out->cpu_ns && !put_tokens(out, speed.addition_ns)))
    return false;
  overhead_tidy(out);
  return true;
}

struct feature overhead_feature = {.sample = step, .put_profile = put_overhead};
