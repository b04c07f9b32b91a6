#include "counter_trips.h"

namespace {

enum { LONGEST_STEP = 1 << 16 }; // a 64-bit variable takes days to come round with it

// The one value that the edges from inside the loop, or from outside, give to a variable.
tree only_argument(const class loop *loop, gphi *phi, bool is_from_inside) {
  tree only = NULL_TREE;
  for (unsigned i = 0; i < gimple_phi_num_args(phi); i++) {
    if (flow_bb_inside_loop_p(loop, gimple_phi_arg_edge(phi, i)->src) != is_from_inside)
      continue;
    tree value = gimple_phi_arg_def(phi, i);
    if (only && !operand_equal_p(only, value))
      return NULL_TREE;
    only = value;
  }
  return only;
}

// Comparing it with a fixed limit on every trip ends the loop before it comes round, or never.
bool is_tested_every_trip(const class loop *loop, const Induction &induction) {
  auto *test = loop->latch ? safe_dyn_cast<gcond *>(last_statement(loop->latch)) : nullptr;
  if (!test || !loop_exits_from_bb_p(const_cast<class loop *>(loop), loop->latch))
    return false;
  tree variable = gimple_cond_lhs(test);
  tree limit = gimple_cond_rhs(test);
  if (variable != induction.next)
    std::swap(variable, limit);
  basic_block home = TREE_CODE(limit) == SSA_NAME ? gimple_bb(SSA_NAME_DEF_STMT(limit)) : nullptr;
  return variable == induction.next && (!home || !flow_bb_inside_loop_p(loop, home));
}

bool never_comes_round(const class loop *loop, const Induction &induction) {
  tree type = TREE_TYPE(induction.current);
  if (TYPE_PRECISION(type) == 64)
    return true;
  return TYPE_PRECISION(type) == 32 &&
         (TYPE_OVERFLOW_UNDEFINED(type) ||
          (pow2p_hwi(abs_hwi(induction.step)) && is_tested_every_trip(loop, induction)));
}

// Its step is 0 if the variable is not one.
Induction as_induction(const class loop *loop, gphi *phi) {
  Induction found = {gimple_phi_result(phi), only_argument(loop, phi, true),
                     only_argument(loop, phi, false), 0};
  tree type = TREE_TYPE(found.current);
  if ((!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type)) || TYPE_PRECISION(type) > 64 ||
      !found.first || !found.next || TREE_CODE(found.next) != SSA_NAME)
    return {};
  for (tree value : {found.first, found.current, found.next})
    if (TREE_CODE(value) == SSA_NAME && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value))
      return {};
  auto *sum = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(found.next));
  if (!sum ||
      (gimple_assign_rhs_code(sum) != PLUS_EXPR &&
       gimple_assign_rhs_code(sum) != POINTER_PLUS_EXPR) ||
      gimple_assign_rhs1(sum) != found.current || TREE_CODE(gimple_assign_rhs2(sum)) != INTEGER_CST)
    return {};
  found.step = int_cst_value(gimple_assign_rhs2(sum));
  bool is_short = found.step >= -LONGEST_STEP && found.step <= LONGEST_STEP;
  return is_short && never_comes_round(loop, found) ? found : Induction();
}

Induction add_induction(class loop *loop) {
  Induction added = {make_ssa_name(word_type()), NULL_TREE, build_zero_cst(word_type()), 1};
  gphi *phi = create_phi_node(added.current, loop->header);
  Code code;
  added.next = code.compute(word_type(), PLUS_EXPR, added.current, build_one_cst(word_type()));
  gimple_stmt_iterator start = gsi_after_labels(loop->header);
  gsi_insert_seq_before(&start, code.statements, GSI_SAME_STMT);
  for (edge arrival : loop->header->preds)
    add_phi_arg(phi, flow_bb_inside_loop_p(loop, arrival->src) ? added.next : added.first, arrival,
                UNKNOWN_LOCATION);
  return added;
}

} // namespace

Induction induction_of(class loop *loop) {
  for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at))
    if (Induction found = as_induction(loop, at.phi()); found.step)
      return found;
  return add_induction(loop);
}

// Where the variable has already moved on, using its old value would keep both in registers.
tree trips_at_exit(Code &code, const Induction &induction, edge exit) {
  bool has_stepped =
      dominated_by_p(CDI_DOMINATORS, exit->src, gimple_bb(SSA_NAME_DEF_STMT(induction.next)));
  bool is_wide = TYPE_PRECISION(TREE_TYPE(induction.current)) == 64;
  tree type = is_wide ? word_type() : unsigned_type_node;
  tree to = code.compute(type, NOP_EXPR, has_stepped ? induction.next : induction.current);
  tree from = code.compute(type, NOP_EXPR, unshare_expr(induction.first));
  if (induction.step < 0)
    std::swap(from, to);
  tree step = build_int_cstu(type, abs_hwi(induction.step));
  tree distance = code.compute(type, MINUS_EXPR, to, from);
  if (has_stepped && is_wide)
    return code.compute(type, TRUNC_DIV_EXPR, distance, step);
  if (has_stepped)
    distance = code.compute(type, MINUS_EXPR, distance, step);
  tree repeats = code.as_word(code.compute(type, TRUNC_DIV_EXPR, distance, step));
  return code.compute(word_type(), PLUS_EXPR, repeats, build_one_cst(word_type()));
}
