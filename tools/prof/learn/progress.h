// Says on standard error what a long fit is doing. A short one says nothing.
#ifndef PROF_LEARN_PROGRESS_H
#define PROF_LEARN_PROGRESS_H

#include "support/failure.h"

#include <stdbool.h>

void progress_start(bool shows_every_step);
PRINTF_LIKE(1) void progress_step(const char *format, ...);
// Takes the line off a terminal, before anything else is printed.
void progress_clear(void);

#endif
