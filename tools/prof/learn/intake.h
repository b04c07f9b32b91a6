// A pipeline's runs as they were read: between runs.c, parameters.c, nested.c and overlap.c.
#ifndef PROF_LEARN_INTAKE_H
#define PROF_LEARN_INTAKE_H

#include "learn/runs.h"

struct raw_event {
  uint32_t symbol, arguments, thread;
  int32_t parent;
  uint64_t start_ns, latency_ns;
};

struct raw_parameter {
  const char *name;
  const char *first_lacking; // the place of a run without it
  struct catalog numbers;    // of its texts
  const char **texts;
};

struct intake {
  struct raw_event *events;
  size_t event_count, value_count, incomplete_runs;
  struct catalog symbols, arguments;
  const char **argument_names;
  struct raw_parameter parameters[MAX_PARAMETERS];
  size_t parameter_count;
  uint16_t *text_masks; // for each run, which of its parameters are positions among the texts
  const char *first_place;
};

// The runs of one log that have parameters, and its calls of nested pipelines.
struct nesting {
  struct nested_run *runs;
  struct nested_call *calls;
  struct log_value *arguments;
  size_t run_count, call_count, argument_count;
  struct catalog numbers; // of the texts
  const char **texts;
};

void nesting_note_run(struct nesting *nesting, const struct log_run *run);
// The call is raw event `number` of that recording.
void nesting_note_call(struct nesting *nesting, const struct log_run *run,
                       const struct log_event *event, size_t recording, size_t number);
// Identifies the calls, and frees the rest.
void nesting_resolve(struct nesting *nesting, struct recording *recordings);

// Gives raw event `number` its symbol and arguments. `place` is for messages.
void event_identify(struct recording *recording, size_t number, const struct log_event *event,
                    const char *place);

// A parameter that a run lacks is not a number.
void parameters_take(struct recording *recording, const struct log_run *from);
// Fills the first variables of the model.
void parameters_settle(struct recording *recording);

void events_arrange(struct recording *recording);

#endif
