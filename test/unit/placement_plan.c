// Plans for one small function: an entry, a loop that was inlined from `stage`, and a return. Some
// cases put a call in the loop.
#include "placement.h"

#include "check.h"

enum { ENTRY, LOOP, EXIT };
enum { INTO_LOOP, PAST_LOOP, AROUND_LOOP, OUT_OF_LOOP };
enum { TEXT_BYTES = 512 };

struct example {
  struct fn_scope scopes[2];
  struct fn_loop loop;
  struct fn_block blocks[3];
  struct fn_call call;
  struct fn_description function; // without its arrays
  struct options options;
};

// A static function that calls nothing.
static struct example example(void) {
  return (struct example){
      .scopes = {{FN_NONE, {.name = "outer", .symbol = "outer"}},
                 {0, {.name = "stage", .symbol = "stage", .had_loop = true}}},
      .loop = {.parent = FN_NONE, .header = LOOP},
      .blocks = {{.dominator = FN_NONE, .loop = FN_NONE, .size = 12, .frequency = 1},
                 {.dominator = ENTRY, .loop = 0, .scope = 1, .size = 6, .frequency = 16},
                 {.dominator = ENTRY, .loop = FN_NONE, .frequency = 1, .end = FN_RETURNS}},
      .function = {.symbol = "outer", .may_wrap = true}};
}

static struct example visible(void) {
  struct example result = example();
  result.function.is_visible = true;
  return result;
}

static struct example calling(const char *callee, enum fn_reach reach) {
  struct example result = example();
  result.call = (struct fn_call){
      .block = LOOP, .scope = 1, .callee = callee, .name = callee, .offset = 2, .reach = reach};
  result.blocks[LOOP].size = 20;
  result.function.call_count = 1;
  return result;
}

#define APPEND(text, ...) snprintf((text) + strlen(text), TEXT_BYTES - strlen(text), __VA_ARGS__)

static void append_step(char *text, const struct plan_step *step) {
  static const char *const actions[] = {
      [PLAN_LEAVES] = "leaves",    [PLAN_MARK] = "mark",        [PLAN_ENTER] = "enter",
      [PLAN_ENTER_BOTH] = "enter", [PLAN_READ] = "read",        [PLAN_READ_OPEN] = "read_open",
      [PLAN_CHILD] = "child",      [PLAN_SET] = "set",          [PLAN_LEAVE] = "leave",
      [PLAN_TAIL_CALL] = "tail",   [PLAN_KNOWN_CALL] = "known", [PLAN_FORK] = "fork",
      [PLAN_SETJMP] = "setjmp",    [PLAN_SAVE] = "save",        [PLAN_RESTORE] = "restore"};
  static const char *const blocks[] = {"entry", "loop", "exit"};
  static const char *const edges[] = {"into", "past", "around", "out"};
  static const char *const by_call[] = {
      [PLAN_BEFORE_CALL] = "before", [PLAN_AROUND_CALL] = "call", [PLAN_AFTER_CALL] = "after"};
  const char *place = step->place >= PLAN_BEFORE_CALL ? by_call[step->place]
                      : step->place == PLAN_ON_EDGE   ? edges[step->at]
                                                      : blocks[step->at];
  APPEND(text, "%s(%s)@%s ", actions[step->action], step->site.name ? step->site.name : "", place);
}

static void append_leaves(char *text, const struct asm_leaves *leaves) {
  for (int i = 0; i < leaves->count; i++) {
    const struct asm_leaf *leaf = &leaves->items[i];
    if (leaf->parent != FN_NONE)
      APPEND(text, "%s/", leaves->items[leaf->parent].site.name);
    const char *gate = i == 0 && leaves->is_wrapped ? ":wrapped" : ":gate";
    APPEND(text, "%s%s%s ", leaf->site.name ? leaf->site.name : "-", leaf->has_gate ? gate : "",
           leaf->flags & PROF_LEAF_PINNED ? ":pinned" : "");
  }
}

// Each leaf is written as its parent, its name and its gate. Each step is written as an action, the
// name of its site and a place, except the first, which defines the leaves.
static void check_plan(const struct example *example, const char *leaves, const char *steps) {
  static const struct fn_edge edges[] = {[INTO_LOOP] = {ENTRY, LOOP, false},
                                         [PAST_LOOP] = {ENTRY, EXIT, false},
                                         [AROUND_LOOP] = {LOOP, LOOP, false},
                                         [OUT_OF_LOOP] = {LOOP, EXIT, false}};
  struct fn_description function = example->function;
  function.scopes = example->scopes;
  function.loops = &example->loop;
  function.blocks = example->blocks;
  function.edges = edges;
  function.calls = &example->call;
  function.scope_count = 2;
  function.loop_count = 1;
  function.block_count = 3;
  function.edge_count = 4;
  struct plan plan = placement_plan(&example->options, &function);
  char planned_leaves[TEXT_BYTES] = "";
  char planned_steps[TEXT_BYTES] = "";
  if (plan.step_count > 0) {
    CHECK_EQ(plan.steps[0].action, PLAN_LEAVES);
    append_leaves(planned_leaves, plan.leaves);
  }
  for (int i = 1; i < plan.step_count; i++)
    append_step(planned_steps, &plan.steps[i]);
  CHECK_STR(planned_leaves, leaves);
  CHECK_STR(planned_steps, steps);
  plan_free(&plan);
}

#define BOTH_MARKS "mark(outer)@entry mark(stage)@into "

static void function_without_callees_needs_only_marks(void) {
  struct example plain = example();
  check_plan(&plain, "outer outer/stage ", BOTH_MARKS);
}

static void few_instructions_go_unmarked(void) {
  struct example quick = example();
  quick.blocks[ENTRY].size = 2;
  check_plan(&quick, "outer outer/stage ", "mark(stage)@into ");
}

static void work_after_a_stage_is_marked_again(void) {
  struct example slow = example();
  slow.blocks[EXIT].size = 20;
  check_plan(&slow, "outer outer/stage ", BOTH_MARKS "mark(outer)@out ");
}

static void loop_belongs_to_the_function_that_had_one(void) {
  struct example stepper = example();
  stepper.scopes[1].source.had_loop = false;
  check_plan(&stepper, "outer ", "mark(outer)@entry ");
}

static void known_count_decides_about_a_stage(void) {
  struct example counted = example();
  counted.loop.max_trips = 4;
  check_plan(&counted, "outer ", "mark(outer)@entry ");
  counted.loop.max_trips = 1000;
  check_plan(&counted, "outer outer/stage ", BOTH_MARKS);
}

static void entry_gate_needs_no_steps(void) {
  struct example wrapped = visible();
  check_plan(&wrapped, "outer:wrapped outer/stage ", BOTH_MARKS);
}

static void inline_gate_spares_the_path_past_the_loop(void) {
  static const char steps[] = "enter(outer)@into leave()@out " BOTH_MARKS;
  struct example unwrapped = visible();
  unwrapped.function.may_wrap = false;
  check_plan(&unwrapped, "outer:gate outer/stage ", steps);
}

static void gate_is_inline_before_a_link(void) {
  struct example early = visible();
  early.function.awaits_link = true;
  check_plan(&early, "outer:gate outer/stage ",
             "save()@entry enter(outer)@into leave()@out " BOTH_MARKS "restore()@exit ");
  early.loop.max_trips = 4;
  check_plan(&early, "", "");
}

static void main_takes_its_token_at_entry(void) {
  struct example root = example();
  root.function.role = FN_MAIN;
  check_plan(&root, "outer:gate:pinned outer/stage ",
             "enter(outer)@entry leave()@exit " BOTH_MARKS);
}

static void callback_restores_the_word_for_its_caller(void) {
  struct example callback = example();
  callback.function.is_callback = true;
  check_plan(&callback, "outer:wrapped outer/stage ", "save()@entry " BOTH_MARKS "restore()@exit ");
}

#define STAGE_TOKEN "read_open(outer)@into child(stage)@into set()@into set()@out "

static void stage_takes_a_token_for_its_callees(void) {
  struct example caller = calling("helper", FN_REACH_INSIDE);
  check_plan(&caller, "outer:wrapped outer/stage ",
             STAGE_TOKEN "mark(outer)@entry mark(stage)@after ");
}

static void library_call_is_named_and_needs_no_token(void) {
  struct example caller = calling("cbrt", FN_REACH_OUTSIDE);
  caller.call.library = true;
  check_plan(&caller, "outer outer/stage stage/cbrt ",
             "mark(outer)@entry mark(cbrt)@before mark(stage)@after ");
}

static void indirect_call_runs_under_the_mark_of_its_caller(void) {
  struct example caller = calling(NULL, FN_REACH_UNKNOWN);
  check_plan(&caller, "outer:wrapped outer/stage ", STAGE_TOKEN BOTH_MARKS "mark(stage)@after ");
}

static void outlined_body_has_stages_but_no_row(void) {
  struct example body = example();
  body.function.role = FN_OUTLINED;
  check_plan(&body, "stage ", "mark()@entry mark(stage)@into ");
}

static void naked_function_is_left_alone(void) {
  struct example naked = visible();
  naked.function.role = FN_NAKED;
  check_plan(&naked, "", "");
}

int main(void) {
  function_without_callees_needs_only_marks();
  few_instructions_go_unmarked();
  work_after_a_stage_is_marked_again();
  loop_belongs_to_the_function_that_had_one();
  known_count_decides_about_a_stage();
  entry_gate_needs_no_steps();
  inline_gate_spares_the_path_past_the_loop();
  gate_is_inline_before_a_link();
  main_takes_its_token_at_entry();
  callback_restores_the_word_for_its_caller();
  stage_takes_a_token_for_its_callees();
  library_call_is_named_and_needs_no_token();
  indirect_call_runs_under_the_mark_of_its_caller();
  outlined_body_has_stages_but_no_row();
  naked_function_is_left_alone();
}
