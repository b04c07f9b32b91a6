#include "halide.h"

namespace {

enum { BUFFER_DEVICE_OFFSET = 0, BUFFER_HOST_OFFSET = 16 };

bool is_buffer(tree parameter) {
  tree type = TREE_TYPE(parameter);
  tree name = POINTER_TYPE_P(type) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(TREE_TYPE(type))) : nullptr;
  return name && !DECL_ARTIFICIAL(parameter) && id_equal(name, "halide_buffer_t");
}

// An access of this type may alias anything.
tree load_word(Code &code, tree buffer, int offset) {
  tree any_pointer = build_pointer_type_for_mode(word_type(), ptr_mode, true);
  return code.load(build2(MEM_REF, word_type(), buffer, build_int_cst(any_pointer, offset)));
}

// if (buffer) query_if((buffer->device | buffer->host) == 0)
void add_query(Code &code, tree buffer) {
  tree test = create_artificial_label(UNKNOWN_LOCATION);
  tree done = create_artificial_label(UNKNOWN_LOCATION);
  gcond *guard = gimple_build_cond(NE_EXPR, buffer, build_zero_cst(TREE_TYPE(buffer)), test, done);
  gimple_set_no_warning(guard, true); // the parameter may be declared nonnull
  code.add(guard);
  code.add(gimple_build_label(test));
  tree device = load_word(code, buffer, BUFFER_DEVICE_OFFSET);
  tree host = load_word(code, buffer, BUFFER_HOST_OFFSET);
  tree either = code.compute(word_type(), BIT_IOR_EXPR, device, host);
  tree holds = code.compute(boolean_type_node, EQ_EXPR, either, build_zero_cst(word_type()));
  code.call(Hook::query_if, {code.as_word(holds)});
  code.add(gimple_build_label(done));
}

} // namespace

bool is_halide_entry(tree decl) {
  bool has_buffer = false;
  for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
    has_buffer |= is_buffer(parameter);
  return has_buffer && TREE_PUBLIC(decl) && !DECL_COMDAT(decl);
}

void add_halide_queries(Code &code, tree decl) {
  for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
    if (is_buffer(parameter))
      add_query(code, code.load(parameter));
}
