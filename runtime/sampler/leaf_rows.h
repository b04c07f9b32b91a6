// From what a thread's leaf word holds to a node of the call tree. Call with the collector's lock.
#ifndef PROF_LEAF_ROWS_H
#define PROF_LEAF_ROWS_H

#include "core/call_tree.h"

struct leaf_row {
  struct node *node; // the token itself if the word tells no more
  unsigned marks;    // see prof_leaf
};

struct leaf_row leaf_row_under(struct node *token, uint32_t word);

#endif
