// Estimates how many instructions each call, block and loop takes.
//
// The estimate only has to tell "worth a token" from "not", so it saturates: no loop or callee
// counts for more than WORK_LIMIT. Otherwise a collector behind three unlikely branches would make
// every function that can allocate look large.
#include "allocators.h"
#include "placement_survey.h"

#include "thread_calls.h"

#include <string.h>

enum {
  WORK_LIMIT = 3 * WORK_FOR_TOKEN,
  WORK_OF_UNSEEN_CALL = WORK_FOR_TOKEN / 2, // to another module, or within a recursion
  WORK_OF_INDIRECT_CALL = 30,
  WORK_OF_LIBRARY_CALL = 20,
};

// A loop of unknown count is taken to be long, unless it lies deeper than this among other loops.
// A stage that loses its row misleads more than a token costs, so this errs towards tokens.
// A scan is a search that does next to nothing else, like strlen or memcmp, and seldom runs far.
enum { LONG_COUNT_DEPTH = 7, LONG_SEARCH_DEPTH = 4, LONG_SCAN_DEPTH = 1, SCAN_SIZE = 12 };
enum { DEEP_COUNT_TRIPS = 8, DEEP_SEARCH_TRIPS = 3 };

// Deep in a program, nearly every function can reach a large one, mostly on paths that seldom run.
enum { DEEP_CALL_DISCOUNT = 4, TANGLE_CALL_DISCOUNT = 6 };

static double smaller(double a, double b) {
  return a < b ? a : b;
}

// The compilers know the C library, but not all that lies behind its macros, nor the C++ one.
bool call_is_library(const struct fn_call *call) {
  static const char *const starts[] = {
      "_ZSt",   "_ZNSt",    "_ZNKSt",           "_ZNSo",         "_ZNSi",
      "__cxa_", "__ctype_", "__errno_location", "__assert_fail", "__dynamic_cast"};
  if (call->library || call->kind == FN_CALL_MEMORY)
    return true;
  for (size_t i = 0; call->callee && !call->defined && i < sizeof starts / sizeof *starts; i++)
    if (strncmp(call->callee, starts[i], strlen(starts[i])) == 0)
      return true;
  return false;
}

static double work_of_call(const struct fn_description *fn, const struct fn_call *call,
                           bool is_special) {
  if (is_special)
    return WORK_LIMIT;
  if (call->summary)
    return call->summary->work;
  // What a link may inline could be a mere getter, and a token would keep its loop from
  // vectorising.
  if (call_is_library(call) || (fn->context.awaits_link && call->callee && !call->defined))
    return WORK_OF_LIBRARY_CALL;
  return call->callee ? WORK_OF_UNSEEN_CALL : WORK_OF_INDIRECT_CALL;
}

static bool may_write_tokens(const struct fn_call *call) {
  if (call->summary)
    return call->summary->has_rows;
  return !call_is_library(call);
}

static double discount_of_calls(const struct fn_description *fn) {
  if (fn->context.in_tangle)
    return TANGLE_CALL_DISCOUNT;
  if (fn->context.loop_depth > TRUNK_DEPTH || is_standard_library(&fn->scopes[0].source))
    return DEEP_CALL_DISCOUNT;
  return 1;
}

// Without optimisation GCC may plan a caller first, so oneTBB's entry points are known by name.
static bool is_tbb_entry(const char *symbol) {
  return strncmp(symbol, "_ZN3tbb", strlen("_ZN3tbb")) == 0 &&
         (strstr(symbol, "parallel_") || strstr(symbol, "task_group3run"));
}

static bool hands_off(const struct fn_call *call) {
  if (call->callee && thread_call_find(call->callee))
    return !call->defined || thread_call_may_be_defined(call->callee);
  return call->summary ? call->summary->hands_off : call->callee && is_tbb_entry(call->callee);
}

static void survey_calls(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  double discount = discount_of_calls(fn);
  for (int i = 0; i < fn->call_count; i++) {
    const struct fn_call *call = &fn->calls[i];
    struct call_survey *found = &survey->calls[i];
    found->is_known = call->kind == FN_CALL_PLAIN && call->tail != FN_MUST_TAIL && call->callee &&
                      !call->defined && known_call_find(call->callee, &found->known);
    found->hands_off = hands_off(call);
    found->allocates = call->callee && !call->defined && !stand_in_find(call->callee) &&
                       stand_in_under(survey->options, call->callee);
    bool is_special = found->is_known || found->hands_off || call->kind == FN_CALL_FORK;
    bool matters = is_special || !survey->blocks[call->block].only_throws;
    found->work = matters ? work_of_call(survey->fn, call, is_special) : 0;
    found->needs_row = found->work >= WORK_FOR_TOKEN || call->kind == FN_CALL_TWICE ||
                       found->allocates || (matters && may_write_tokens(call));
    if (!found->is_known && call->kind != FN_CALL_FORK)
      found->work /= discount;
    survey->blocks[call->block].work += found->work;
    survey->jumps |= call->kind == FN_CALL_TWICE;
  }
}

// What is inlined into the loop does not count, so that the answer is the same if it is called.
static bool is_scan(const struct survey *survey, int loop) {
  const struct fn_description *fn = survey->fn;
  unsigned size = 0;
  for (int i = fn->loops[loop].header; i < fn->block_count && size < SCAN_SIZE; i++) {
    int scope = fn->blocks[i].scope;
    if (scope == FN_NONE && i != fn->loops[loop].header)
      scope = fn->blocks[fn->blocks[i].dominator].scope;
    if (loop_holds_block(fn, loop, i) && scope <= survey->loops[loop].scope)
      size += fn->blocks[i].size;
  }
  return size < SCAN_SIZE;
}

// The standard library's searches walk a tree, a bucket or a string.
static bool is_likely_long(const struct survey *survey, int index) {
  const struct fn_loop *loop = &survey->fn->loops[index];
  unsigned depth = survey->loops[index].depth;
  if (survey->fn->context.in_tangle || (loop->drains && depth > 0))
    return false;
  if (loop->vectorised || depth <= LONG_SCAN_DEPTH)
    return true;
  if (!loop->open_ended)
    return depth <= LONG_COUNT_DEPTH;
  return depth <= LONG_SEARCH_DEPTH && !loop_is_standard(survey, index) && !is_scan(survey, index);
}

static double expected_trips(const struct survey *survey, int index) {
  const struct fn_loop *loop = &survey->fn->loops[index];
  bool is_search = loop->open_ended || loop->drains;
  double trips = is_search ? DEEP_SEARCH_TRIPS : DEEP_COUNT_TRIPS;
  if (is_likely_long(survey, index))
    trips = WORK_LIMIT;
  if (!loop->max_trips)
    return trips;
  return is_search ? smaller(trips, (double)loop->max_trips) : (double)loop->max_trips;
}

// Compilers guess a loop's frequency from its branches alone, so a known count overrides the guess.
static void count_trips(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  for (int i = 0; i < fn->loop_count; i++) {
    const struct fn_loop *loop = &fn->loops[i];
    const struct fn_block *header = &fn->blocks[loop->header];
    double entries = header->dominator == FN_NONE ? 1 : fn->blocks[header->dominator].frequency;
    double guess = entries > 0 && header->frequency > entries ? header->frequency / entries : 1;
    struct loop_survey *found = &survey->loops[i];
    found->depth =
        loop->parent == FN_NONE ? fn->context.loop_depth : survey->loops[loop->parent].depth + 1;
    found->trips = expected_trips(survey, i);
    found->scale = loop->max_trips || found->trips < guess ? found->trips / guess : 1;
    if (loop->parent != FN_NONE)
      found->scale *= survey->loops[loop->parent].scale;
  }
}

static double share_of(const struct fn_description *fn, int block, int loop) {
  double whole = loop == FN_NONE ? 1 : fn->blocks[fn->loops[loop].header].frequency;
  return whole > 0 ? smaller(fn->blocks[block].frequency / whole, 1) : 1;
}

static void add_work(struct survey *survey, int loop, int block, double work) {
  double *sum = loop == FN_NONE ? &survey->work : &survey->loops[loop].work;
  *sum += share_of(survey->fn, block, loop) * work;
}

static void survey_loops(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  for (int i = fn->loop_count - 1; i >= 0; i--) {
    const struct fn_loop *loop = &fn->loops[i];
    struct loop_survey *found = &survey->loops[i];
    bool matters = !survey->blocks[loop->header].only_throws;
    found->work = matters ? smaller(found->work * found->trips, WORK_LIMIT) : 0;
    found->is_heavy |= found->work >= WORK_FOR_TOKEN;
    int before = fn->blocks[loop->header].dominator;
    add_work(survey, loop->parent, before == FN_NONE ? 0 : before, found->work);
    if (loop->parent != FN_NONE)
      survey->loops[loop->parent].is_heavy |= found->is_heavy;
  }
}

void survey_work(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  survey_calls(survey);
  count_trips(survey);
  survey->catches = survey->jumps;
  for (int i = 0; i < fn->block_count; i++) {
    const struct fn_block *block = &fn->blocks[i];
    struct block_survey *found = &survey->blocks[i];
    found->work += block->size;
    found->is_heavy =
        found->in_cycle && !fn->context.in_tangle && fn->context.loop_depth <= LONG_SCAN_DEPTH;
    found->frequency = block->frequency;
    if (block->loop != FN_NONE)
      found->frequency *= survey->loops[block->loop].scale;
    add_work(survey, block->loop, i, found->work);
    survey->catches |= block->catches;
  }
  survey_loops(survey);
}

static bool is_bounded(const struct fn_call *call) {
  if (call->summary)
    return call->summary->bounded;
  return call_is_library(call);
}

bool call_must_jump(const struct survey *survey, int index) {
  const struct fn_call *call = &survey->fn->calls[index];
  if (call->tail != FN_MAY_TAIL)
    return call->tail == FN_MUST_TAIL;
  return call->kind == FN_CALL_PLAIN && !survey->calls[index].is_known && !is_bounded(call);
}

struct fn_summary survey_summary(const struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  struct fn_summary summary = {.work = smaller(survey->work, WORK_LIMIT),
                               .bounded = true,
                               .only_throws = survey->only_throws};
  for (int i = 0; i < fn->call_count; i++) {
    const struct fn_call *call = &fn->calls[i];
    summary.has_rows |=
        survey->calls[i].allocates || (survey->calls[i].needs_row && may_write_tokens(call));
    summary.hands_off |= survey->calls[i].hands_off && !has_row(survey, 0);
    summary.bounded &= call->tail == FN_NOT_TAIL || is_bounded(call);
  }
  return summary;
}
