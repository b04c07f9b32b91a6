// An optimised function as a pass describes it to the policy, free of any compiler's types.
// Elements refer to one another by index, with FN_NONE for none. The pass owns all of the memory.
#ifndef PROF_POLICY_FUNCTION_H
#define PROF_POLICY_FUNCTION_H

#include "options.h"

#include <stdbool.h>
#include <stdint.h>

enum { FN_NONE = -1, FN_ENDLESS = 1 << 20 };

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
};

// The size of an instruction that may take as long as dozens: a division, an atomic operation, or a
// load from an address that has just been worked out.
enum { FN_SLOW_SIZE = 8 };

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

// Instructions of one scope, other than the function's own. Listed by block.
struct fn_stretch {
  int block, scope;
  unsigned size;
};

// Listed in the order of the blocks that they leave, once for each pair of blocks.
struct fn_edge {
  int from, to;
  bool abnormal; // no code can go on it: unwinding, computed goto, asm goto
};

// What planning a function found out, for planning its callers.
struct fn_summary {
  bool is_long;     // it, or something that it calls, may run for any time
  bool bounded;     // every chain of tail calls from it ends
  bool marks;       // it, or something that it calls, writes the leaf word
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

// Whether a callee writes the leaf word for itself.
enum fn_reach {
  FN_REACH_UNKNOWN, // an indirect call, or one to a definition that the passes leave alone
  FN_REACH_INSIDE,  // it is in this file, or hidden and so in one that is linked with it
  FN_REACH_OUTSIDE, // it may be in a library that was built without the plugin
};

// A real call: no intrinsic, assembly or hook. Listed by block, and in order within a block.
struct fn_call {
  int block;
  int scope; // FN_NONE if it has no location
  enum fn_call_kind kind;
  enum fn_tail tail;
  const char *callee;               // its symbol, null if indirect. Of a fork: the outlined body's.
  const struct fn_summary *summary; // null unless the callee has been planned
  const char *name;                 // of a callee that is outside: "std::string::append"
  unsigned line, column; // with no line, the column is its rank among calls of that callee
  unsigned offset;       // the size of what comes before it in its block
  enum fn_reach reach;
  bool defined; // the module defines the callee, so it is no known call
  bool library; // the compiler knows the callee as a C library function with no callback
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

struct fn_description {
  enum fn_role role;
  const char *symbol; // with a clone's suffix
  bool is_visible;    // other files may call it by name
  bool is_exported;   // and it is no inline function, nor hidden, so they may take its address
  bool is_callback;   // its address is taken
  bool may_wrap;      // it may be called through prof_module's `wrap`; see asm_entry_gate
  bool awaits_link;   // an LTO link may yet inline it, and what it calls in other modules
  const struct fn_scope *scopes;
  const struct fn_loop *loops;
  const struct fn_block *blocks;
  const struct fn_stretch *stretches;
  const struct fn_edge *edges;
  const struct fn_call *calls;
  int scope_count, loop_count, block_count, stretch_count, edge_count, call_count;
};

#endif
