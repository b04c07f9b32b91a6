#include "describe.h"

#include "entry_gate.h"
#include "locations.h"
#include "places.h"
#include "runtime_calls.h"
#include "tail_calls.h"
#include "teams.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

namespace prof {
namespace {

constexpr uint64_t large_copy_bytes = 256;

// A larger bound comes from the width of the counter, and says nothing about the loop.
constexpr unsigned telling_trip_bound = 1U << 15;

bool costs_nothing(const Instruction &instruction) {
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return intrinsic->isAssumeLikeIntrinsic();
  return isa<PHINode, AllocaInst, BitCastInst, GetElementPtrInst, TruncInst, FreezeInst,
             ExtractValueInst>(instruction);
}

bool is_slow(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return isa<GetElementPtrInst, CallBase>(
        load->getPointerOperand()->stripInBoundsConstantOffsets());
  bool divides = instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv;
  return (divides && !isa<Constant>(instruction.getOperand(1))) ||
         isa<AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(instruction);
}

Function *callee_of(const CallBase &call) {
  return dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

bool is_large_copy(const CallBase &call) {
  const auto *copy = dyn_cast<MemIntrinsic>(&call);
  const auto *bytes = copy ? dyn_cast<ConstantInt>(copy->getLength()) : nullptr;
  return copy && (!bytes || bytes->getValue().uge(large_copy_bytes));
}

bool returns_twice(const CallBase &call) {
  return call.hasFnAttr(Attribute::ReturnsTwice) ||
         call.getIntrinsicID() == Intrinsic::eh_sjlj_setjmp;
}

// The back end expands these in line.
bool is_short_comparison(const CallBase &call) {
  constexpr uint64_t most_bytes = 32;
  const Function *callee = callee_of(call);
  if (!callee || call.arg_size() != 3 ||
      (callee->getName() != "memcmp" && callee->getName() != "bcmp"))
    return false;
  const auto *bytes = dyn_cast<ConstantInt>(call.getArgOperand(2));
  return bytes && bytes->getValue().ule(most_bytes);
}

bool is_real_call(const CallBase &call) {
  const Function *callee = callee_of(call);
  if (callee && callee->isIntrinsic())
    return is_large_copy(call) || returns_twice(call);
  return !call.isInlineAsm() && !(callee && is_hook(*callee)) && !is_short_comparison(call);
}

fn_reach reach_of(const Function &callee) {
  if (!callee.isDeclarationForLinker())
    return is_pending(callee) && !callee.hasFnAttribute(Attribute::Naked) ? FN_REACH_INSIDE
                                                                          : FN_REACH_UNKNOWN;
  return callee.hasDefaultVisibility() ? FN_REACH_OUTSIDE : FN_REACH_INSIDE;
}

// An intrinsic is known by the function that it becomes.
StringRef symbol_of(const Function &callee) {
  StringRef symbol = callee.getName();
  symbol.consume_front("\1");
  return symbol.consume_front("llvm.") ? symbol.split('.').first : symbol;
}

fn_call_kind kind_of_call(const CallBase &call) {
  if (returns_twice(call))
    return FN_CALL_TWICE;
  if (forked_body(call))
    return FN_CALL_FORK;
  return is_large_copy(call) ? FN_CALL_MEMORY : FN_CALL_PLAIN;
}

// Part of the C library, and not one that is there to call the program back.
bool is_library(const Function &callee, const TargetLibraryInfo &library) {
  StringRef symbol = callee.getName();
  LibFunc which{};
  if (!callee.isDeclaration() || symbol == "qsort" || symbol == "exit")
    return false;
  return library.getLibFunc(symbol, which);
}

unsigned inline_depth(const DILocation *location) {
  return location ? 1 + inline_depth(location->getInlinedAt()) : 0;
}

// The vectoriser leaves some branches without a location. The least inlined instruction stands in.
const DILocation *branch_location(const BasicBlock &block) {
  const DILocation *found = block.getTerminator()->getDebugLoc();
  if (found || block.getTerminator()->getNumSuccessors() < 2)
    return found;
  for (const Instruction &instruction : block) {
    const DILocation *location = instruction.getDebugLoc();
    if (!location || location->getLine() == 0 || costs_nothing(instruction))
      continue;
    if (!found || inline_depth(location) < inline_depth(found))
      found = location;
  }
  return found;
}

fn_end end_of(const BasicBlock &block) {
  if (isa<ReturnInst>(block.getTerminator()))
    return FN_RETURNS;
  return isa<ResumeInst>(block.getTerminator()) ? FN_RESUMES : FN_BRANCHES;
}

} // namespace

Description::Description(Function &function, FunctionAnalysisManager &analyses,
                         SourceTable &sources, const Summaries &summaries)
    : function(function), analyses(analyses), sources(sources), summaries(summaries),
      own_symbol(symbol_of(function)) {
  scopes.push_back({FN_NONE, sources.of(function).view()});
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    block_indices[block] = int(basic_blocks.size());
    basic_blocks.push_back(block);
  }
  describe_loops();
  for (BasicBlock *block : basic_blocks)
    describe_block(*block);
  find_catches();
}

fn_description Description::view() const {
  fn_description view{};
  view.role = sources.of(function).role;
  view.symbol = own_symbol.c_str();
  view.is_visible = !function.hasLocalLinkage();
  view.is_exported = function.hasExternalLinkage() && function.hasDefaultVisibility();
  view.is_callback = function.hasAddressTaken(nullptr, false, true, true);
  view.may_wrap = may_wrap(function);
  view.scopes = scopes.data();
  view.loops = loops.data();
  view.blocks = blocks.data();
  view.stretches = stretches.data();
  view.edges = edges.data();
  view.calls = calls.data();
  view.scope_count = int(scopes.size());
  view.loop_count = int(loops.size());
  view.block_count = int(blocks.size());
  view.stretch_count = int(stretches.size());
  view.edge_count = int(edges.size());
  view.call_count = int(calls.size());
  return view;
}

int Description::scope_of(const DILocation *location) {
  if (!location)
    return FN_NONE;
  const DISubprogram *subprogram = location->getScope()->getSubprogram();
  const DILocation *inlined_at = location->getInlinedAt();
  // A function without a subprogram keeps the locations of what is inlined into it as they were.
  if (!inlined_at && function.getSubprogram())
    return 0;
  if (int known = scope_indices.lookup({subprogram, inlined_at}))
    return known;
  const Source &source = sources.of(*subprogram);
  fn_scope scope{inlined_at ? scope_of(inlined_at) : 0, source.view()};
  if (source.role != FN_ORDINARY)
    scope.source.mark = MARK_SKIP;
  scopes.push_back(scope);
  return scope_indices[{subprogram, inlined_at}] = int(scopes.size()) - 1;
}

void Description::describe_loops() {
  loop_indices[nullptr] = FN_NONE;
  for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    fn_loop described{};
    described.vectorised = getBooleanLoopAttribute(loop, "llvm.loop.isvectorized");
    if (!function.hasOptNone() && loop->isInnermost()) {
      unsigned bound =
          analyses.getResult<ScalarEvolutionAnalysis>(function).getSmallConstantMaxTripCount(loop);
      described.max_trips = bound < telling_trip_bound ? bound : 0;
    }
    described.parent = loop_indices.lookup(loop->getParentLoop());
    described.header = block_indices.lookup(loop->getHeader());
    loop_indices[loop] = int(loops.size());
    loops.push_back(described);
  }
}

void Description::describe_block(BasicBlock &block) {
  int index = int(blocks.size());
  fn_block described{};
  described.dominator = FN_NONE;
  described.frequency = 1;
  if (index != 0) {
    const DominatorTree &tree = analyses.getResult<DominatorTreeAnalysis>(function);
    const BlockFrequencyInfo &estimates = analyses.getResult<BlockFrequencyAnalysis>(function);
    described.dominator = block_indices.lookup(tree.getNode(&block)->getIDom()->getBlock());
    described.frequency = double(estimates.getBlockFreq(&block).getFrequency()) /
                          double(estimates.getBlockFreq(&function.front()).getFrequency());
  }
  described.loop =
      loop_indices.lookup(analyses.getResult<LoopAnalysis>(function).getLoopFor(&block));
  described.scope = scope_of(branch_location(block));
  described.end = end_of(block);
  described.landing = block.isEHPad();
  for (Instruction &instruction : block) {
    if (auto *call = dyn_cast<CallBase>(&instruction); call && is_real_call(*call))
      describe_call(*call, index, described.size);
    unsigned size = is_slow(instruction) ? int{FN_SLOW_SIZE} : !costs_nothing(instruction);
    if (int scope = size ? scope_of(instruction.getDebugLoc()) : 0; scope > 0)
      stretches.push_back({index, scope, size});
    described.size += size;
  }
  blocks.push_back(described);
  describe_edges(index);
}

void Description::describe_edges(int from) {
  bool is_fixed = isa<IndirectBrInst, CallBrInst>(block(from)->getTerminator());
  SmallPtrSet<const BasicBlock *, 8> seen;
  for (const BasicBlock *to : successors(block(from))) {
    if (seen.insert(to).second)
      edges.push_back({from, block_indices.lookup(to), is_fixed || to->isEHPad()});
  }
}

void Description::describe_call(CallBase &call, int block, unsigned offset) {
  fn_call described{};
  described.offset = offset;
  described.block = block;
  described.scope = scope_of(call.getDebugLoc());
  described.kind = kind_of_call(call);
  described.tail = returns_twice(call) ? FN_NOT_TAIL : tail_kind(call);
  if (const DILocation *at = call.getDebugLoc();
      at && !is_made_up(*at->getScope()->getSubprogram()))
    described.line = at->getLine();
  described.column = call.getDebugLoc() ? call.getDebugLoc().getCol() : 0;
  place_directive(call, described);
  if (const Function *callee =
          described.kind == FN_CALL_FORK ? forked_body(call) : callee_of(call)) {
    described.callee = callee_names.emplace_back(symbol_of(*callee)).c_str();
    described.reach = reach_of(*callee);
    if (described.reach == FN_REACH_OUTSIDE)
      described.name = sources.name_of(described.callee);
    described.defined = !callee->isDeclarationForLinker();
    described.library = is_library(*callee, analyses.getResult<TargetLibraryAnalysis>(function));
    if (auto found = summaries.find(callee); found != summaries.end() && !callee->isInterposable())
      described.summary = &found->second;
  }
  calls.push_back(described);
  call_instructions.push_back(&call);
}

// A landing catches if it leads to a return, or to code that also runs when nothing is thrown.
void Description::find_catches() {
  if (!function.hasPersonalityFn())
    return;
  std::vector<bool> carries_on(blocks.size());
  carries_on[0] = true;
  for (const fn_edge &edge : edges) {
    if (carries_on[edge.from] && !blocks[edge.to].landing)
      carries_on[edge.to] = true;
  }
  SmallVector<int, 32> reached;
  for (int i = 0; i < int(blocks.size()); i++) {
    // Landings share blocks that end in `unreachable` with the code that throws.
    carries_on[i] = blocks[i].end == FN_RETURNS ||
                    (carries_on[i] && !isa<UnreachableInst>(block(i)->getTerminator()));
    if (carries_on[i])
      reached.push_back(i);
  }
  while (!reached.empty()) {
    int index = reached.pop_back_val();
    blocks[index].catches = blocks[index].landing;
    for (const BasicBlock *before : predecessors(block(index))) {
      auto found = block_indices.find(before);
      if (found != block_indices.end() && !carries_on[found->second]) {
        carries_on[found->second] = true;
        reached.push_back(found->second);
      }
    }
  }
}

} // namespace prof
