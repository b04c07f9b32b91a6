// Reads the file of an options= option and hands out its lines, clean of comments.
#ifndef PROF_POLICY_OPTION_FILE_H
#define PROF_POLICY_OPTION_FILE_H

struct option_file {
  char *text;
  char *rest;
  unsigned line; // of the option last returned
};

// Returns null, or a static phrase that says why the file cannot be used. Close it either way.
const char *option_file_open(struct option_file *file, const char *path);

// The next line that holds an option, valid until the file is closed; null at the end.
const char *option_file_next(struct option_file *file);

void option_file_close(struct option_file *file);

#endif
