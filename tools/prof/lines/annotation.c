#include "lines/annotation.h"

#include "lines/hot_spots.h"
#include "lines/source_text.h"
#include "model/confidence.h"
#include "model/text.h"
#include "model/units.h"
#include "read/filter.h"
#include "support/document.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TEXT_BYTES = 1000, SAMPLES_TO_JUDGE = 100 };

// A module, or a function to list, matters from this share of a pipeline; a line from this share of
// its function.
#define NOTABLE_SHARE 0.01

struct annotating {
  const struct annotation_options *options;
  struct resolver resolver;
  struct source_texts texts;
  json_t *warnings;
  struct catalog warned;
  struct hot_spots spots; // of the current pipeline
};

// Sources and debug information may hold any bytes, and JSON only UTF-8.
static json_t *any_text(const char *text) {
  if (!text)
    return NULL;
  char *copy = must(strndup(text, MOST_TEXT_BYTES));
  uint32_t code = 0;
  for (char *at = copy; *at;) {
    size_t length = text_decode(at, &code);
    if (!length)
      *at++ = '?';
    at += length;
  }
  json_t *value = must(json_string(copy));
  free(copy);
  return value;
}

// Takes over the text.
static void warn(struct annotating *state, char *text) {
  if (catalog_add(&state->warned, "%s", text) == json_array_size(state->warnings))
    document_append(state->warnings, any_text(text));
  free(text);
}

static double share_of(const struct annotating *state, uint64_t ns) {
  return state->spots.ns ? (double)ns / (double)state->spots.ns : 0;
}

static const struct address_module *module_of(const struct annotating *state, int32_t index) {
  return index == NO_MODULE ? NULL : &state->resolver.addresses->modules[index];
}

static bool is_wanted(const struct annotating *state, const struct hot_spot *spot) {
  const char *glob = state->options->function;
  return !glob || strcmp(glob, spot->frame.function) == 0 ||
         fnmatch(glob, spot->frame.function, 0) == 0;
}

static json_t *describe_position(const char *function, struct source_position position) {
  return must(json_pack("{so so* so*}", "function", any_text(function), "file",
                        any_text(position.file), "line",
                        position.line ? json_integer(position.line) : NULL));
}

static json_t *describe_spot(const struct annotating *state, const struct hot_spot *spot,
                             struct source_position position) {
  struct profile_pipeline whole = {.wall_ns = state->spots.ns, .samples = state->spots.samples};
  struct share share = confidence_share(&whole, spot->self_ns);
  const struct address_module *module = module_of(state, spot->module);
  json_t *out = describe_position(spot->frame.function, position);
  json_object_update_new(
      out,
      must(json_pack("{ss* sb sI sI sI sf sf sf sf}", "module", module ? module->path : NULL,
                     "inlined", !spot->has_own_code, "samples", (json_int_t)spot->samples,
                     "self_ns", (json_int_t)spot->self_ns, "total_ns", (json_int_t)spot->total_ns,
                     "share", share_of(state, spot->self_ns), "share_low", share.low, "share_high",
                     share.high, "total_share", share_of(state, spot->total_ns))));
  document_set(out, "no_line_ns", json_integer((json_int_t)spot->no_line_ns));
  return out;
}

// Null, with a warning if `is_needed`, where there is no text to show.
static const struct source_text *source_of(struct annotating *state, const struct hot_spot *line,
                                           bool is_needed) {
  const struct source_position *at = &line->frame.at;
  const struct address_module *module = module_of(state, line->module);
  const struct source_text *text =
      source_text_find(&state->texts, at->file, state->options->folders);
  if (text->error && is_needed)
    warn(state, must_format("%s cannot be read (%s). Give the folder of its sources with --search.",
                            at->file, strerror(text->error)));
  if (text->error)
    return NULL;
  if (at->line > text->line_count ||
      (module->modified_unix_s && text->modified_unix_s > module->modified_unix_s))
    warn(state, must_format("%s was changed or copied after %s was built, so its lines may have "
                            "moved.",
                            at->file, basename(module->path)));
  return text;
}

static json_t *describe_line(struct annotating *state, const struct hot_spot *line) {
  json_t *out = describe_spot(state, line, line->frame.at);
  const struct source_text *text = source_of(state, line, false);
  if (text && line->frame.at.line - 1 < text->line_count)
    document_set(out, "text", any_text(text->lines[line->frame.at.line - 1]));
  json_t *callers = json_array();
  for (size_t i = state->options->inlines ? line->hottest->depth - 1 : 0; i-- > 0;)
    document_append(
        callers, describe_position(line->hottest->frames[i].function, line->hottest->frames[i].at));
  document_set(out, "inlined_into", callers);
  return out;
}

static json_t *describe_lines(struct annotating *state) {
  const struct hot_list *lines = &state->spots.lines;
  json_t *out = json_array();
  for (size_t i = 0; i < lines->count && json_array_size(out) < state->options->rows; i++)
    if (lines->spots[i].self_ns && is_wanted(state, &lines->spots[i]))
      document_append(out, describe_line(state, &lines->spots[i]));
  return out;
}

static json_t *describe_functions(const struct annotating *state) {
  const struct hot_list *functions = &state->spots.functions;
  json_t *out = json_array();
  for (size_t i = 0; i < functions->count && json_array_size(out) < state->options->rows; i++) {
    const struct hot_spot *function = &functions->spots[i];
    if (is_wanted(state, function))
      document_append(out, describe_spot(state, function, function->frame.definition));
  }
  return out;
}

static int compare_modules(const void *left, const void *right) {
  const struct address_count *a = left;
  const struct address_count *b = right;
  return a->ns != b->ns ? (a->ns < b->ns) - (a->ns > b->ns) : a->module - b->module;
}

static json_t *describe_modules(struct annotating *state) {
  const struct hot_list *functions = &state->spots.functions;
  size_t count = state->resolver.addresses->module_count;
  struct address_count *sums = must_allocate(count, sizeof *sums);
  json_t *out = json_array();
  for (const struct hot_spot *spot = functions->spots;
       spot && spot < functions->spots + functions->count; spot++) {
    if (spot->module == NO_MODULE)
      continue;
    sums[spot->module].module = spot->module;
    sums[spot->module].ns += spot->self_ns;
  }
  qsort(sums, count, sizeof *sums, compare_modules);
  for (const struct address_count *sum = sums; sum < sums + count && sum->ns; sum++) {
    double share = share_of(state, sum->ns);
    const char *problem = state->resolver.modules[sum->module].problem;
    document_append(out, json_pack("{ss sI sf}", "path", module_of(state, sum->module)->path,
                                   "self_ns", (json_int_t)sum->ns, "share", share));
    if (share >= NOTABLE_SHARE && problem)
      warn(state, must_copy(problem));
  }
  free(sums);
  return out;
}

// The line of a function with the most time, whose file is the one to list; null if it has none.
static const struct hot_spot *main_line(const struct hot_list *lines, size_t function) {
  const struct hot_spot *best = NULL;
  for (const struct hot_spot *line = lines->spots; line && line < lines->spots + lines->count;
       line++)
    if (line->function == function && line->frame.at.line &&
        (!best || line->total_ns > best->total_ns))
      best = line;
  return best;
}

struct listed_line {
  const struct hot_spot *spot;
  bool is_shown;
};

// By line number: the function's first line, and its notable ones with their context.
static struct listed_line *choose_lines(const struct annotating *state,
                                        const struct hot_spot *function, const char *file,
                                        size_t line_count) {
  const struct hot_list *lines = &state->spots.lines;
  const size_t context = state->options->context;
  struct listed_line *listed = must_allocate(line_count + 1, sizeof *listed);
  struct source_position first = function->frame.definition;
  if (first.file == file && first.line <= line_count)
    listed[first.line].is_shown = true;
  for (const struct hot_spot *line = lines->spots; line && line < lines->spots + lines->count;
       line++) {
    size_t at = line->frame.at.line;
    if (line->function != function->function || line->frame.at.file != file || !at ||
        at > line_count)
      continue;
    listed[at].spot = line;
    if ((double)line->total_ns < NOTABLE_SHARE * (double)function->total_ns)
      continue;
    for (size_t i = at > context ? at - context : 1; i <= line_count && i <= at + context; i++)
      listed[i].is_shown = true;
  }
  return listed;
}

// Null without its source.
static json_t *describe_listing(struct annotating *state, const struct hot_spot *function,
                                const struct hot_spot *hottest) {
  const struct source_text *text = source_of(state, hottest, true);
  if (!text)
    return NULL;
  const char *file = hottest->frame.at.file;
  struct listed_line *listed = choose_lines(state, function, file, text->line_count);
  json_t *lines = json_array();
  for (size_t i = 1; i <= text->line_count; i++) {
    const struct hot_spot *spot = listed[i].spot;
    if (listed[i].is_shown)
      document_append(lines, json_pack("{sI so sf sf}", "line", (json_int_t)i, "text",
                                       any_text(text->lines[i - 1]), "share",
                                       spot ? share_of(state, spot->self_ns) : 0, "total_share",
                                       spot ? share_of(state, spot->total_ns) : 0));
  }
  free(listed);
  struct source_position definition = function->frame.definition;
  json_t *out = describe_spot(
      state, function, definition.file == file ? definition : (struct source_position){file, 0});
  document_set(out, "lines", lines);
  return out;
}

static json_t *describe_listings(struct annotating *state) {
  const struct hot_list *functions = &state->spots.functions;
  json_t *out = json_array();
  for (size_t i = 0, tried = 0; i < functions->count && tried < state->options->listings; i++) {
    const struct hot_spot *function = &functions->spots[i];
    if (!is_wanted(state, function) ||
        (!state->options->function && share_of(state, function->total_ns) < NOTABLE_SHARE))
      continue;
    const struct hot_spot *hottest = main_line(&state->spots.lines, function->function);
    json_t *listing = hottest ? describe_listing(state, function, hottest) : NULL;
    if (listing)
      document_append(out, listing);
    tried += hottest != NULL;
  }
  return out;
}

// Program counters have no callers, so the nearest to a focus is the functions that it left time
// in.
static struct catalog list_focus(const struct profile *profile,
                                 const struct address_pipeline *sampled) {
  struct catalog names = {0};
  const struct profile_pipeline *table = NULL;
  for (size_t i = 0; profile && (table = profile_table_at(profile, i)); i++) {
    // The process has the program counters of every thread.
    if (!sampled->process && strcmp(table->name, sampled->name) != 0)
      continue;
    for (const struct profile_row *row = table->rows; row < table->rows + table->row_count; row++)
      if (row->self_ns || row->thread_ns)
        catalog_add(&names, "%.*s", hot_spots_function_length(row->name), row->name);
  }
  return names;
}

static json_t *describe_pipeline(struct annotating *state,
                                 const struct address_pipeline *pipeline) {
  const struct annotation_options *options = state->options;
  struct catalog focus = list_focus(options->focus, pipeline);
  state->spots =
      hot_spots_make(&state->resolver, pipeline, options->inlines, options->focus ? &focus : NULL);
  catalog_free(&focus);
  json_t *out =
      must(json_pack("{ss ss ss sb sI sI}", "name", pipeline->name, "symbol", pipeline->symbol,
                     "file", pipeline->file, "process", pipeline->process, "samples",
                     (json_int_t)state->spots.samples, "cpu_ns", (json_int_t)state->spots.ns));
  document_set(out, "no_line_ns", json_integer((json_int_t)state->spots.no_line_ns));
  document_set(out, "modules", describe_modules(state));
  document_set(out, "functions", describe_functions(state));
  document_set(out, "lines", describe_lines(state));
  document_set(out, "listings", describe_listings(state));
  hot_spots_free(&state->spots);
  return out;
}

struct ranked {
  const struct address_pipeline *pipeline;
  uint64_t ns;
};

static int compare_pipelines(const void *left, const void *right) {
  const struct ranked *a = left;
  const struct ranked *b = right;
  if (a->pipeline->process != b->pipeline->process)
    return a->pipeline->process - b->pipeline->process;
  if (a->ns != b->ns)
    return a->ns > b->ns ? -1 : 1;
  return strcmp(a->pipeline->name, b->pipeline->name);
}

// The marked ones by their time, then the process.
static json_t *describe_pipelines(struct annotating *state, const struct addresses *addresses) {
  struct ranked *order = must_allocate(addresses->pipeline_count, sizeof *order);
  size_t count = 0;
  for (size_t i = 0; i < addresses->pipeline_count; i++) {
    const struct address_pipeline *pipeline = &addresses->pipelines[i];
    struct profile_pipeline named = {.name = pipeline->name, .process = pipeline->process};
    if (!filter_matches_pipeline(state->options->pipeline, &named))
      continue;
    order[count++].pipeline = pipeline;
    for (size_t j = 0; j < pipeline->count; j++)
      order[count - 1].ns += pipeline->counts[j].ns;
  }
  qsort(order, count, sizeof *order, compare_pipelines);
  json_t *out = json_array();
  for (size_t i = 0; i < count; i++)
    if (i < state->options->pipelines || order[i].pipeline->process)
      document_append(out, describe_pipeline(state, order[i].pipeline));
  if (count > json_array_size(out))
    warn(state,
         must_format("%s with less time left out. Ask for one with prof lines --pipeline.",
                     figure_things(count - json_array_size(out), "pipeline", "pipelines").text));
  free(order);
  return out;
}

static const char *method_of(const struct addresses *addresses) {
  const uint64_t *samples = addresses->samples;
  if (samples[METHOD_PERF_EVENT] && samples[METHOD_CPU_TIMER])
    return "mixed";
  return address_method_names[samples[METHOD_CPU_TIMER] ? METHOD_CPU_TIMER : METHOD_PERF_EVENT];
}

// A timer's sample stands for all the time since the last, so few samples may still cover it all.
static bool misses_much_time(const struct addresses *addresses) {
  if (!addresses->samples[METHOD_CPU_TIMER])
    return true;
  double sampled_ns = 0;
  for (size_t i = 0; i < addresses->pipeline_count; i++)
    for (size_t j = 0; addresses->pipelines[i].process && j < addresses->pipelines[i].count; j++)
      sampled_ns += (double)addresses->pipelines[i].counts[j].ns;
  return sampled_ns < 0.8 * (double)addresses->cpu_ns;
}

static void judge_rate(struct annotating *state, const struct addresses *addresses) {
  if (addresses_reached_hz(addresses) >= 0.8 * addresses->rate_hz ||
      addresses->rate_hz * (double)addresses->cpu_ns < SAMPLES_TO_JUDGE * 1e9)
    return;
  bool has_timers = addresses->samples[METHOD_CPU_TIMER];
  if (has_timers)
    warn(state, must_copy("perf_event was refused, and CPU timers fire only at the kernel's ticks. "
                          "For more samples, run for longer or allow perf_event_open."));
  if (misses_much_time(addresses))
    warn(state,
         must_format("Over a fifth of the CPU time has no samples: it was spent %s. Shares "
                     "are of the rest.",
                     has_timers ? "in threads that ended within a few of the kernel's ticks"
                                : "in the kernel, or in threads that ended within one period"));
}

json_t *annotation_make(const struct addresses *addresses,
                        const struct annotation_options *options) {
  struct annotating state = {.options = options,
                             .resolver = resolver_make(addresses, options->folders),
                             .warnings = must(json_array())};
  judge_rate(&state, addresses);
  json_t *pipelines = describe_pipelines(&state, addresses);
  resolver_free(&state.resolver);
  source_texts_free(&state.texts);
  catalog_free(&state.warned);
  return must(json_pack("{ss si ss sf sf so so}", "format", "prof-lines", "version",
                        ANNOTATION_VERSION, "method", method_of(addresses), "rate_hz",
                        addresses->rate_hz, "reached_hz", addresses_reached_hz(addresses),
                        "warnings", state.warnings, "pipelines", pipelines));
}
