// Decides where tokens and marks go. A pass describes each function, callees first where it can,
// and emits the steps of the plan that comes back. placement_survey.h lists the parts.
#ifndef PROF_POLICY_PLACEMENT_H
#define PROF_POLICY_PLACEMENT_H

#include "assembly.h"
#include "function.h"

#ifdef __cplusplus
extern "C" {
#endif

// Steps pass call-tree nodes to one another in numbered values. Each value is defined by one step,
// which is listed before its uses and dominates them.
enum plan_action {
  PLAN_LEAVES,     // ASM_LEAVES(site)
  PLAN_MARK,       // ASM_MARK(site)
  PLAN_SAVE,       // node = ASM_SAVE
  PLAN_RESTORE,    // ASM_RESTORE(node)
  PLAN_ENTER,      // parent = ASM_ENTER(site)
  PLAN_ENTER_BOTH, // parent, node = ASM_ENTER_BOTH(site)
  PLAN_READ,       // node = ASM_READ
  PLAN_READ_OPEN,  // node = ASM_READ_OPEN(site)
  PLAN_CHILD,      // node = ASM_CHILD(parent, site)
  PLAN_SET,        // ASM_SET(node)
  PLAN_LEAVE,      // ASM_LEAVE(node)
  // The rest are placed PLAN_AROUND_CALL.
  PLAN_TAIL_CALL,  // if (!parent || !ASM_IS_FIRST(parent)) return a copy of the call, as a tail
                   // call. The call itself stays, as an ordinary one.
  PLAN_KNOWN_CALL, // token = call_begin(ASM_GATE(site)); the call; call_end(token)
  PLAN_FORK,       // team = team_begin(site); the call, with its body wrapped; team_end(team)
  PLAN_SETJMP,     // mark = jump_mark(); the call; jump_landed(mark); ASM_SET(node)
};

// Steps at one place run in the order listed. Around one call, the order is before, around, after.
// A call that gets a step after or around it, or whose block's return gets one, is no tail call.
enum plan_place {
  PLAN_BLOCK_START, // after labels, phis and landing pads; in block 0, before pipeline_enter
  PLAN_BLOCK_END,   // before the closing branch or return, or the call that ends the block
  PLAN_ON_EDGE,     // never an abnormal one
  PLAN_BEFORE_CALL,
  PLAN_AROUND_CALL,
  PLAN_AFTER_CALL, // where it returns normally
};

struct plan_step {
  enum plan_action action;
  enum plan_place place;
  int at;           // the block, edge or call
  int parent, node; // values, or FN_NONE
  struct asm_site site;
};

// Its sites point into the description, so use it while that lives.
struct plan {
  struct plan_step *steps;
  int step_count;
  int value_count;
  bool values_in_memory; // a longjmp may arrive: keep the values in volatile stack slots
  struct fn_summary summary;
  char *explanation;         // lines to print on stderr; null without the `explain` option
  struct asm_leaves *leaves; // null if it has no steps. The policy's own, like the next
  char **names;
  int name_count;
};

struct plan placement_plan(const struct options *options, const struct fn_description *function);
void plan_free(struct plan *plan);

#ifdef __cplusplus
}
#endif

#endif
