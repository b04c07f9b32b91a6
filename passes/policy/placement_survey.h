// What the parts of placement share while they plan one function. They run in this order:
// flow, calls, rows with blocks, regions, leaves, steps, marks, explanation.
#ifndef PROF_POLICY_PLACEMENT_SURVEY_H
#define PROF_POLICY_PLACEMENT_SURVEY_H

#include "known_calls.h"
#include "placement.h"

#include <string.h>

// In instructions: a function that runs this many without any loop counts as long, too.
enum { LONG_FUNCTION = 200 };

// Why a function or an inlined call has a row, or has none. Those that give one come last.
enum verdict {
  NO_ROW_NO_LOOP,
  NO_ROW_SKIPPED,
  NO_ROW_NAKED,
  NO_ROW_RESOLVER,
  NO_ROW_OUTLINED,
  NO_ROW_GENERATED,
  NO_ROW_WRAPPER,
  NO_ROW_STANDARD,
  NO_ROW_AWAITS_LINK,
  ROW_MAIN,
  ROW_PIPELINE,
  ROW_KEPT,
  ROW_FUNCTION,
  ROW_LOOP,
  ROW_KNOWN_CALL,
  ROW_FORK,
  ROW_HAND_OFF,
  ROW_BUFFER,
  ROW_CALLS,
  ROW_PATH,
};

// A row is what the leaf word names. Only some rows also take a token, and have callees under them.
struct scope_survey {
  enum verdict verdict;
  bool has_token;
  int row, token; // itself, or the nearest scope above with one; failing that, 0
  int leaf;       // FN_NONE if it has no row
};

struct loop_survey {
  int scope;     // the function that it was written in
  int entrance;  // the one edge that enters it, or FN_NONE
  bool is_brief; // it is known to end within a few dozen instructions
};

struct block_survey {
  int first_call; // its calls end where the next block's start
  int first_edge; // likewise
  int row, token; // the scopes that the word and the token name while it runs
  int region;     // the first block of its region, or FN_NONE
  bool in_cycle;  // of a loop with several ways in, which has no fn_loop
  bool repeats;   // in that, or in a loop that is not brief
  bool is_cold;   // it is a cleanup, or all paths from it throw while others of the function do not
};

// What a call does to the leaf word.
enum call_effect {
  CALL_QUIET,  // nothing, and it is over in a few instructions
  CALL_MARKS,  // the callee writes it for itself
  CALL_NAMED,  // the caller writes the callee's name
  CALL_IN_ROW, // it may run long and write nothing, so the word has to name the caller
};

struct call_survey {
  struct known_call known;
  enum call_effect effect;
  int leaf; // FN_NONE unless it is named or known
  bool is_known;
  bool is_long;     // as far as anyone can tell
  bool hands_off;   // it starts a thread, a task or a loop on a pool
  bool allocates;   // it is an allocator's, which `memory` counts for the row of the token
  bool sees_caller; // it acts for the library that holds its return address
  bool needs_token; // that has to be right while it runs
};

struct survey {
  const struct options *options;
  const struct fn_description *fn;
  struct scope_survey *scopes;
  struct loop_survey *loops;
  struct block_survey *blocks; // with one more at the end
  struct call_survey *calls;
  bool catches; // unwinding or a longjmp may land in it
  bool jumps;   // a longjmp may
  bool only_throws;
  bool is_long_itself; // it has a loop or very many instructions
  bool is_long;        // that, or a long call
  bool is_pinned;      // it takes its token however often it runs
  bool is_wrapped;     // it takes that at an entry gate, and so needs no steps for it
  bool is_dropped;     // it takes none, as feedback asks
  // Its caller may have no marks, or be a signal. So it puts the word back as it returns.
  bool restores;
};

static inline bool has_row(const struct survey *survey, int scope) {
  return survey->scopes[scope].verdict >= ROW_MAIN;
}

static inline bool has_token(const struct survey *survey, int scope) {
  return survey->scopes[scope].has_token;
}

static inline bool takes_token_inside(const struct survey *survey) {
  return has_token(survey, 0) && !survey->is_wrapped;
}

// The word means nothing to a thread with no token, so a function that code without the plugin may
// call takes one for its own loops too. The options that count need one for the same.
static inline bool loops_need_token(const struct survey *survey) {
  const struct fn_description *fn = survey->fn;
  return ((fn->is_visible || fn->is_callback) && fn->role != FN_OUTLINED) ||
         survey->options->memory || survey->options->counters;
}

static inline int row_of_call(const struct survey *survey, int index) {
  const struct fn_call *call = &survey->fn->calls[index];
  return call->scope == FN_NONE ? survey->blocks[call->block].row : survey->scopes[call->scope].row;
}

static inline struct plan_step step_at(enum plan_action action, enum plan_place place, int at) {
  return (struct plan_step){
      .action = action, .place = place, .at = at, .parent = FN_NONE, .node = FN_NONE};
}

bool is_standard_library(const struct fn_source *source);

// placement.c. The first is zeroed. All abort when memory runs out.
void *survey_array(int count, size_t size);
void plan_add(struct plan *plan, struct plan_step step);
const char *plan_keep_name(struct plan *plan, const char *name, const char *suffix);

// placement_flow.c: finds each loop's scope and entrance, and the paths that only throw.
void survey_flow(struct survey *survey);
bool loop_holds_block(const struct fn_description *fn, int loop, int block);
// The innermost scope that holds both. FN_NONE yields to the other.
int common_scope(const struct survey *survey, int a, int b);
int common_dominator(const struct fn_description *fn, int a, int b);

// placement_calls.c: finds what each call needs.
void survey_calls(struct survey *survey);
struct fn_summary survey_summary(const struct survey *survey);
// A tail call that may be part of a cycle, which would overflow the stack if it were never a jump.
bool call_must_jump(const struct survey *survey, int index);

// placement_rows.c: gives each scope its verdict, and each block its token.
void survey_rows(struct survey *survey);

// placement_blocks.c: gives each block its row, first by its loop and then by its instructions.
void survey_loop_blocks(struct survey *survey);
void survey_other_blocks(struct survey *survey);

// placement_regions.c: picks the parts of the function that run under its token.
void survey_regions(struct survey *survey);

// placement_leaves.c: lists the function's leaves. The second takes FN_NONE for the id 0.
void survey_leaves(struct survey *survey, struct plan *plan);
struct asm_site leaf_site(const struct plan *plan, int leaf);

// placement_steps.c: the steps for tokens and hooks.
void survey_steps(const struct survey *survey, struct plan *plan);

// placement_marks.c: the steps that write the leaf word. False if nothing ever does.
bool survey_marks(const struct survey *survey, struct plan *plan);

// placement_explain.c: the result is from malloc.
char *survey_explanation(const struct survey *survey);

#endif
