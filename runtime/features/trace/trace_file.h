// The event log's file. It is open only while it is written, so the program never sees a
// descriptor of ours, and cannot close or reuse one. For the sampler, or a thread in its stead.
#ifndef PROF_TRACE_FILE_H
#define PROF_TRACE_FILE_H

#include <stddef.h>

// The next bytes begin a new file.
void trace_file_start(void);

// After a failure, which it warns of, it writes no more.
void trace_file_append(const void *bytes, size_t size);

#endif
