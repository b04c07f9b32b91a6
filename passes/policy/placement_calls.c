// Finds what each call needs of the leaf word and of the token. Nothing here guesses how long a
// callee takes: it is long unless its code shows that it cannot be.
#include "allocators.h"
#include "placement_survey.h"

#include "thread_calls.h"

#include <string.h>

static bool starts_with_any(const char *symbol, const char *const *starts) {
  for (; symbol && *starts; starts++)
    if (starts_with(symbol, *starts))
      return true;
  return false;
}

// To the C or C++ library, which is taken not to call the program back. The compilers know the
// first, but not all that lies behind its macros.
static bool is_library(const struct fn_call *call) {
  static const char *const starts[] = {"_ZSt",          "_ZNSt",          "_ZNKSt",
                                       "_ZNSo",         "_ZNSi",          "__cxa_",
                                       "__assert_fail", "__dynamic_cast", NULL};
  return call->library || call->kind == FN_CALL_MEMORY ||
         (!call->defined && starts_with_any(call->callee, starts));
}

// These are an instruction or two, and a back end may not call them at all.
static bool is_trivial(const struct fn_call *call) {
  static const char *const starts[] = {"sqrt", "fabs", "__ctype_", "__errno_location", NULL};
  return !call->defined && starts_with_any(call->callee, starts) &&
         (call->library || call->callee[0] == '_');
}

// Without optimisation GCC may plan a caller first, so oneTBB's entry points are known by name.
static bool is_tbb_entry(const char *symbol) {
  return starts_with(symbol, "_ZN3tbb") &&
         (strstr(symbol, "parallel_") || strstr(symbol, "task_group3run"));
}

static bool hands_off(const struct fn_call *call) {
  if (call->callee && thread_call_find(call->callee))
    return !call->defined || is_halide_call(call->callee);
  return call->summary ? call->summary->hands_off : call->callee && is_tbb_entry(call->callee);
}

// What a link may inline could be a mere getter, and a mark would keep its loop from vectorising.
// There each callee puts the word back instead.
static enum call_effect effect_of(const struct survey *survey, int index) {
  static const char *const ours[] = {"libprof_", NULL};
  const struct fn_call *call = &survey->fn->calls[index];
  const struct call_survey *found = &survey->calls[index];
  if (call->kind == FN_CALL_FORK || call->kind == FN_CALL_TWICE ||
      (found->is_known && found->known.kind == PROF_SITE_SWITCH))
    return CALL_MARKS;
  if (call->summary)
    return call->summary->marks ? CALL_MARKS : CALL_QUIET;
  if (call->reach == FN_REACH_UNKNOWN || starts_with_any(call->callee, ours))
    return CALL_IN_ROW;
  if (is_trivial(call) || (survey->fn->awaits_link && !call->defined && !found->is_known))
    return CALL_QUIET;
  return call->reach == FN_REACH_OUTSIDE || found->is_known ? CALL_NAMED : CALL_MARKS;
}

// A library's row is under its caller anyway, as the call's leaf says so.
static void survey_call(struct survey *survey, int index) {
  static const char *const loader[] = {"dlopen", "dlmopen",         "dlsym",
                                       "dlvsym", "dl_iterate_phdr", NULL};
  const struct fn_call *call = &survey->fn->calls[index];
  const struct block_survey *block = &survey->blocks[call->block];
  struct call_survey *found = &survey->calls[index];
  found->is_known = call->kind == FN_CALL_PLAIN && call->tail != FN_MUST_TAIL && call->callee &&
                    !call->defined && known_call_find(call->callee, &found->known);
  found->hands_off = hands_off(call);
  found->allocates = call->callee && (!call->defined || is_halide_call(call->callee)) &&
                     !stand_in_find(call->callee) && stand_in_under(survey->options, call->callee);
  found->sees_caller = !call->defined && starts_with_any(call->callee, loader);
  found->effect = effect_of(survey, index);
  found->is_long = !block->is_cold && (call->summary ? call->summary->is_long : !is_trivial(call));
  bool is_special = found->is_known || found->hands_off || found->allocates ||
                    call->kind == FN_CALL_FORK || call->kind == FN_CALL_TWICE;
  bool has_rows_below = found->is_long ? !is_library(call)
                                       : found->effect == CALL_MARKS && !block->is_cold &&
                                             (block->repeats || survey->options->counters);
  found->needs_token = is_special || has_rows_below;
  survey->is_long |= is_special || found->is_long;
  survey->jumps |= call->kind == FN_CALL_TWICE;
}

void survey_calls(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  for (int i = 0; i < fn->call_count; i++)
    survey_call(survey, i);
  survey->catches = survey->jumps;
  double size = 0;
  for (int i = 0; i < fn->block_count; i++) {
    survey->catches |= fn->blocks[i].catches;
    survey->is_long_itself |= survey->blocks[i].repeats && !survey->blocks[i].is_cold;
    size += fn->blocks[i].frequency * fn->blocks[i].size;
  }
  survey->is_long_itself |= size >= LONG_FUNCTION;
  survey->is_long |= survey->is_long_itself;
}

static bool is_bounded(const struct fn_call *call) {
  return call->summary ? call->summary->bounded : is_library(call);
}

bool call_must_jump(const struct survey *survey, int index) {
  const struct fn_call *call = &survey->fn->calls[index];
  if (call->tail != FN_MAY_TAIL)
    return call->tail == FN_MUST_TAIL;
  return call->kind == FN_CALL_PLAIN && !survey->calls[index].is_known &&
         !survey->calls[index].sees_caller && !is_bounded(call);
}

struct fn_summary survey_summary(const struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  struct fn_summary summary = {
      .is_long = survey->is_long, .bounded = true, .only_throws = survey->only_throws};
  for (int i = 0; i < fn->call_count; i++) {
    const struct fn_call *call = &fn->calls[i];
    summary.hands_off |= survey->calls[i].hands_off && !has_row(survey, 0);
    summary.bounded &= call->tail == FN_NOT_TAIL || is_bounded(call);
  }
  return summary;
}
