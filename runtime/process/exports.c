// Everything that the runtime shows the outside: the tables for instrumented modules and for
// prof.h, and the same calls by name, for languages that cannot include a C header.
#include "base/host_state.h"
#include "base/output.h"
#include "calls/divert.h"
#include "core/call.h"
#include "core/frame.h"
#include "core/invocation.h"
#include "core/parameter.h"
#include "core/region.h"
#include "core/task.h"
#include "core/team.h"
#include "features/metrics/metric_list.h"
#include "features/trace/trace.h"
#include "process/control.h"
#include "process/lifecycle.h"
#include "process/link_namespace.h"
#include "process/notes.h"
#include "process/report.h"

#define EXPORT __attribute__((visibility("default")))

void enter_entry(void); // in core/miss_entry.S
void leave_entry(void);
void wrap_entry(void);

static const struct prof_hooks hooks = {
    .pipeline_enter = invocation_enter,
    .leave = frame_leave,
    .query_if = invocation_query_if,
    .jump_mark = frame_jump_mark,
    .jump_landed = frame_jump_landed,
    .call_begin = call_begin_at,
    .call_end = call_end,
    .team_begin = team_begin,
    .team_end = team_end,
    .member_enter = team_member_enter,
    .member_run = team_member_run,
    .divert = divert,
    .divert_lock = divert_lock,
    .team_closure = team_closure,
    .unwinding = frame_unwinding,
    .detach = leaves_detach,
};

// The name, its implementation, its parameters and arguments and, if it has a result, the type and
// the value when the process is not profiled.
#define CALLS(ACTION, QUESTION)                                                                    \
  ACTION(pipeline_begin, invocation_begin, (const char *name), (name))                             \
  ACTION(pipeline_end, invocation_end, (void), ())                                                 \
  QUESTION(pipeline_open, invocation_open, (const char *name), (name), prof_task, (prof_task){0})  \
  ACTION(pipeline_close, invocation_close, (prof_task task), (task))                               \
  QUESTION(task_capture, task_capture, (void), (), prof_task, (prof_task){0})                      \
  ACTION(task_enter, task_enter, (prof_task task), (task))                                         \
  ACTION(task_leave, task_leave, (void), ())                                                       \
  ACTION(query, invocation_query, (void), ())                                                      \
  ACTION(region_begin, region_begin, (const char *name), (name))                                   \
  ACTION(region_end, region_end, (const char *name), (name))                                       \
  QUESTION(scope_begin, region_begin_scope, (const char *name), (name), uint64_t, 0)               \
  ACTION(scope_end, frame_leave, (uint64_t mark), (mark))                                          \
  ACTION(param, parameter_set_number, (const char *name, double value), (name, value))             \
  ACTION(param_text, parameter_set_text, (const char *name, const char *text), (name, text))       \
  ACTION(config, control_configure, (const char *key, const char *text), (key, text))              \
  ACTION(start, control_start, (void), ())                                                         \
  ACTION(stop, control_stop, (void), ())                                                           \
  ACTION(reset, control_reset, (void), ())                                                         \
  ACTION(set_rate, control_set_rate, (double hz), (hz))                                            \
  QUESTION(report, report_to_stream, (FILE * stream), (stream), int, -1)                           \
  QUESTION(save, report_save, (const char *path), (path), int, -1)                                 \
  QUESTION(json, report_json, (void), (), char *, NULL)                                            \
  QUESTION(metric_add, metric_list_add, (const struct prof_metric *metric), (metric), int, 0)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TABLE_ENTRY(name, implementation, ...) .name = implementation,
#define EXPORT_ACTION(name, implementation, parameters, arguments)                                 \
  EXPORT void libprof_##name parameters {                                                          \
    if (lifecycle_start())                                                                         \
      implementation arguments;                                                                    \
  }
#define EXPORT_QUESTION(name, implementation, parameters, arguments, type, otherwise)              \
  EXPORT type libprof_##name parameters {                                                          \
    return lifecycle_start() ? implementation arguments : otherwise;                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

static const struct libprof_calls calls = {.pipeline_begin_at = trace_pipeline_begin_at,
                                           .region_begin_at = region_begin_at,
                                           .scope_begin_at = region_begin_scope_at,
                                           CALLS(TABLE_ENTRY, TABLE_ENTRY)};
CALLS(EXPORT_ACTION, EXPORT_QUESTION)

const struct libprof_calls *libprof_linked_calls(void) {
  return lifecycle_start() ? &calls : NULL;
}

static void warn_of_version(uint32_t abi_version) {
  static bool has_warned;
  if (EXCHANGE(has_warned, true))
    return;
  struct host_state host_state;
  host_state_save(&host_state);
  output_warn("some code was built by another release of libprof (ABI %u; this runtime has %d) and "
              "is not profiled. Rebuild it, or load the runtime that came with its plugin.",
              abi_version, PROF_ABI_VERSION);
  host_state_restore(&host_state);
}

EXPORT const void *libprof_attach(uint32_t abi_version, uint32_t hook_bytes,
                                  struct prof_module *modules, struct prof_module *end,
                                  const char *build, const struct prof_leaves *leaves) {
  if (!lifecycle_start())
    return NULL;
  if (abi_version != PROF_ABI_VERSION || hook_bytes > sizeof hooks) {
    warn_of_version(abi_version);
    return NULL;
  }
  label_note_build(build);
  const struct libprof_calls *its_calls =
      notes_read(modules) ? &calls : link_namespace_calls(&calls, modules);
  void (*miss)(void) = platform_miss_entry();
  for (struct prof_module *module = modules; module < end; module++) {
    module->miss = miss;
    module->enter = enter_entry;
    module->leave = leave_entry;
    module->wrap = wrap_entry;
    module->calls = its_calls;
    RELEASE(module->hooks, &hooks);
    RELEASE(module->token_offset, (char *)&this_thread.token - (char *)__builtin_thread_pointer());
  }
  leaves_attach(leaves, modules, end);
  return its_calls;
}
