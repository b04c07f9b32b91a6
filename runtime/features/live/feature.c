// PROF_LIVE. process/saving.c starts it, with the services that it needs from above.
#include "core/feature.h"
#include "features/live/live.h"

struct feature live_feature = {.fork = live_note_fork, .serve = live_tick};
