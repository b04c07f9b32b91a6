// The profiler's estimate of its own cost, from the counts of entries and invocations.
#include <stdlib.h>
#include <string.h>

#include "core/feature.h"
#include "features/overhead/dropped.h"
#include "features/overhead/entry_watch.h"
#include "features/overhead/speed.h"
#include "model/profile.h"

// A token is 12 instructions, and about 3 more to keep its parent in a register and to be watched.
// Code that makes many short calls runs at about 60% of the speed of bare additions.
static const double ENTRY_ADDITIONS = 24;
static const double INVOCATION_CLOCK_READS = 2.5;

struct listing {
  struct profile_overhead *out;
  double entry_ns;
  bool is_whole;
};

static void count_edge(const struct label *function, double entries, void *count) {
  (void)function;
  (void)entries;
  ++*(size_t *)count;
}

static void list_edge(const struct label *function, double entries, void *context) {
  struct listing *listing = context;
  char *name = strdup(function->name);
  listing->is_whole &= name != NULL;
  if (name)
    listing->out->tokens[listing->out->token_count++] =
        (struct overhead_token){name, (uint64_t)entries, (uint64_t)(entries * listing->entry_ns)};
}

static bool put_tokens(struct profile_overhead *out, double entry_ns) {
  size_t count = 0;
  entry_watch_visit(count_edge, &count);
  out->tokens = calloc(count + 1, sizeof *out->tokens);
  struct listing listing = {out, entry_ns, out->tokens != NULL};
  if (listing.is_whole)
    entry_watch_visit(list_edge, &listing);
  return listing.is_whole;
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

static bool put_overhead(struct profile *profile) {
  struct profile_overhead *out = &profile->overhead;
  out->cpu_ns = entry_watch_cpu_ns();
  struct speed speed = speed_mean();
  double invocations = 0;
  for (size_t i = 1; i < profile->pipeline_count; i++)
    invocations += (double)(profile->pipelines[i].runs + profile->pipelines[i].queries);
  out->invocation_ns = (uint64_t)(invocations * INVOCATION_CLOCK_READS * speed.clock_read_ns);
  if (!put_dropped(out) || (out->cpu_ns && !put_tokens(out, ENTRY_ADDITIONS * speed.addition_ns)))
    return false;
  overhead_tidy(out);
  return true;
}

static void step(uint64_t system_ns) {
  (void)system_ns;
  entry_watch_step();
}

struct feature overhead_feature = {.sample = step, .put_profile = put_overhead};
