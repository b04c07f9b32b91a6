// speedscope's JSON: an evented profile for each table, in which each row opens and closes once.
// The time axis is cumulative time, not the order in which things happened.
#include "export/formats.h"
#include "model/labels.h"
#include "model/tree.h"
#include "support/catalog.h"
#include "support/document.h"
#include "table/table.h"

#include <stdlib.h>

struct frames {
  json_t *list;
  struct catalog catalog;
};

static size_t find_frame(struct frames *frames, const struct profile_row *row) {
  size_t index = catalog_add_row(&frames->catalog, 0, row);
  if (index == json_array_size(frames->list))
    document_append(frames->list,
                    json_pack("{ss ss* so*}", "name", row_label(row), "file", row->file, "line",
                              row->line ? json_integer(row->line) : NULL));
  return index;
}

static void add_event(json_t *events, const char *type, size_t frame, uint64_t at_ns) {
  document_append(events, json_pack("{ss sI sI}", "type", type, "frame", (json_int_t)frame, "at",
                                    (json_int_t)at_ns));
}

static json_t *describe_pipeline(const struct profile_pipeline *pipeline, struct frames *frames) {
  const struct profile_row *rows = pipeline->rows;
  struct tree_node *nodes = must(tree_link(pipeline));
  json_t *events = json_array();
  uint64_t at_ns = 0;
  int32_t open = TREE_NONE;
  for (int32_t row = 0;; row = tree_next(pipeline, nodes, row)) {
    if (row != TREE_NONE && !rows[row].total_ns)
      continue;
    for (; open != (row == TREE_NONE ? TREE_NONE : rows[row].parent); open = rows[open].parent) {
      at_ns += rows[open].self_ns;
      add_event(events, "C", find_frame(frames, &rows[open]), at_ns);
    }
    if (row == TREE_NONE)
      break;
    add_event(events, "O", find_frame(frames, &rows[row]), at_ns);
    open = row;
  }
  free(nodes);
  return json_pack("{ss ss ss si sI so}", "type", "evented", "name",
                   pipeline->thread_count ? row_label(rows) : pipeline_label(pipeline), "unit",
                   "nanoseconds", "startValue", 0, "endValue", (json_int_t)at_ns, "events", events);
}

void speedscope_write(const struct profile *profile, FILE *stream) {
  struct frames frames = {.list = json_array()};
  json_t *profiles = json_array();
  const struct profile_pipeline **order = must(table_order_all(profile));
  for (size_t i = 0; order[i]; i++)
    document_append(profiles, describe_pipeline(order[i], &frames));
  free(order);
  catalog_free(&frames.catalog);
  document_write(json_pack("{ss ss ss si s{so} so}", "$schema",
                           "https://www.speedscope.app/file-format-schema.json", "exporter",
                           "libprof", "name", profile->program, "activeProfileIndex", 0, "shared",
                           "frames", frames.list, "profiles", profiles),
                 stream);
}
