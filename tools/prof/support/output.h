// Where a command's result goes: standard output, or a file that is written whole or not at all.
#ifndef PROF_OUTPUT_H
#define PROF_OUTPUT_H

#include <stdio.h>

// `path` is null or "-" for standard output. One output is open at a time. Both fail the command
// if the result cannot be written.
FILE *output_open(const char *path);
void output_close(FILE *stream);

#endif
