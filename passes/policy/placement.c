// Plans one function: runs the parts of placement in turn, and owns their memory.
#include "formatted.h"
#include "placement_survey.h"

#include <stdlib.h>

void *survey_array(int count, size_t size) {
  void *array = calloc((size_t)count + 1, size);
  if (!array)
    abort();
  return array;
}

// For an array that doubles whenever its count is a power of two.
static void *with_room(void *array, int count, size_t size) {
  if ((count & (count - 1)) == 0 && !(array = reallocarray(array, (2 * (size_t)count) + 1, size)))
    abort();
  return array;
}

void plan_add(struct plan *plan, struct plan_step step) {
  plan->steps = with_room(plan->steps, plan->step_count, sizeof step);
  plan->steps[plan->step_count++] = step;
}

const char *plan_keep_name(struct plan *plan, const char *name, const char *suffix) {
  plan->names = (char **)with_room((void *)plan->names, plan->name_count, sizeof *plan->names);
  return plan->names[plan->name_count++] = formatted("%s%s", name, suffix);
}

static struct survey survey_create(const struct fn_description *fn) {
  return (struct survey){
      .fn = fn,
      .scopes = survey_array(fn->scope_count, sizeof(struct scope_survey)),
      .loops = survey_array(fn->loop_count, sizeof(struct loop_survey)),
      .blocks = survey_array(fn->block_count + 1, sizeof(struct block_survey)),
      .calls = survey_array(fn->call_count, sizeof(struct call_survey)),
  };
}

static void survey_free(struct survey *survey) {
  free(survey->scopes);
  free(survey->loops);
  free(survey->blocks);
  free(survey->calls);
}

// Returns whether the function writes the leaf word or the token.
static bool plan_function(struct survey *survey, struct plan *plan) {
  survey_regions(survey);
  survey_leaves(survey, plan);
  struct plan_step leaves = step_at(PLAN_LEAVES, PLAN_BLOCK_START, 0);
  leaves.site = leaf_site(plan, FN_NONE);
  plan_add(plan, leaves);
  survey_steps(survey, plan);
  bool writes = survey_marks(survey, plan) || plan->step_count > 1 || survey->is_wrapped;
  if (plan->step_count == 1 && !survey->is_wrapped &&
      (!survey->fn->is_visible || survey->fn->awaits_link))
    plan->step_count = 0;
  return writes;
}

struct plan placement_plan(const struct options *options, const struct fn_description *function) {
  struct plan plan = {0};
  struct survey survey = survey_create(function);
  survey.options = options;
  survey_flow(&survey);
  survey_calls(&survey);
  survey_rows(&survey);
  plan.summary = survey_summary(&survey);
  enum verdict verdict = survey.scopes[0].verdict;
  if (verdict != NO_ROW_NAKED && verdict != NO_ROW_RESOLVER && verdict != NO_ROW_AWAITS_LINK)
    plan.summary.marks = plan_function(&survey, &plan);
  if (options->explain)
    plan.explanation = survey_explanation(&survey);
  survey_free(&survey);
  return plan;
}

void plan_free(struct plan *plan) {
  for (int i = 0; i < plan->name_count; i++)
    free(plan->names[i]);
  free((void *)plan->names);
  if (plan->leaves)
    free(plan->leaves->items);
  free(plan->leaves);
  free(plan->steps);
  free(plan->explanation);
  *plan = (struct plan){0};
}
