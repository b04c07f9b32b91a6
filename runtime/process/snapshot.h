// The whole profile so far. Call between host_state_save and host_state_restore, without the
// collector's lock.
#ifndef PROF_SNAPSHOT_H
#define PROF_SNAPSHOT_H

#include "model/profile.h"

// Notes that this process, or this child of a fork, begins now.
void snapshot_note_start(void);

// Reads what a snapshot needs from files, after which no snapshot opens one.
void snapshot_read_files(void);

// Sets a line of the configuration.
void snapshot_configure(const char *key, const char *text);

// False without memory. Either way the caller frees the profile.
bool snapshot_take(struct profile *profile);

// The same or, at a cost that does not grow with the rows, an outline: see billing/figures.h. It
// calls `while_locked` at the instant that the figures are of.
bool snapshot_take_for_live(struct profile *profile, bool is_outline, void (*while_locked)(void));

#endif
