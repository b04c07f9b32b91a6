#include "log/input.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool log_refuse(struct log_input *input, const char *format, ...) {
  va_list values;
  va_start(values, format);
  if (!input->error && vasprintf(&input->error, format, values) < 0)
    fail("out of memory");
  va_end(values);
  return false;
}

void log_warn(const struct log_input *input, const char *format, ...) {
  char message[4096];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  if (!input->is_quiet)
    complain("warning: %s", message);
}

static void *allocate_chunk(size_t size) {
  return must(malloc(size));
}

void log_draft_start(struct log_draft *draft) {
  *draft = (struct log_draft){0};
  obstack_specify_allocation(&draft->memory, 1 << 16, 0, allocate_chunk, free);
  draft->bottom = log_draft_copy(draft, "", 1);
}

void log_draft_clear(struct log_draft *draft) {
  free(draft->events);
  draft->events = NULL;
  draft->run = (struct log_run){0};
  obstack_free(&draft->memory, draft->bottom);
  draft->bottom = log_draft_copy(draft, "", 1);
}

void log_draft_free(struct log_draft *draft) {
  free(draft->events);
  obstack_free(&draft->memory, NULL);
}

// To align an object, obstack.h adds its address to a null pointer.
__attribute__((no_sanitize("pointer-overflow"))) void *
log_draft_copy(struct log_draft *draft, const void *bytes, size_t size) {
  return obstack_copy(&draft->memory, bytes, size);
}

const char *log_draft_text(struct log_draft *draft, const char *text) {
  return text ? log_draft_copy(draft, text, strlen(text) + 1) : NULL;
}

struct log_event *log_draft_add_event(struct log_draft *draft) {
  draft->events = must_extend(draft->events, draft->run.event_count, sizeof *draft->events);
  struct log_event *event = &draft->events[draft->run.event_count++];
  event->parent = -1;
  return event;
}

void log_draft_deliver(struct log_draft *draft, struct log_input *input) {
  draft->run.events = draft->events;
  input->run_count++;
  input->visit(&draft->run, input->context);
  log_draft_clear(draft);
}
