// Which of libprof's stored files some bytes begin. These are the files that take a run or a fit to
// make again, unlike a table or a page.
#ifndef PROF_FILE_KIND_H
#define PROF_FILE_KIND_H

#include <stddef.h>

enum file_kind { FILE_OTHER, FILE_PROFILE, FILE_LOG, FILE_MODEL, FILE_MACHINE, FILE_KINDS };

extern const char *const file_kind_names[FILE_KINDS]; // "a profile"

enum file_kind file_kind_of(const char *bytes, size_t size);

// By the file's first bytes, gzipped or not. A pipe is not read, and is FILE_OTHER.
enum file_kind file_kind_at(const char *path);

// What to say to one who wanted a profile.
#define LOG_IS_NO_PROFILE                                                                          \
  "this is an event log, not a profile. Save a profile with PROF_OUTPUT=PATH, or give the log to " \
  "prof learn or prof export --format chrome|dfatool"

#endif
