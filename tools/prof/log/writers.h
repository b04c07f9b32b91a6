// Writers of a log in other tools' formats. Each takes runs one at a time, as a log_visitor whose
// context is the writer, and leaves a failure of the stream for its caller to find.
#ifndef PROF_LOG_WRITERS_H
#define PROF_LOG_WRITERS_H

#include "log/lanes.h"
#include "log/log.h"
#include "support/catalog.h"

// All zeros but for the stream is a new one.
struct log_writer {
  FILE *stream;
  bool has_every_run; // so a nested pipeline will be there as a run, as well as an event
  uint64_t count;     // of things written
  struct catalog tracks, devices;
  struct lanes *lanes; // of each device
  int64_t last_pid, last_thread_id;
};

// The timeline format of Perfetto and chrome://tracing.
log_visitor chrome_write_run;
void chrome_finish(struct log_writer *writer);

log_visitor dfatool_write_run;

#endif
