// Where live files are kept, and whose they are. The runtime and the command must agree on both.
#ifndef PROF_LIVE_FOLDER_H
#define PROF_LIVE_FOLDER_H

#include "model/live_format.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

// In memory, so that a save never waits for a disk. Unlike XDG_RUNTIME_DIR, it is the same for a
// service and for the shell from which its user looks at it.
#define LIVE_DEFAULT_FOLDER "/dev/shm"
#define LIVE_FOLDER_PREFIX "libprof-"

// Whether a value of PROF_LIVE, without the space around it, turns live files off.
bool live_is_off(const char *setting);

// Opens the folder that holds a user's live files: `path` itself if it is the user's and closed
// to all others, or else libprof-UID within it. Returns -1 with errno: ELOOP for a link, and EPERM
// for a folder that another user could tamper with. `found` gets the path of the one that it
// opened.
int live_folder_open(const char *path, uid_t user, bool may_create, char found[PATH_MAX]);

// Says in words why that failed.
const char *live_folder_refusal(int error);

// The process that has this pid now, as /proc shows it; 0 is the caller. False if there is none, or
// it has ended and only waits for its parent. Addresses that the kernel hides are 0.
bool live_identify(uint64_t pid, struct live_identity *identity);

#endif
