#include "attribute.h"

namespace {

const char attribute_name[] = "libprof";

function_mark mark_named(tree arguments) {
  static const struct {
    const char *word;
    function_mark mark;
  } marks[] = {{"pipeline", MARK_PIPELINE}, {"skip", MARK_SKIP}, {"keep", MARK_KEEP}};
  tree word = TREE_VALUE(arguments);
  for (const auto &known : marks)
    if (TREE_CODE(word) == STRING_CST && strcmp(TREE_STRING_POINTER(word), known.word) == 0)
      return known.mark;
  return MARK_NONE;
}

tree check_attribute(tree *node, tree /*name*/, tree arguments, int /*flags*/, bool *is_refused) {
  const char *problem = nullptr;
  if (TREE_CODE(*node) != FUNCTION_DECL)
    problem = "only a function can be marked";
  else if (mark_named(arguments) == MARK_NONE)
    problem = R"(the attribute takes "pipeline", "skip" or "keep")";
  if (problem)
    report_error(DECL_SOURCE_LOCATION(*node), problem);
  *is_refused = problem != nullptr;
  return NULL_TREE;
}

} // namespace

void attribute_register() {
  static attribute_spec spec = {};
  spec.name = attribute_name;
  spec.min_length = spec.max_length = 1;
  spec.decl_required = true;
  spec.handler = check_attribute;
  register_attribute(&spec);
}

function_mark attribute_mark(tree decl) {
  function_mark mark = MARK_NONE;
  for (tree found = lookup_attribute(attribute_name, DECL_ATTRIBUTES(decl)); found;
       found = lookup_attribute(attribute_name, TREE_CHAIN(found)))
    mark = std::max(mark, mark_named(TREE_VALUE(found)));
  return mark;
}
