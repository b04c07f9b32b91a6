// Folded stacks, as flamegraph.pl reads them: "pipeline;caller;row SELF_NS".
#include "export/formats.h"
#include "model/labels.h"
#include "model/tree.h"
#include "support/failure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The format has no escapes. A semicolon would split the frame, and in "step 2 500" a reader would
// take the 2 for the first count of a differential profile.
static char *frame_name(const char *name) {
  char *frame = formats_printable(*name ? name : "(unnamed)");
  for (char *semicolon = frame; (semicolon = strchr(semicolon, ';'));)
    *semicolon = ':';
  char *space = strrchr(frame, ' ');
  if (space && space[1 + strspn(space + 1, "0123456789.")] == '\0')
    *space = '_';
  return frame;
}

static void put_pipeline(const struct profile_pipeline *pipeline, FILE *stream) {
  struct tree_node *nodes = must(tree_link(pipeline));
  char **path = must_allocate(pipeline->row_count, sizeof *path); // the frame at each depth
  char *title = frame_name(pipeline_label(pipeline));
  bool titled = !pipeline->thread_count && strcmp(pipeline->name, pipeline->rows[0].name) != 0;
  for (int32_t row = 0; row != TREE_NONE; row = tree_next(pipeline, nodes, row)) {
    uint32_t depth = nodes[row].depth;
    free(path[depth]);
    path[depth] = frame_name(row_label(&pipeline->rows[row]));
    if (!pipeline->rows[row].self_ns)
      continue;
    if (titled)
      fprintf(stream, "%s;", title);
    for (uint32_t i = 0; i <= depth; i++)
      fprintf(stream, "%s%c", path[i], i < depth ? ';' : ' ');
    fprintf(stream, "%" PRIu64 "\n", pipeline->rows[row].self_ns);
  }
  for (size_t i = 0; i < pipeline->row_count; i++)
    free(path[i]);
  free(title);
  free(path);
  free(nodes);
}

void folded_write(const struct profile *profile, FILE *stream) {
  for (size_t i = 0; profile_table_at(profile, i); i++)
    put_pipeline(profile_table_at(profile, i), stream);
}
