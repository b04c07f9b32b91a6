// The ramp and every resumption call one function that holds the coroutine's body:
//
//   mark = jump_mark()     at its entry
//   jump_landed(mark)      at each suspension, which comes before any transfer to another coroutine
#include "suspensions.h"

#include "code.h"
#include "unit.h"

#include <gimple-walk.h>

namespace {

tree find_scope_begin(gimple_stmt_iterator *at, bool *is_found, walk_stmt_info * /*walk*/) {
  tree callee = is_gimple_call(gsi_stmt(*at)) ? gimple_call_fndecl(gsi_stmt(*at)) : NULL_TREE;
  *is_found = callee && DECL_NAME(callee) && id_equal(DECL_NAME(callee), "prof_scope_begin_");
  return *is_found ? callee : NULL_TREE;
}

tree end_at_suspension(gimple_stmt_iterator *at, bool * /*is_handled*/, walk_stmt_info *walk) {
  if (gimple_call_internal_p(gsi_stmt(*at), IFN_CO_YIELD)) {
    Code code(gimple_location(gsi_stmt(*at)));
    code.call(Hook::jump_landed, {static_cast<tree>(walk->info)});
    gsi_insert_seq_before_without_update(at, code.statements, GSI_SAME_STMT);
  }
  return NULL_TREE;
}

} // namespace

void end_regions_at_suspensions(function *body) {
  gimple_seq statements = gimple_body(body->decl);
  walk_stmt_info search = {};
  if (!body->coroutine_component ||
      !walk_gimple_seq(statements, find_scope_begin, nullptr, &search))
    return;
  unit_accept_plain_training();
  Code code(DECL_SOURCE_LOCATION(body->decl));
  walk_stmt_info walk = {};
  walk.info = code.call(Hook::jump_mark);
  walk_gimple_seq_mod(&statements, end_at_suspension, nullptr, &walk);
  gimple_seq_add_seq_without_update(&code.statements, statements);
  gimple_set_body(body->decl, code.statements);
}
