// What the slow path's assembly shares with C.
#ifndef PROF_MISS_H
#define PROF_MISS_H

// One miss in this many, for each thread, does more than find the child.
#define MISS_PERIOD 31

#define MISS_SPARE_OFFSET 152 // in struct node
#define MISS_COUNT_OFFSET 24  // in this_thread
#define MISS_ENTRIES_OFFSET 28

#endif
