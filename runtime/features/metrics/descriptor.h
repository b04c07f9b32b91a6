// Descriptors that metrics keep open in a process that is not ours. Signal-safe.
#ifndef PROF_DESCRIPTOR_H
#define PROF_DESCRIPTOR_H

// Takes over a descriptor, and moves it far above those that the program is being given. Returns
// the new one, or -1 with EMFILE once metrics hold a quarter of what the process may have.
int descriptor_keep(int descriptor);

// Takes -1. Call it only for one that is known to be ours still: programs close what is not theirs.
void descriptor_release(int descriptor);

#endif
