// Plans one function: runs the parts of placement in turn, and owns their memory.
#include "placement_survey.h"

#include <stdlib.h>

void *survey_array(int count, size_t size) {
  void *array = calloc((size_t)count + 1, size);
  if (!array)
    abort();
  return array;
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

struct plan placement_plan(const struct options *options, const struct fn_description *function) {
  struct plan plan = {0};
  struct survey survey = survey_create(function);
  survey.options = options;
  const struct fn_source *source = &function->scopes[0].source;
  survey.is_dropped = source->mark == MARK_SKIP && feedback_drops(&options->feedback, source->name);
  survey_flow(&survey);
  survey_work(&survey);
  survey_rows(&survey);
  if (function->role != FN_NAKED && function->role != FN_RESOLVER) {
    survey_regions(&survey);
    survey_steps(&survey, &plan);
  }
  plan.summary = survey_summary(&survey);
  plan.summary.has_rows |= plan.step_count > 0;
  if (options->explain)
    plan.explanation = survey_explanation(&survey, options);
  survey_free(&survey);
  return plan;
}

void plan_free(struct plan *plan) {
  for (int i = 0; i < plan->name_count; i++)
    free(plan->names[i]);
  free((void *)plan->names);
  free(plan->steps);
  free(plan->explanation);
  *plan = (struct plan){0};
}
