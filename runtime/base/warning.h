// Things that the user should know about a run. Each is reported once, with the figures.
#ifndef PROF_WARNING_H
#define PROF_WARNING_H

#include <stdbool.h>

enum warning {
  WARNING_REGION_MISMATCH,
  WARNING_PIPELINE_MISMATCH,
  WARNING_NEVER_ENDED,
  WARNING_TASK_MISMATCH,
  WARNING_STRAY_QUERY,
  WARNING_UNMATCHED_OPTION,
  WARNING_BAD_RATE,
  WARNING_BEFORE_LTO,
  WARNING_LATE_TICKS,
  WARNING_REAL_TIME,
  WARNING_STALLED_LOOPS,
  WARNING_SLOWED,
  WARNING_NO_SAMPLER,
  WARNING_LINES_REFUSED,
  WARNING_LINES_LOST,
  WARNING_LINES_LIMIT,
  WARNING_NO_MEMORY,
  WARNING_TREE_LIMIT,
  WARNING_COUNTED_PATHS,
  WARNING_NAME_LIMIT,
  WARNING_KERNEL_LIMIT,
  WARNING_NESTING_LIMIT,
  WARNING_INVOCATION_LIMIT,
  WARNING_PARAMETER_LIMIT,
  WARNINGS
};

// Signal-safe. The first `subject`, which may be null and must never be freed, goes in the text.
void warning_raise(enum warning warning, const char *subject);

// For a warning that can pass: gives it another subject, or with null takes it back.
void warning_replace(enum warning warning, const char *subject);

void warning_forget_all(void); // in the child of a fork

bool warning_is_raised(enum warning warning);
const char *warning_code(enum warning warning);
char *warning_text(enum warning warning); // from malloc; null without memory

#endif
