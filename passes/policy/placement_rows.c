// Decides which functions get a row: the function itself, and the stages that were inlined into it.
// Then decides which of those take a token.
#include "placement_survey.h"

#include <stdlib.h>
#include <string.h>

static const double LIKELY = 0.2;

// Its templates only split ranges and hand them on, so even those left out of line get no row.
static bool is_tbb(const struct fn_source *source) {
  return starts_with(source->name, "tbb::");
}

// This runs inside the call that std::async waits in, and would hide that wait.
static bool is_once_callback(const struct fn_source *source) {
  return starts_with(source->name, "std::once_flag::") ||
         starts_with(source->name, "std::call_once::");
}

bool is_standard_library(const struct fn_source *source) {
  return starts_with(source->name, "std::") || starts_with(source->name, "__gnu_cxx::") ||
         is_tbb(source);
}

// A link may inline it into a loop, which any mark would keep from vectorising.
static bool may_vanish_in_link(const struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  bool may_vanish = fn->awaits_link && !survey->options->counters && !survey->options->memory;
  unsigned size = 0;
  for (int i = 0; i < fn->block_count; i++) {
    size += survey->blocks[i].is_cold ? 0 : fn->blocks[i].size;
    may_vanish &= !survey->blocks[i].repeats && !fn->blocks[i].catches;
  }
  for (int i = 0; i < fn->call_count; i++)
    may_vanish &= (survey->calls[i].effect == CALL_QUIET && !survey->calls[i].hands_off) ||
                  survey->blocks[fn->calls[i].block].is_cold;
  return may_vanish && size < LONG_FUNCTION;
}

static enum verdict first_verdict_of_function(const struct survey *survey) {
  const struct fn_description *fn = survey->fn;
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
    if (is_tbb(&fn->scopes[0].source) || is_once_callback(&fn->scopes[0].source))
      return NO_ROW_STANDARD;
    if (fn->role == FN_MAIN)
      return ROW_MAIN;
    return may_vanish_in_link(survey) ? NO_ROW_AWAITS_LINK : ROW_FUNCTION;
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

static enum verdict first_verdict_of_stage(const struct survey *survey, int scope) {
  const struct fn_source *source = &survey->fn->scopes[scope].source;
  if (is_header_wrapper(source->name))
    return NO_ROW_WRAPPER;
  if (source->mark == MARK_SKIP)
    return NO_ROW_SKIPPED;
  return is_standard_library(source) ? NO_ROW_STANDARD : NO_ROW_NO_LOOP;
}

// Gives a row to the nearest stage that may have one, and to those on the path to it.
static void give_row(struct survey *survey, int scope, enum verdict reason) {
  for (; scope > 0; scope = survey->fn->scopes[scope].parent) {
    enum verdict *verdict = &survey->scopes[scope].verdict;
    if (*verdict == NO_ROW_NO_LOOP || *verdict == ROW_PATH)
      *verdict = reason;
    if (has_row(survey, scope))
      reason = ROW_PATH;
  }
}

// Whether a memset or memcpy may be all that is left of a loop that the user wrote.
static bool replaces_loop(const struct survey *survey, const struct fn_call *call) {
  if (call->kind != FN_CALL_MEMORY || call->scope == FN_NONE)
    return false;
  const struct fn_source *source = &survey->fn->scopes[call->scope].source;
  if (is_standard_library(source)) // a std::fill or a vector's copy, in a stage of a pipeline
    return survey->fn->scopes[0].source.mark == MARK_PIPELINE;
  return source->had_loop;
}

// What another thread does for it, or a region, hangs from its token.
static bool pins(const struct survey *survey, int index) {
  const struct fn_call *call = &survey->fn->calls[index];
  const struct call_survey *found = &survey->calls[index];
  enum prof_site_kind kind = found->is_known ? found->known.kind : PROF_SITE_LIBRARY;
  return call->kind == FN_CALL_FORK || call->kind == FN_CALL_TWICE || found->hands_off ||
         (kind != PROF_SITE_LIBRARY && kind != PROF_SITE_BLOCKED) ||
         (call->scope > 0 && survey->scopes[call->scope].verdict == NO_ROW_WRAPPER);
}

// In main, a pipeline or a kept function, a stage that only hands its work on keeps its row too.
static void judge_call(struct survey *survey, int index) {
  const struct fn_call *call = &survey->fn->calls[index];
  struct call_survey *found = &survey->calls[index];
  bool is_root = has_row(survey, 0) && survey->scopes[0].verdict <= ROW_KEPT &&
                 !is_standard_library(&survey->fn->scopes[0].source);
  survey->is_pinned |= pins(survey, index);
  if (call->kind == FN_CALL_FORK) {
    give_row(survey, call->scope, ROW_FORK);
  } else if (found->is_known && (!found->known.is_stand_in || is_root || pins(survey, index))) {
    give_row(survey, call->scope, ROW_KNOWN_CALL);
  } else if (found->hands_off) {
    give_row(survey, call->scope, ROW_HAND_OFF);
  } else if (found->allocates && is_halide_call(call->callee)) {
    give_row(survey, call->scope, ROW_BUFFER);
  } else if (found->is_long && replaces_loop(survey, call)) {
    found->needs_token |= loops_need_token(survey);
    give_row(survey, call->scope, ROW_LOOP);
  } else if (is_root && found->needs_token && found->effect != CALL_QUIET && call->scope > 0 &&
             survey->scopes[call->scope].verdict == NO_ROW_NO_LOOP) {
    give_row(survey, call->scope, ROW_CALLS);
  }
}

static void judge_scopes(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  enum verdict own = survey->scopes[0].verdict = first_verdict_of_function(survey);
  for (int i = 1; i < fn->scope_count; i++)
    survey->scopes[i].verdict = first_verdict_of_stage(survey, i);
  if (own == NO_ROW_NAKED || own == NO_ROW_RESOLVER || own == NO_ROW_AWAITS_LINK)
    return;
  for (int i = 0; i < fn->loop_count; i++)
    if (!survey->loops[i].is_brief && !survey->blocks[fn->loops[i].header].is_cold)
      give_row(survey, survey->loops[i].scope, ROW_LOOP);
  for (int i = 0; i < fn->call_count; i++)
    judge_call(survey, i);
  for (int i = 1; i < fn->scope_count; i++)
    survey->scopes[i].row = has_row(survey, i) ? i : survey->scopes[fn->scopes[i].parent].row;
}

static bool is_dropped(const struct survey *survey, int scope) {
  return feedback_drops(&survey->options->feedback, survey->fn->scopes[scope].source.name);
}

static void give_token(struct survey *survey, int scope) {
  for (; scope != FN_NONE && !survey->is_dropped; scope = survey->fn->scopes[scope].parent)
    survey->scopes[scope].has_token =
        has_row(survey, scope) && (scope == 0 || !is_dropped(survey, scope));
}

// A stage's token takes registers from every call of its function, even while the gate is closed.
// So it is only for a call that the compiler expects in many of the stage's trips, and of the
// function's runs.
static bool is_main_call(const struct survey *survey, int index) {
  const struct fn_description *fn = survey->fn;
  const struct fn_block *block = &fn->blocks[fn->calls[index].block];
  if (survey->is_pinned || !has_row(survey, 0))
    return true;
  for (int loop = block->loop; loop != FN_NONE; loop = fn->loops[loop].parent) {
    const struct fn_block *header = &fn->blocks[fn->loops[loop].header];
    if (block->frequency < LIKELY * header->frequency)
      return false;
    block = &fn->blocks[header->dominator];
  }
  return block->frequency >= LIKELY;
}

// A stage needs one only for its callees, unless it is counted or its function has none to give.
static void judge_tokens(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  bool is_counted = survey->options->counters || survey->options->memory;
  survey->is_pinned |= has_row(survey, 0) && survey->scopes[0].verdict <= ROW_KEPT;
  survey->is_dropped = !survey->is_pinned && is_dropped(survey, 0);
  if (survey->is_pinned || survey->options->counters)
    give_token(survey, 0);
  survey->is_pinned |= is_counted;
  for (int i = 1; i < fn->scope_count; i++)
    if (has_row(survey, i) && loops_need_token(survey) && (is_counted || !has_row(survey, 0)))
      give_token(survey, i);
  for (int i = 0; i < fn->call_count; i++)
    if (survey->calls[i].needs_token)
      give_token(survey, is_main_call(survey, i) ? row_of_call(survey, i) : 0);
  if (survey->is_long_itself && loops_need_token(survey))
    give_token(survey, 0);
  survey->is_wrapped =
      has_token(survey, 0) && fn->may_wrap && !fn->awaits_link && !survey->is_pinned;
  for (int i = 1; i < fn->scope_count; i++)
    survey->scopes[i].token = has_token(survey, i) ? i : survey->scopes[fn->scopes[i].parent].token;
  for (int i = 0; i < fn->block_count; i++)
    survey->blocks[i].token = survey->scopes[survey->blocks[i].row].token;
}

void survey_rows(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  judge_scopes(survey);
  survey_loop_blocks(survey);
  judge_tokens(survey);
  survey_other_blocks(survey);
  survey->restores = fn->role != FN_OUTLINED && fn->role != FN_MAIN &&
                     (fn->is_callback || (fn->awaits_link && fn->is_visible) ||
                      (fn->is_exported && !survey->is_wrapped));
  // Where the function takes its token itself, a tail call jumps only from a copy of its own.
  for (int i = 0; i < fn->call_count; i++)
    survey->restores &= !call_must_jump(survey, i) ||
                        (takes_token_inside(survey) && fn->calls[i].tail == FN_MAY_TAIL);
}
