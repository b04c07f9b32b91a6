#include "code.h"

#include "unit.h"

namespace {

struct HookShape {
  const char *symbol;
  bool has_result;
  unsigned parameters;
};

template <typename Result, typename... Parameters>
constexpr HookShape shape_of(const char *symbol, Result (*)(Parameters...)) {
  return {symbol, !std::is_void_v<Result>, sizeof...(Parameters)};
}

#define PROF_HOOK_SHAPE(result, name, parameters)                                                  \
  shape_of(PROF_ABI_PREFIX #name, decltype(prof_hooks::name){}),
constexpr HookShape hook_shapes[] = {PROF_HOOKS(PROF_HOOK_SHAPE)};

tree string_constant(const char *text) {
  return build_string(static_cast<unsigned>(strlen(text)) + 1, text);
}

tree asm_operand(const char *constraint, tree value) {
  return build_tree_list(build_tree_list(NULL_TREE, string_constant(constraint)), value);
}

} // namespace

tree word_type() {
  return long_unsigned_type_node;
}

// The symbol table remembers the declaration, so none has to be kept from the garbage collector.
tree external_function(const char *symbol, tree type) {
  tree name = get_identifier(symbol);
  if (cgraph_node *known = cgraph_node::get_for_asmname(name))
    return known->decl;
  tree decl = build_fn_decl(symbol, type);
  SET_DECL_ASSEMBLER_NAME(decl, name);
  DECL_ATTRIBUTES(decl) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  cgraph_node::get_create(decl);
  return decl;
}

tree hook_function(Hook hook) {
  const HookShape &shape = hook_shapes[static_cast<int>(hook)];
  define_hook(hook);
  std::vector<tree> parameters(shape.parameters, word_type());
  tree type = build_function_type_array(shape.has_result ? word_type() : void_type_node,
                                        static_cast<int>(parameters.size()), parameters.data());
  tree decl = external_function(shape.symbol, type);
  DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
  DECL_VISIBILITY_SPECIFIED(decl) = 1;
  return decl;
}

void define_hook(Hook hook) {
  unit_define_hook(hook_shapes[static_cast<int>(hook)].symbol);
}

bool is_hook(const char *symbol) {
  return strncmp(symbol, PROF_ABI_PREFIX, strlen(PROF_ABI_PREFIX)) == 0;
}

tree Code::temporary(tree type) {
  return gimple_in_ssa_p(cfun) ? make_ssa_name(type) : create_tmp_reg(type, "libprof");
}

void Code::add(gimple *statement) {
  gimple_set_location(statement, location);
  gimple_seq_add_stmt_without_update(&statements, statement);
}

tree Code::compute(tree type, tree_code operation, tree a, tree b, tree c) {
  tree result = temporary(type);
  add(gimple_build_assign(result, operation, a, b, c));
  return result;
}

tree Code::load(tree place) {
  tree result = temporary(TYPE_MAIN_VARIANT(TREE_TYPE(place)));
  add(gimple_build_assign(result, place));
  return result;
}

tree Code::as_word(tree value) {
  return compute(word_type(), NOP_EXPR, value);
}

std::vector<tree> Code::assemble(const asm_text &text, const std::vector<tree> &inputs,
                                 bool is_volatile) {
  std::vector<tree> results;
  vec<tree, va_gc> *written = nullptr;
  vec<tree, va_gc> *read = nullptr;
  vec<tree, va_gc> *clobbered = nullptr;
  for (unsigned i = 0; i < text.outputs; i++) {
    results.push_back(temporary(word_type()));
    vec_safe_push(written, asm_operand("=&r", results.back()));
  }
  for (tree input : inputs)
    vec_safe_push(read, asm_operand("r", input));
  for (const char *const *name = text.clobbers; *name; name++)
    vec_safe_push(clobbered, build_tree_list(NULL_TREE, string_constant(*name)));

  gasm *statement = gimple_build_asm_vec(text.text, read, written, clobbered, nullptr);
  free(text.text);
  gimple_asm_set_volatile(statement, is_volatile);
  gimple_asm_set_inline(statement, true); // most of its lines are data
  for (tree result : results)
    if (TREE_CODE(result) == SSA_NAME)
      SSA_NAME_DEF_STMT(result) = statement;
  add(statement);
  return results;
}

std::vector<tree> Code::sequence(enum asm_sequence kind, const asm_site *site,
                                 const std::vector<tree> &inputs) {
  asm_target target = unit_target();
  return assemble(asm_sequence(&target, kind, site), inputs,
                  kind != ASM_SITE && kind != ASM_CALLEE);
}

tree Code::site_address(const asm_site &site) {
  return sequence(ASM_SITE, &site)[0];
}

tree Code::call(Hook hook, const std::vector<tree> &arguments) {
  auto_vec<tree> operands;
  for (tree argument : arguments)
    operands.safe_push(argument);
  gcall *statement = gimple_build_call_vec(hook_function(hook), operands);
  tree result = hook_shapes[static_cast<int>(hook)].has_result ? temporary(word_type()) : NULL_TREE;
  gimple_call_set_lhs(statement, result);
  add(statement);
  return result;
}
