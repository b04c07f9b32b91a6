// Workload parameters. They stay with their invocation until it ends, so that a query leaves none.
// All but the summary are signal-safe and lock-free.
#ifndef PROF_PARAMETER_H
#define PROF_PARAMETER_H

#include "profile.h"
#include "tally.h"

void parameter_set_number(const char *name, double value);
void parameter_set_text(const char *name, const char *text);

// Takes them from a job that has ended, and adds them to the tally unless that is null.
void parameter_take_all(struct job *job, struct tally *tally);

// The values that a pipeline's parameters took, over all threads. False without memory.
bool parameter_summarize(const struct pipeline *pipeline, struct profile_pipeline *out);

#endif
