// A parallel region costs most in the cache lines that its master writes and its members then read:
// the team's job, and the arguments that name it. So a team's job stays live after the join, with
// nobody in it, and serves again when its master next forks from the same place. The collector
// sees a team only through its threads, so it cannot tell. But the same handle may then lead to
// another invocation, so nothing that depends on that can be remembered by a team's handle.
//
// Every function takes the master, locked, and is signal-safe and lock-free.
#ifndef PROF_STANDING_TEAM_H
#define PROF_STANDING_TEAM_H

#include "core/loop_count.h"

// As team_open, if a team stands ready for this place. Otherwise null.
struct frame *standing_team_resume(struct thread *thread, struct node *parallel);

// Offers a team that has just been opened, which may take the room of one that is resting.
void standing_team_keep(struct thread *thread, const struct frame *frame);

// Just before a team's frame ends. A standing team's job then outlasts the frame.
void standing_team_rest(struct thread *thread, struct frame *frame);

// The count of any team's row.
struct count *standing_team_count(struct thread *thread, const struct job *job, job_handle team);

// The closure of the team that the thread has just begun, or a standing team's copy of it.
struct prof_closure *standing_team_closure(struct thread *thread, struct prof_closure *closure);

#endif
