// A sample as each table sees it. Call with the collector's lock held.
//
// A thread is in a chain of jobs, from its innermost team or invocation outwards. It takes wall
// time in an invocation if it is the owner, or is in a team that the owner has forked. Past an
// invocation with another owner it only works beside, and its wall time goes to a table of its own.
// In each table but the innermost, all that lies inside the invocation before is one row.
#ifndef PROF_BILLING_VIEW_H
#define PROF_BILLING_VIEW_H

#include "billing/table.h"

struct view {
  const struct sample *sample;
  struct job *job;      // the invocation; null for the actor's own table
  struct thread *actor; // the thread that it stands for: itself, or whoever forked its team
  struct node *actor_token;
  struct place place;
  const struct label *nested; // the invocation that it is in, if not this one
  enum activity activity;
  bool is_member, is_beside;
};

// Visits each invocation that the sample is in, from the inside out, and then a thread's table.
void view_each(const struct sample *sample, void (*visit)(const struct view *));

// These are null without memory.
struct sharers *view_sharers(const struct view *view);

// The view's row, and the times to bill it in.
struct row *view_row(const struct view *view, struct row_times **times);

#endif
