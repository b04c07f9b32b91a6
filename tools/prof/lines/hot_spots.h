// One pipeline's samples, summed by function and by source line.
#ifndef PROF_HOT_SPOTS_H
#define PROF_HOT_SPOTS_H

#include "lines/resolver.h"
#include "support/catalog.h"

struct hot_spot {
  int32_t module;
  struct code_frame frame; // `at` is a line's alone
  size_t function;         // numbers the functions, however they are sorted
  uint64_t samples, self_ns;
  uint64_t no_line_ns;              // the part of self_ns that lies on no line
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
  uint64_t samples, ns, no_line_ns;
};

// Without `inlines`, inlined code counts as the function and the line that it was inlined at.
// `focus` is null, or the names of functions: then only code in those, or inlined into them,
// counts.
struct hot_spots hot_spots_make(struct resolver *resolver, const struct address_pipeline *pipeline,
                                bool inlines, const struct catalog *focus);
void hot_spots_free(struct hot_spots *spots);

// How much of a name counts in `focus`: "blur (parallel loop)" is code of blur.
int hot_spots_function_length(const char *name);

#endif
