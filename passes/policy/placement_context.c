// Finds the call graph's cycles by Kosaraju's method, which meets callers before their callees, and
// hands each cycle's context down. Searches keep their own stack, since chains of calls can be
// long.
#include "placement_context.h"

#include "placement_survey.h"

#include <stdlib.h>

// So many functions that call one another are an interpreter, a parser or the like.
enum { TANGLE_SIZE = 8 };

// For each function, a list of the calls that leave it or, backwards, that reach it.
struct links {
  const struct graph_call *calls;
  bool backwards;
  int *first; // by function
  int *next;  // by call
};

static struct links link_calls(int function_count, const struct graph_call *calls, int call_count,
                               bool backwards) {
  struct links links = {calls, backwards, survey_array(function_count, sizeof(int)),
                        survey_array(call_count, sizeof(int))};
  for (int i = 0; i < function_count; i++)
    links.first[i] = FN_NONE;
  for (int i = 0; i < call_count; i++) {
    int *first = &links.first[backwards ? calls[i].callee : calls[i].caller];
    links.next[i] = *first;
    *first = i;
  }
  return links;
}

struct search {
  struct links links;
  int *groups;  // by function: 1 + the root from which it was reached, or 0
  int *untried; // by function: the next call to follow
  int *stack;
  int *finished; // in postorder
  int finished_count;
};

static struct search search_create(int function_count, struct links links) {
  return (struct search){.links = links,
                         .groups = survey_array(function_count, sizeof(int)),
                         .untried = survey_array(function_count, sizeof(int)),
                         .stack = survey_array(function_count, sizeof(int)),
                         .finished = survey_array(function_count, sizeof(int))};
}

static void search_free(struct search *search) {
  free(search->links.first);
  free(search->links.next);
  free(search->groups);
  free(search->untried);
  free(search->stack);
  free(search->finished);
}

static void search_from(struct search *search, int root) {
  int depth = 0;
  for (int found = root;;) {
    if (found != FN_NONE && !search->groups[found]) {
      search->groups[found] = root + 1;
      search->untried[found] = search->links.first[found];
      search->stack[depth++] = found;
    }
    if (depth == 0)
      return;
    int *call = &search->untried[search->stack[depth - 1]];
    if (*call == FN_NONE) {
      search->finished[search->finished_count++] = search->stack[--depth];
      found = FN_NONE;
    } else {
      const struct graph_call *link = &search->links.calls[*call];
      found = search->links.backwards ? link->caller : link->callee;
      *call = search->links.next[*call];
    }
  }
}

static unsigned larger(unsigned a, unsigned b) {
  return a > b ? a : b;
}

// The members are one cycle, or a function that is in none. A cycle counts as one more loop.
static void settle_group(const struct search *callers, const int *members, int count,
                         struct fn_context *contexts) {
  struct fn_context context = {.in_tangle = count >= TANGLE_SIZE};
  bool is_cycle = false;
  for (int i = 0; i < count; i++) {
    for (int at = callers->links.first[members[i]]; at != FN_NONE; at = callers->links.next[at]) {
      const struct graph_call *call = &callers->links.calls[at];
      const struct fn_context *above = &contexts[call->caller];
      if (callers->groups[call->caller] == callers->groups[call->callee]) {
        is_cycle = true;
        continue;
      }
      context.loop_depth = larger(context.loop_depth, above->loop_depth + call->loop_depth);
      context.in_tangle |= above->in_tangle;
    }
  }
  context.loop_depth += is_cycle;
  for (int i = 0; i < count; i++)
    contexts[members[i]] = context;
}

static struct fn_context *find_contexts(int function_count, const struct graph_call *calls,
                                        int call_count) {
  struct fn_context *contexts = survey_array(function_count, sizeof *contexts);
  struct search callees =
      search_create(function_count, link_calls(function_count, calls, call_count, false));
  struct search callers =
      search_create(function_count, link_calls(function_count, calls, call_count, true));
  for (int i = 0; i < function_count; i++)
    search_from(&callees, i);
  for (int i = function_count - 1; i >= 0; i--) {
    int start = callers.finished_count;
    search_from(&callers, callees.finished[i]);
    settle_group(&callers, callers.finished + start, callers.finished_count - start, contexts);
  }
  search_free(&callees);
  search_free(&callers);
  return contexts;
}

// An interpreter's built-in functions are part of it, so a tangle's indirect calls are followed.
// The others are not: their guessed targets would make one tangle of any program with virtual
// functions.
struct fn_context *placement_contexts(int function_count, const struct graph_call *calls,
                                      int call_count) {
  struct graph_call *followed = survey_array(call_count, sizeof *followed);
  int count = 0;
  for (int i = 0; i < call_count; i++) {
    if (!calls[i].is_indirect)
      followed[count++] = calls[i];
  }
  struct fn_context *direct = find_contexts(function_count, followed, count);
  for (int i = 0; i < call_count; i++) {
    if (calls[i].is_indirect && direct[calls[i].caller].in_tangle)
      followed[count++] = calls[i];
  }
  struct fn_context *contexts = find_contexts(function_count, followed, count);
  free(direct);
  free(followed);
  return contexts;
}
