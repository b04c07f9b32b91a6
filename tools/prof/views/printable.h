// Names as text for other programs to read.
#ifndef PROF_PRINTABLE_H
#define PROF_PRINTABLE_H

#include <stdio.h>

// One CSV cell of text, and the comma after it.
void csv_put_text(FILE *stream, const char *text);

// A copy with control characters spelled out, for formats that have no escapes of their own or
// whose readers print names on a terminal.
char *formats_printable(const char *text);

#endif
