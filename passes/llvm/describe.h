// Describes an optimised function to the policy, and remembers what each index stands for.
#ifndef PROF_LLVM_DESCRIBE_H
#define PROF_LLVM_DESCRIBE_H

#include "sources.h"

#include <deque>

namespace prof {

// Of the functions planned so far.
using Summaries = std::map<const Function *, fn_summary>;

class Description {
public:
  Description(Function &function, FunctionAnalysisManager &analyses, SourceTable &sources,
              const Summaries &summaries);

  // Points into this.
  fn_description view() const;

  BasicBlock *block(int index) const {
    return basic_blocks[index];
  }
  CallBase *call(int index) const {
    return call_instructions[index];
  }
  std::pair<BasicBlock *, BasicBlock *> edge(int index) const {
    return {block(edges[index].from), block(edges[index].to)};
  }

  // Adds the scope if it is new.
  int scope_of(const DILocation *location);

private:
  void describe_loops();
  void describe_block(BasicBlock &block);
  void describe_edges(int from);
  void describe_call(CallBase &call, int block, unsigned offset);
  void find_catches();

  Function &function;
  FunctionAnalysisManager &analyses;
  SourceTable &sources;
  const Summaries &summaries;
  std::string own_symbol;

  std::vector<fn_scope> scopes;
  std::vector<fn_loop> loops;
  std::vector<fn_block> blocks;
  std::vector<fn_edge> edges;
  std::vector<fn_stretch> stretches;
  std::vector<fn_call> calls;
  std::deque<std::string> callee_names;

  std::vector<BasicBlock *> basic_blocks;
  std::vector<CallBase *> call_instructions;
  DenseMap<const BasicBlock *, int> block_indices;
  DenseMap<const Loop *, int> loop_indices;
  DenseMap<std::pair<const DISubprogram *, const DILocation *>, int> scope_indices;
};

} // namespace prof

#endif
