// Sends the figures so far where they are wanted. Any thread may call; none is signal-safe.
#ifndef PROF_REPORT_H
#define PROF_REPORT_H

#include <stdbool.h>
#include <stdio.h>

#include "model/profile.h"

// Adds to a snapshot what needs no lock: the process's usage, and advice.
void report_complete(struct profile *profile);

// prof_report, prof_save and prof_json.
int report_to_stream(FILE *stream);
int report_save(const char *path);
char *report_json(void);

// For a caller with another libc: the table, in the runtime's heap, and JSON in the caller's.
char *report_table_text(void);
char *report_json_from(void *(*allocate)(size_t));

// As the environment asks: PROF_OUTPUT alone, or that and the table. The second is false if a
// table was wanted and had nowhere to go, and nothing makes up for it.
void report_flush(void);
bool report_everywhere(void);

// At exit, on the program's thread: writes its buffered output, if the table shares that stream.
void report_flush_program_output(void);

#endif
