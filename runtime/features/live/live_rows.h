// The rows of an update: the samples that are new since the last save, as struct live_row. Call
// with the collector's lock held.
#ifndef PROF_LIVE_ROWS_H
#define PROF_LIVE_ROWS_H

#include "features/live/live_file.h"

// For a whole profile, which has every sample so far and begins a new file.
void live_rows_restart(void);

// Takes the samples since either of these was last called, for the caller to free. False without
// memory.
bool live_rows_take(struct live_bytes *rows);

#endif
