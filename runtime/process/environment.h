// Reads the environment variables into base/settings.h. A bad value warns and leaves the default.
#ifndef PROF_ENVIRONMENT_H
#define PROF_ENVIRONMENT_H

#include "base/settings.h"

void settings_read(void);

bool settings_is_rate(double hz);

#endif
