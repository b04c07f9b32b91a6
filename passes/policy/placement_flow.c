// What the shape of a function says: which source function each loop was written in, which loops
// are brief, which cycles the compiler does not count as loops, and which paths only throw.
#include "placement_survey.h"

#include <fnmatch.h>
#include <stdlib.h>

bool loop_holds_block(const struct fn_description *fn, int loop, int block) {
  int around = fn->blocks[block].loop;
  while (around > loop)
    around = fn->loops[around].parent;
  return around == loop;
}

int common_scope(const struct survey *survey, int a, int b) {
  if (a == FN_NONE || b == FN_NONE)
    return a == FN_NONE ? b : a;
  while (a != b) {
    if (a > b)
      a = survey->fn->scopes[a].parent;
    else
      b = survey->fn->scopes[b].parent;
  }
  return a;
}

int common_dominator(const struct fn_description *fn, int a, int b) {
  while (a != b) {
    if (a > b)
      a = fn->blocks[a].dominator;
    else
      b = fn->blocks[b].dominator;
  }
  return a;
}

static void index_calls_and_edges(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  for (int i = 0; i < fn->call_count; i++)
    survey->blocks[fn->calls[i].block + 1].first_call++;
  for (int i = 0; i < fn->edge_count; i++)
    survey->blocks[fn->edges[i].from + 1].first_edge++;
  for (int i = 0; i < fn->block_count; i++) {
    survey->blocks[i + 1].first_call += survey->blocks[i].first_call;
    survey->blocks[i + 1].first_edge += survey->blocks[i].first_edge;
  }
}

static void find_entrances(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  for (int i = 0; i < fn->loop_count; i++)
    survey->loops[i].entrance = FN_NONE;
  // A header's only edge from outside comes from its dominator, so a second one rules that out.
  for (int pass = 0; pass < 2; pass++) {
    for (int i = 0; i < fn->edge_count; i++) {
      const struct fn_edge *edge = &fn->edges[i];
      int loop = fn->blocks[edge->to].loop;
      if (loop == FN_NONE || fn->loops[loop].header != edge->to ||
          loop_holds_block(fn, loop, edge->from))
        continue;
      if (pass == 0 && !edge->abnormal)
        survey->loops[loop].entrance = i;
      else if (pass == 1 && survey->loops[loop].entrance != i)
        survey->loops[loop].entrance = FN_NONE;
    }
  }
}

// A loop was written in the innermost function that holds all of its branches and had a loop.
// The second test catches `while (step()) {}`, where only step's branch survives.
static void find_loop_scopes(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  for (int i = 0; i < fn->loop_count; i++)
    survey->loops[i].scope = FN_NONE;
  for (int i = 0; i < fn->block_count; i++) {
    for (int loop = fn->blocks[i].loop; loop != FN_NONE; loop = fn->loops[loop].parent) {
      int *scope = &survey->loops[loop].scope;
      *scope = common_scope(survey, *scope, fn->blocks[i].scope);
    }
  }
  for (int i = 0; i < fn->loop_count; i++) {
    int *scope = &survey->loops[i].scope;
    if (*scope == FN_NONE)
      *scope = fn->loops[i].parent == FN_NONE ? 0 : survey->loops[fn->loops[i].parent].scope;
    while (*scope > 0 && !fn->scopes[*scope].source.had_loop)
      *scope = fn->scopes[*scope].parent;
  }
}

// Jump threading can give a loop a second way in. It then has no header, and neither compiler lists
// it. Each of its blocks leads to an edge that goes back to that block, or to an earlier one.
static void find_unlisted_cycles(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  int *earliest = survey_array(fn->block_count, sizeof *earliest);
  for (int i = 0; i < fn->block_count; i++)
    earliest[i] = fn->block_count;
  for (int i = fn->edge_count - 1; i >= 0; i--) {
    const struct fn_edge *edge = &fn->edges[i];
    bool goes_back = edge->to <= edge->from;
    if (edge->abnormal || (goes_back && fn->blocks[edge->to].loop != FN_NONE))
      continue;
    int reached = goes_back ? edge->to : earliest[edge->to];
    if (reached < earliest[edge->from])
      earliest[edge->from] = reached;
  }
  for (int i = 0; i < fn->block_count; i++)
    survey->blocks[i].in_cycle = earliest[i] <= i;
  free(earliest);
}

static bool throws(const struct fn_call *call) {
  static const char *const globs[] = {"__cxa_throw*",  "__cxa_rethrow",    "__cxa_bad_*",
                                      "__cxa_call_*",  "_ZSt*__throw_*",   "_ZSt9terminatev",
                                      "__assert_fail", "__clang_call_te*", "abort"};
  for (size_t i = 0; call->callee && i < sizeof globs / sizeof *globs; i++)
    if (fnmatch(globs[i], call->callee, 0) == 0)
      return true;
  return call->summary && call->summary->only_throws;
}

static bool has_calls(const struct survey *survey, int block) {
  return survey->blocks[block].first_call != survey->blocks[block + 1].first_call;
}

// A return does, and so may a call such as exit. A loop of the user's may be the program's main
// one, which only an exception ends.
static void mark_useful_ends(const struct survey *survey, bool *is_useful) {
  const struct fn_description *fn = survey->fn;
  bool *branches = survey_array(fn->block_count, sizeof *branches);
  bool *goes_on = survey_array(fn->block_count, sizeof *goes_on);
  for (int i = 0; i < fn->edge_count; i++)
    branches[fn->edges[i].from] = true;
  for (int i = 0; i < fn->edge_count; i++) {
    int to = fn->edges[i].to;
    goes_on[fn->edges[i].from] |=
        !fn->blocks[to].landing &&
        (branches[to] || has_calls(survey, to) || fn->blocks[to].end != FN_BRANCHES);
  }
  for (int i = 0; i < fn->block_count; i++) {
    const struct fn_block *block = &fn->blocks[i];
    bool exits = block->end == FN_BRANCHES && !goes_on[i] && has_calls(survey, i) &&
                 !throws(&fn->calls[survey->blocks[i + 1].first_call - 1]);
    bool loops = block->loop != FN_NONE &&
                 !is_standard_library(&fn->scopes[survey->loops[block->loop].scope].source);
    is_useful[i] = block->end == FN_RETURNS || exits || loops || survey->blocks[i].in_cycle;
  }
  free(branches);
  free(goes_on);
}

// Where every path throws, the throw is the function's purpose, and its work comes before that.
static void find_throwing_paths(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  bool *is_useful = survey_array(fn->block_count, sizeof *is_useful);
  mark_useful_ends(survey, is_useful);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (int i = fn->edge_count - 1; i >= 0; i--) {
      if (is_useful[fn->edges[i].to] && !is_useful[fn->edges[i].from])
        is_useful[fn->edges[i].from] = has_grown = true;
    }
  }
  survey->only_throws = !is_useful[0];
  for (int i = 0; i < fn->block_count; i++)
    survey->blocks[i].is_cold = is_useful[0] && !is_useful[i];
  free(is_useful);
}

static void find_cleanups(struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  bool *is_usual = survey_array(fn->block_count, sizeof *is_usual);
  is_usual[0] = true;
  for (int i = 0; i < fn->edge_count; i++) {
    const struct fn_block *to = &fn->blocks[fn->edges[i].to];
    is_usual[fn->edges[i].to] |= to->landing ? to->catches : is_usual[fn->edges[i].from];
  }
  for (int i = 0; i < fn->block_count; i++)
    survey->blocks[i].is_cold |= !is_usual[i];
  free(is_usual);
}

static void find_brief_loops(struct survey *survey) {
  enum { BRIEF_SIZE = 64 };
  const struct fn_description *fn = survey->fn;
  double *sizes = survey_array(fn->loop_count, sizeof *sizes);
  for (int i = 0; i < fn->block_count; i++) {
    if (fn->blocks[i].loop != FN_NONE)
      sizes[fn->blocks[i].loop] += has_calls(survey, i) ? FN_ENDLESS : fn->blocks[i].size;
  }
  for (int i = fn->loop_count; i-- > 0;) {
    sizes[i] = fn->loops[i].max_trips ? sizes[i] * (double)fn->loops[i].max_trips : FN_ENDLESS;
    survey->loops[i].is_brief = sizes[i] <= BRIEF_SIZE;
    if (fn->loops[i].parent != FN_NONE)
      sizes[fn->loops[i].parent] += sizes[i];
  }
  for (int i = 0; i < fn->block_count; i++) {
    int loop = fn->blocks[i].loop;
    while (loop != FN_NONE && survey->loops[loop].is_brief)
      loop = fn->loops[loop].parent;
    survey->blocks[i].repeats = survey->blocks[i].in_cycle || loop != FN_NONE;
  }
  free(sizes);
}

void survey_flow(struct survey *survey) {
  index_calls_and_edges(survey);
  find_entrances(survey);
  find_loop_scopes(survey);
  find_unlisted_cycles(survey);
  find_throwing_paths(survey);
  find_cleanups(survey);
  find_brief_loops(survey);
}
