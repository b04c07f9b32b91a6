// What the parts of placement share while they plan one function. They run in this order:
// flow, work, rows, regions, steps, explanation.
#ifndef PROF_POLICY_PLACEMENT_SURVEY_H
#define PROF_POLICY_PLACEMENT_SURVEY_H

#include "known_calls.h"
#include "placement.h"

// Work is in instructions. A token costs about 15, so one is worth having from here up.
enum { WORK_FOR_TOKEN = 200 };

// Under more loops than this, a function needs work of its own to be sure of a token.
enum { TRUNK_DEPTH = 1 };

// Why a function or an inlined call has a row, or has none. Those that give one come last.
enum verdict {
  NO_ROW_SMALL,
  NO_ROW_SKIPPED,
  NO_ROW_IN_DROPPED,
  NO_ROW_NAKED,
  NO_ROW_RESOLVER,
  NO_ROW_OUTLINED,
  NO_ROW_GENERATED,
  NO_ROW_WRAPPER,
  NO_ROW_STANDARD,
  NO_ROW_SHORT_LOOPS,
  ROW_MAIN,
  ROW_PIPELINE,
  ROW_KEPT,
  ROW_LOOP,
  ROW_KNOWN_CALL,
  ROW_FORK,
  ROW_HAND_OFF,
  ROW_WORK,
  ROW_LARGE,
  ROW_PATH,
};

struct scope_survey {
  enum verdict verdict;
  int row; // the scope that its time is billed to: itself, or the nearest one above with a row
};

struct loop_survey {
  double scale;   // corrects its blocks' frequencies for known trip counts
  unsigned depth; // the loops around it, with those of the callers
  double trips;   // expected, each time it is entered
  double work;    // of one entry
  int scope;      // the function that it was written in
  int entrance;   // the one edge that enters it, or FN_NONE
  bool is_heavy;  // worth a token
};

struct block_survey {
  double frequency;
  double work;      // of one run, with its calls
  int first_call;   // its calls end where the next block's start
  int row;          // the scope that the token names while it runs
  int region;       // the first block of its region, or FN_NONE
  bool in_cycle;    // of a loop with several ways in, which has no fn_loop
  bool is_heavy;    // that cycle is worth a token
  bool only_throws; // every path from here does, while others of the function do not
};

struct call_survey {
  struct known_call known;
  bool is_known;
  bool hands_off; // it starts a thread, a task or a loop on a pool
  bool allocates; // it is an allocator's, which `memory` counts for the row of the token
  bool needs_row; // the token has to be right while it runs
  double work;
};

struct survey {
  const struct options *options;
  const struct fn_description *fn;
  struct scope_survey *scopes;
  struct loop_survey *loops;
  struct block_survey *blocks; // with one more at the end, for first_call
  struct call_survey *calls;
  double work;  // of one call of the function
  bool catches; // unwinding or a longjmp may land in it
  bool jumps;   // a longjmp may
  bool only_throws;
  bool is_dropped; // by feedback
};

static inline bool has_row(const struct survey *survey, int scope) {
  return survey->scopes[scope].verdict >= ROW_MAIN;
}

bool is_standard_library(const struct fn_source *source);

static inline bool loop_is_standard(const struct survey *survey, int loop) {
  return is_standard_library(&survey->fn->scopes[survey->loops[loop].scope].source);
}

// Zeroed. Aborts when memory runs out.
void *survey_array(int count, size_t size);

// placement_flow.c: finds each loop's scope and entrance, and the paths that only throw.
void survey_flow(struct survey *survey);
bool loop_holds_block(const struct fn_description *fn, int loop, int block);
// The innermost scope that holds both. FN_NONE yields to the other.
int common_scope(const struct survey *survey, int a, int b);
int common_dominator(const struct fn_description *fn, int a, int b);

// placement_work.c: estimates the work of each call, block and loop.
void survey_work(struct survey *survey);
struct fn_summary survey_summary(const struct survey *survey);
// To the C or C++ library, which is taken to be quick and not to call the program back.
bool call_is_library(const struct fn_call *call);
// A tail call that may be part of a cycle, which would overflow the stack if it were never a jump.
bool call_must_jump(const struct survey *survey, int index);

// placement_rows.c: gives each scope its verdict, and each block its row.
void survey_rows(struct survey *survey);

// placement_regions.c: picks the parts of the function that run under its token.
void survey_regions(struct survey *survey);

// placement_steps.c
void survey_steps(const struct survey *survey, struct plan *plan);

// placement_explain.c: the result is from malloc.
char *survey_explanation(const struct survey *survey, const struct options *options);

#endif
