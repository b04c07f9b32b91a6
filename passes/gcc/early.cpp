#include "early.h"

#include "attribute.h"
#include "halide.h"
#include "query.h"
#include "sources.h"
#include "suspensions.h"
#include "team.h"
#include "thread_start.h"
#include "unit.h"

namespace {

// Such a function may have no other body: intrinsics, fortified wrappers, the calls of prof.h.
bool must_stay_inlinable(tree decl, const option_subject &subject, function_mark mark) {
  if (has_attribute(decl, "always_inline"))
    return DECL_EXTERNAL(decl) || subject.mark == MARK_NONE;
  return DECL_EXTERNAL(decl) && subject.mark == MARK_NONE && mark != MARK_PIPELINE;
}

// GCC does not split a function that is noinline. Clones are harmless, so they stay allowed.
void keep_whole(tree decl) {
  tree attributes = remove_attribute("always_inline", copy_list(DECL_ATTRIBUTES(decl)));
  for (const char *name : {"noinline", "no_icf"})
    attributes = tree_cons(get_identifier(name), NULL_TREE, attributes);
  DECL_ATTRIBUTES(decl) = attributes;
  DECL_UNINLINABLE(decl) = 1;
  DECL_DISREGARD_INLINE_LIMITS(decl) = 0;
}

// The Fortran front end does not declare this built-in.
tree frame_address(Code &code) {
  tree function = builtin_decl_explicit(BUILT_IN_FRAME_ADDRESS);
  if (!function) {
    function =
        build_fn_decl("__builtin_frame_address",
                      build_function_type_list(ptr_type_node, unsigned_type_node, NULL_TREE));
    set_decl_built_in_function(function, BUILT_IN_NORMAL, BUILT_IN_FRAME_ADDRESS);
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
    set_builtin_decl(BUILT_IN_FRAME_ADDRESS, function, false);
  }
  gcall *call = gimple_build_call(function, 1, build_int_cst(unsigned_type_node, 0));
  tree address = Code::temporary(ptr_type_node);
  gimple_call_set_lhs(call, address);
  code.add(call);
  return code.as_word(address);
}

gimple_seq leaving(tree mark, location_t location) {
  Code code(location);
  code.call(Hook::leave, {mark});
  return code.statements;
}

bool is_made_label(gimple *statement) {
  auto *label = dyn_cast<glabel *>(statement);
  return label && DECL_ARTIFICIAL(gimple_label_label(label)) &&
         !FORCED_LABEL(gimple_label_label(label)) && !DECL_NONLOCAL(gimple_label_label(label));
}

// Lowering has moved every return to the end of the function, each behind a label.
gimple_seq take_returns(gimple_seq *statements, tree mark, location_t location) {
  gimple_seq returns = nullptr;
  for (gimple_stmt_iterator at = gsi_last(*statements); !gsi_end_p(at);
       at = gsi_last(*statements)) {
    gimple *last = gsi_stmt(at);
    if (gimple_code(last) != GIMPLE_RETURN && !is_made_label(last))
      break;
    gsi_remove(&at, false);
    gimple_seq part = gimple_code(last) == GIMPLE_RETURN ? leaving(mark, location) : nullptr;
    gimple_seq_add_stmt_without_update(&part, last);
    gimple_seq_add_seq_without_update(&part, returns);
    returns = part;
  }
  return returns;
}

// A `finally` cannot be empty. Clobbers alone are copied to each exit, even at -O0, and cost
// nothing.
gimple_seq nothing() {
  tree unused = create_tmp_var(char_type_node);
  TREE_ADDRESSABLE(unused) = 1;
  return gimple_seq_alloc_with_stmt(gimple_build_assign(unused, build_clobber(char_type_node)));
}

// Only unwinding leaves in the `finally`. If returns did too, they would share it at -O0 through a
// switch, and GCC would warn that control reaches the end of the function.
void add_body(Code &code, function *body, tree mark) {
  gimple_seq statements = gimple_body(body->decl);
  gimple_seq returns = take_returns(&statements, mark, body->function_end_locus);
  if (flag_exceptions) {
    geh_else *cleanup = gimple_build_eh_else(nothing(), leaving(mark, body->function_end_locus));
    code.add(gimple_build_try(statements, gimple_seq_alloc_with_stmt(cleanup), GIMPLE_TRY_FINALLY));
  } else {
    gimple_seq_add_seq_without_update(&code.statements, statements);
  }
  gimple_seq_add_seq_without_update(&code.statements, returns);
}

void make_pipeline(function *body, const option_subject &subject) {
  fn_source source = source_of(body->decl);
  Code code(DECL_SOURCE_LOCATION(body->decl));
  tree site = code.site_address(
      {PROF_SITE_PIPELINE, source.name, source.symbol, source.file, source.line, nullptr, 0});
  tree mark = code.call(Hook::pipeline_enter, {site, frame_address(code)});
  const option_rule *rule = nullptr;
  while ((rule = options_next_query(&unit_options(), &subject, rule))) {
    if (rule->is_halide)
      add_halide_queries(code, body->decl);
    else
      query_add_test(code, *rule, source.name);
  }
  add_body(code, body, mark);
  gimple_set_body(body->decl, code.statements);
}

const char *why_no_pipeline(function *body) {
  if (body->coroutine_component)
    return "a coroutine; use prof_pipeline_open";
  // Its hooks would travel with it to the device's compiler.
  bool has_devices = getenv("OFFLOAD_TARGET_NAMES"); // from the driver
  if (has_devices && has_attribute(body->decl, "omp declare target"))
    return "also compiled for devices; give -foffload=disable if it is not meant to be";
  return nullptr;
}

// GCC calls libgomp from no scope, so once inlined such a call would seem to be the caller's.
void locate_call(gcall *call, function *body) {
  tree scope = DECL_INITIAL(body->decl);
  if (!scope || TREE_CODE(scope) != BLOCK)
    return;
  if (tree outlined = forked_body(call))
    gimple_set_location(call, DECL_SOURCE_LOCATION(outlined));
  gimple_set_block(call, scope);
}

bool is_passed(tree function, const cgraph_node *creator) {
  for (const cgraph_edge *call = creator->callers; call; call = call->next_caller)
    for (unsigned i = 0; call->call_stmt && i < gimple_call_num_args(call->call_stmt); i++)
      if (tree passed = gimple_call_arg(call->call_stmt, i);
          TREE_CODE(passed) == ADDR_EXPR && TREE_OPERAND(passed, 0) == function)
        return true;
  return false;
}

bool starts_thread(const cgraph_node *function) {
  tree parameter = DECL_ARGUMENTS(function->decl);
  if (!function->address_taken || !parameter || DECL_CHAIN(parameter) ||
      !POINTER_TYPE_P(TREE_TYPE(parameter)) || DECL_ARTIFICIAL(parameter))
    return false;
  tree result = TYPE_MAIN_VARIANT(TREE_TYPE(TREE_TYPE(function->decl)));
  const char *name = thread_creator(POINTER_TYPE_P(result), result == integer_type_node);
  const cgraph_node *creator = name ? cgraph_node::get_for_asmname(get_identifier(name)) : nullptr;
  return creator && (!function->callers || is_passed(function->decl, creator));
}

} // namespace

unsigned early_instrument(function *body) {
  tree decl = body->decl;
  note_source(decl);
  // GCC would merge two stages with equal code, and bill both to one. Instantiations of a template
  // may still merge: they share a name anyway.
  if (!DECL_COMDAT(decl) && !has_attribute(decl, "no_icf"))
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier("no_icf"), NULL_TREE, DECL_ATTRIBUTES(decl));
  end_regions_at_suspensions(body);
  function_mark written = attribute_mark(decl);
  if (written == MARK_NONE && !options_may_mark(&unit_options()))
    return 0;
  if (role_of(decl) != FN_ORDINARY && role_of(decl) != FN_MAIN)
    return 0;

  fn_source source = source_of(decl);
  option_subject subject = {source.name, source.file, written, lang_GNU_Fortran(),
                            is_halide_entry(decl)};
  function_mark mark = options_mark(&unit_options(), &subject);
  if (mark == MARK_NONE || (mark != MARK_SKIP && must_stay_inlinable(decl, subject, mark)))
    return 0;
  options_note_matches(&unit_options(), &subject);
  if (const char *cause = mark == MARK_PIPELINE ? why_no_pipeline(body) : nullptr) {
    if (!DECL_ARTIFICIAL(decl) || !body->coroutine_component) // once for its three parts
      fprintf(stderr, "libprof: warning: %s cannot be a pipeline: it is %s\n", source.name, cause);
    mark = MARK_KEEP;
  }
  note_mark(decl, mark);
  if (mark != MARK_SKIP) {
    keep_whole(decl);
    unit_accept_plain_training();
  }
  if (mark == MARK_PIPELINE)
    make_pipeline(body, subject);
  return 0;
}

void early_keep_thread_starts() {
  cgraph_node *function = nullptr;
  FOR_EACH_DEFINED_FUNCTION(function) {
    if (!in_lto_p && starts_thread(function))
      note_mark(function->decl, MARK_KEEP); // unless it has a mark
  }
}

unsigned early_prepare_for_inlining(function *body) {
  if (!mark_dfs_back_edges())
    note_no_loop(body->decl);
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (auto *call = dyn_cast<gcall *>(gsi_stmt(at)); call && !gimple_block(call))
        locate_call(call, body);
  }
  return 0;
}
