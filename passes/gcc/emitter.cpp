// Code is first collected for each place, and only then inserted: that keeps the order that a plan
// promises, whatever the order of its steps, and the description's indices stay valid meanwhile.
#include "emitter.h"

#include "team.h"

namespace {

struct BlockCode {
  Code start, end;
};

struct CallCode {
  Code before, opening, closing, after;
  tree parent = NULL_TREE; // of PLAN_TAIL_CALL
};

void insert_before(gimple *statement, const Code &code) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  gsi_insert_seq_before(&at, code.statements, GSI_SAME_STMT);
}

void insert_after(gcall *call, const Code &code) {
  if (!code.statements)
    return;
  if (!stmt_ends_bb_p(call)) {
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_insert_seq_after(&at, code.statements, GSI_SAME_STMT);
  } else if (edge returned = find_fallthru_edge(gimple_bb(call)->succs)) {
    gsi_insert_seq_on_edge(returned, code.statements);
  }
}

void insert_in_block(basic_block block, const BlockCode &code) {
  gimple_stmt_iterator start = gsi_after_labels(block);
  gsi_insert_seq_before(&start, code.start.statements, GSI_SAME_STMT);
  gimple_stmt_iterator last = gsi_last_bb(block);
  if (!gsi_end_p(last) && stmt_ends_bb_p(gsi_stmt(last)))
    gsi_insert_seq_before(&last, code.end.statements, GSI_SAME_STMT);
  else
    gsi_insert_seq_after(&last, code.end.statements, GSI_NEW_STMT); // the block may be empty
}

// Gives the copy a result of its own, and joins the two where both arrive.
void join_results(gcall *call, edge from_call, gcall *copy, edge from_copy) {
  tree result = gimple_call_lhs(call);
  if (!result || TREE_CODE(result) != SSA_NAME)
    return;
  gimple_call_set_lhs(call, copy_ssa_name(result));
  gimple_call_set_lhs(copy, copy_ssa_name(result));
  update_stmt(call);
  update_stmt(copy);
  gphi *joined = create_phi_node(result, from_call->dest);
  add_phi_arg(joined, gimple_call_lhs(call), from_call, UNKNOWN_LOCATION);
  add_phi_arg(joined, gimple_call_lhs(copy), from_copy, UNKNOWN_LOCATION);
}

// Ends the block before the call with a test, and returns the edge for a value that is not 0.
edge test_before(gcall *call, tree value) {
  gcond *test =
      gimple_build_cond(NE_EXPR, value, build_zero_cst(word_type()), NULL_TREE, NULL_TREE);
  gimple_stmt_iterator at = gsi_for_stmt(call);
  gsi_insert_before(&at, test, GSI_SAME_STMT);
  return split_block(gimple_bb(test), test);
}

void branch_off(edge onward, basic_block jump, profile_probability goes_on) {
  edge to_jump = make_edge(onward->src, jump, EDGE_FALSE_VALUE);
  onward->flags = EDGE_TRUE_VALUE;
  onward->probability = goes_on;
  to_jump->probability = goes_on.invert();
  onward->dest->count = onward->count();
  jump->count += to_jump->count();
}

// if (parent && is_first(parent)) call(); else tail call();
// Both go on to the same code, because GCC may yet find that it cannot turn the copy into a jump.
void add_jump(gcall *call, const CallCode &code) {
  edge is_taken = test_before(call, code.parent);
  Code asking(gimple_location(call));
  tree answer = asking.sequence(ASM_IS_FIRST, nullptr, {code.parent})[0];
  insert_before(call, asking);
  edge is_first = test_before(call, answer);
  edge from_call = split_block(gimple_bb(call), call);

  basic_block jump = create_empty_bb(gimple_bb(call));
  add_bb_to_loop(jump, gimple_bb(call)->loop_father);
  jump->count = profile_count::zero();
  branch_off(is_taken, jump, profile_probability::unlikely());
  branch_off(is_first, jump, profile_probability::likely());
  edge from_jump = make_single_succ_edge(jump, from_call->dest, EDGE_FALLTHRU);

  gcall *copy = as_a<gcall *>(gimple_copy(call));
  gimple_call_set_tail(copy, true);
  gimple_set_vdef(copy, NULL_TREE);
  gimple_set_vuse(copy, NULL_TREE);
  Code jumping(gimple_location(call));
  jumping.add(copy);
  insert_in_block(jump, {jumping, Code()});
  join_results(call, from_call, copy, from_jump);
}

class Emitter {
public:
  Emitter(const Description &description, const plan &plan)
      : description(description), values_in_memory(plan.values_in_memory),
        values(plan.value_count) {}

  void collect(const plan_step &step);
  void insert();

private:
  Code &code_at(const plan_step &step);
  void collect_around_call(const plan_step &step, CallCode &code);
  tree keep(Code &code, tree value) const;
  tree fetch(Code &code, tree kept) const;
  bool has_code_on_way_out(gcall *call) const;
  void cancel_tail_calls() const;

  const Description &description;
  bool values_in_memory;
  std::vector<tree> values;
  std::unordered_map<basic_block, BlockCode> blocks;
  std::unordered_map<edge, Code> edges;
  std::unordered_map<gcall *, CallCode> calls;
};

// A longjmp brings back old registers, and GCC may give a spill slot to another value.
tree Emitter::keep(Code &code, tree value) const {
  if (!values_in_memory)
    return value;
  tree slot = create_tmp_var(word_type(), "libprof_kept");
  TREE_THIS_VOLATILE(slot) = TREE_SIDE_EFFECTS(slot) = TREE_ADDRESSABLE(slot) = 1;
  code.add(gimple_build_assign(slot, value));
  return slot;
}

tree Emitter::fetch(Code &code, tree kept) const {
  return values_in_memory ? code.load(kept) : kept;
}

Code &Emitter::code_at(const plan_step &step) {
  switch (step.place) {
  case PLAN_BLOCK_START:
    return blocks[description.gcc_blocks[step.at]].start;
  case PLAN_BLOCK_END:
    return blocks[description.gcc_blocks[step.at]].end;
  case PLAN_ON_EDGE:
    return edges[description.gcc_edges[step.at]];
  case PLAN_BEFORE_CALL:
    return calls[description.gcc_calls[step.at]].before;
  default:
    return calls[description.gcc_calls[step.at]].after;
  }
}

void Emitter::collect(const plan_step &step) {
  if (step.place == PLAN_AROUND_CALL) {
    collect_around_call(step, calls[description.gcc_calls[step.at]]);
    return;
  }
  Code &code = code_at(step);
  if (step.action == PLAN_LEAVES || step.action == PLAN_MARK) {
    code.sequence(step.action == PLAN_MARK ? ASM_MARK : ASM_LEAVES, &step.site);
  } else if (step.action == PLAN_SAVE) {
    values[step.node] = keep(code, code.sequence(ASM_SAVE, nullptr)[0]);
  } else if (step.action == PLAN_RESTORE) {
    code.sequence(ASM_RESTORE, nullptr, {fetch(code, values[step.node])});
  } else if (step.action == PLAN_ENTER) {
    values[step.parent] = keep(code, code.sequence(ASM_ENTER, &step.site)[0]);
  } else if (step.action == PLAN_ENTER_BOTH) {
    std::vector<tree> results = code.sequence(ASM_ENTER_BOTH, &step.site);
    values[step.parent] = keep(code, results[0]);
    values[step.node] = keep(code, results[1]);
  } else if (step.action == PLAN_READ) {
    values[step.node] = keep(code, code.sequence(ASM_READ, nullptr)[0]);
  } else if (step.action == PLAN_READ_OPEN) {
    values[step.node] = keep(code, code.sequence(ASM_READ_OPEN, &step.site)[0]);
  } else if (step.action == PLAN_CHILD) {
    tree parent = fetch(code, values[step.parent]);
    values[step.node] = keep(code, code.sequence(ASM_CHILD, &step.site, {parent})[0]);
  } else {
    code.sequence(step.action == PLAN_SET ? ASM_SET : ASM_LEAVE, nullptr,
                  {fetch(code, values[step.node])});
  }
}

void Emitter::collect_around_call(const plan_step &step, CallCode &code) {
  Code &opening = code.opening;
  Code &closing = code.closing;
  if (step.action == PLAN_TAIL_CALL) {
    code.parent = fetch(opening, values[step.parent]);
  } else if (step.action == PLAN_KNOWN_CALL) {
    tree token = opening.call(Hook::call_begin, opening.sequence(ASM_GATE, &step.site));
    closing.call(Hook::call_end, {token});
  } else if (step.action == PLAN_FORK) {
    team_wrap_fork(description.gcc_calls[step.at], step.site, opening, closing);
  } else {
    tree mark = keep(opening, opening.call(Hook::jump_mark));
    closing.call(Hook::jump_landed, {fetch(closing, mark)});
    closing.sequence(ASM_SET, nullptr, {fetch(closing, values[step.node])});
  }
}

// GCC would drop that code when it turns the call into a jump. The way out has no branches.
bool Emitter::has_code_on_way_out(gcall *call) const {
  auto code = calls.find(call);
  if (code != calls.end() &&
      (code->second.parent || code->second.opening.statements || code->second.after.statements))
    return true;
  for (basic_block block = gimple_bb(call); single_succ_p(block); block = single_succ(block)) {
    auto found = blocks.find(block);
    if (found != blocks.end() && (found->second.end.statements || block != gimple_bb(call)))
      return true;
    if (edges.count(single_succ_edge(block)))
      return true;
  }
  return false;
}

// This looks at all calls: hooks and cheap built-ins can be tail calls, and are not described.
void Emitter::cancel_tail_calls() const {
  for (basic_block block : description.gcc_blocks) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      auto *call = dyn_cast<gcall *>(gsi_stmt(at));
      if (call && gimple_call_tail_p(call) && !gimple_call_must_tail_p(call) &&
          has_code_on_way_out(call))
        gimple_call_set_tail(call, false);
    }
  }
}

// Follows the description's order, not the maps', so that the output is reproducible.
void Emitter::insert() {
  cancel_tail_calls();
  for (basic_block block : description.gcc_blocks)
    if (blocks.count(block))
      insert_in_block(block, blocks[block]);
  for (gcall *call : description.gcc_calls) {
    if (!calls.count(call))
      continue;
    CallCode &code = calls[call];
    insert_before(call, code.before);
    insert_before(call, code.opening);
    gimple_seq_add_seq_without_update(&code.closing.statements, code.after.statements);
    insert_after(call, code.closing);
  }
  for (edge branch : description.gcc_edges)
    if (edges.count(branch))
      gsi_insert_seq_on_edge(branch, edges[branch].statements);
  gsi_commit_edge_inserts();
  for (gcall *call : description.gcc_calls)
    if (calls.count(call) && calls[call].parent)
      add_jump(call, calls[call]);
}

} // namespace

void emit_plan(const Description &description, const plan &plan) {
  Emitter emitter(description, plan);
  for (int i = 0; i < plan.step_count; i++)
    emitter.collect(plan.steps[i]);
  emitter.insert();
}
