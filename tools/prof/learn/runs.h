// The runs of each pipeline, from any number of logs.
#ifndef PROF_LEARN_RUNS_H
#define PROF_LEARN_RUNS_H

#include "learn/model.h"
#include "log/log.h"
#include "support/catalog.h"

enum { MAX_SYMBOLS = 4096, MAX_EVENTS = 50000000 };

// What makes events the same call: kind, name, site, the names of their numeric arguments, and
// their text arguments unless those take many values.
struct symbol {
  const char *name, *site, *detail;
  enum log_kind kind;
  unsigned arguments[MAX_ARGUMENTS]; // each is a variable, and the next one its VARIABLE_PREVIOUS
  size_t argument_count;
  size_t plain, variants; // the same without its text arguments; how many have this one as that
  bool is_concurrent;     // it was seen beside its caller's thread
};

// The events that one encloses lie together: first those that follow one another on its thread,
// then those that ran beside them.
struct event {
  uint32_t symbol, arguments; // the first of its values
  uint32_t first, ordered, beside;
  double latency_ns;
  double before_ns; // since the previous ordered event, or the enclosing one's start
  double after_ns;  // from its last ordered event to its end
};

struct run {
  double parameters[MAX_PARAMETERS];
  uint32_t first_event, event_count;
  double wall_ns;
  bool is_timed;
};

struct recording {
  struct pipeline_model *model; // with its name, variables and counts once finished
  struct run *runs;
  size_t run_count;
  struct event *events; // the first run_count stand for the runs themselves
  double *values;
  struct symbol *symbols; // the first is the pipeline
  size_t symbol_count;
  bool is_process, has_parameters;
  struct intake *intake; // until finished
};

struct recordings {
  struct recording *items;
  size_t count;
  struct catalog names;
  const char *glob; // of the pipelines to keep; may be null
  size_t events;
};

void recordings_read(struct recordings *recordings, const char *path);
// Settles the parameters, leaves out runs that lack one, and arranges the events.
void recording_finish(struct recording *recording);
void recording_free(struct recording *recording);

// Prints it, and keeps it in the model.
PRINTF_LIKE(2) void pipeline_warn(struct pipeline_model *pipeline, const char *format, ...);

#endif
