#include "contexts.h"

#include "placement_context.h"
#include "sources.h"
#include "team.h"

namespace {

enum { TRIPS_IN_ESTIMATES = 6 }; // about what GCC guesses for a loop of unknown count

std::unordered_map<unsigned, fn_context> contexts; // by DECL_UID

// An LTO link has not read the bodies yet, so there only the call's estimated count tells.
unsigned loop_depth_of(const cgraph_edge *call) {
  if (call->call_stmt && gimple_bb(call->call_stmt))
    return bb_loop_depth(gimple_bb(call->call_stmt));
  if (!call->count.initialized_p() || !call->caller->count.nonzero_p())
    return 0;
  unsigned depth = 0;
  for (int64_t runs = call->count.to_sreal_scale(call->caller->count).to_int(); runs > 1;
       runs /= TRIPS_IN_ESTIMATES)
    depth++;
  return depth;
}

// Types are compared by machine mode, so that a virtual call reaches the overriders.
std::string signature_of(tree type) {
  std::string signature = std::to_string(TYPE_MODE(TREE_TYPE(type)));
  for (tree list = TYPE_ARG_TYPES(type); list; list = TREE_CHAIN(list))
    signature += "," + std::to_string(TYPE_MODE(TREE_VALUE(list)));
  return signature;
}

// Its nodes are functions, and for indirect calls their signatures.
class CallGraph {
public:
  void add_function(cgraph_node *function) {
    node_of(function);
    add_calls(function, function, 0);
    if (function->address_taken && role_of(function->decl) != FN_OUTLINED)
      add_call(node_of(TREE_TYPE(function->decl)), function, 0);
  }

  void store_contexts() const {
    fn_context *found =
        placement_contexts(node_count(), calls.data(), static_cast<int>(calls.size()));
    for (auto [uid, node] : functions)
      contexts[uid] = found[node];
    free(found);
  }

private:
  int node_count() const {
    return static_cast<int>(functions.size() + signatures.size());
  }

  int node_of(const cgraph_node *function) {
    return functions.try_emplace(DECL_UID(function->decl), node_count()).first->second;
  }

  int node_of(tree type) {
    return signatures.try_emplace(signature_of(type), node_count()).first->second;
  }

  void add_call(int caller, cgraph_node *callee, unsigned depth) {
    callee = callee ? callee->ultimate_alias_target() : nullptr;
    if (callee && callee->has_gimple_body_p() && mark_of(callee->decl) != MARK_PIPELINE)
      calls.push_back({caller, node_of(callee), depth, false});
  }

  // `part` is the function, or a copy that will be inlined into it under so many loops.
  void add_calls(cgraph_node *function, cgraph_node *part, unsigned depth) {
    for (cgraph_edge *call = part->callees; call; call = call->next_callee) {
      unsigned call_depth = depth + loop_depth_of(call);
      tree body = call->call_stmt ? forked_body(call->call_stmt) : NULL_TREE;
      if (!call->inline_failed)
        add_calls(function, call->callee, call_depth);
      else
        add_call(node_of(function), body ? cgraph_node::get(body) : call->callee, call_depth);
    }
    for (cgraph_edge *call = part->indirect_calls; call; call = call->next_callee)
      if (call->call_stmt)
        calls.push_back({node_of(function), node_of(gimple_call_fntype(call->call_stmt)),
                         depth + loop_depth_of(call), true});
  }

  std::unordered_map<unsigned, int> functions; // by DECL_UID
  std::unordered_map<std::string, int> signatures;
  std::vector<graph_call> calls;
};

} // namespace

void contexts_find() {
  CallGraph graph;
  cgraph_node *function = nullptr;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(function) {
    if (!function->inlined_to)
      graph.add_function(function);
  }
  graph.store_contexts();
}

fn_context context_of(tree decl) {
  auto found = contexts.find(DECL_UID(decl));
  return found == contexts.end() ? fn_context{} : found->second;
}
