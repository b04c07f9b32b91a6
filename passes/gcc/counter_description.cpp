#include "counter_description.h"

#include "code.h"
#include "counter_work.h"
#include "sources.h"
#include "unit.h"

namespace {

// The vectoriser gives a reduction's additions no location, but the products that they add have
// one.
tree lexical_block_of(gimple *statement) {
  for (int steps = 0; steps < 3 && !gimple_block(statement); steps++) {
    auto *assignment = dyn_cast<gassign *>(statement);
    tree operand = assignment ? gimple_op(assignment, gimple_num_ops(assignment) - 1) : NULL_TREE;
    if (operand && TREE_CODE(operand) == BIT_FIELD_REF)
      operand = TREE_OPERAND(operand, 0);
    if (!operand || TREE_CODE(operand) != SSA_NAME || gimple_vuse(statement))
      break;
    statement = SSA_NAME_DEF_STMT(operand);
  }
  return gimple_block(statement);
}

} // namespace

bool leaves_row_unknown(edge arrival) {
  if (arrival->src == ENTRY_BLOCK_PTR_FOR_FN(cfun) || (arrival->flags & EDGE_COMPLEX))
    return true;
  gimple *last = last_statement(arrival->src);
  return last && stmt_ends_bb_p(last) && (is_gimple_call(last) || gimple_code(last) == GIMPLE_ASM);
}

CounterDescription::CounterDescription(function *body, Description &source)
    : source(source), block_indices(last_basic_block_for_fn(body), FN_NONE),
      loop_indices(number_of_loops(body), FN_NONE) {
  std::vector<int> order(n_basic_blocks_for_fn(body));
  order.resize(pre_and_rev_post_order_compute_fn(body, nullptr, order.data(), false));
  for (size_t i = 0; i < order.size(); i++)
    block_indices[order[i]] = static_cast<int>(i);
  for (int number : order)
    add_block(BASIC_BLOCK_FOR_FN(body, number));
}

counter_function CounterDescription::view() const {
  return CounterTables::view(unit_target(), source.view(), base != nullptr);
}

int CounterDescription::loop_index(class loop *loop) {
  if (!loop_outer(loop) || loop_indices[loop->num] != FN_NONE)
    return loop_indices[loop->num];
  counter_loop described = {};
  described.parent = loop_index(loop_outer(loop));
  described.header = block_indices[loop->header->index];
  described.can_tally = optimize && !loop->inner;
  loops.push_back(described);
  loop_exits.push_back({loop, {}});
  return loop_indices[loop->num] = static_cast<int>(loops.size()) - 1;
}

void CounterDescription::add_block(basic_block block) {
  int index = block_indices[block->index];
  int loop = loop_index(block->loop_father);
  blocks.push_back({block_indices[get_immediate_dominator(CDI_DOMINATORS, block)->index], loop});
  bool is_fresh = false;
  for (edge arrival : block->preds)
    is_fresh |= leaves_row_unknown(arrival);
  pieces.push_back({index, is_fresh, COUNTER_SAME_STAGE, COUNTER_STARTS_NOTHING});
  gimple *closing = nullptr;
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
       gsi_next_nondebug(&at)) {
    add_work(gsi_stmt(at));
    if (stmt_ends_bb_p(gsi_stmt(at)))
      closing = gsi_stmt(at);
    else
      add_statement(gsi_stmt(at));
  }
  piece_ends.push_back({block, closing});
  for (edge branch : block->succs) {
    if (branch->dest != EXIT_BLOCK_PTR_FOR_FN(cfun))
      edges.push_back({index, block_indices[branch->dest->index], false});
    if (loop != FN_NONE && loop_exit_edge_p(block->loop_father, branch)) {
      loop_exits[loop].exits.push_back(branch);
      loops[loop].can_tally &= !leaves_row_unknown(branch);
    }
  }
}

void CounterDescription::add_work(gimple *statement) {
  Work work = work_of(statement);
  if (counter_is_nothing(&work.weights))
    return;
  int piece = static_cast<int>(pieces.size()) - 1;
  int scope = source.scope_index(lexical_block_of(statement));
  if (parts.empty() || parts.back().piece != piece || parts.back().scope != scope)
    parts.push_back({piece, scope, {}});
  counter_weights *sum = &parts.back().weights;
  if (work.units) {
    if (amounts.empty() || amounts.back().piece != piece || amount_units.back() != work.units) {
      amounts.push_back({piece, {}});
      amount_units.push_back(work.units);
    }
    sum = &amounts.back().weights;
  }
  counter_add_work(&parts.back().weights, sum, &work.weights);
}

void CounterDescription::start_piece(gimple *previous_end, int stage, counter_start start) {
  piece_ends.push_back({gimple_bb(previous_end), previous_end});
  pieces.push_back({static_cast<int>(blocks.size()) - 1, true, stage, start});
}

int CounterDescription::stage_of(tree node) const {
  auto found = stage_indices.find(node);
  return found == stage_indices.end() ? FN_NONE : found->second;
}

void CounterDescription::add_statement(gimple *statement) {
  if (auto *assembly = dyn_cast<gasm *>(statement))
    return add_assembly(assembly);
  if (gimple_assign_single_p(statement) && stage_of(gimple_assign_rhs1(statement)) != FN_NONE)
    stage_indices[gimple_assign_lhs(statement)] = stage_of(gimple_assign_rhs1(statement));
  auto *call = dyn_cast<gcall *>(statement);
  if (!call || stays_in_row(call))
    return;
  tree callee = gimple_call_fndecl(call);
  start_piece(call, COUNTER_SAME_STAGE, counter_start_after(callee ? symbol_of(callee) : nullptr));
}

void CounterDescription::add_stage(gasm *child) {
  tree above = TREE_VALUE(gimple_asm_input_op(child, 0));
  auto *origin = dyn_cast<gasm *>(SSA_NAME_DEF_STMT(above));
  if (stages.empty() && origin && block_indices[gimple_bb(origin)->index] == 0)
    base = above;
  stage_indices[TREE_VALUE(gimple_asm_output_op(child, 0))] = static_cast<int>(stages.size());
  stages.push_back(
      {stage_of(above), static_cast<int>(blocks.size()) - 1, gimple_asm_string(child)});
  stage_finds.push_back(child);
}

void CounterDescription::add_assembly(gasm *assembly) {
  counter_token_use use =
      counter_token_use_of(gimple_asm_string(assembly), gimple_asm_ninputs(assembly));
  if (use == COUNTER_TOKEN_ENTER)
    start_piece(assembly, FN_NONE, COUNTER_STARTS_ROW);
  else if (use == COUNTER_TOKEN_SET)
    start_piece(assembly, stage_of(TREE_VALUE(gimple_asm_input_op(assembly, 0))));
  else if (use == COUNTER_TOKEN_CHILD && gimple_asm_noutputs(assembly) == 1 &&
           TREE_CODE(TREE_VALUE(gimple_asm_input_op(assembly, 0))) == SSA_NAME)
    add_stage(assembly);
}
