// The compile options, parsed once for both compilers and for `prof flags`.
// docs/reference/options.md is the user's view. Nothing here is thread-safe while options are being
// added, and running out of memory aborts.
#ifndef PROF_POLICY_OPTIONS_H
#define PROF_POLICY_OPTIONS_H

#include "condition.h"
#include "feedback.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// What the user asked for one function. A worker and a wait are kept functions whose sites say so.
enum function_mark { MARK_NONE, MARK_KEEP, MARK_WORKER, MARK_WAIT, MARK_SKIP, MARK_PIPELINE };

struct option_rule {
  char *text; // the option in its clean form, for messages: "query=solve:*arg7==-1"
  char *glob; // without "file:"
  bool matches_file;
  enum function_mark mark; // MARK_PIPELINE for a query too
  bool is_query;
  bool is_halide; // a query whose condition is on the buffers
  struct condition condition;
  bool has_matched; // a function of this unit
};

// All zeros is the empty set.
struct options {
  struct option_rule *rules;
  size_t rule_count;
  struct feedback feedback;
  bool explain;
  bool memory;
  bool counters;
};

// Adds one option, "NAME" or "NAME=VALUE"; `options=FILE` adds those in the file. Returns null, or
// a one-line message from malloc that names the option and, within a file, the file and line.
char *options_add(struct options *options, const char *option);

// Spells the options that still matter after the rules have become marks, which under LTO is in the
// link. From malloc; null past the last.
char *options_late_word(const struct options *options, size_t index);

void options_free(struct options *options);

// For help texts: the options in order, then null.
struct option_help {
  const char *name;
  const char *value; // "GLOB"; null for a switch
  const char *summary;
};
const struct option_help *options_help(size_t index);

// A function, as globs see it.
struct option_subject {
  const char *name;        // qualified, without parameters or template arguments: "img::blur"
  const char *file;        // may be null
  enum function_mark mark; // from PROF_PIPELINE, PROF_SKIP or PROF_KEEP
  bool is_fortran;         // letter case is ignored, and a procedure's bare name matches too
  bool is_halide_entry;    // visible to other modules, and takes a halide_buffer_t
};

// False if options_mark would leave every function as its source marks it.
bool options_may_mark(const struct options *options);

// Settles the source's mark and every rule that matches.
enum function_mark options_mark(const struct options *options,
                                const struct option_subject *subject);

// Notes which rules match a function that did get a mark.
void options_note_matches(struct options *options, const struct option_subject *subject);

// File-level assembly, from malloc: the ELF notes that tell the runtime which tokens feedback
// dropped, and which rules have matched in this unit.
char *options_notes(const struct options *options);

// The next query= or halide= rule that matches, after `previous` (null for the first); null at the
// end. An invocation is a bounds query if any of their conditions holds.
const struct option_rule *options_next_query(const struct options *options,
                                             const struct option_subject *subject,
                                             const struct option_rule *previous);

#ifdef __cplusplus
}
#endif

#endif
