#include "learn/progress.h"

#include "model/text.h"

#include <stdarg.h>
#include <time.h>
#include <unistd.h>

static bool is_verbose, is_on_screen;
static double due_s;

static double now_s(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

void progress_start(bool shows_every_step) {
  is_verbose = shows_every_step;
  due_s = now_s() + (isatty(STDERR_FILENO) ? 1 : 5);
}

void progress_step(const char *format, ...) {
  if (!is_verbose && now_s() < due_s)
    return;
  char line[512];
  va_list values;
  va_start(values, format);
  vsnprintf(line, sizeof line, format, values);
  va_end(values);
  progress_clear();
  is_on_screen = !is_verbose && isatty(STDERR_FILENO);
  due_s = now_s() + (is_on_screen ? 0.1 : 5);
  if (is_on_screen)
    text_put(stderr, line, 78);
  else
    complain("%s", line);
}

void progress_clear(void) {
  if (is_on_screen)
    fputs("\r\033[K", stderr);
  is_on_screen = false;
}
