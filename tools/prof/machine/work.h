// What the roofline and the estimate ask of a profile's rows.
#ifndef PROF_WORK_H
#define PROF_WORK_H

#include "machine/machine.h"
#include "table/table.h"

double work_flops(const struct profile_counters *counters, enum precision precision);
double work_bytes(const struct profile_counters *counters);
double work_vector_share(const struct profile_counters *counters);

// Calls alone are no work that a machine has a cost for.
bool work_is_counted(const struct profile_counters *counters);
bool work_is_in(const struct profile_pipeline *pipeline);

// Fails the command if no row has any.
void work_require(const struct profile *profile, const char *path);

// The mean number of threads that were in a row at once. One without samples has its caller's.
double work_threads(const struct profile_pipeline *pipeline, const struct profile_row *row);

// Ends a line with a row's name and, if there is room, its caller's.
void work_put_name(const struct table *table, const struct profile_pipeline *pipeline,
                   const struct profile_row *row, int used_columns);

// The start of a row's, or a pipeline's, object.
json_t *work_describe_row(const struct profile_pipeline *pipeline, const struct profile_row *row);
json_t *work_describe_pipeline(const struct profile *profile,
                               const struct profile_pipeline *pipeline);

// The time of rows without counts. Unsampled time is none of it: other rows have counted its work.
double work_uncounted_ns(const struct profile_pipeline *pipeline);

// The rows that took time and have no counts, the longest first.
void work_put_uncounted(const struct table *table, const struct profile_pipeline *pipeline);
json_t *work_describe_uncounted(const struct profile_pipeline *pipeline);

#endif
