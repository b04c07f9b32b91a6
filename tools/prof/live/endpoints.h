// What prof serve answers at each path, apart from HTTP itself. Any thread may call.
#ifndef PROF_ENDPOINTS_H
#define PROF_ENDPOINTS_H

#include <stdbool.h>
#include <stddef.h>

enum { ENDPOINTS_MOST_SECONDS = 300 };

struct endpoint_request {
  const char *path;
  const char *seconds, *pid, *program; // from its query; null if absent
  bool shows_source;
  int socket; // a window ends when either side shuts it, or it would keep others out for minutes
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
