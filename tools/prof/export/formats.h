// Writers of other tools' formats. Each writes every pipeline of the profile, and leaves a failure
// of the stream for its caller to find.
#ifndef PROF_FORMATS_H
#define PROF_FORMATS_H

#include "model/profile.h"

void csv_write(const struct profile *profile, FILE *stream);
void folded_write(const struct profile *profile, FILE *stream);
void pprof_write(const struct profile *profile, FILE *stream);
void speedscope_write(const struct profile *profile, FILE *stream);
void tvm_write(const struct profile *profile, FILE *stream);

// One cell of text, and the comma after it.
void csv_put_text(FILE *stream, const char *text);

// A copy with control characters spelled out, for formats that have no escapes of their own or
// whose readers print names on a terminal.
char *formats_printable(const char *text);

#endif
