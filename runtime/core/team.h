// Parallel teams: the hooks of abi.h around a fork, and around the body on each member.
//
// From the fork to the join the master is in the team, idle unless it is in the body. The other
// members are in it only for the body; the collector counts those that are missing as idle. So it
// makes no difference whether they spin or sleep. Every function is signal-safe and lock-free.
#ifndef PROF_TEAM_H
#define PROF_TEAM_H

#include "core/thread.h"

// What team_begin does, for a thread that is locked. Null if there is no room for a team.
struct frame *team_open(struct thread *thread, struct node *parallel, uint32_t size);

uint64_t team_begin(const struct prof_site *site);
void team_end(uint64_t team);
uint64_t team_member_enter(uint64_t team, uint64_t team_size);
void team_member_run(struct prof_closure *closure);
struct prof_closure *team_closure(struct prof_closure *closure);

#endif
