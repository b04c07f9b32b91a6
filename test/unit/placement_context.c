// A function's context adds up the loops of its callers, and tells a large cycle from recursion.
#include "placement_context.h"

#include "check.h"

static void depth_follows_the_deepest_chain(void) {
  struct graph_call calls[] = {
      {2, 0, 1, false}, {3, 2, 2, false}, {3, 0, 1, false}, {0, 1, 0, false}};
  struct fn_context *contexts = placement_contexts(4, calls, 4);
  CHECK_EQ(contexts[3].loop_depth, 0);
  CHECK_EQ(contexts[2].loop_depth, 2);
  CHECK_EQ(contexts[1].loop_depth, 3);
  free(contexts);
}

static void recursion_counts_as_one_loop(void) {
  struct graph_call calls[] = {{0, 1, 1, false}, {1, 2, 5, false}, {2, 1, 5, false}};
  struct fn_context *contexts = placement_contexts(3, calls, 3);
  CHECK_EQ(contexts[2].loop_depth, 2);
  CHECK(!contexts[2].in_tangle);
  free(contexts);
}

static void large_cycle_tangles_its_callees_only(void) {
  enum { RING = 200000, CALLER = RING, CALLEE };
  struct graph_call *calls = calloc(RING + 2, sizeof *calls);
  CHECK(calls);
  for (int i = 0; i < RING; i++)
    calls[i] = (struct graph_call){i, (i + 1) % RING, 0, false};
  calls[RING] = (struct graph_call){CALLER, 0, 0, false};
  calls[RING + 1] = (struct graph_call){7, CALLEE, 0, true};
  struct fn_context *contexts = placement_contexts(RING + 2, calls, RING + 2);
  CHECK(contexts[0].in_tangle);
  CHECK(contexts[CALLEE].in_tangle);
  CHECK(!contexts[CALLER].in_tangle);
  free(contexts);
  free(calls);
}

static void indirect_call_outside_a_tangle_is_ignored(void) {
  struct graph_call calls[] = {{0, 1, 3, true}, {1, 2, 0, false}};
  struct fn_context *contexts = placement_contexts(3, calls, 2);
  CHECK_EQ(contexts[2].loop_depth, 0);
  free(contexts);
}

int main(void) {
  indirect_call_outside_a_tangle_is_ignored();
  depth_follows_the_deepest_chain();
  recursion_counts_as_one_loop();
  large_cycle_tangles_its_callees_only();
}
