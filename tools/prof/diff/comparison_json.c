// A comparison as JSON, for `prof diff --json` and for the page.
#include "diff/comparison.h"
#include "support/document.h"
#include "support/failure.h"

static json_t *describe_change(struct change change) {
  return json_pack("{sf sf sf so sf sb ss}", "old_ns", change.old_ns, "new_ns", change.new_ns,
                   "change_ns", change.new_ns - change.old_ns, "change_percent",
                   document_number(noise_percent(change, change.new_ns - change.old_ns)),
                   "noise_ns", change.noise_ns, "noise_known", change.noise_known, "verdict",
                   noise_verdict(change));
}

static json_t *index_of(const struct profile_row *row, const struct profile_pipeline *pipeline) {
  return row ? json_integer(row - pipeline->rows) : json_null();
}

static json_t *describe_rows(const struct pipeline_change *pipeline) {
  json_t *rows = json_array();
  for (size_t i = 0; i < pipeline->row_count; i++) {
    const struct row_change *row = &pipeline->rows[i];
    document_append(rows,
                    json_pack("{ss ss? so so so so}", "name", row->name, "caller", row->caller,
                              "old_row", index_of(row->old, pipeline->old), "new_row",
                              index_of(row->new, pipeline->new), "self", describe_change(row->self),
                              "total", describe_change(row->total)));
  }
  return rows;
}

static json_t *describe_side(const struct profile_pipeline *pipeline, const struct profile *owner) {
  if (!pipeline)
    return json_null();
  return json_pack("{sI sI sI sI sI}", "index", (json_int_t)(pipeline - owner->pipelines), "runs",
                   (json_int_t)pipeline->runs, "samples", (json_int_t)pipeline->samples, "p50_ns",
                   (json_int_t)pipeline->p50_ns, "p99_ns", (json_int_t)pipeline->p99_ns);
}

json_t *comparison_describe(const struct comparison *comparison) {
  json_t *pipelines = json_array();
  bool failed = false;
  for (size_t i = 0; i < comparison->pipeline_count; i++) {
    const struct pipeline_change *pipeline = &comparison->pipelines[i];
    const struct row_change *culprit = comparison_culprit(pipeline);
    failed |= pipeline->failed;
    document_append(
        pipelines,
        json_pack("{ss sb sb so so so ss? so}", "name", pipeline->name, "process",
                  pipeline->process, "failed", pipeline->failed, "old",
                  describe_side(pipeline->old, comparison->old), "new",
                  describe_side(pipeline->new, comparison->new), "run",
                  pipeline->old && pipeline->new ? describe_change(pipeline->run) : json_null(),
                  "grew_most", culprit ? culprit->name : NULL, "rows", describe_rows(pipeline)));
  }
  return must(json_pack("{ss si sb sO so}", "format", "prof-diff", "version", 1, "failed", failed,
                        "configuration_differences", comparison->differences, "pipelines",
                        pipelines));
}
