// Writers of other tools' formats. Each writes every table of the profile, and leaves a failure
// of the stream for its caller to find. commands/export.c lists them.
#ifndef PROF_FORMATS_H
#define PROF_FORMATS_H

#include "model/profile.h"
#include "views/printable.h"

void csv_write(const struct profile *profile, FILE *stream);
void folded_write(const struct profile *profile, FILE *stream);
void pprof_write(const struct profile *profile, FILE *stream);
void speedscope_write(const struct profile *profile, FILE *stream);
void tvm_write(const struct profile *profile, FILE *stream);

#endif
