#include "late.h"

#include "begins.h"
#include "code.h"
#include "counters.h"
#include "diversion.h"
#include "emitter.h"
#include "entry_gate.h"
#include "returns_twice.h"
#include "sources.h"
#include "unit.h"

namespace {

// When it optimises, GCC compiles callees before their callers.
Summaries summaries;

void prepare_cfg(function *body) {
  edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(body));
  if (!single_pred_p(entry->dest))
    split_edge(entry);
  calculate_dominance_info(CDI_DOMINATORS);
  fix_loop_structure(nullptr);
}

// For a pipeline that has no cleanup to end it in, as in C. GCC may move any block into a cold part
// with an unwind table of its own, so every block that calls something names the personality.
void end_pipeline_on_unwinding(function *body) {
  fn_role role = role_of(body->decl);
  if (mark_of(body->decl) != MARK_PIPELINE || (role != FN_ORDINARY && role != FN_MAIN) ||
      function_needs_eh_personality(body) != eh_personality_none || !flag_unwind_tables ||
      !dwarf2out_do_cfi_asm())
    return;
  define_hook(Hook::unwinding);
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    gimple_stmt_iterator at = gsi_start_bb(block);
    while (!gsi_end_p(at) &&
           (!is_gimple_call(gsi_stmt(at)) || (gimple_call_flags(gsi_stmt(at)) & ECF_RETURNS_TWICE)))
      gsi_next(&at);
    if (gsi_end_p(at))
      continue;
    Code code;
    code.sequence(ASM_PERSONALITY, nullptr);
    gsi_insert_seq_before(&at, code.statements, GSI_SAME_STMT);
  }
}

} // namespace

unsigned late_instrument(function *body) {
  place_begins(body);
  prepare_cfg(body);
  Description description(body, summaries);
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);

  fn_description view = description.view();
  bool counts = unit_options().counters;
  plan plan = placement_plan(&unit_options(), &view);
  summaries[DECL_UID(body->decl)] = plan.summary;
  if (plan.explanation)
    fputs(plan.explanation, stderr);
  bool has_steps = plan.step_count > 0;
  if (has_steps)
    emit_plan(description, plan);
  if (has_steps && plan.leaves->is_wrapped)
    add_entry_gate(body, *plan.leaves);
  note_stack_frame(body, stack_frame_site(&unit_options(), &view, &plan));
  bool has_diverted = divert_calls(body);
  if (counts) {
    prepare_cfg(body);
    add_counters(body, description);
    free_dominance_info(CDI_DOMINATORS);
  }
  end_pipeline_on_unwinding(body);
  put_returns_twice_first(body);
  plan_free(&plan);
  if (!has_diverted && !has_steps && !counts)
    return 0;
  mark_virtual_operands_for_renaming(body);
  return counts ? TODO_update_ssa : TODO_update_ssa_only_virtuals;
}
