// Describes the current, optimised function to the placement policy.
#ifndef PROF_GCC_DESCRIPTION_H
#define PROF_GCC_DESCRIPTION_H

#include "compat.h"

// What planning found out about the functions compiled so far, by DECL_UID.
using Summaries = std::unordered_map<unsigned, fn_summary>;

class Description {
public:
  // Needs dominators and loops, and a first block that no branch leads to.
  Description(function *body, const Summaries &summaries);

  fn_description view() const;

  // Adds the scope if it is new.
  int scope_index(tree lexical_block);

  // What the indices in a plan stand for.
  std::vector<basic_block> gcc_blocks;
  std::vector<edge> gcc_edges;
  std::vector<gcall *> gcc_calls;

private:
  void number_blocks();
  int loop_index(class loop *loop);
  int scope_of_branch(basic_block block);
  void add_block(basic_block block);
  void add_call(gcall *call, unsigned offset);

  function *body;
  const Summaries &summaries;
  std::vector<fn_scope> scopes;
  std::vector<fn_loop> loops;
  std::vector<fn_block> blocks;
  std::vector<fn_edge> edges;
  std::vector<fn_stretch> stretches;
  std::vector<fn_call> calls;
  std::vector<int> block_indices, loop_indices; // by GCC's numbers
  std::unordered_map<tree, int> scope_indices;
};

#endif
