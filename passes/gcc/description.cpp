#include "description.h"

#include "code.h"
#include "entry_gate.h"
#include "sources.h"
#include "team.h"

namespace {

enum {
  SMALL_COPY_BYTES = 256,
  BELIEVABLE_TRIPS = 1 << 15, // a larger bound only reflects the counter's type
  GUESSED_TRIPS = 8,          // without optimisation, GCC estimates no frequencies
};

gimple *closing_statement(basic_block block) {
  return gsi_stmt(gsi_last_nondebug_bb(block));
}

bool is_resume(const gimple *statement) {
  return gimple_call_builtin_p(statement, BUILT_IN_UNWIND_RESUME);
}

fn_end end_of(basic_block block) {
  gimple *last = closing_statement(block);
  if (last && gimple_code(last) == GIMPLE_RETURN)
    return FN_RETURNS;
  return last && is_resume(last) ? FN_RESUMES : FN_BRANCHES;
}

// Whether unwinding that lands in this block can meet a handler before it leaves the function.
bool may_catch(basic_block block) {
  for (edge arrival : block->preds) {
    if (!(arrival->flags & EDGE_EH))
      continue;
    int pad = lookup_stmt_eh_lp(closing_statement(arrival->src));
    for (eh_region region = get_eh_region_from_lp_number(pad); region; region = region->outer)
      if (region->type == ERT_TRY)
        return true;
  }
  return false;
}

double frequency_of(basic_block block) {
  profile_count entry = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
  if (entry.nonzero_p() && block->count.initialized_p())
    return block->count.to_sreal_scale(entry).to_double();
  double frequency = 1;
  for (int depth = bb_loop_depth(block); depth > 0; depth--)
    frequency *= GUESSED_TRIPS;
  return frequency;
}

bool is_copy(const gcall *call) {
  return gimple_call_builtin_p(call, BUILT_IN_MEMSET) ||
         gimple_call_builtin_p(call, BUILT_IN_MEMCPY) ||
         gimple_call_builtin_p(call, BUILT_IN_MEMMOVE);
}

// GCC expands most of these in line.
bool is_short_access(const gcall *call) {
  if (!is_copy(call) && !gimple_call_builtin_p(call, BUILT_IN_MEMCMP_EQ))
    return false;
  tree bytes = gimple_call_arg(call, 2);
  return tree_fits_uhwi_p(bytes) && tree_to_uhwi(bytes) <= SMALL_COPY_BYTES;
}

bool is_atomic(const gimple *statement) {
  if (!gimple_call_builtin_p(statement, BUILT_IN_NORMAL))
    return false;
  built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(statement));
  return code >= BUILT_IN_SYNC_FETCH_AND_ADD_N && code <= BUILT_IN_ATOMIC_SIGNAL_FENCE;
}

bool has_new_address(tree place) {
  for (; handled_component_p(place); place = TREE_OPERAND(place, 0))
    if (TREE_CODE(place) == ARRAY_REF && TREE_CODE(TREE_OPERAND(place, 1)) == SSA_NAME)
      return true;
  if (TREE_CODE(place) != MEM_REF || TREE_CODE(TREE_OPERAND(place, 0)) != SSA_NAME)
    return false;
  gimple *origin = SSA_NAME_DEF_STMT(TREE_OPERAND(place, 0));
  return is_gimple_call(origin) ||
         (is_gimple_assign(origin) && gimple_assign_rhs_code(origin) == POINTER_PLUS_EXPR &&
          TREE_CODE(gimple_assign_rhs2(origin)) == SSA_NAME);
}

bool is_slow(gimple *statement) {
  if (!is_gimple_assign(statement))
    return is_atomic(statement);
  tree_code code = gimple_assign_rhs_code(statement);
  if (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR || code == RDIV_EXPR)
    return TREE_CODE(gimple_assign_rhs2(statement)) == SSA_NAME;
  return gimple_assign_load_p(statement) && has_new_address(gimple_assign_rhs1(statement));
}

bool is_real_call(const gcall *call) {
  if (gimple_call_internal_p(call) || is_resume(call) || is_short_access(call))
    return false;
  tree callee = gimple_call_fndecl(call);
  if (!callee)
    return true;
  bool is_instruction = is_inexpensive_builtin(callee) || is_atomic(call);
  return !is_instruction && !is_hook(symbol_of(callee));
}

// A built-in that has no function of the library behind it is some code of its caller's.
fn_reach reach_of(tree callee) {
  if (is_defined(callee))
    return role_of(callee) == FN_NAKED ? FN_REACH_UNKNOWN : FN_REACH_INSIDE;
  if (strncmp(symbol_of(callee), "__builtin_", strlen("__builtin_")) == 0)
    return FN_REACH_UNKNOWN;
  return DECL_VISIBILITY_SPECIFIED(callee) && DECL_VISIBILITY(callee) != VISIBILITY_DEFAULT
             ? FN_REACH_INSIDE
             : FN_REACH_OUTSIDE;
}

// A loop that only has a few statements packed into vectors counts too.
bool has_vectors(const class loop *loop) {
  for (gimple_stmt_iterator at = gsi_start_bb(loop->header); !gsi_end_p(at); gsi_next(&at))
    if (tree result = gimple_get_lhs(gsi_stmt(at)); result && VECTOR_TYPE_P(TREE_TYPE(result)))
      return true;
  return false;
}

// In C++, glibc's headers say noexcept in place of leaf.
bool is_leaf(tree callee) {
  bool is_from_c_library = TREE_NOTHROW(callee) && DECL_IN_SYSTEM_HEADER(callee) &&
                           strncmp(symbol_of(callee), "_Z", 2) != 0;
  return is_from_c_library || (flags_from_decl_or_type(callee) & ECF_LEAF);
}

bool calls_nothing_back(tree callee) {
  return fndecl_built_in_p(callee)
             ? (flags_from_decl_or_type(callee) & ECF_LEAF) != 0
             : DECL_IS_REPLACEABLE_OPERATOR(callee) || (!is_defined(callee) && is_leaf(callee));
}

fn_tail tail_of(gcall *call) {
  if (gimple_call_must_tail_p(call))
    return FN_MUST_TAIL;
  // The front end flags a coroutine's transfer, whether or not it can be a jump.
  bool may_jump = gimple_call_tail_p(call) && flag_optimize_sibling_calls && !stmt_ends_bb_p(call);
  return may_jump ? FN_MAY_TAIL : FN_NOT_TAIL;
}

bool is_abnormal(edge branch) {
  gimple *last = closing_statement(branch->src);
  return (branch->flags & EDGE_COMPLEX) ||
         (last && gimple_code(last) == GIMPLE_ASM && !(branch->flags & EDGE_FALLTHRU));
}

// Wrappers such as intrinsics and fortified functions ask to be seen as part of their caller.
tree inlined_function(tree lexical_block) {
  tree origin =
      inlined_function_outer_scope_p(lexical_block) ? BLOCK_ORIGIN(lexical_block) : nullptr;
  if (!origin || TREE_CODE(origin) != FUNCTION_DECL)
    return nullptr;
  bool is_wrapper = lookup_attribute("artificial", DECL_ATTRIBUTES(origin)) != NULL_TREE;
  return is_wrapper || role_of(origin) == FN_GENERATED ? nullptr : origin;
}

} // namespace

Description::Description(function *body, const Summaries &summaries)
    : body(body), summaries(summaries), loop_indices(number_of_loops(body), FN_NONE) {
  scopes.push_back({FN_NONE, source_of(body->decl)});
  number_blocks();
  for (basic_block block : gcc_blocks)
    add_block(block);
}

fn_description Description::view() const {
  fn_description view = {};
  view.role = role_of(body->decl);
  view.symbol = symbol_of(body->decl);
  view.is_visible = TREE_PUBLIC(body->decl);
  view.is_exported = view.is_visible && !DECL_COMDAT(body->decl) &&
                     DECL_VISIBILITY(body->decl) == VISIBILITY_DEFAULT;
  view.is_callback = DECL_VIRTUAL_P(body->decl) || cgraph_node::get(body->decl)->address_taken;
  view.may_wrap = may_wrap(body);
  view.scopes = scopes.data();
  view.scope_count = static_cast<int>(scopes.size());
  view.loops = loops.data();
  view.loop_count = static_cast<int>(loops.size());
  view.blocks = blocks.data();
  view.block_count = static_cast<int>(blocks.size());
  view.stretches = stretches.data();
  view.stretch_count = static_cast<int>(stretches.size());
  view.edges = edges.data();
  view.edge_count = static_cast<int>(edges.size());
  view.calls = calls.data();
  view.call_count = static_cast<int>(calls.size());
  return view;
}

void Description::number_blocks() {
  std::vector<int> order(n_basic_blocks_for_fn(body));
  order.resize(pre_and_rev_post_order_compute_fn(body, nullptr, order.data(), false));
  block_indices.assign(last_basic_block_for_fn(body), FN_NONE);
  for (int number : order) {
    block_indices[number] = static_cast<int>(gcc_blocks.size());
    gcc_blocks.push_back(BASIC_BLOCK_FOR_FN(body, number));
  }
}

int Description::loop_index(class loop *loop) {
  if (!loop_outer(loop) || loop_indices[loop->num] != FN_NONE)
    return loop_indices[loop->num];
  fn_loop described = {};
  HOST_WIDE_INT repeats = optimize ? get_max_loop_iterations_int(loop) : -1;
  described.max_trips = repeats >= 0 && repeats < BELIEVABLE_TRIPS ? repeats + 1 : 0;
  described.vectorised = !loop->inner && has_vectors(loop);
  described.parent = loop_index(loop_outer(loop));
  described.header = block_indices[loop->header->index];
  loops.push_back(described);
  return loop_indices[loop->num] = static_cast<int>(loops.size()) - 1;
}

// A function's split-off part, or the function itself, inlined into it is no scope of its own.
int Description::scope_index(tree lexical_block) {
  if (!lexical_block)
    return FN_NONE;
  if (TREE_CODE(lexical_block) != BLOCK)
    return 0;
  auto known = scope_indices.find(lexical_block);
  if (known != scope_indices.end())
    return known->second;
  int index = std::max(scope_index(BLOCK_SUPERCONTEXT(lexical_block)), 0);
  if (tree inlined = inlined_function(lexical_block)) {
    fn_source source = source_of(inlined);
    if (strcmp(source.symbol, scopes[index].source.symbol) != 0) {
      scopes.push_back({index, source});
      index = static_cast<int>(scopes.size()) - 1;
    }
  }
  return scope_indices[lexical_block] = index;
}

// The vectoriser gives its loops new branches without a location. Such a branch belongs to the
// innermost function that holds the rest of its block.
int Description::scope_of_branch(basic_block block) {
  gimple *last = closing_statement(block);
  if (!last || !is_ctrl_stmt(last))
    return FN_NONE;
  if (gimple_block(last))
    return scope_index(gimple_block(last));
  int common = FN_NONE;
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
       gsi_next_nondebug(&at)) {
    int scope = scope_index(gimple_block(gsi_stmt(at)));
    if (common == FN_NONE)
      common = scope;
    while (scope != FN_NONE && scope != common) {
      int &later = scope > common ? scope : common;
      later = scopes[later].parent;
    }
  }
  return common;
}

void Description::add_block(basic_block block) {
  fn_block described = {};
  described.dominator = block_indices[get_immediate_dominator(CDI_DOMINATORS, block)->index];
  described.loop = loop_index(block->loop_father);
  described.scope = scope_of_branch(block);
  described.frequency = frequency_of(block);
  described.end = end_of(block);
  described.landing = bb_has_eh_pred(block);
  described.catches = may_catch(block);
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
       gsi_next_nondebug(&at)) {
    gimple *statement = gsi_stmt(at);
    gcall *call = dyn_cast<gcall *>(statement);
    unsigned size = 1;
    if (call && is_real_call(call))
      add_call(call, described.size);
    else
      size = is_slow(statement) ? FN_SLOW_SIZE : estimate_num_insns(statement, &eni_size_weights);
    int scope = size ? scope_index(gimple_block(statement)) : 0;
    if (scope > 0)
      stretches.push_back({block_indices[block->index], scope, size});
    described.size += size;
  }
  blocks.push_back(described);
  for (edge branch : block->succs) {
    if (branch->dest == EXIT_BLOCK_PTR_FOR_FN(body))
      continue;
    edges.push_back(
        {block_indices[block->index], block_indices[branch->dest->index], is_abnormal(branch)});
    gcc_edges.push_back(branch);
  }
}

void Description::add_call(gcall *call, unsigned offset) {
  fn_call described = {};
  described.offset = offset;
  described.block = block_indices[gimple_bb(call)->index];
  // Cleanups and throws are many and seldom run: writing their stages' tokens would only add code.
  bool is_unreached = gimple_bb(call)->count == profile_count::zero();
  described.scope = is_unreached ? FN_NONE : scope_index(gimple_block(call));
  described.tail = tail_of(call);
  described.line = gimple_lineno(call);
  described.column = LOCATION_COLUMN(gimple_location(call));
  if (gimple_call_flags(call) & ECF_RETURNS_TWICE)
    described.kind = FN_CALL_TWICE;
  else if (is_copy(call))
    described.kind = FN_CALL_MEMORY;
  if (tree callee = gimple_call_fndecl(call)) {
    described.callee = symbol_of(callee);
    described.defined = is_defined(callee);
    described.reach = reach_of(callee);
    if (described.reach == FN_REACH_OUTSIDE)
      described.name = name_of_callee(callee);
    described.library = calls_nothing_back(callee);
    cgraph_node *node = cgraph_node::get(callee);
    auto summary = summaries.find(DECL_UID(node ? node->ultimate_alias_target()->decl : callee));
    described.summary = summary == summaries.end() ? nullptr : &summary->second;
    if (tree outlined = forked_body(call)) {
      described.kind = FN_CALL_FORK;
      described.callee = symbol_of(outlined);
    }
  }
  calls.push_back(described);
  gcc_calls.push_back(call);
}
