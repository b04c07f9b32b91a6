// What the readers of the two formats share: the file, its first error, and the run being built.
#ifndef PROF_LOG_INPUT_H
#define PROF_LOG_INPUT_H

#include "log/log.h"
#include "support/failure.h"

#include <obstack.h>
#include <stdio.h>

enum { LOG_MOST_EVENTS = 1 << 24, LOG_MOST_VALUES = 64, LOG_MOST_LINE_BYTES = 1 << 16 };

struct log_input {
  FILE *stream;
  const char *name;
  log_visitor *visit;
  void *context;
  bool wants_pieces;
  bool is_quiet; // no warnings
  char *error;   // from malloc
  uint64_t run_count;
};

// Reads either format. Returns null, or a message from malloc that names the place and the cause.
char *log_parse(struct log_input *input);

void log_parse_binary(struct log_input *input);
void log_parse_dfatool(struct log_input *input);

// Keeps the first error. Returns false, for a reader to pass on.
PRINTF_LIKE(2) bool log_refuse(struct log_input *input, const char *format, ...);
PRINTF_LIKE(2) void log_warn(const struct log_input *input, const char *format, ...);

// A run whose events are still coming. What is in `memory` lasts until the draft is cleared.
struct log_draft {
  struct log_run run;
  struct log_event *events;
  struct obstack memory;
  void *bottom;
};

void log_draft_start(struct log_draft *draft);
void log_draft_clear(struct log_draft *draft);
void log_draft_free(struct log_draft *draft);
void *log_draft_copy(struct log_draft *draft, const void *bytes, size_t size);
const char *log_draft_text(struct log_draft *draft, const char *text);
struct log_event *log_draft_add_event(struct log_draft *draft); // zeroed, with no parent

// Sorts a timed run's events, which were added as they ended, and finds their threads and parents.
void log_draft_arrange(struct log_draft *draft);

// Hands the run to the visitor, and clears the draft.
void log_draft_deliver(struct log_draft *draft, struct log_input *input);

#endif
