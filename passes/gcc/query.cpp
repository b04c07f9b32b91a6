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

// A reference stands for its value, as it does in the source, with or without the star.
bool is_read_through(tree parameter, const condition &condition) {
  return condition.dereferences || TREE_CODE(TREE_TYPE(parameter)) == REFERENCE_TYPE;
}

tree pointee_type(tree pointer) {
  return TYPE_MAIN_VARIANT(strip_array_types(TREE_TYPE(TREE_TYPE(pointer))));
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
  if (!INTEGRAL_TYPE_P(type) && !SCALAR_FLOAT_TYPE_P(type))
    return operand + " is not a number or a pointer";
  if (condition.is_null)
    return operand + " is a number, so it is never NULL";
  if (condition.is_huge && !(TYPE_UNSIGNED(type) && TYPE_PRECISION(type) == 64))
    return "an integer of 2^63 or more does not fit in the type of " + operand;
  if (INTEGRAL_TYPE_P(type) && !value_fits(type, condition.value))
    return std::to_string(condition.value) + " does not fit in the type of " + operand;
  return "";
}

std::string mapping_problem(const std::vector<tree> &parameters, const condition &condition) {
  std::string number = std::to_string(condition.parameter);
  if (condition.parameter > parameters.size())
    return "it has no parameter " + number;
  tree parameter = parameters[condition.parameter - 1];
  std::string operand = (condition.dereferences ? "*arg" : "arg") + number;
  if (!is_read_through(parameter, condition))
    return comparison_problem(TREE_TYPE(parameter), condition, operand);
  if (!POINTER_TYPE_P(TREE_TYPE(parameter)))
    return "arg" + number + " is not a pointer";
  return comparison_problem(pointee_type(parameter), condition, operand);
}

// Reals are compared quietly: a NaN must not raise an exception in the program.
void add_comparison(Code &code, tree value, const condition &condition) {
  static const tree_code operations[] = {EQ_EXPR, NE_EXPR, LT_EXPR, LE_EXPR, GT_EXPR, GE_EXPR};
  static const tree_code quiet_opposites[] = {NE_EXPR,   EQ_EXPR,   UNGE_EXPR,
                                              UNGT_EXPR, UNLE_EXPR, UNLT_EXPR};
  tree type = TREE_TYPE(value);
  tree constant = fold_convert(type, build_int_cst(long_integer_type_node, condition.value));
  bool is_real = SCALAR_FLOAT_TYPE_P(type);
  tree_code operation = (is_real ? quiet_opposites : operations)[condition.comparison];
  tree holds = code.as_word(code.compute(boolean_type_node, operation, value, constant));
  if (is_real)
    holds = code.compute(word_type(), BIT_XOR_EXPR, holds, build_one_cst(word_type()));
  code.call(Hook::query_if, {holds});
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
  add_comparison(code, code.load(build2(MEM_REF, pointee_type(pointer), pointer, null)), condition);
  code.add(gimple_build_label(done));
}

} // namespace

void query_add_test(Code &code, const option_rule &rule, const char *function_name) {
  std::vector<tree> parameters = source_parameters();
  std::string problem = mapping_problem(parameters, rule.condition);
  if (!problem.empty()) {
    std::string message = std::string(rule.text) + ": cannot be applied to " + function_name;
    report_error(DECL_SOURCE_LOCATION(current_function_decl), message + ": " + problem);
    return;
  }
  tree parameter = parameters[rule.condition.parameter - 1];
  tree value = code.load(parameter);
  if (is_read_through(parameter, rule.condition))
    add_guarded_comparison(code, value, rule.condition);
  else
    add_comparison(code, value, rule.condition);
}
