// Gives the live file (features/live/live.h) what it needs of this process.
#ifndef PROF_SAVING_H
#define PROF_SAVING_H

#include <stdbool.h>

void saving_start(void);

// For each new sampler, on its own thread.
void saving_note_sampler(void);

// After the last report, before which the background must have been awaited. A table is lost if it
// was wanted and had nowhere to go, and PROF_OUTPUT does not make up for it.
void saving_finish(bool is_table_lost);

#endif
