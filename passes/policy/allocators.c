#include "allocators.h"

#include "abi/allocator_calls.h"

#include <string.h>

#define ROW(symbol, row, ...) {symbol, row},
static const struct stand_in allocators[] = {ALLOCATOR_CALLS(ROW)};

const struct stand_in *stand_in_under(const struct options *options, const char *symbol) {
  for (size_t i = 0; options->memory && i < sizeof allocators / sizeof *allocators; i++)
    if (strcmp(symbol, allocators[i].symbol) == 0)
      return &allocators[i];
  return stand_in_find(symbol);
}

// An outlined body is described under the name of the function that it came from.
const struct asm_site *stack_frame_site(const struct options *options,
                                        const struct fn_description *function,
                                        const struct plan *plan) {
  for (int i = 0; options->memory && function->role != FN_OUTLINED && i < plan->step_count; i++) {
    const struct plan_step *step = &plan->steps[i];
    bool has_site =
        step->action == PLAN_ENTER || step->action == PLAN_ENTER_BOTH || step->action == PLAN_CHILD;
    if (has_site && strcmp(step->site.symbol, function->scopes[0].source.symbol) == 0)
      return &step->site;
  }
  return NULL;
}
