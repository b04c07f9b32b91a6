#include "diversion.h"

#include "abi/device_calls.h"
#include "code.h"
#include "sources.h"
#include "unit.h"

namespace {

bool is_bound_lazily(tree callee) {
  return flag_plt && !DECL_WEAK(callee) && DECL_VISIBILITY(callee) == VISIBILITY_DEFAULT &&
         !has_attribute(callee, "noplt");
}

bool divert_call(gimple_stmt_iterator *at) {
  auto *call = dyn_cast<gcall *>(gsi_stmt(*at));
  tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
  const stand_in *known =
      callee && !is_defined(callee) ? stand_in_under(&unit_options(), symbol_of(callee)) : nullptr;
  if (!known || gimple_call_num_args(call) > DEVICE_MOST_WORDS)
    return false;

  Code code(gimple_location(call));
  tree address = gimple_call_fn(call);
  asm_site linked = {PROF_SITE_LIBRARY, known->name, known->symbol, nullptr, 0, nullptr, 0};
  tree real =
      is_bound_lazily(callee) ? code.sequence(ASM_CALLEE, &linked)[0] : code.as_word(address);
  tree site =
      code.site_address({PROF_SITE_LIBRARY, known->name, known->name, nullptr, 0, nullptr, 0});
  tree symbol = build_int_cstu(word_type(), prof_identity(0, known->symbol));
  bool locks = stand_in_locks(known) && gimple_call_num_args(call) == 1 &&
               POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0)));
  tree other = locks ? code.call(Hook::divert_lock,
                                 {site, real, symbol, code.as_word(gimple_call_arg(call, 0))})
                     : code.call(Hook::divert, {site, real, symbol});
  tree is_diverted = code.compute(boolean_type_node, NE_EXPR, other, build_zero_cst(word_type()));
  tree chosen = code.compute(word_type(), COND_EXPR, is_diverted, other, real);
  gimple_call_set_nothrow(call, gimple_call_nothrow_p(call)); // it came from the declaration
  gimple_call_set_fn(call, code.compute(TREE_TYPE(address), NOP_EXPR, chosen));
  gsi_insert_seq_before(at, code.statements, GSI_SAME_STMT);
  update_stmt(call);
  return true;
}

} // namespace

// Only the C family and LTO declare __builtin_dwarf_cfa, but any front end can expand it.
void note_stack_frame(function *body, const asm_site *site) {
  if (!site)
    return;
  tree cfa = builtin_decl_explicit(BUILT_IN_DWARF_CFA);
  if (!cfa) {
    cfa = external_function("__builtin_dwarf_cfa",
                            build_function_type_list(ptr_type_node, NULL_TREE));
    set_decl_built_in_function(cfa, BUILT_IN_NORMAL, BUILT_IN_DWARF_CFA);
  }
  Code code;
  gcall *call = gimple_build_call(cfa, 0);
  gimple_call_set_lhs(call, Code::temporary(ptr_type_node));
  gimple_call_set_nothrow(call, true);
  code.add(call);
  code.sequence(ASM_NOTE_FRAME, site, {code.as_word(gimple_call_lhs(call))});
  gsi_insert_seq_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(body)), code.statements);
}

bool divert_calls(function *body) {
  bool has_changed = false;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      has_changed |= divert_call(&at);
  }
  return has_changed;
}
