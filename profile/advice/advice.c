// Gathers the facts about each row, tries every rule on it, and keeps what holds.
#include "advice/advice.h"

#include "advice/advice_rules.h"
#include "model/confidence.h"
#include "model/labels.h"
#include "model/plumbing.h"
#include "model/rows.h"
#include "model/threads.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ADVICE = 5 };

// Something matters if its share of the pipeline is surely this large, and likewise the pipeline's
// of the process.
static const double LEAST_SHARE = 0.05;

bool advice_is_at_stake(const struct profile_pipeline *pipeline, uint64_t ns) {
  return confidence_share(pipeline, ns).low >= LEAST_SHARE;
}

static bool is_lock(const struct profile_row *row) {
  return row->kind == ROW_WAIT &&
         (strstr(row->name, "_lock") || strstr(row->name, "::lock") ||
          strstr(row->name, "mutex_") || strstr(row->name, "rwlock_") ||
          strcmp(row->name, "mtx_timedlock") == 0 || strcmp(row->name, "omp critical") == 0);
}

// Any library call may have a row, and posix_fallocate is no allocator, so names must match whole.
static bool allocates(const struct profile_row *row) {
  static const char *const names[] = {"malloc",        "calloc",         "realloc",  "reallocarray",
                                      "aligned_alloc", "posix_memalign", "memalign", "valloc",
                                      "strdup",        "strndup"};
  if (row->kind != ROW_LIBRARY)
    return false;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strcmp(row->name, names[i]) == 0)
      return true;
  return strstr(row->name, "operator new");
}

static bool frees(const struct profile_row *row) {
  return row->kind == ROW_LIBRARY &&
         (strcmp(row->name, "free") == 0 || strstr(row->name, "operator delete"));
}

static void add_own(const struct profile_row *row, struct row_facts *facts) {
  bool works = row->kind == ROW_FUNCTION || row->kind == ROW_REGION || row->kind == ROW_PARALLEL ||
               row->kind == ROW_LIBRARY;
  double threads = row->self_ns ? (double)row->thread_ns / (double)row->self_ns : 0;
  facts->thread_ns += row->thread_ns;
  facts->work_thread_ns += works ? row->thread_ns : 0;
  facts->work_watched_ns += works ? row->watched_ns : 0;
  facts->work_running_ns += works ? row->running_ns : 0;
  facts->serial_ns += works && !facts->is_in_loop && threads < 1.1 ? row->self_ns : 0;
  facts->parallel_ns += threads >= 1.5 ? row->self_ns : 0;
  if (strcmp(row->name, "(waiting for parallel tasks)") == 0) {
    facts->idle_ns += row->self_ns;
    facts->idle_thread_ns += row->thread_ns;
  }
}

// What another thread did is a wait to its parent, or else no time at all.
static void add_child(struct row_facts *parent, const struct profile_row *row,
                      const struct row_facts *facts) {
  if (row->kind == ROW_THREAD) {
    parent->thread_ns += row->total_ns;
    return;
  }
  parent->thread_ns += facts->thread_ns;
  parent->work_thread_ns += facts->work_thread_ns;
  parent->work_watched_ns += facts->work_watched_ns;
  parent->work_running_ns += facts->work_running_ns;
  parent->idle_ns += row->loops ? 0 : facts->idle_ns;
  parent->idle_thread_ns += row->loops ? 0 : facts->idle_thread_ns;
  parent->serial_ns += facts->serial_ns;
  parent->parallel_ns += facts->parallel_ns;
  parent->profiler_ns += row->kind == ROW_PROFILER ? row->total_ns : 0;
  parent->allocating_ns += allocates(row) ? row->total_ns : 0;
  parent->freeing_ns += frees(row) ? row->total_ns : 0;
  if (!is_lock(row))
    return;
  parent->lock_ns += row->total_ns;
  if (!parent->longest_lock || row->total_ns > parent->longest_lock->total_ns)
    parent->longest_lock = row;
}

static struct row_facts *gather(const struct profile_pipeline *pipeline) {
  const struct profile_row *rows = pipeline->rows;
  struct row_facts *facts = calloc(pipeline->row_count + 1, sizeof *facts);
  for (size_t i = 1; facts && i < pipeline->row_count; i++) {
    facts[i].is_in_loop = rows[i].kind == ROW_PARALLEL || facts[rows[i].parent].is_in_loop;
    facts[i].is_foreign = rows[i].kind == ROW_THREAD || facts[rows[i].parent].is_foreign;
  }
  for (size_t i = pipeline->row_count; facts && i-- > 0;) {
    add_own(&rows[i], &facts[i]);
    if (i)
      add_child(&facts[rows[i].parent], &rows[i], &facts[i]);
  }
  return facts;
}

static bool matters(const struct profile *profile, const struct profile_pipeline *pipeline) {
  const struct profile_pipeline *process = profile->pipelines;
  return pipeline->samples && pipeline->wall_ns &&
         (!profile->pipeline_count || !process->process ||
          (double)pipeline->wall_ns >= LEAST_SHARE * (double)process->wall_ns);
}

static size_t insert(struct advice found[MOST_ADVICE], size_t count, const struct advice *advice) {
  size_t at = count;
  for (; at > 0 && found[at - 1].stake_ns < advice->stake_ns; at--)
    if (at < MOST_ADVICE)
      found[at] = found[at - 1];
  if (at < MOST_ADVICE)
    found[at] = *advice;
  return count + (count < MOST_ADVICE);
}

// A marked pipeline has advice of its own, and so has a thread that is waited for, though what it
// allocated or computed for a pipeline is counted there.
static bool speaks_for(const struct advice_case *at) {
  bool has_counts = at->row->heap.allocations || profile_has_counters(&at->row->counters);
  return (double)at->row->total_ns >= LEAST_SHARE * (double)at->pipeline->wall_ns &&
         at->row->kind != ROW_PIPELINE && at->row->kind != ROW_PROFILER &&
         (has_counts || !at->facts->is_foreign);
}

static size_t try_rules(struct advice_case *at, struct advice found[MOST_ADVICE]) {
  static const struct advice_rule *const groups[] = {parallel_rules, lock_rules,   memory_rules,
                                                     vector_rules,   device_rules, NULL};
  size_t count = 0;
  for (size_t i = 0; i < at->pipeline->row_count; i++) {
    at->row = &at->pipeline->rows[i];
    at->facts = &at->all_facts[i];
    for (const struct advice_rule *const *group = groups; speaks_for(at) && *group; group++) {
      for (const struct advice_rule *rule = *group; rule->code; rule++) {
        struct advice advice = {.code = rule->code, .remedy = rule->remedy, .row = at->row};
        advice.stake_ns = rule->test(at, &advice);
        if (advice_is_at_stake(at->pipeline, advice.stake_ns))
          count = insert(found, count, &advice);
      }
    }
  }
  return count;
}

static bool keep(const struct advice *found, size_t count, struct profile_pipeline *out) {
  out->advice = count ? calloc(count, sizeof *out->advice) : NULL;
  for (const struct advice *each = found; out->advice && each < found + count; each++) {
    struct profile_advice *advice = &out->advice[out->advice_count++];
    *advice = (struct profile_advice){.code = each->code,
                                      .remedy = each->remedy,
                                      .row = strdup(each->row->name),
                                      .label = strdup(row_label(each->row)),
                                      .stake_ns = each->stake_ns};
    memcpy(advice->evidence, each->evidence, sizeof advice->evidence);
    if (!advice->row || !advice->label)
      return false;
  }
  return out->advice_count == count;
}

static bool advise(struct advice_case at, struct profile_pipeline *out) {
  struct row_facts *facts = gather(at.pipeline);
  struct tree_node *nodes = tree_link(at.pipeline);
  struct advice found[MOST_ADVICE];
  at.all_facts = facts;
  at.nodes = nodes;
  bool is_whole = facts && nodes && keep(found, try_rules(&at, found), out);
  free(facts);
  free(nodes);
  return is_whole;
}

// A marked pipeline's time is its caller's too, so it counts double.
static const struct profile_pipeline *find_busiest(const struct profile *profile) {
  const struct profile_pipeline *busiest = NULL;
  const struct profile_pipeline *table;
  double most_ns = 0;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++) {
    double ns = threads_busy_ns(table) * (table->process || table->thread_count ? 1 : 2);
    if (ns > most_ns) {
      most_ns = ns;
      busiest = table;
    }
  }
  return busiest;
}

// Nobody can change the standard library, so the rules see its time in the function that called it.
bool advice_fill(struct profile *profile) {
  struct profile copy;
  bool is_whole = rows_copy_profile(profile, &copy) && labels_fill(&copy);
  const struct profile_pipeline *busiest = is_whole ? find_busiest(&copy) : NULL;
  struct profile_pipeline *table;
  for (size_t i = 0; is_whole && (table = profile_table_at(&copy, i)); i++) {
    struct profile_pipeline *out = profile_table_at(profile, i);
    profile_free_advice(out);
    if (!matters(&copy, table))
      continue;
    struct advice_case at = {.profile = &copy, .pipeline = table, .is_busiest = table == busiest};
    is_whole = rows_fold(table, plumbing_is_standard, NULL) && advise(at, out);
    if (!is_whole)
      profile_free_advice(out);
  }
  rows_free_copy(&copy);
  return is_whole;
}
