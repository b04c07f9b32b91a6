// prof learn: a model of each pipeline in some event logs. learn/model.h lists the parts.
#include "learn/learner.h"
#include "learn/progress.h"
#include "learn/store.h"
#include "support/command.h"
#include "support/document.h"
#include "support/file_kind.h"
#include "support/output.h"

#include <stdlib.h>
#include <string.h>

enum { PIPELINE, GRAPH, PROGRESS, JSON, OUTPUT };

static struct model learn_model(char *const *paths, const char *glob) {
  struct recordings recordings = {.glob = glob};
  for (char *const *path = paths; *path; path++)
    recordings_read(&recordings, *path);
  if (!recordings.count && glob)
    fail("no pipeline in the logs matches '%s'", glob);
  struct model model = {store_allocate(recordings.count, sizeof *model.pipelines), 0};
  for (size_t i = 0; i < recordings.count; i++) {
    struct recording *recording = &recordings.items[i];
    // Around marked pipelines, a process without parameters is only the loop that trains them.
    if (recording->is_process && !recording->has_parameters && !glob && recordings.count > 1) {
      recording_free(recording);
      continue;
    }
    recording_finish(recording);
    if (recording->run_count) {
      learn_pipeline(recording);
      model.pipelines[model.pipeline_count++] = *recording->model;
    }
    recording_free(recording);
  }
  progress_clear();
  if (!model.pipeline_count)
    fail("%s%s: no whole run to learn from", paths[0], paths[1] ? " and the other logs" : "");
  free(recordings.items);
  catalog_free(&recordings.names);
  return model;
}

static void put_json(const struct model *model, FILE *stream) {
  document_write(model_describe(model), stream);
}

// Returns whether that was standard output.
static bool write_to(const char *path, const struct model *model,
                     void (*put)(const struct model *, FILE *)) {
  if (!path)
    return false;
  FILE *stream = output_open(path);
  put(model, stream);
  output_close(stream);
  return strcmp(path, "-") == 0;
}

static int run_learn(const struct arguments *arguments) {
  const char *const *values = arguments->values;
  progress_start(values[PROGRESS] != NULL);
  bool is_learned =
      arguments->operand_count == 1 && file_kind_at(arguments->operands[0]) == FILE_MODEL;
  struct model model = is_learned ? model_load(arguments->operands[0])
                                  : learn_model(arguments->operands, values[PIPELINE]);
  model_select(&model, values[PIPELINE]);
  bool has_printed = write_to(values[OUTPUT], &model, put_json);
  has_printed |= write_to(values[GRAPH], &model, model_put_graph);
  if (!has_printed)
    write_to("-", &model, values[JSON] ? put_json : model_put_listing);
  store_release();
  return STATUS_OK;
}

const struct command learn_command = {
    .name = "learn",
    .operands = "[FLAG...] LOG...",
    .summary = "learn how calls and times depend on a pipeline's parameters",
    .description =
        "Finds each pipeline's calls, loops and branches in logs from PROF_TRACE or dfatool, and "
        "a\n"
        "formula for each count, argument and time. Prints them with their error on held-out\n"
        "values, beside a constant's. Given a model instead of logs, it shows that again.",
    .examples = "  prof learn small.log medium.log -o app.model\n"
                "  prof learn app.model --dot - | dot -Tsvg -o app.svg\n",
    .flags = {[PIPELINE] = {"pipeline", 'p', "GLOB", "learn only these pipelines"},
              [GRAPH] = {"dot", 0, "FILE", "write the automaton for Graphviz"},
              [PROGRESS] = {"progress", 0, NULL, "report every step, even of a short fit"},
              [JSON] = {"json", 0, NULL, "print the model instead of its formulas"},
              [OUTPUT] = {"output", 'o', "FILE",
                          "write the model, for prof predict and prof html"}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_learn};
