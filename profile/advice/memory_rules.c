// Advice on allocation and page faults.
#include "advice/advice_rules.h"

#include "model/units.h"

#include <string.h>

enum {
  // Freeing that takes over this many times as long as allocating is of other rows' blocks.
  MOST_FREEING_RATIO = 3,
  LEAST_ALLOCATIONS_A_RUN = 10,
  // A minor fault clears a page, and the page has to be given back too.
  USUAL_FAULT_NS = 700,
  MOST_FAULT_NS = 3000,
  // With this many faults for each page at its peak, a process is not just growing.
  LEAST_FAULTS_A_PAGE = 3,
  LEAST_FAULTING_RUNS = 5
};

static const struct profile_metric *measured_faults(const struct profile_pipeline *pipeline) {
  for (size_t i = 0; i < pipeline->metrics.count; i++) {
    const struct profile_metric *each = &pipeline->metrics.items[i];
    if (each->runs && strcmp(each->metric, "rusage") == 0 &&
        strcmp(each->name, "minor page faults") == 0)
      return each;
  }
  return NULL;
}

static const struct profile_row *largest_allocator(const struct profile_pipeline *pipeline) {
  const struct profile_row *best = pipeline->rows;
  for (size_t i = 1; i < pipeline->row_count; i++)
    if (pipeline->rows[i].kind != ROW_PIPELINE && pipeline->rows[i].heap.bytes > best->heap.bytes)
      best = &pipeline->rows[i];
  return best;
}

// An allocator gives a large block back to the kernel when it is freed, so the next run faults each
// page in again. That time is in whichever row touches the page first, and looks like its work.
static uint64_t page_faults(const struct advice_case *at, struct advice *advice) {
  const struct profile_usage *usage = &at->profile->usage;
  const struct profile_pipeline *pipeline = at->pipeline;
  double refaults = over(usage->minor_faults, usage->peak_pages);
  if (at->row->parent >= 0 || (usage->peak_pages && refaults < LEAST_FAULTS_A_PAGE))
    return 0;
  double fault_ns =
      usage->peak_pages ? over(usage->system_ns, usage->minor_faults) : USUAL_FAULT_NS;
  fault_ns = fault_ns < MOST_FAULT_NS ? fault_ns : MOST_FAULT_NS;
  const struct profile_metric *faults = pipeline->process ? NULL : measured_faults(pipeline);
  double share = 0;
  if (faults) {
    double a_run = faults->total / (double)faults->runs;
    if (faults->runs < LEAST_FAULTING_RUNS || faults->maximum > faults->total / 2)
      return 0;
    share = faults->total * fault_ns * over(pipeline->wall_ns, faults->wall_ns) *
            over(1, at->facts->thread_ns);
    EVIDENCE("each run takes %.0f page faults, which cost about %.0f%% of the time.", a_run,
             share < 1 ? 100 * share : 100);
  } else if (at->is_busiest && usage->peak_pages) {
    share = fault_ns * over(usage->minor_faults, usage->user_ns + usage->system_ns);
    EVIDENCE("the process takes %s page faults, %.0f for each page that it holds at its peak, and "
             "they cost about %.0f%% of its CPU time.",
             figure_count(usage->minor_faults).text, refaults, 100 * share);
  }
  advice->row = largest_allocator(pipeline);
  if (share < 0.1)
    return 0;
  return share < 1 ? (uint64_t)(share * (double)pipeline->wall_ns) : pipeline->wall_ns;
}

static uint64_t allocator_ns(const struct row_facts *facts) {
  bool frees_its_own = facts->freeing_ns / MOST_FREEING_RATIO <= facts->allocating_ns;
  return facts->allocating_ns + (frees_its_own ? facts->freeing_ns : 0);
}

static uint64_t hot_allocation(const struct advice_case *at, struct advice *advice) {
  double allocations = over(at->row->heap.allocations, at->pipeline->runs);
  if (allocations < LEAST_ALLOCATIONS_A_RUN)
    return 0;
  EVIDENCE("it allocates %s times a run%s, and spends %.0f%% of the time in the allocator.",
           figure_count((uint64_t)allocations).text,
           at->facts->is_in_loop ? " in a parallel loop" : "",
           percent_of_run(at, allocator_ns(at->facts)));
  return allocator_ns(at->facts);
}

// As containers make it: no one row matters, and all of them together do.
static uint64_t scattered_allocation(const struct advice_case *at, struct advice *advice) {
  uint64_t ns = 0;
  uint64_t allocations = 0;
  uint64_t places = 0;
  for (size_t i = 0; at->row->parent < 0 && i < at->pipeline->row_count; i++) {
    const struct profile_row *row = &at->pipeline->rows[i];
    const struct row_facts *facts = &at->all_facts[i];
    uint64_t own_ns = allocator_ns(facts);
    if (row->kind == ROW_PIPELINE || (own_ns && advice_is_at_stake(at->pipeline, own_ns)))
      continue;
    ns += facts->allocating_ns + facts->freeing_ns;
    allocations += row->heap.allocations;
    places += row->heap.allocations > 0;
  }
  double a_run = over(allocations, at->pipeline->runs);
  if (a_run < LEAST_ALLOCATIONS_A_RUN || places < 2 || percent_of_run(at, ns) < 15)
    return 0;
  EVIDENCE("%s rows allocate %s times a run between them, and the allocator takes %.0f%% of the "
           "time.",
           figure_count(places).text, figure_count((uint64_t)a_run).text, percent_of_run(at, ns));
  return ns;
}

const struct advice_rule memory_rules[] = {
    {"hot_allocation", hot_allocation,
     "Allocate once outside the loop, for each thread if it is parallel, and reuse the memory."},
    {"scattered_allocation", scattered_allocation,
     "Reserve room in containers, reuse objects from run to run, or take them from an arena."},
    {"page_faults", page_faults,
     "Memory that is freed goes back to the kernel, and is faulted in again. Keep large buffers "
     "from run to run instead of allocating and freeing them."},
    {0}};
