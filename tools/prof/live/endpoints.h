// What prof serve answers at each path, apart from HTTP itself. Any thread may call.
#ifndef PROF_ENDPOINTS_H
#define PROF_ENDPOINTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { ENDPOINTS_MOST_SECONDS = 300 };

struct endpoint_request {
  const char *path;
  const char *seconds, *pid, *program; // from its query; null if absent
  bool shows_source;
  const atomic_bool *is_stopping; // cuts a window short
};

struct endpoint_answer {
  unsigned status;
  const char *content_type;
  char *body; // from malloc
  size_t length;
};

// It blocks for as long as a window that is asked for.
struct endpoint_answer endpoints_answer(const struct endpoint_request *request);

// An answer that is one line of text.
struct endpoint_answer endpoints_refusal(unsigned status, const char *reason);

#endif
