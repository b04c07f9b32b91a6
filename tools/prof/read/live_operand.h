// --last and --pid, which stand in a file's place. support/command.h makes operands of them.
#ifndef PROF_LIVE_OPERAND_H
#define PROF_LIVE_OPERAND_H

#include "model/profile.h"
#include "read/live_files.h"

// Fails the command if there is no such profile.
struct profile live_operand_load(const char *operand);

// PROF_OUTPUT takes no updates, so a large one may be far older than its process's death. If
// `profile` was read from such a file, and the live file is still there, this brings it up to date.
void live_operand_catch_up(const char *path, struct profile *profile);

// Opens the file of the process with that pid, running or not, or fails the command.
struct live_file live_operand_find(uint64_t pid);

#endif
