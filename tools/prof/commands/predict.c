// prof predict: the calls and the time of a run that was never made.
#include "learn/prediction.h"
#include "learn/store.h"
#include "support/command.h"
#include "support/document.h"
#include "support/output.h"

#include <string.h>

enum { WORKLOAD, JSON, OUTPUT };

// With no name, the model's only pipeline.
static const struct pipeline_model *find_pipeline(const struct model *model, const char *name) {
  const char *known = "";
  for (size_t i = 0; i < model->pipeline_count; i++) {
    if (name ? strcmp(model->pipelines[i].name, name) == 0 : model->pipeline_count == 1)
      return &model->pipelines[i];
    if (i <= 20)
      known = store_adopt(
          must_format("%s%s%s", known, i ? ", " : "", i < 20 ? model->pipelines[i].name : "..."));
  }
  if (name)
    fail("unknown pipeline '%s'; the model has %s", name, *known ? known : "none");
  fail("name a pipeline; the model has %s", *known ? known : "none");
}

static bool is_pipeline(const struct model *model, const char *word) {
  for (size_t i = 0; word && i < model->pipeline_count; i++)
    if (strcmp(model->pipelines[i].name, word) == 0)
      return true;
  return word && !strchr(word, '=');
}

static int run_predict(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  struct model model = model_load(arguments->operands[0]);
  char *const *words = arguments->operands + 1;
  const struct pipeline_model *pipeline =
      find_pipeline(&model, is_pipeline(&model, *words) ? *words++ : NULL);
  struct prediction prediction = prediction_open(pipeline, words, values[WORKLOAD] != NULL);
  if (values[WORKLOAD])
    prediction_add_workload(&prediction, values[WORKLOAD]);
  else
    prediction_run(&prediction);

  FILE *stream = output_open(values[OUTPUT]);
  if (values[JSON])
    document_write(prediction_describe(&prediction), stream);
  else
    prediction_put_table(&prediction, stream);
  output_close(stream);
  for (size_t i = 0; i < prediction.warning_count; i++)
    complain("warning: %s", prediction.warnings[i]);
  prediction_free(&prediction);
  store_release();
  return STATUS_OK;
}

const struct command predict_command = {
    .name = "predict",
    .operands = "[FLAG...] MODEL [PIPELINE] [NAME=VALUE...]",
    .summary = "predict the calls and the time of a run from a model",
    .description =
        "Prints the calls that a run with these parameters would make, with their counts and\n"
        "arguments, and its time with an interval. Warns where it goes beyond the trained runs.",
    .examples = "  prof predict app.model sort n=4096 mode=fast\n"
                "  echo 'write bytes=65536 x100' | prof predict app.model upload --workload -\n",
    .flags = {[WORKLOAD] = {"workload", 'w', "FILE",
                            "sum its lines: CALL [@ SITE] [NAME=VALUE...] [xCOUNT]"},
              [JSON] = JSON_FLAG,
              [OUTPUT] = OUTPUT_FLAG},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_predict};
