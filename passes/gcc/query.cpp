#include "query.h"

namespace {

// Artificial parameters are `this`, a constructor's extras, and Fortran's results and lengths.
std::vector<tree> source_parameters() {
  std::vector<tree> parameters;
  for (tree decl = DECL_ARGUMENTS(current_function_decl); decl; decl = DECL_CHAIN(decl))
    if (!DECL_ARTIFICIAL(decl))
      parameters.push_back(decl);
  return parameters;
}

// As in C, -1 stands for an unsigned type's largest value.
bool value_fits(tree type, int64_t value) {
  unsigned bits = TYPE_PRECISION(type);
  if (bits >= 64)
    return true;
  int64_t half = int64_t{1} << (bits - 1);
  return value >= -half && value <= (TYPE_UNSIGNED(type) ? half - 1 + half : half - 1);
}

// Empty if a value of this type can be compared as the condition asks.
std::string comparison_problem(tree type, const condition &condition, const std::string &operand) {
  if (POINTER_TYPE_P(type)) {
    bool is_equality = condition.comparison == COMPARE_EQ || condition.comparison == COMPARE_NE;
    if (condition.value == 0 && is_equality)
      return "";
    return operand + " is a pointer, which can only be tested for NULL" +
           (condition.dereferences ? "" : "; *" + operand + " is what it points to");
  }
  if (!INTEGRAL_TYPE_P(type))
    return operand + " is neither an integer nor a pointer";
  if (condition.is_null)
    return operand + " is an integer, so it is never NULL";
  if (!value_fits(type, condition.value))
    return std::to_string(condition.value) + " does not fit in the type of " + operand;
  return "";
}

std::string mapping_problem(const std::vector<tree> &parameters, const condition &condition) {
  if (condition.parameter > parameters.size())
    return "it has " + std::to_string(parameters.size()) +
           (parameters.size() == 1 ? " parameter" : " parameters");
  std::string operand = "arg" + std::to_string(condition.parameter);
  tree parameter = parameters[condition.parameter - 1];
  tree type = TREE_TYPE(parameter);
  if (TREE_CODE(type) == REFERENCE_TYPE && AGGREGATE_TYPE_P(TREE_TYPE(type)) &&
      TREE_CODE(TREE_TYPE(type)) != ARRAY_TYPE)
    return operand + " is neither an integer nor a pointer";
  if (!condition.dereferences && TREE_CODE(type) == REFERENCE_TYPE)
    return operand + " is passed by reference; write *" + operand;
  if (!condition.dereferences)
    return comparison_problem(type, condition, operand);
  if (!POINTER_TYPE_P(type))
    return operand + " is not a pointer";
  return comparison_problem(strip_array_types(TREE_TYPE(type)), condition, "*" + operand);
}

void add_comparison(Code &code, tree value, const condition &condition) {
  static const tree_code operations[] = {EQ_EXPR, NE_EXPR, LT_EXPR, LE_EXPR, GT_EXPR, GE_EXPR};
  tree holds = code.compute(boolean_type_node, operations[condition.comparison], value,
                            build_int_cst(TREE_TYPE(value), condition.value));
  code.call(Hook::query_if, {code.as_word(holds)});
}

// if (pointer) query_if(*pointer OP value)
void add_guarded_comparison(Code &code, tree pointer, const condition &condition) {
  tree test = create_artificial_label(UNKNOWN_LOCATION);
  tree done = create_artificial_label(UNKNOWN_LOCATION);
  tree null = build_int_cst(TREE_TYPE(pointer), 0);
  gcond *guard = gimple_build_cond(NE_EXPR, pointer, null, test, done);
  gimple_set_no_warning(guard, true); // the parameter may be declared nonnull
  code.add(guard);
  code.add(gimple_build_label(test));
  tree type = TYPE_MAIN_VARIANT(strip_array_types(TREE_TYPE(TREE_TYPE(pointer))));
  add_comparison(code, code.load(build2(MEM_REF, type, pointer, null)), condition);
  code.add(gimple_build_label(done));
}

} // namespace

void query_add_test(Code &code, const option_rule &rule, const char *function_name) {
  std::vector<tree> parameters = source_parameters();
  std::string problem = mapping_problem(parameters, rule.condition);
  if (!problem.empty()) {
    report_error(DECL_SOURCE_LOCATION(current_function_decl), std::string("'") + rule.text +
                                                                  "' cannot be applied to " +
                                                                  function_name + ": " + problem);
    return;
  }
  tree value = code.load(parameters[rule.condition.parameter - 1]);
  if (rule.condition.dereferences)
    add_guarded_comparison(code, value, rule.condition);
  else
    add_comparison(code, value, rule.condition);
}
