#include "base/warning.h"

#include <stdio.h>

#include "base/atomic.h"

static const struct {
  const char *code, *text;
} warnings[WARNINGS] = {
    [WARNING_REGION_MISMATCH] = {"region_mismatch",
                                 "prof_region_end does not match the innermost open region. End "
                                 "regions in reverse order, on their own thread."},
    [WARNING_PIPELINE_MISMATCH] =
        {"pipeline_mismatch", "prof_pipeline_end has no prof_pipeline_begin on its thread. To "
                              "cross threads, use prof_pipeline_open and prof_pipeline_close."},
    [WARNING_NEVER_ENDED] =
        {"never_ended", "A prof_pipeline_begin was never ended, so that run took in all later ones "
                        "on its thread. End it on every path, or mark a function PROF_PIPELINE."},
    [WARNING_TASK_MISMATCH] = {"task_mismatch", "prof_task_leave has no prof_task_enter on its "
                                                "thread. Pair the two."},
    [WARNING_STRAY_QUERY] = {"stray_query", "prof_query was called outside any pipeline, and "
                                            "ignored. Mark its function PROF_PIPELINE."},
    [WARNING_UNMATCHED_OPTION] =
        {"unmatched_option",
         "This matched no function in the program. Give the whole name as a table shows it, with "
         "its namespaces, and compile the file that defines it with the option."},
    [WARNING_BAD_RATE] = {"bad_rate", "prof_set_rate was ignored. Give it 0, or from 0.01 to "
                                      "100000 samples a second."},
    [WARNING_BEFORE_LTO] =
        {"before_lto",
         "Tokens went in before link-time optimisation, and can keep it from vectorising a loop. "
         "Build with the flags from: prof flags clang -flto -fuse-ld=lld"},
    [WARNING_LATE_TICKS] = {"late_ticks", "The sampler ran late and missed over a fifth of its "
                                          "ticks. Lower PROF_RATE, or leave it a free core."},
    [WARNING_REAL_TIME] = {"real_time",
                           "A real-time thread kept the sampler off its only processor, so that "
                           "thread's work has few rows or none. Give its container one processor "
                           "more, or run it under the normal policy."},
    [WARNING_STALLED_LOOPS] =
        {"stalled_loops",
         "The sampler had no free core and stalled short parallel loops. Their times and waiting "
         "hold, but the rows inside them may be far off. Run with one thread fewer."},
    [WARNING_SLOWED] = {"slowed", "The sampler slowed itself, as there are too many threads to "
                                  "visit at this rate. Run for longer to get more samples."},
    [WARNING_NO_SAMPLER] = {"no_sampler",
                            "The sampler thread could not start, so from then on only run times "
                            "were measured. Raise the limit on threads or memory. A sandbox or a "
                            "new PID namespace may also forbid threads."},
    [WARNING_LINES_REFUSED] = {"lines_refused",
                               "PROF_LINES could not sample every thread. Allow perf_event_open "
                               "and more locked memory, or leave SIGURG unblocked and unhandled."},
    [WARNING_LINES_LOST] = {"lines_lost", "The sampler ran late and lost program counters. Lower "
                                          "PROF_RATE, or leave it a free core."},
    [WARNING_LINES_LIMIT] = {"lines_limit", "PROF_LINES saw too many addresses or libraries, and "
                                            "the rest are (unknown code). Profile a shorter run."},
    [WARNING_NO_MEMORY] = {"no_memory", "The profiler ran out of memory, so some rows or runs are "
                                        "billed to their callers. Profile less code, with skip=."},
    [WARNING_TREE_LIMIT] = {"tree_limit", "The call tree passed its limit of size or depth, and "
                                          "the rest is in (other calls). Prune it with skip=."},
    [WARNING_COUNTED_PATHS] = {"counted_paths",
                               "Too many call paths have exact counts, so small ones count in "
                               "(other calls). Totals hold. Prune the tree with skip=."},
    [WARNING_NAME_LIMIT] = {"name_limit", "There are too many distinct names, and the later ones "
                                          "are merged. Keep ids and counters out of names."},
    [WARNING_KERNEL_LIMIT] = {"kernel_limit",
                              "Too many kernels are unfinished at once, and further "
                              "ones are not timed. Wait for the device more often."},
    [WARNING_NESTING_LIMIT] = {"nesting_limit", "Regions, pipelines and tasks nest too deeply, and "
                                                "the deepest are ignored. Look for a missing end."},
    [WARNING_INVOCATION_LIMIT] = {"invocation_limit",
                                  "Too many invocations are open at once, and further ones are "
                                  "ignored. Look for a missing prof_pipeline_close."},
    [WARNING_PARAMETER_LIMIT] = {"parameter_limit", "An invocation has too many parameters, and "
                                                    "the later ones are ignored. Set fewer."},
};

static const char *subjects[WARNINGS]; // null until raised

void warning_raise(enum warning warning, const char *subject) {
  const char *none = NULL;
  if (!warning_is_raised(warning))
    COMPARE_SWAP(subjects[warning], none, subject ? subject : "");
}

void warning_replace(enum warning warning, const char *subject) {
  RELEASE(subjects[warning], subject);
}

void warning_forget_all(void) {
  for (int i = 0; i < WARNINGS; i++)
    subjects[i] = NULL;
}

bool warning_is_raised(enum warning warning) {
  return ACQUIRE(subjects[warning]) != NULL;
}

const char *warning_code(enum warning warning) {
  return warnings[warning].code;
}

char *warning_text(enum warning warning) {
  const char *subject = ACQUIRE(subjects[warning]);
  const char *text = warnings[warning].text;
  char *result;
  int size = subject && *subject ? asprintf(&result, "\"%s\": %s", subject, text)
                                 : asprintf(&result, "%s", text);
  return size < 0 ? NULL : result;
}
