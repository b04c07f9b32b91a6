#include "diff/scaling.h"

#include "model/threads.h"
#include "support/failure.h"
#include "table/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PHASES = 24 };
static const double LEAST_PHASE_SHARE = 0.02, LEAST_LOST_SHARE = 0.1;

// Efficiencies this near to each other are alike, and a part this large stands for its whole.
static const double ALIKE_TOLERANCE = 0.15, DOMINANT_SHARE = 0.8;

// Each of these gives the number of threads that worked, or 0 if it cannot tell.
static double threads_declared(const struct profile *profile) {
  for (size_t i = 0; i < profile->setting_count; i++) {
    double count = strtod(profile->settings[i].text, NULL);
    if (strcmp(profile->settings[i].key, "threads") == 0 && count >= 1 && count <= UINT32_MAX)
      return count;
  }
  return 0;
}

static double threads_in_teams(const struct profile *profile) {
  const struct profile_row *longest = NULL;
  const struct profile_pipeline *table;
  for (size_t i = 0; (table = profile_table_at(profile, i)); i++)
    for (const struct profile_row *row = table->rows; row < table->rows + table->row_count; row++)
      if (row->loops && (!longest || row->total_ns > longest->total_ns))
        longest = row;
  return longest ? round((double)longest->team_threads / (double)longest->loops) : 0;
}

// The busiest group of threads, and the main thread if it worked as much as half of one of them.
// Threads that came and went say nothing of how many ran at once.
static double threads_in_pool(const struct profile *profile) {
  const struct profile_pipeline *pool = NULL;
  double pool_ns = 0;
  for (size_t i = 0; i < profile->thread_table_count; i++) {
    double busy_ns = threads_busy_ns(&profile->thread_tables[i]);
    pool = busy_ns > pool_ns ? &profile->thread_tables[i] : pool;
    pool_ns = fmax(pool_ns, busy_ns);
  }
  if (!pool)
    return profile->thread_table_count ? 1 : profile->threads;
  double count = round((double)pool->thread_count / fmax(1, pool->source_count));
  bool has_process = profile->pipeline_count && profile->pipelines[0].process;
  double main_ns = has_process ? threads_busy_ns(&profile->pipelines[0]) : 0;
  if (pool_ns < LEAST_LOST_SHARE * main_ns)
    return 1;
  return fmin(count, profile->threads - 1.0) +
         (main_ns >= pool_ns / (double)pool->thread_count / 2);
}

static void count_threads(struct comparison *comparison) {
  double (*const measures[])(const struct profile *) = {threads_declared, threads_in_teams,
                                                        threads_in_pool};
  for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) {
    double old = measures[i](comparison->old);
    double new = measures[i](comparison->new);
    if (old < 1 || new < 1)
      continue;
    bool is_noise =
        measures[i] == threads_in_pool && comparison->old->threads == comparison->new->threads;
    if (old != new && !is_noise) {
      comparison->old_threads = old;
      comparison->new_threads = new;
    }
    return;
  }
}

// The rows of the side with more threads that may be phases, as a tree of the largest. A partial
// row has no total to scale, so its caller answers for it.
static void mark_phases(struct pipeline_change *pipeline, bool has_more_now) {
  const struct profile_pipeline *many = has_more_now ? pipeline->new : pipeline->old;
  struct row_change **changes = must_allocate(many->row_count, sizeof *changes);
  for (struct row_change *row = pipeline->rows; row < pipeline->rows + pipeline->row_count; row++)
    if (!row->is_partial && row->total.old_ns > 0 && row->total.new_ns > 0)
      changes[(has_more_now ? row->new : row->old) - many->rows] = row;
  struct profile_pipeline phases = *many;
  phases.rows = must_allocate(many->row_count, sizeof *phases.rows);
  for (size_t i = 0; i < many->row_count; i++) {
    struct profile_row row = many->rows[i];
    const struct profile_row *parent = i ? &phases.rows[row.parent] : NULL;
    if (!changes[i] || row.kind == ROW_UNSAMPLED ||
        (parent && (!parent->total_ns || parent->kind == ROW_PARALLEL || row.kind == ROW_THREAD)))
      row.total_ns = 0;
    phases.rows[i] = row;
  }
  struct view_limits limits = {.max_rows = MOST_PHASES, .max_depth = UINT32_MAX};
  struct view view;
  if (!view_tree(&phases, &limits, &view))
    fail("out of memory");
  for (const struct view_line *line = view.lines; line < view.lines + view.count; line++) {
    struct row_change *change = line->row ? changes[line->row - phases.rows] : NULL;
    if (change)
      change->is_phase = change->total.old_ns >= LEAST_PHASE_SHARE * pipeline->run.old_ns ||
                         change->total.new_ns >= LEAST_PHASE_SHARE * pipeline->run.new_ns;
  }
  free(view.lines);
  free(phases.rows);
  free(changes);
}

// The configuration counts idle threads too, so a warning would contradict the phases' heading.
static void drop_thread_warning(json_t *differences) {
  for (size_t i = json_array_size(differences); i-- > 0;) {
    const json_t *key = json_object_get(json_array_get(differences, i), "key");
    if (strcmp(json_string_value(key), "threads") == 0)
      json_array_remove(differences, i);
  }
}

void scaling_find(struct comparison *comparison) {
  count_threads(comparison);
  if (comparison->old_threads)
    drop_thread_warning(comparison->differences);
  for (size_t i = 0; comparison->old_threads && i < comparison->pipeline_count; i++)
    if (comparison->pipelines[i].row_count)
      mark_phases(&comparison->pipelines[i], comparison->new_threads > comparison->old_threads);
}

struct scaling scaling_of(const struct comparison *comparison, struct change total) {
  double ratio = comparison->new_threads / comparison->old_threads;
  double few_ns = ratio > 1 ? total.old_ns : total.new_ns;
  double many_ns = ratio > 1 ? total.new_ns : total.old_ns;
  ratio = fmax(ratio, 1 / ratio);
  return (struct scaling){few_ns, many_ns, few_ns / many_ns, few_ns / many_ns / ratio,
                          many_ns - (few_ns / ratio)};
}

// The longest phase right under `parent` that is not yet among the phases.
static const struct row_change *next_child(const struct row_change *const *left, size_t count,
                                           const struct profile_row *parent, size_t *place) {
  const struct row_change *best = NULL;
  for (size_t i = 0; i < count; i++) {
    if (left[i] && left[i]->caller == parent &&
        (!best || left[i]->total.new_ns > best->total.new_ns)) {
      best = left[i];
      *place = i;
    }
  }
  return best;
}

struct phase *scaling_phases(const struct pipeline_change *pipeline) {
  const struct row_change **left = must_allocate(pipeline->row_count, sizeof *left);
  size_t count = 0;
  for (size_t i = 0; i < pipeline->row_count; i++)
    if (pipeline->rows[i].is_phase)
      left[count++] = &pipeline->rows[i];
  struct phase *phases = must_allocate(count + 1, sizeof *phases);
  const struct profile_row *parent = NULL;
  uint32_t depth = 0;
  for (size_t done = 0, place = 0; done < count;) {
    const struct row_change *child = next_child(left, count, parent, &place);
    if (child) {
      phases[done++] = (struct phase){child, depth++};
      left[place] = NULL;
      parent = child->new;
    } else if (depth-- > 1) {
      parent = &pipeline->new->rows[parent->parent];
    } else {
      break;
    }
  }
  free(left);
  return phases;
}

// What a phase is to blame for. A serial stage loses time in all its callees alike, and is blamed
// as a whole. Any other phase is blamed only for what the phases under it do not lose.
static double blame_ns(const struct comparison *comparison, const struct phase *phase,
                       double run_ns) {
  struct scaling whole = scaling_of(comparison, phase->change->total);
  double own_ns = whole.lost_ns;
  bool is_uniform = whole.many_ns < DOMINANT_SHARE * run_ns;
  for (const struct phase *below = phase + 1; below->change && below->depth > phase->depth;
       below++) {
    struct scaling part = scaling_of(comparison, below->change->total);
    own_ns -= below->depth == phase->depth + 1 ? part.lost_ns : 0;
    is_uniform &= fabs(part.efficiency - whole.efficiency) <= ALIKE_TOLERANCE * whole.efficiency &&
                  part.lost_ns < DOMINANT_SHARE * whole.lost_ns;
  }
  return is_uniform ? whole.lost_ns : own_ns;
}

const struct phase *scaling_worst(const struct comparison *comparison, const struct phase *phases,
                                  double *lost_ns) {
  const struct phase *worst = NULL;
  if (!phases->change)
    return NULL;
  double run_ns = scaling_of(comparison, phases->change->total).many_ns;
  *lost_ns = LEAST_LOST_SHARE * run_ns;
  for (const struct phase *each = phases; each->change; each++) {
    double own_ns = blame_ns(comparison, each, run_ns);
    if (own_ns > *lost_ns) {
      *lost_ns = own_ns;
      worst = each;
    }
  }
  return worst;
}
