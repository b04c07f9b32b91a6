// The `feedback` option: which tokens a rebuild leaves out. docs/reference/options.md gives the
// rules.
//
// A token is known by the hash of its function's name, which outlasts edits, moved files and a
// change of compiler. Running out of memory aborts.
#ifndef PROF_POLICY_FEEDBACK_H
#define PROF_POLICY_FEEDBACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct name_hashes {
  uint64_t *items;
  size_t count;
};

// All zeros drops nothing.
struct feedback {
  struct feedback_profile *profiles;
  size_t profile_count;
  double budget;              // a share of the run; 0 for the default
  struct name_hashes listed;  // by drop=
  struct name_hashes dropped; // the outcome of all the above; ascending
};

// Returns null, or what is wrong with the file, from malloc.
char *feedback_add_profile(struct feedback *feedback, const char *path);

// These take an option's value, and return false if it is malformed.
bool feedback_set_budget(struct feedback *feedback, const char *percent);
bool feedback_add_list(struct feedback *feedback, const char *list);

bool feedback_drops(const struct feedback *feedback, const char *name);

// The option drop=LIST for so many of the dropped names, from `first` on. From malloc.
enum { FEEDBACK_LIST_LENGTH = 256 };
char *feedback_option(const struct feedback *feedback, size_t first);

void feedback_free(struct feedback *feedback);

#ifdef __cplusplus
}
#endif

#endif
