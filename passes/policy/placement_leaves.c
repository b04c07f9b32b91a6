// Lists a function's leaves: one for each of its rows, and one for each callee that a row names.
#include "allocators.h"
#include "call_place.h"
#include "placement_survey.h"

#include <stdlib.h>
#include <string.h>

// After the name of a call that has a row of another kind while it waits.
#define NO_WAIT_SUFFIX " (no wait)"

static int add_leaf(struct asm_leaves *leaves, struct asm_leaf leaf) {
  uint64_t hash = leaf.site.name ? asm_site_identity(&leaf.site) : 0;
  if (leaf.parent != FN_NONE)
    hash = prof_identity(hash + (2 * (uint64_t)leaves->items[leaf.parent].id), "");
  leaf.id = (uint32_t)hash; // odd; even ones are the runtime's
  leaves->name = prof_identity(leaves->name + hash + ((uint64_t)leaf.flags << 1),
                               leaf.site.file ? leaf.site.file : "");
  leaves->items[leaves->count] = leaf;
  return leaves->count++;
}

static enum prof_site_kind kind_of_scope(const struct survey *survey, int scope) {
  enum verdict verdict = survey->scopes[scope].verdict;
  enum function_mark mark = survey->fn->scopes[scope].source.mark;
  if (verdict == ROW_PIPELINE)
    return PROF_SITE_PIPELINE;
  if (verdict == ROW_KEPT && mark != MARK_KEEP)
    return mark == MARK_WAIT ? PROF_SITE_SPIN : PROF_SITE_WORKER;
  return PROF_SITE_FUNCTION;
}

static uint8_t flags_of_function(const struct survey *survey) {
  uint8_t flags = 0;
  for (int i = 1; i < survey->fn->scope_count; i++)
    flags |= has_token(survey, i) ? PROF_LEAF_STAGE_TOKENS : 0;
  return flags;
}

// A function with no row has a leaf only to tell that to callers in other files.
static void add_rows(struct survey *survey, struct asm_leaves *leaves) {
  const struct fn_description *fn = survey->fn;
  uint8_t flags = flags_of_function(survey);
  for (int i = 0; i < fn->scope_count; i++) {
    const struct fn_source *source = &fn->scopes[i].source;
    struct asm_leaf leaf = {.parent = FN_NONE,
                            .flags = flags | (has_token(survey, i) ? 0 : PROF_LEAF_NO_TOKEN)};
    if (i == 0) {
      leaf.linker_name = fn->is_visible ? fn->symbol : NULL;
      leaf.has_gate = has_token(survey, 0);
      leaf.flags |= survey->is_pinned ? PROF_LEAF_PINNED : 0;
    } else {
      leaf.parent = survey->scopes[survey->scopes[fn->scopes[i].parent].row].leaf;
    }
    if (has_row(survey, i))
      leaf.site = (struct asm_site){kind_of_scope(survey, i), source->name, source->symbol,
                                    source->file, .line = source->line};
    int index = leaf.site.name || leaf.linker_name ? add_leaf(leaves, leaf) : FN_NONE;
    survey->scopes[i].leaf = has_row(survey, i) ? index : FN_NONE;
  }
}

// Overloads share a row, and so do the spellings of a known call.
static struct asm_leaf leaf_of_call(const struct survey *survey, struct plan *plan, int index) {
  const struct fn_call *call = &survey->fn->calls[index];
  const struct call_survey *found = &survey->calls[index];
  struct asm_leaf leaf = {.site = {PROF_SITE_LIBRARY, call->name},
                          .linker_name = call->callee,
                          .parent = survey->scopes[row_of_call(survey, index)].leaf,
                          .flags = PROF_LEAF_CALL};
  if (found->is_known && found->known.is_stand_in) {
    leaf.site.name = plan_keep_name(plan, found->known.name, NO_WAIT_SUFFIX);
  } else if (found->is_known) {
    enum prof_site_kind kind = leaf.site.kind = found->known.kind;
    leaf.site.name = plan_keep_name(plan, found->known.name, "");
    leaf.has_gate = true;
    if ((kind != PROF_SITE_LIBRARY && kind != PROF_SITE_BLOCKED) || survey->options->counters)
      leaf.flags |= PROF_LEAF_PINNED;
    char place[CALL_PLACE_BYTES];
    if (kind == PROF_SITE_OFFLOAD)
      leaf.site.file = plan_keep_name(plan, call_place(survey->fn, index, place), "");
  } else if (found->allocates) {
    leaf.site.name = stand_in_under(survey->options, call->callee)->name;
  }
  leaf.site.symbol = leaf.site.name;
  return leaf;
}

// Calls are looked up among those of their row, which `latest` and `earlier` chain together.
static void add_calls(struct survey *survey, struct plan *plan) {
  const struct fn_description *fn = survey->fn;
  struct asm_leaves *leaves = plan->leaves;
  int *latest = survey_array(fn->scope_count, sizeof *latest);
  int *earlier = survey_array(fn->scope_count + fn->call_count, sizeof *earlier);
  for (int i = 0; i < fn->call_count; i++) {
    struct call_survey *found = &survey->calls[i];
    found->leaf = FN_NONE;
    bool is_last = i + 1 == survey->blocks[fn->calls[i].block + 1].first_call;
    bool is_throw = is_last && fn->calls[i].callee && strstr(fn->calls[i].callee, "throw");
    bool is_named =
        found->effect == CALL_NAMED && (!survey->blocks[fn->calls[i].block].is_cold || is_throw);
    if (!is_named && !found->is_known)
      continue;
    struct asm_leaf leaf = leaf_of_call(survey, plan, i);
    int *first = &latest[row_of_call(survey, i)];
    int same = leaf.site.file ? 0 : *first;
    while (same && strcmp(leaves->items[same - 1].linker_name, leaf.linker_name) != 0)
      same = earlier[same - 1];
    if (!same) {
      same = add_leaf(leaves, leaf) + 1;
      earlier[same - 1] = *first;
      *first = same;
    }
    found->leaf = same - 1;
  }
  free(latest);
  free(earlier);
}

static void note_callees(const struct survey *survey, struct asm_leaves *leaves) {
  for (int i = 0; i < survey->fn->call_count; i++) {
    const struct call_survey *found = &survey->calls[i];
    if (survey->blocks[survey->fn->calls[i].block].is_cold ||
        (!found->needs_token && found->effect != CALL_MARKS))
      continue;
    for (int leaf = survey->scopes[row_of_call(survey, i)].leaf; leaf != FN_NONE;
         leaf = leaves->items[leaf].parent)
      leaves->items[leaf].flags |= PROF_LEAF_HAS_CALLEES;
  }
}

void survey_leaves(struct survey *survey, struct plan *plan) {
  const struct fn_description *fn = survey->fn;
  plan->leaves = survey_array(1, sizeof *plan->leaves);
  *plan->leaves = (struct asm_leaves){
      .items = survey_array(fn->scope_count + fn->call_count, sizeof(struct asm_leaf)),
      .name = prof_identity(has_token(survey, 0), fn->symbol),
      .is_wrapped = survey->is_wrapped,
      .may_travel = fn->awaits_link};
  add_rows(survey, plan->leaves);
  if (plan->leaves->count)
    plan->leaves->items[plan->leaves->count - 1].flags |= PROF_LEAF_LAST_STAGE;
  add_calls(survey, plan);
  note_callees(survey, plan->leaves);
}

struct asm_site leaf_site(const struct plan *plan, int leaf) {
  struct asm_site site = leaf == FN_NONE ? (struct asm_site){0} : plan->leaves->items[leaf].site;
  site.leaves = plan->leaves;
  site.leaf = leaf;
  return site;
}
