// A comparison as JSON, for `prof diff --json` and for the page.
#include "diff/comparison.h"
#include "diff/scaling.h"
#include "model/labels.h"
#include "support/document.h"
#include "support/failure.h"

#include <stdlib.h>

static json_t *describe_change(struct change change, bool is_judged) {
  return json_pack("{sf sf sf so sf sb ss}", "old_ns", change.old_ns, "new_ns", change.new_ns,
                   "change_ns", change.new_ns - change.old_ns, "change_percent",
                   document_number(noise_percent(change, change.new_ns - change.old_ns)),
                   "noise_ns", change.noise_ns, "noise_known", change.noise_known, "verdict",
                   is_judged ? noise_verdict(change) : "same");
}

static json_t *index_of(const struct profile_row *row, const struct profile_pipeline *pipeline) {
  return row && pipeline ? json_integer(row - pipeline->rows) : json_null();
}

static void set_flag(json_t *object, const char *key, bool is_set) {
  if (is_set)
    document_set(object, key, json_true());
}

static void set_scaling(json_t *object, const struct comparison *comparison, struct change total) {
  struct scaling scaling = scaling_of(comparison, total);
  document_set(object, "speedup", document_number(scaling.speedup));
  document_set(object, "efficiency", document_number(scaling.efficiency));
}

static json_t *describe_part(const struct pipeline_change *pipeline, const struct row_change *part,
                             bool is_judged) {
  json_t *object = must(json_pack(
      "{ss ss so so so so}", "name", part->row->name, "label", row_label(part->row), "old_row",
      index_of(part->old, pipeline->old), "new_row", index_of(part->new, pipeline->new), "self",
      describe_change(part->self, is_judged), "total", describe_change(part->total, is_judged)));
  set_flag(object, "listed", part->is_listed);
  set_flag(object, "partial", part->is_partial);
  set_flag(object, "moved", part->has_moved);
  return object;
}

static json_t *describe_rows(const struct comparison *comparison,
                             const struct pipeline_change *pipeline) {
  json_t *rows = json_array();
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct row_change *row = &pipeline->rows[i];
    json_t *object = describe_part(pipeline, row, !row->has_moved);
    json_object_update_new(object,
                           json_pack("{ss? ss?}", "caller", row->caller ? row->caller->name : NULL,
                                     "caller_label", row->caller ? row_label(row->caller) : NULL));
    set_flag(object, "phase", row->is_phase);
    if (row->is_phase)
      set_scaling(object, comparison, row->total);
    document_append(rows, object);
  }
  return rows;
}

static json_t *describe_functions(const struct pipeline_change *pipeline) {
  json_t *functions = json_array();
  for (size_t i = 0; i < pipeline->function_count; i++) {
    json_t *object = describe_part(pipeline, &pipeline->functions[i], true);
    document_set(object, "rows", json_integer((json_int_t)pipeline->functions[i].row_count));
    document_append(functions, object);
  }
  return functions;
}

static json_t *describe_side(const struct profile_pipeline *pipeline, const struct profile *owner) {
  if (!pipeline)
    return json_null();
  json_int_t index = pipeline - (pipeline->thread_count ? owner->thread_tables : owner->pipelines);
  return json_pack("{sI sI sI sI sI}", "index", index, "runs", (json_int_t)pipeline->runs,
                   "samples", (json_int_t)pipeline->samples, "p50_ns", (json_int_t)pipeline->p50_ns,
                   "p99_ns", (json_int_t)pipeline->p99_ns);
}

static json_t *describe_table(const struct comparison *comparison,
                              const struct pipeline_change *pipeline) {
  const struct row_change *culprit = comparison_culprit(pipeline);
  bool in_both = pipeline->old && pipeline->new;
  json_t *object = must(
      json_pack("{ss ss sb sb so so so ss? so so}", "name", pipeline->table->name, "label",
                pipeline_label(pipeline->table), "process", pipeline->table->process, "failed",
                pipeline->failed, "old", describe_side(pipeline->old, comparison->old), "new",
                describe_side(pipeline->new, comparison->new), "run",
                in_both ? describe_change(pipeline->run, true) : json_null(), "grew_most",
                culprit ? culprit->row->name : NULL, "rows", describe_rows(comparison, pipeline),
                "functions", describe_functions(pipeline)));
  if (!in_both || !comparison->old_threads || pipeline->table->thread_count)
    return object;
  set_scaling(object, comparison, pipeline->run);
  struct phase *phases = scaling_phases(pipeline);
  double lost_ns = 0;
  const struct phase *worst = scaling_worst(comparison, phases, &lost_ns);
  document_set(object, "scales_worst", worst ? json_string(worst->change->row->name) : json_null());
  free(phases);
  return object;
}

json_t *comparison_describe(const struct comparison *comparison) {
  json_t *pipelines = json_array();
  json_t *threads = json_array();
  bool failed = false;
  const struct pipeline_change *each;
  for (size_t i = 0; (each = comparison_at(comparison, i)); i++) {
    failed |= each->failed;
    document_append(i < comparison->pipeline_count ? pipelines : threads,
                    describe_table(comparison, each));
  }
  json_t *document =
      must(json_pack("{ss si sb sO so so}", "format", "prof-diff", "version", 1, "failed", failed,
                     "configuration_differences", comparison->differences, "pipelines", pipelines,
                     "threads", threads));
  if (comparison->old_threads)
    document_set(document, "scaling",
                 json_pack("{sI sI}", "old_threads", (json_int_t)comparison->old_threads,
                           "new_threads", (json_int_t)comparison->new_threads));
  return document;
}
