// Turns JSON into a profile that keeps every promise of profile.h, whatever the input was.
// docs/formats/profile.md has the rules.
#ifndef PROF_READER_H
#define PROF_READER_H

#include "model/profile.h"
#include "support/fields.h"

enum { READER_MAX_MEBIBYTES = 256, READER_MAX_DEPTH = 10000 };

// Returns null, or a message from malloc that gives the cause; the profile is then empty.
char *reader_parse(const char *text, size_t length, struct profile *profile);

// Reads a file, gzipped or not, or standard input for "-". Fails the command if it is no profile.
struct profile reader_load(const char *path);

// For reader.c: one element of "pipelines".
void reader_parse_pipeline(struct reading *reading, const json_t *object, size_t source_count,
                           struct profile_pipeline *pipeline);

#endif
