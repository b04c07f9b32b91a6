// GCC's own analysis of trip counts would reshape the CFG, and often fails once counters have been
// rewritten as addresses. The shape of the exit tests says enough.
#include "trips.h"

namespace {

enum {
  BELIEVABLE_TRIPS = 1 << 15, // a larger bound only reflects the counter's type
  LONGEST_CHAIN = 6,          // of additions and conversions between a counter and its use
};

bool is_invariant(const class loop *loop, tree value) {
  basic_block block = TREE_CODE(value) == SSA_NAME ? gimple_bb(SSA_NAME_DEF_STMT(value)) : nullptr;
  return !block || !flow_bb_inside_loop_p(loop, block);
}

// Follows conversions and invariant additions back to a phi in the header, adding up constants.
gphi *find_header_phi(const class loop *loop, tree value, HOST_WIDE_INT &added) {
  for (int i = 0; i < LONGEST_CHAIN && !is_invariant(loop, value); i++) {
    gimple *definition = SSA_NAME_DEF_STMT(value);
    if (auto *phi = dyn_cast<gphi *>(definition))
      return gimple_bb(phi) == loop->header ? phi : nullptr;
    tree_code code = is_gimple_assign(definition) ? gimple_assign_rhs_code(definition) : ERROR_MARK;
    bool adds = code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR;
    if (!adds && !CONVERT_EXPR_CODE_P(code) && code != SSA_NAME)
      return nullptr;
    value = gimple_assign_rhs1(definition);
    if (!adds)
      continue;
    tree step = gimple_assign_rhs2(definition);
    if (code == PLUS_EXPR && is_invariant(loop, value))
      std::swap(value, step);
    if (!is_invariant(loop, step))
      return nullptr;
    if (TREE_CODE(step) == INTEGER_CST && wi::min_precision(wi::to_wide(step), SIGNED) < 32)
      added += wi::to_wide(step).to_shwi() * (code == MINUS_EXPR ? -1 : 1);
  }
  return nullptr;
}

// `stride` is left at 0 where it is not a constant.
bool is_counter(const class loop *loop, tree value, HOST_WIDE_INT &stride) {
  HOST_WIDE_INT offset = 0;
  gphi *phi = find_header_phi(loop, value, offset);
  if (!phi)
    return false;
  for (edge arrival : loop->header->preds) {
    if (!flow_bb_inside_loop_p(loop, arrival->src))
      continue;
    stride = 0;
    if (find_header_phi(loop, PHI_ARG_DEF_FROM_EDGE(phi, arrival), stride) != phi)
      return false;
  }
  return true;
}

void judge_exit(const class loop *loop, edge exit, fn_loop &trips) {
  auto *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(exit->src)));
  if (!test) {
    trips.open_ended = true;
    return;
  }
  tree counter = gimple_cond_lhs(test);
  tree limit = gimple_cond_rhs(test);
  if (is_invariant(loop, counter))
    std::swap(counter, limit);
  HOST_WIDE_INT stride = 0;
  if (!is_invariant(loop, limit) || !is_counter(loop, counter, stride)) {
    trips.open_ended = true;
    return;
  }
  // A vectorised or unrolled loop may count down in strides too, but it ends on an equality.
  bool is_equality = gimple_cond_code(test) == EQ_EXPR || gimple_cond_code(test) == NE_EXPR;
  trips.drains |=
      !is_equality && stride < -1 && TREE_CODE(limit) == INTEGER_CST && !integer_zerop(limit);
}

bool has_statement(const std::vector<basic_block> &blocks, bool (*is_wanted)(gimple *)) {
  for (basic_block block : blocks)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (is_wanted(gsi_stmt(at)))
        return true;
  return false;
}

bool makes_vector(gimple *statement) {
  tree result = gimple_get_lhs(statement);
  return result && VECTOR_TYPE_P(TREE_TYPE(result));
}

// A loop that reads a flag or a counter that changes by itself may go on for any time.
bool may_spin(gimple *statement) {
  if (gimple_code(statement) == GIMPLE_ASM)
    return true;
  if (gimple_call_builtin_p(statement, BUILT_IN_MD))
    return gimple_has_side_effects(statement);
  if (gimple_call_builtin_p(statement, BUILT_IN_NORMAL)) {
    built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(statement));
    return code >= BUILT_IN_SYNC_FETCH_AND_ADD_N && code <= BUILT_IN_ATOMIC_SIGNAL_FENCE;
  }
  return gimple_has_volatile_ops(statement) && !gimple_clobber_p(statement);
}

} // namespace

fn_loop trips_of(class loop *loop) {
  fn_loop trips = {};
  if (!optimize)
    return trips;
  HOST_WIDE_INT repeats = get_max_loop_iterations_int(loop);
  trips.max_trips = repeats >= 0 && repeats < BELIEVABLE_TRIPS ? repeats + 1 : 0;
  if (has_statement({loop->header}, may_spin))
    return trips;
  basic_block *body = get_loop_body(loop);
  std::vector<basic_block> blocks(body, body + loop->num_nodes);
  free(body);
  for (basic_block block : blocks)
    for (edge branch : block->succs)
      if (!(branch->flags & EDGE_COMPLEX) && loop_exit_edge_p(loop, branch))
        judge_exit(loop, branch, trips);
  // A loop that only has a few statements packed into vectors may still be a search.
  trips.vectorised = !trips.open_ended && !loop->inner && has_statement(blocks, makes_vector);
  return trips;
}
