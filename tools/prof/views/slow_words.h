// What --slow says of its findings, in the table, in JSON and on the page. Texts are from malloc.
#ifndef PROF_SLOW_WORDS_H
#define PROF_SLOW_WORDS_H

#include "model/units.h"
#include "views/slow_runs.h"

enum { MOST_HOTTEST_COLUMNS = 36 };

bool slow_names_a_row(const struct slow_contrast *contrast);

// The owner's wait that a thread row explains, maybe through other threads' waits.
const struct profile_row *slow_wait_of(const struct profile_row *rows,
                                       const struct profile_row *thread);

struct figure slow_signed_duration(double ns);

char *slow_summary(const struct slow_contrast *contrast);
char *slow_finding(const struct slow_contrast *contrast);
char *slow_step_finding(const struct slow_contrast *step);

// Null unless a step of the tail names a stage that the slowest runs do not.
char *slow_aside(const struct slow_analysis *analysis);

// Null if the run has no sample.
char *slow_hottest_label(const struct profile_pipeline *pipeline,
                         const struct profile_slow_run *run);

#endif
