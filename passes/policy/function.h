// An optimised function as a pass describes it to the policy, free of any compiler's types.
// Elements refer to one another by index, with FN_NONE for none. The pass owns all of the memory.
#ifndef PROF_POLICY_FUNCTION_H
#define PROF_POLICY_FUNCTION_H

#include "options.h"

#include <stdbool.h>
#include <stdint.h>

enum { FN_NONE = -1 };

// A source function. An inlined copy and the out-of-line one must be described alike.
struct fn_source {
  const char *name;   // "img::blur": qualified, without parameters or template arguments
  const char *symbol; // without a clone's suffix
  const char *file;   // the site's file; may be null
  unsigned line;
  enum function_mark mark; // from options_mark, so with the options taken into account
  bool had_loop;           // before it was optimised. Say true if that is not known.
};

// Scope 0 is the function itself. Each other one is an inlined call, listed after its parent.
struct fn_scope {
  int parent;
  struct fn_source source;
};

// A natural loop, listed after its parent.
struct fn_loop {
  int parent;
  int header;
  uint64_t max_trips; // 0 if unknown
  bool vectorised;    // it, or the loop that it is the remainder of
  bool open_ended;    // its data ends it, as in a search: the count is not known when it starts
  bool drains; // it counts down in strides to a constant, as in `while (bits >= 8) bits -= 8`
};

enum fn_end {
  FN_BRANCHES, // also a block that never ends, or ends in a call that does not return
  FN_RETURNS,
  FN_RESUMES, // goes on unwinding into the caller
};

// Block 0 is the entry. Only reachable blocks are listed, in reverse postorder.
struct fn_block {
  int dominator;
  int loop;         // the innermost
  int scope;        // of its closing branch, or FN_NONE if that has no location
  unsigned size;    // in instructions, without those that cost nothing
  double frequency; // runs for each call of the function, as the compiler estimates it
  enum fn_end end;
  bool landing; // unwinding arrives here
  bool catches; // a landing from which the function may carry on
};

// Listed in the order of the blocks that they leave, once for each pair of blocks.
struct fn_edge {
  int from, to;
  bool abnormal; // no code can go on it: unwinding, computed goto, asm goto
};

// What planning a function found out, for planning its callers.
struct fn_summary {
  double work;      // instructions that a call is expected to take, with its callees
  bool bounded;     // every chain of tail calls from it ends
  bool has_rows;    // it, or something that it calls, writes tokens
  bool hands_off;   // it starts a thread or task, and has no row for that to be billed under
  bool only_throws; // it never returns, but throws or aborts
};

enum fn_call_kind {
  FN_CALL_PLAIN,
  FN_CALL_MEMORY, // memset, memcpy or memmove of a large or unknown size
  FN_CALL_FORK,   // starts a parallel team, in a way that the pass can wrap
  FN_CALL_TWICE,  // returns twice, like setjmp
};

enum fn_tail {
  FN_NOT_TAIL,
  FN_MAY_TAIL,  // the compiler is about to turn it into a jump
  FN_MUST_TAIL, // it has to stay a jump
};

// A real call: no intrinsic, assembly or hook. Listed by block, and in order within a block.
struct fn_call {
  int block;
  int scope; // FN_NONE if it has no location
  enum fn_call_kind kind;
  enum fn_tail tail;
  const char *callee;               // its symbol, null if indirect. Of a fork: the outlined body's.
  const struct fn_summary *summary; // null unless the callee has been planned
  unsigned line, column; // with no line, the column is its rank among calls of that callee
  bool defined;          // the module defines the callee, so it is no known call
  bool library;          // the compiler knows the callee as a C library function with no callback
};

// What kind of function it is, where that decides about its token.
enum fn_role {
  FN_ORDINARY,
  FN_MAIN,
  FN_OUTLINED,  // an OpenMP body. Its source is named after the function that it came from.
  FN_GENERATED, // a thunk, a launch stub or the like, which the user did not write
  FN_NAKED,
  FN_RESOLVER, // of an ifunc
};

// How the function is called, from placement_contexts. All zeros is safe, and keeps the most
// tokens.
struct fn_context {
  unsigned loop_depth; // the most loops that lie around a call of it, through all of its callers
  bool in_tangle;      // it is in, or is called from, a large cycle of functions
  bool is_counted;     // all its work has to be in its own row, so it has no fast path
  bool awaits_link;    // an LTO link may yet inline what it calls in other modules
};

struct fn_description {
  enum fn_role role;
  struct fn_context context;
  const struct fn_scope *scopes;
  const struct fn_loop *loops;
  const struct fn_block *blocks;
  const struct fn_edge *edges;
  const struct fn_call *calls;
  int scope_count, loop_count, block_count, edge_count, call_count;
};

#endif
