#include "model/overhead.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double LEAST_SHARE = 0.001, HIGH_SHARE = 0.06;

// Watching so busy a token slows it enough to hide some of its entries.
static const double UNDERSTATED_SHARE = 0.1;

// Before this much has run, one window decides the estimate, and the cost matters to nobody.
enum { LEAST_WARNED_CPU_NS = 200000000 };

void overhead_free(struct profile_overhead *overhead) {
  for (size_t i = 0; i < overhead->token_count; i++)
    free(overhead->tokens[i].name);
  free(overhead->tokens);
  free(overhead->dropped);
  *overhead = (struct profile_overhead){0};
}

uint64_t overhead_sum(uint64_t a, uint64_t b) {
  return a > INT64_MAX || b > INT64_MAX - a ? INT64_MAX : a + b;
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const struct overhead_token *)a)->name, ((const struct overhead_token *)b)->name);
}

static int by_value(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) -
         (*(const uint64_t *)a < *(const uint64_t *)b);
}

static int by_cost(const void *a, const void *b) {
  int order = by_value(&((const struct overhead_token *)b)->cost_ns,
                       &((const struct overhead_token *)a)->cost_ns);
  return order ? order : by_name(a, b);
}

static size_t tidy_tokens(struct overhead_token *tokens, size_t count) {
  qsort(tokens, count, sizeof *tokens, by_name);
  struct overhead_token *last = tokens;
  for (struct overhead_token *token = tokens + 1; token < tokens + count; token++) {
    if (by_name(token, last) != 0) {
      *++last = *token;
      continue;
    }
    last->entries = overhead_sum(last->entries, token->entries);
    last->cost_ns = overhead_sum(last->cost_ns, token->cost_ns);
    free(token->name);
  }
  count = (size_t)(last - tokens) + 1;
  qsort(tokens, count, sizeof *tokens, by_cost);
  return count;
}

static size_t tidy_hashes(uint64_t *hashes, size_t count) {
  qsort(hashes, count, sizeof *hashes, by_value);
  size_t kept = 1;
  for (size_t i = 1; i < count; i++)
    if (hashes[i] != hashes[kept - 1])
      hashes[kept++] = hashes[i];
  return kept;
}

void overhead_tidy(struct profile_overhead *overhead) {
  if (overhead->token_count)
    overhead->token_count = tidy_tokens(overhead->tokens, overhead->token_count);
  if (overhead->dropped_count)
    overhead->dropped_count = tidy_hashes(overhead->dropped, overhead->dropped_count);
}

uint64_t overhead_token_ns(const struct profile_overhead *overhead) {
  uint64_t sum_ns = 0;
  for (size_t i = 0; i < overhead->token_count; i++)
    sum_ns = overhead_sum(sum_ns, overhead->tokens[i].cost_ns);
  return sum_ns;
}

uint64_t overhead_total_ns(const struct profile_overhead *overhead) {
  return overhead_sum(overhead_sum(overhead_token_ns(overhead), overhead->sampler_ns),
                      overhead_sum(overhead->invocation_ns, overhead->other_ns));
}

// The costs are estimates, and could add up to more than there was.
double overhead_share(const struct profile_overhead *overhead, uint64_t cost_ns) {
  double cpu_ns = (double)overhead->cpu_ns;
  double own_ns = cpu_ns - (double)overhead_total_ns(overhead);
  return cpu_ns > 0 ? (double)cost_ns / (own_ns > cpu_ns / 2 ? own_ns : cpu_ns / 2) : 0;
}

struct figure overhead_figure(double share) {
  struct figure figure;
  if (share < LEAST_SHARE)
    snprintf(figure.text, sizeof figure.text, "under %.1f%%", 100 * LEAST_SHARE);
  else if (share < UNDERSTATED_SHARE)
    snprintf(figure.text, sizeof figure.text, "about %.1f%%", 100 * share);
  else
    snprintf(figure.text, sizeof figure.text, "roughly %.0f%%", share < 1 ? 100 * share : 100);
  return figure;
}

bool overhead_warn(const struct profile_overhead *overhead, char text[OVERHEAD_WARNING_BYTES]) {
  uint64_t token_ns = overhead_token_ns(overhead);
  double share = overhead_share(overhead, overhead_total_ns(overhead));
  if (share < HIGH_SHARE || overhead->cpu_ns < LEAST_WARNED_CPU_NS)
    return false;
  size_t used =
      (size_t)snprintf(text, OVERHEAD_WARNING_BYTES, "Profiling added %s to the CPU time, ",
                       overhead_figure(share).text);
  if (overhead->sampler_ns > overhead_total_ns(overhead) / 2)
    snprintf(text + used, OVERHEAD_WARNING_BYTES - used,
             "mostly in the sampler, which also runs while the program sleeps. No row has that "
             "time. A lower PROF_RATE costs less.");
  else if (overhead->other_ns > token_ns && overhead->other_ns > overhead->invocation_ns)
    snprintf(text + used, OVERHEAD_WARNING_BYTES - used,
             "mostly in keeping track of short functions, which therefore look larger than they "
             "are. Rebuild with the option skip=GLOB for those that are called most often, which "
             "bills them to their callers.");
  else if (token_ns > overhead->invocation_ns)
    snprintf(
        text + used, OVERHEAD_WARNING_BYTES - used,
        "mostly in the tokens of short functions, which therefore look larger than they are. The "
        "costliest is %.160s. Save a profile with PROF_OUTPUT=FILE and rebuild with the option "
        "feedback=FILE. That leaves kept functions alone, so use keep= and PROF_KEEP sparingly.",
        overhead->tokens[0].name);
  else
    snprintf(text + used, OVERHEAD_WARNING_BYTES - used,
             "mostly in timing very short runs. Mark a caller as the pipeline instead, so that "
             "each run does more.");
  return true;
}
