#include "counters.h"

#include "counter_description.h"
#include "counter_trips.h"
#include "unit.h"

namespace {

class CounterEmitter {
public:
  CounterEmitter(const CounterDescription &description, const counter_stage *stages,
                 const counter_table &table)
      : description(description), stages(stages), table(table),
        pieces(description.piece_ends.size()), inductions(description.loop_exits.size()),
        array(create_tmp_reg(word_type(), "libprof_array")) {}

  void collect(const counter_step &step);
  void insert();

private:
  tree sequence(Code &code, enum counter_sequence kind, const std::vector<tree> &inputs = {},
                int slot = 0) const;
  void add(Code &code, const counter_step &step, tree count, tree other_array = NULL_TREE) const;
  void add_trips(const counter_step &step);
  tree node_again(Code &code, int stage) const;

  const CounterDescription &description;
  const counter_stage *stages;
  const counter_table &table;
  std::vector<Code> pieces;
  std::vector<Induction> inductions;
  tree array;
};

tree CounterEmitter::sequence(Code &code, enum counter_sequence kind,
                              const std::vector<tree> &inputs, int slot) const {
  asm_target target = unit_target();
  std::vector<tree> outputs =
      code.assemble(counter_sequence(&target, kind, &table, slot), inputs, true);
  return outputs.empty() ? NULL_TREE : outputs[0];
}

void CounterEmitter::add(Code &code, const counter_step &step, tree count, tree other_array) const {
  tree target = other_array ? other_array : code.load(array);
  if (step.times != 1)
    count = code.compute(word_type(), MULT_EXPR, count, build_int_cstu(word_type(), step.times));
  if (integer_onep(count))
    sequence(code, COUNTER_ASM_INCREMENT, {target}, step.slot);
  else
    sequence(code, COUNTER_ASM_ADD, {target, count}, step.slot);
}

void CounterEmitter::add_trips(const counter_step &step) {
  const auto &[loop, exits] = description.loop_exits[step.of];
  if (!inductions[step.of].step)
    inductions[step.of] = induction_of(loop);
  for (edge exit : exits) {
    Code code;
    add(code, step, trips_at_exit(code, inductions[step.of], exit));
    gsi_insert_seq_on_edge(exit, code.statements);
  }
}

tree CounterEmitter::node_again(Code &code, int stage) const {
  if (stage == FN_NONE)
    return description.base;
  auto *child = as_a<gasm *>(gimple_copy(description.stage_finds[stage]));
  tree node = make_ssa_name(word_type(), child);
  TREE_VALUE(gimple_asm_output_op(child, 0)) = node;
  TREE_VALUE(gimple_asm_input_op(child, 0)) = node_again(code, stages[stage].parent);
  code.add(child);
  return node;
}

// A scalable vector has two doublewords to each 128 bits.
tree units_of(Code &code, tree units) {
  tree count = code.as_word(units);
  return units == vector_doublewords(word_type())
             ? code.compute(word_type(), RSHIFT_EXPR, count, integer_one_node)
             : count;
}

void CounterEmitter::collect(const counter_step &step) {
  Code &code = pieces[step.piece];
  tree one = build_one_cst(word_type());
  if (step.action == COUNTER_FIND) {
    code.add(gimple_build_assign(array, sequence(code, COUNTER_ASM_FIND)));
  } else if (step.action == COUNTER_ADD) {
    add(code, step, one);
  } else if (step.action == COUNTER_ADD_AMOUNT) {
    add(code, step, units_of(code, description.amount_units[step.of]));
  } else if (step.action == COUNTER_ADD_TRIPS) {
    add_trips(step);
  } else {
    tree node = step.action == COUNTER_ADD_AT_ROW
                    ? node_again(code, step.of)
                    : TREE_VALUE(gimple_asm_output_op(description.stage_finds[step.of], 0));
    add(code, step, one, sequence(code, COUNTER_ASM_FIND_AT, {node}));
  }
}

void CounterEmitter::insert() {
  sequence(pieces[0], COUNTER_ASM_TABLE);
  for (size_t i = 0; i < pieces.size(); i++) {
    auto [block, statement] = description.piece_ends[i];
    gimple_stmt_iterator at = statement ? gsi_for_stmt(statement) : gsi_last_bb(block);
    if (statement)
      gsi_insert_seq_before(&at, pieces[i].statements, GSI_SAME_STMT);
    else
      gsi_insert_seq_after(&at, pieces[i].statements, GSI_NEW_STMT);
  }
  gsi_commit_edge_inserts();
}

// Otherwise every way into such a block would find its array again.
void split_returns_from_calls(function *body) {
  std::vector<edge> returns;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    for (edge arrival : block->preds)
      if (!single_pred_p(block) && (arrival->flags & EDGE_FALLTHRU) &&
          !(arrival->flags & EDGE_COMPLEX) && leaves_row_unknown(arrival) &&
          !bb_has_abnormal_pred(block))
        returns.push_back(arrival);
  }
  for (edge arrival : returns)
    split_edge(arrival);
}

} // namespace

void add_counters(function *body, Description &source) {
  if (lookup_attribute("naked", DECL_ATTRIBUTES(body->decl)))
    return;
  split_returns_from_calls(body);
  CounterDescription description(body, source);
  counter_function view = description.view();
  struct counter_plan plan;
  counter_plan(&view, &plan);
  if (!plan.step_count)
    return;
  CounterEmitter emitter(description, view.stages, plan.table);
  for (int i = 0; i < plan.step_count; i++)
    emitter.collect(plan.steps[i]);
  emitter.insert();
  free(plan.steps);
}
