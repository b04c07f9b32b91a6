// Decides which functions get a row: the function itself, and the stages that were inlined into it.
// Then gives each block the row that its time is billed to.
#include "placement_survey.h"

#include <stdlib.h>
#include <string.h>

// A stage's token may stay set for this many instructions after the stage, where that saves a
// write.
enum { LINGER_LIMIT = 30 };

// No loop gets the benefit of the doubt under more loops than this.
enum { TELLING_DEPTH = 6 };

// Under more loops than this, the members of standard containers get no row.
enum { CONTAINER_DEPTH = 2 };

// In a tangle, a function of this many instructions is one of its main parts.
enum { LARGE_SIZE = 500 };

static const double LIKELY = 0.45;

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

// Its templates only split ranges and hand them on, so even those left out of line get no row.
static bool is_tbb(const struct fn_source *source) {
  return starts_with(source->name, "tbb::");
}

bool is_standard_library(const struct fn_source *source) {
  return starts_with(source->name, "std::") || starts_with(source->name, "__gnu_cxx::") ||
         is_tbb(source);
}

// Deep in a program these are the slow paths of an insertion or a destructor, on a few elements.
static bool is_deep_container(const struct fn_description *fn) {
  static const char *const starts[] = {
      "std::vector::", "std::deque::", "std::map::", "std::_Rb_tree::", "std::_Hashtable::"};
  for (size_t i = 0; fn->context.loop_depth > CONTAINER_DEPTH && i < sizeof starts / sizeof *starts;
       i++)
    if (starts_with(fn->scopes[0].source.name, starts[i]))
      return true;
  return false;
}

static enum verdict first_verdict_of_function(const struct fn_description *fn) {
  static const enum verdict by_role[] = {[FN_OUTLINED] = NO_ROW_OUTLINED,
                                         [FN_GENERATED] = NO_ROW_GENERATED,
                                         [FN_NAKED] = NO_ROW_NAKED,
                                         [FN_RESOLVER] = NO_ROW_RESOLVER};
  if (fn->role != FN_ORDINARY && fn->role != FN_MAIN)
    return by_role[fn->role];
  switch (fn->scopes[0].source.mark) {
  case MARK_PIPELINE:
    return ROW_PIPELINE;
  case MARK_SKIP:
    return NO_ROW_SKIPPED;
  case MARK_KEEP:
  case MARK_WORKER:
  case MARK_WAIT:
    return ROW_KEPT;
  default:
    if (is_tbb(&fn->scopes[0].source) || is_deep_container(fn))
      return NO_ROW_STANDARD;
    return fn->role == FN_MAIN ? ROW_MAIN : NO_ROW_SMALL;
  }
}

// The inline functions of prof.h. Without debug information only their names tell them.
static bool is_header_wrapper(const char *name) {
  static const char *const ends[] = {
      "calls_",       "pipeline_begin", "pipeline_end", "pipeline_open", "pipeline_close",
      "task_capture", "task_enter",     "task_leave",   "query",         "region_begin",
      "region_end",   "scope_begin_",   "scope_end_",   "param",         "param_text",
      "config",       "metric_add",     "start",        "stop",          "reset",
      "set_rate",     "report",         "save",         "json"};
  for (size_t i = 0; starts_with(name, "prof_") && i < sizeof ends / sizeof *ends; i++)
    if (strcmp(name + strlen("prof_"), ends[i]) == 0)
      return true;
  return false;
}

// A stage that seldom runs still takes registers from every call of the function that holds it.
static enum verdict first_verdict_of_stage(const struct survey *survey, int scope) {
  const struct fn_source *source = &survey->fn->scopes[scope].source;
  if (is_header_wrapper(source->name))
    return NO_ROW_WRAPPER;
  if (source->mark == MARK_SKIP)
    return NO_ROW_SKIPPED;
  if (is_standard_library(source))
    return NO_ROW_STANDARD;
  return survey->is_dropped ? NO_ROW_IN_DROPPED : NO_ROW_SMALL;
}

static bool is_undecided(enum verdict verdict) {
  return verdict == NO_ROW_SMALL || verdict == NO_ROW_SHORT_LOOPS;
}

// Gives a row to the nearest scope that may have one, and to those on the path to it. In a tangle
// that path is left out, since it runs far more often than the stage at its end.
static void give_row(struct survey *survey, int scope, enum verdict reason) {
  if (scope == FN_NONE)
    scope = 0;
  for (; scope != FN_NONE; scope = survey->fn->scopes[scope].parent) {
    enum verdict *verdict = &survey->scopes[scope].verdict;
    if (reason == ROW_PATH && scope > 0 && survey->fn->context.in_tangle)
      continue;
    if (is_undecided(*verdict) || *verdict == ROW_PATH)
      *verdict = reason;
    if (has_row(survey, scope))
      reason = ROW_PATH;
  }
}

// A function that the compiler left out of line is given the benefit of the doubt for a loop of its
// own that it is likely to reach.
static bool is_telling(const struct survey *survey, int index) {
  const struct fn_description *fn = survey->fn;
  int before = fn->blocks[fn->loops[index].header].dominator;
  return !fn->context.in_tangle && !is_standard_library(&fn->scopes[0].source) &&
         survey->loops[index].scope == 0 && !fn->loops[index].max_trips &&
         !fn->loops[index].drains && survey->loops[index].depth <= TELLING_DEPTH &&
         (before == FN_NONE || fn->blocks[before].frequency >= LIKELY);
}

static void judge_loops(struct survey *survey) {
  for (int i = 0; i < survey->fn->loop_count; i++) {
    struct loop_survey *loop = &survey->loops[i];
    loop->is_heavy |= is_telling(survey, i);
    if (loop->is_heavy)
      give_row(survey, loop->scope, ROW_LOOP);
    else if (survey->scopes[loop->scope].verdict == NO_ROW_SMALL)
      survey->scopes[loop->scope].verdict = NO_ROW_SHORT_LOOPS;
  }
}

// Only the function itself gets a row for these, since no token can go around them alone.
static void judge_cycles(struct survey *survey) {
  for (int i = 0; i < survey->fn->block_count; i++) {
    if (survey->blocks[i].is_heavy && survey->fn->blocks[i].scope == 0)
      give_row(survey, 0, ROW_LOOP);
  }
}

// Each branch halves a guessed frequency, so a function with hundreds seems to do next to nothing.
static bool is_large_part(const struct survey *survey) {
  unsigned size = 0;
  for (int i = 0; i < survey->fn->block_count; i++)
    size += survey->blocks[i].only_throws ? 0 : survey->fn->blocks[i].size;
  return survey->fn->context.in_tangle && size >= LARGE_SIZE;
}

// Whether a memset or memcpy may be all that is left of a loop that the user wrote.
static bool replaces_loop(const struct survey *survey, const struct fn_call *call) {
  if (call->kind != FN_CALL_MEMORY || call->scope == FN_NONE || survey->fn->context.in_tangle)
    return false;
  const struct fn_source *source = &survey->fn->scopes[call->scope].source;
  if (is_standard_library(source)) // a std::fill or a vector's copy, in a stage of a pipeline
    return survey->fn->scopes[0].source.mark == MARK_PIPELINE;
  return source->had_loop;
}

// Near the root, a stage that hands its work to a large callee keeps its row, inlined or not.
// In main or a pipeline, any function of another module may be large.
static bool makes_trunk(const struct survey *survey, int index) {
  const struct fn_description *fn = survey->fn;
  const struct fn_call *call = &fn->calls[index];
  int loop = fn->blocks[call->block].loop;
  unsigned depth = loop == FN_NONE ? fn->context.loop_depth : survey->loops[loop].depth + 1;
  if (call->scope <= 0 || depth > TRUNK_DEPTH ||
      survey->scopes[call->scope].verdict == NO_ROW_WRAPPER ||
      is_standard_library(&fn->scopes[call->scope].source))
    return false;
  bool is_root = fn->role == FN_MAIN || fn->scopes[0].source.mark == MARK_PIPELINE;
  bool is_unseen =
      call->kind == FN_CALL_PLAIN && call->callee && !call->defined && !call_is_library(call);
  return survey->calls[index].work >= WORK_FOR_TOKEN ||
         (is_root && is_unseen && !fn->context.awaits_link);
}

static void judge_calls(struct survey *survey) {
  for (int i = 0; i < survey->fn->call_count; i++) {
    const struct fn_call *call = &survey->fn->calls[i];
    if (call->kind == FN_CALL_FORK) {
      give_row(survey, call->scope, ROW_FORK);
    } else if (survey->calls[i].is_known) {
      give_row(survey, call->scope, ROW_KNOWN_CALL);
    } else if (survey->calls[i].hands_off) {
      give_row(survey, call->scope, ROW_HAND_OFF);
    } else if (survey->blocks[call->block].only_throws) {
      continue;
    } else if (replaces_loop(survey, call)) {
      survey->calls[i].needs_row = true;
      give_row(survey, call->scope, ROW_LOOP);
    } else if (makes_trunk(survey, i)) {
      give_row(survey, call->scope, ROW_WORK);
    }
  }
}

static void judge_scopes(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  survey->scopes[0].verdict = first_verdict_of_function(fn);
  for (int i = 1; i < fn->scope_count; i++)
    survey->scopes[i].verdict = first_verdict_of_stage(survey, i);
  if (fn->role == FN_NAKED || fn->role == FN_RESOLVER)
    return;
  judge_loops(survey);
  judge_cycles(survey);
  judge_calls(survey);
  if (is_undecided(survey->scopes[0].verdict) && survey->work >= WORK_FOR_TOKEN)
    survey->scopes[0].verdict = ROW_WORK;
  if (is_undecided(survey->scopes[0].verdict) && is_large_part(survey))
    survey->scopes[0].verdict = ROW_LARGE;
  for (int i = 1; i < fn->scope_count; i++)
    survey->scopes[i].row = has_row(survey, i) ? i : survey->scopes[fn->scopes[i].parent].row;
}

static int row_of_loop(const struct survey *survey, int loop) {
  return loop == FN_NONE ? 0 : survey->scopes[survey->loops[loop].scope].row;
}

// Carries a stage's row over an edge, into a block that lies in the stage's caller.
static void carry_row(const struct survey *survey, int *rows, int from, int to) {
  const struct fn_description *fn = survey->fn;
  int own = survey->blocks[to].row;
  int carried = rows[from] ? rows[from] : survey->blocks[from].row;
  int loop = fn->blocks[to].loop;
  bool enters_loop = loop != FN_NONE && !loop_holds_block(fn, loop, from);
  if (!enters_loop && carried != own && common_scope(survey, carried, own) == own)
    rows[to] = carried;
}

// A vectorised loop is several loops with checks between them. Blocks that lie between two loops
// of one stage belong to it, so that its token is written once.
static void fill_gaps(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  int *after = survey_array(fn->block_count, sizeof *after);
  int *before = survey_array(fn->block_count, sizeof *before);
  for (int i = 0; i < fn->edge_count; i++) {
    const struct fn_edge *forwards = &fn->edges[i];
    const struct fn_edge *backwards = &fn->edges[fn->edge_count - 1 - i];
    if (forwards->from < forwards->to && !forwards->abnormal)
      carry_row(survey, after, forwards->from, forwards->to);
    if (backwards->from < backwards->to && !backwards->abnormal)
      carry_row(survey, before, backwards->to, backwards->from);
  }
  for (int i = 0; i < fn->block_count; i++) {
    if (after[i] && after[i] == before[i])
      survey->blocks[i].row = after[i];
  }
  free(after);
  free(before);
}

// The few instructions from one stage's loop to the next stay with the first, which saves the write
// that the next stage would overwrite at once.
static void let_rows_linger(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  int *entries = survey_array(fn->block_count, sizeof *entries);
  int *exits = survey_array(fn->block_count, sizeof *exits);
  double *lingered = survey_array(fn->block_count, sizeof *lingered);
  for (int i = 0; i < fn->edge_count; i++) {
    entries[fn->edges[i].to] += fn->edges[i].abnormal ? 2 : 1;
    exits[fn->edges[i].from]++;
  }
  for (int i = 1; i < fn->block_count; i++) {
    struct block_survey *block = &survey->blocks[i];
    int from = fn->blocks[i].dominator;
    int row = survey->blocks[from].row;
    bool has_calls = block->first_call != block[1].first_call;
    if (entries[i] != 1 || exits[i] != 1 || has_calls || row == block->row ||
        common_scope(survey, row, block->row) != block->row)
      continue;
    lingered[i] = lingered[from] + block->work;
    if (lingered[i] <= LINGER_LIMIT)
      block->row = row;
  }
  free(entries);
  free(exits);
  free(lingered);
}

void survey_rows(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  judge_scopes(survey);
  bool has_stages = false;
  for (int i = 0; i < fn->block_count; i++) {
    survey->blocks[i].row = row_of_loop(survey, fn->blocks[i].loop);
    has_stages |= survey->blocks[i].row != 0;
  }
  if (!has_stages)
    return;
  fill_gaps(survey);
  let_rows_linger(survey);
  for (int i = 0; i < fn->call_count; i++) {
    if (call_must_jump(survey, i))
      survey->blocks[fn->calls[i].block].row = 0;
  }
}
