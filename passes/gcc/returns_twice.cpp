#include "returns_twice.h"

namespace {

// The phi's old name goes to one in the call's block, which joins it with the second returns.
void join_again(gphi *phi, edge onwards, const std::vector<std::pair<edge, edge>> &returns) {
  tree joined = gimple_phi_result(phi);
  tree first = copy_ssa_name(joined, phi);
  gimple_phi_set_result(phi, first);
  gimple *user = nullptr;
  imm_use_iterator users;
  FOR_EACH_IMM_USE_STMT(user, users, joined) {
    if (gimple_bb(user) != onwards->src || is_a<gphi *>(user))
      continue;
    use_operand_p use = nullptr;
    FOR_EACH_IMM_USE_ON_STMT(use, users) {
      SET_USE(use, first);
    }
  }
  gphi *join = create_phi_node(joined, onwards->dest);
  add_phi_arg(join, first, onwards, UNKNOWN_LOCATION);
  for (auto [old_edge, new_edge] : returns)
    add_phi_arg(join, PHI_ARG_DEF_FROM_EDGE(phi, old_edge), new_edge, UNKNOWN_LOCATION);
}

void start_block_with(gimple *call) {
  gimple_stmt_iterator before = gsi_for_stmt(call);
  gsi_prev_nondebug(&before);
  if (gsi_end_p(before) || is_a<glabel *>(gsi_stmt(before)))
    return;
  edge onwards = split_block(gimple_bb(call), gsi_stmt(before));
  std::vector<std::pair<edge, edge>> returns;
  for (edge arrival : onwards->src->preds) {
    if ((arrival->flags & (EDGE_ABNORMAL | EDGE_EH)) != EDGE_ABNORMAL)
      continue;
    returns.emplace_back(arrival, make_edge(arrival->src, onwards->dest, arrival->flags));
    returns.back().second->probability = arrival->probability;
  }
  for (gphi_iterator at = gsi_start_phis(onwards->src); !gsi_end_p(at); gsi_next(&at))
    join_again(at.phi(), onwards, returns);
  for (auto [old_edge, new_edge] : returns)
    remove_edge(old_edge);
  loops_state_set(LOOPS_NEED_FIXUP);
}

} // namespace

void put_returns_twice_first(function *body) {
  if (!returns_twice_comes_first || !body->calls_setjmp)
    return;
  std::vector<gimple *> calls;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (is_gimple_call(gsi_stmt(at)) && (gimple_call_flags(gsi_stmt(at)) & ECF_RETURNS_TWICE) &&
          bb_has_abnormal_pred(block))
        calls.push_back(gsi_stmt(at));
  }
  for (gimple *call : calls)
    start_block_with(call);
}
