// Where PROF_REPORT, PROF_OUTPUT and PROF_TRACE send things, read as the runtime reads them.
#ifndef PROF_DESTINATION_H
#define PROF_DESTINATION_H

#include "model/profile.h"

enum destination {
  DESTINATION_UNSET,
  DESTINATION_OFF,
  DESTINATION_STDOUT,
  DESTINATION_STDERR,
  DESTINATION_FILE
};

// `value` may be null. `pattern` gets a file's path, from malloc, and is otherwise left alone.
enum destination destination_parse(const char *variable, const char *value, char **pattern);

// Whether the environment sends the table or the profile to standard output.
bool destination_needs_stdout(void);

// The path that a pattern gives in this profile's process, from malloc.
char *destination_path(const char *pattern, const struct profile *profile);

#endif
