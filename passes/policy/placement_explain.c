// The text of the `explain` option: a line for the function, and one for each stage inlined into
// it.
#include "placement_survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const REASONS[] = {
    [NO_ROW_NO_LOOP] = "it has no loop, so it is billed to its caller",
    [NO_ROW_SKIPPED] = "skipped, as PROF_SKIP or skip= asks",
    [NO_ROW_NAKED] = "it is naked",
    [NO_ROW_RESOLVER] = "it is an ifunc resolver",
    [NO_ROW_OUTLINED] = "an OpenMP body, which is billed to its parallel loop",
    [NO_ROW_GENERATED] = "the compiler made it",
    [NO_ROW_WRAPPER] = "part of prof.h",
    [NO_ROW_STANDARD] = "part of the standard library",
    [NO_ROW_AWAITS_LINK] = "it is small, and an LTO link without the plugin may yet inline it",
    [ROW_MAIN] = "it is main",
    [ROW_PIPELINE] = "it is a pipeline",
    [ROW_KEPT] = "kept, as PROF_KEEP or keep= asks",
    [ROW_FUNCTION] = "it is a function",
    [ROW_LOOP] = "it has a loop",
    [ROW_KNOWN_CALL] = "it makes a known library call",
    [ROW_FORK] = "it starts a parallel loop",
    [ROW_HAND_OFF] = "it starts a thread or task",
    [ROW_BUFFER] = "it allocates a Func's buffer",
    [ROW_CALLS] = "it makes calls for main, a pipeline or a kept function",
    [ROW_PATH] = "a stage is inlined into it",
};

static const char *token_text(const struct survey *survey, int scope) {
  if (!has_token(survey, scope))
    return has_row(survey, scope) && survey->is_dropped
               ? "; no token, as feedback found it too costly"
               : "";
  return survey->is_pinned ? "; a token" : "; a token unless it runs very often";
}

static void explain_scope(const struct survey *survey, int scope, FILE *out) {
  const struct fn_source *source = &survey->fn->scopes[scope].source;
  fputs("libprof: ", out);
  if (source->file && source->line)
    fprintf(out, "%s:%u: ", source->file, source->line);
  else if (source->file)
    fprintf(out, "%s: ", source->file);
  fputs(source->name, out);
  if (scope != 0)
    fprintf(out, " (inlined into %s)", survey->fn->scopes[0].source.name);
  fprintf(out, ": %s: %s%s\n", has_row(survey, scope) ? "row" : "no row",
          REASONS[survey->scopes[scope].verdict], token_text(survey, scope));
}

static bool repeats_earlier_line(const struct survey *survey, int scope) {
  const struct fn_scope *scopes = survey->fn->scopes;
  for (int i = scope - 1; i > 0; i--) {
    if (survey->scopes[i].verdict == survey->scopes[scope].verdict &&
        strcmp(scopes[i].source.symbol, scopes[scope].source.symbol) == 0)
      return true;
  }
  return false;
}

char *survey_explanation(const struct survey *survey) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out)
    abort();
  explain_scope(survey, 0, out);
  for (int i = 1; i < survey->fn->scope_count; i++) {
    if (survey->scopes[i].verdict != NO_ROW_STANDARD && !repeats_earlier_line(survey, i))
      explain_scope(survey, i, out);
  }
  if (fclose(out) != 0)
    abort();
  return text;
}
