#include "model/tree.h"

#include <stdlib.h>

struct tree_node *tree_link(const struct profile_pipeline *pipeline) {
  const struct profile_row *rows = pipeline->rows;
  struct tree_node *nodes = calloc(pipeline->row_count, sizeof *nodes);
  if (!nodes)
    return NULL;
  for (size_t i = 0; i < pipeline->row_count; i++) {
    uint32_t depth = i ? nodes[rows[i].parent].depth + 1 : 0;
    nodes[i] =
        (struct tree_node){TREE_NONE, TREE_NONE, depth, rows[i].self_ns ? rows[i].thread_ns : 0};
  }
  for (size_t i = pipeline->row_count; i-- > 1;) {
    struct tree_node *parent = &nodes[rows[i].parent];
    nodes[i].next_sibling = parent->first_child;
    parent->first_child = (int32_t)i;
    parent->total_thread_ns += nodes[i].total_thread_ns;
  }
  return nodes;
}

int32_t tree_next(const struct profile_pipeline *pipeline, const struct tree_node *nodes,
                  int32_t row) {
  if (nodes[row].first_child != TREE_NONE)
    return nodes[row].first_child;
  while (row > 0 && nodes[row].next_sibling == TREE_NONE)
    row = pipeline->rows[row].parent;
  return nodes[row].next_sibling;
}

double tree_average_threads(const struct profile_pipeline *pipeline) {
  double thread_ns = 0;
  for (size_t i = 0; i < pipeline->row_count; i++)
    thread_ns += (double)pipeline->rows[i].thread_ns;
  return pipeline->wall_ns ? thread_ns / (double)pipeline->wall_ns : 0;
}
