// One pipeline's samples, summed by function and by source line.
#ifndef PROF_HOT_SPOTS_H
#define PROF_HOT_SPOTS_H

#include "lines/resolver.h"

struct hot_spot {
  int32_t module;
  struct code_frame frame; // `at` is a line's alone
  size_t function;         // numbers the functions, however they are sorted
  uint64_t samples, self_ns;
  uint64_t total_ns;                // with the calls that were inlined here
  bool has_own_code;                // it was not only inlined
  const struct code_point *hottest; // of the addresses behind self_ns
  uint64_t hottest_ns;
  size_t last_count; // that was added to total_ns, from 1
};

struct hot_list {
  struct hot_spot *spots; // by self time, the most first
  size_t count;
};

struct hot_spots {
  struct hot_list functions, lines;
  uint64_t samples, ns;
};

// Without `inlines`, inlined code counts as the function and the line that it was inlined at.
struct hot_spots hot_spots_make(struct resolver *resolver, const struct address_pipeline *pipeline,
                                bool inlines);
void hot_spots_free(struct hot_spots *spots);

#endif
