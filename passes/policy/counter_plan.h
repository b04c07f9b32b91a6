// Decides where the `counters` option counts. A pass cuts a function that already has its tokens
// into pieces, weighs them, and emits the steps that come back. counter_abi.h says what they do.
#ifndef PROF_POLICY_COUNTER_PLAN_H
#define PROF_POLICY_COUNTER_PLAN_H

#include "assembly.h"
#include "counter_weights.h"
#include "function.h"

#ifdef __cplusplus
extern "C" {
#endif

// In place of a stage: the token is not written.
enum { COUNTER_SAME_STAGE = -2 };

enum counter_start {
  COUNTER_STARTS_NOTHING,
  COUNTER_STARTS_ROW,  // of the function itself or of a known call, so it counts a call
  COUNTER_STARTS_EXIT, // of a pipeline whose run has ended. Its work is the run's, put off till
                       // then.
  COUNTER_STARTS_FORK, // the profiler's own code, between its hooks and the call that forks a team
};

// For the piece after a call. Takes null.
enum counter_start counter_start_after(const char *callee);

// Part of a block that runs whole, in one row. It ends before a call, a token write or the branch.
// Every block has at least one. They are listed by block, and in order within a block.
struct counter_piece {
  int block;
  bool
      is_fresh; // it follows a call or token write, starts the function, or an odd edge leads to it
  int stage;    // that the token write before it sets: FN_NONE for any other node
  enum counter_start start;
};

// The work of a piece that came from one scope. Listed by piece.
struct counter_part {
  int piece;
  int scope; // FN_NONE if it has no location
  struct counter_weights weights;
};

// Work in a piece whose size is known only when it runs: a memcpy, or scalable vectors.
struct counter_amount {
  int piece;
  struct counter_weights weights; // of one unit
};

// Block 0 is the entry. Only reachable blocks are listed, in reverse postorder.
struct counter_block {
  int dominator, loop;
};

// A natural loop, listed after its parent. Its trips are the runs of its header.
struct counter_loop {
  int parent, header;
  bool has_trips; // the pass can work them out with no code in the loop
  bool can_tally; // it can count them in a register
  uint64_t trips; // if they are a constant, and the header's dominator leads nowhere else; or 0
};

// The node of an inlined stage, as ASM_CHILD found it. Listed after its parent.
struct counter_stage {
  int parent;       // FN_NONE under the function itself
  int block;        // that defines it
  const char *text; // of the assembly
};

struct counter_function {
  struct asm_target target;
  const struct fn_scope *scopes;
  const struct counter_piece *pieces;
  const struct counter_part *parts;
  const struct counter_amount *amounts;
  const struct counter_block *blocks;
  const struct counter_loop *loops;
  const struct counter_stage *stages;
  const struct fn_edge *edges;
  int scope_count, piece_count, part_count, amount_count, block_count, loop_count, stage_count,
      edge_count;
  bool has_base; // the node under which stage 0 was found is at hand everywhere
};

// The array is a variable of the function. All but loops' steps go at the end of their piece.
enum counter_action {
  COUNTER_FIND,         // array = the current token's
  COUNTER_ADD,          // array[slot] += times
  COUNTER_ADD_AMOUNT,   // array[slot] += times * amount `of`
  COUNTER_ADD_TRIPS,    // array[slot] += times * the trips of loop `of`, on entering or leaving it
  COUNTER_ADD_AT_STAGE, // like COUNTER_ADD, on the array of stage `of`
  COUNTER_ADD_AT_ROW,   // the same, finding that stage again from the base; FN_NONE for the base
};

struct counter_step {
  enum counter_action action;
  int piece, of, slot;
  uint64_t times;
};

struct counter_table {
  struct counter_weights slots[PROF_MOST_SLOTS];
  int slot_count;
};

// Steps at one place run in the order listed. The caller frees `steps`.
struct counter_plan {
  struct counter_step *steps;
  int step_count;
  struct counter_table table;
};

void counter_plan(const struct counter_function *function, struct counter_plan *plan);

#ifdef __cplusplus
}
#endif

#endif
